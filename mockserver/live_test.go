package mockserver_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/internal/browsertest"
	"github.com/vitrine-go/vitrine/mockserver"
)

func TestLivePage(t *testing.T) {
	browser := browsertest.Start(t)
	const markup = "<b>1</b>"
	c := dial(t,
		mockserver.WithPolicy(mockserver.Policy{Limit: 5, Window: time.Minute}),
		mockserver.WithPolicy(mockserver.Policy{
			Name: "login", Kind: mockserver.Penalty, Limit: 1, Window: time.Minute, Fields: []string{"customerAuthenticatedLogin"},
		}),
		mockserver.WithFault(mockserver.Fault{Kind: mockserver.ServerError, Fields: []string{"createCheckout"}, Count: 1, RetryAfter: markup}))
	page := strings.TrimSuffix(c.Endpoint(), "graphql")
	require.NoError(t, chromedp.Do(browser, chromedp.Navigate(page), chromedp.WaitVisible(chromedp.CSS("#state.accepted"))))
	eval := func(script string) string {
		text, err := chromedp.Run(browser, chromedp.Evaluate[string]("String("+script+")"))
		require.NoError(t, err)
		return text
	}
	count := func(selector string) string {
		return eval(fmt.Sprintf("document.querySelectorAll(%q).length", selector))
	}
	await := func(total string) {
		_, err := chromedp.Run(browser, chromedp.Poll[bool](`document.querySelector("[data-total=requests]").textContent === "`+total+`"`))
		require.NoError(t, err)
	}
	assert.Contains(t, eval("note.textContent"), "No requests")

	const product = `query ProductPage { shop { name } a: product(productId: 1001) { productName } b: product(productId: 1002) { productName } }`
	for _, document := range []string{product, newCart, newCart, loginMutation, loginMutation} {
		c.query(document)
		c.as("2001:db8::7").query(product)
		c.as("").statuses(2, shopQuery)
		time.Sleep(200 * time.Millisecond)
	}
	await("20")
	eval(`span.value = "10", span.onchange()`)
	browsertest.Screenshot(browser, t, "mock-live")
	eval(`span.value = "600", span.onchange()`)

	assert.Equal(t, "3", count("#lanes .lane"))
	assert.Equal(t, "13", count("#lanes .mark.accepted"))
	assert.Equal(t, "6", count("#lanes .mark.refused"))
	assert.Equal(t, "1", count("#lanes .mark.failed"))
	assert.Equal(t, "10", count("#lanes .lane.anonymous .mark"))
	assert.Contains(t, eval("lanes.firstChild.textContent"), "no X-Forwarded-For")
	assert.Equal(t, "false", eval("warning.hidden"))
	assert.Contains(t, eval("requests.textContent"), "shop, product ×2")
	assert.Contains(t, eval("requests.textContent"), markup)
	assert.Equal(t, "0", count("#requests b"))
	assert.Empty(t, eval(`performance.getEntriesByType("resource").map((r) => r.name).filter((url) => !url.startsWith(location.origin))`))

	// Another port is another origin: its page can send the post, which must do nothing.
	require.NoError(t, chromedp.Do(browser, chromedp.Navigate(strings.Replace(mockserver.Start(t).Endpoint(), "graphql", "health", 1))))
	sent, err := chromedp.Run(browser, chromedp.Evaluate[string](
		fmt.Sprintf(`fetch(%q, {method: "POST", mode: "no-cors"}).then((r) => r.type)`, page+"_mock/reset"), chromedp.EvalAwaitPromise))
	require.NoError(t, err)
	assert.Equal(t, "opaque", sent)
	assert.Equal(t, 20, c.Totals().Requests)

	require.NoError(t, chromedp.Do(browser, chromedp.Navigate(page)))
	await("20")
	require.NoError(t, chromedp.Do(browser, chromedp.Click(chromedp.CSS("#reset"))))
	await("0")
	assert.Zero(t, c.Totals())
}
