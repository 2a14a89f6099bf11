package mockserver_test

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver"
)

func TestTokenCheck(t *testing.T) {
	c := dial(t, mockserver.WithToken("other\n"))
	got := c.query(shopQuery)
	assert.Equal(t, 401, got.status)
	assert.Contains(t, got.body, "AUTH_NOT_AUTHENTICATED")
	assert.Equal(t, 200, c.do("POST", "/graphql", `{"query":"{shop{name}}"}`, map[string]string{"TCS-Access-Token": "other"}).status)
	assert.Equal(t, mockserver.Totals{Requests: 2, Executed: 1}, c.Totals())
}

func TestTheRecordDescribesARequestAndKeepsNoSecret(t *testing.T) {
	onFakeClock(t, "record", func(t *testing.T, c caller) {
		c.query(loginMutation)
		c.as("").query(`{ a: shop { name } ...on QueryRoot { b: shop { name } } }`)
		assert.Equal(t, []mockserver.Request{
			{
				Seq: 1, Time: time.Now(), Address: netip.MustParseAddr(visitorIP), Forwarded: true, Status: 200, Executed: true, Done: true,
				Fields: []string{"customerAuthenticatedLogin"}, Operation: "Login", Mutation: true,
			},
			{Seq: 2, Time: time.Now(), Address: netip.MustParseAddr("127.0.0.1"), Fields: []string{"shop", "shop"}, Status: 200, Executed: true, Done: true},
		}, c.Requests())
		assert.Equal(t, mockserver.Totals{Requests: 2, WithoutVisitor: 1, Executed: 2, Mutations: 1}, c.Totals())

		c.Requests()[0].Fields[0] = "changed"
		assert.Equal(t, "customerAuthenticatedLogin", c.Requests()[0].Fields[0])
	})
}

func TestForwardedFor(t *testing.T) {
	c := dial(t, mockserver.Unlimited())
	for header, want := range map[string]string{
		"203.0.113.7, 10.0.0.1": "203.0.113.7 true",
		"203.0.113.7:51234":     "203.0.113.7 true",
		"::ffff:203.0.113.7":    "203.0.113.7 true",
		"[2001:db8::7]:443":     "2001:db8::7 true",
		"fe80::1%<b>":           "fe80::1 true",
		"unknown":               "127.0.0.1 false",
	} {
		c.Reset()
		c.as(header).query(shopQuery)
		assert.Equal(t, want, fmt.Sprint(c.Requests()[0].Address, c.Requests()[0].Forwarded), header)
	}
}

func TestTotalsStayExactWhenTheRecordWraps(t *testing.T) {
	c := dial(t, mockserver.InMemory(), mockserver.WithRecordSize(3), mockserver.WithPolicy(mockserver.Policy{Limit: 100, Window: time.Hour}))
	var wg sync.WaitGroup
	for range 10 {
		wg.Go(func() { c.statuses(100, shopQuery) })
	}
	wg.Wait()
	assert.Equal(t, mockserver.Totals{Requests: 1000, Executed: 100, Refused: 900}, c.Totals())
	require.Len(t, c.Requests(), 3)
	for i, r := range c.Requests() {
		assert.Equal(t, 998+i, r.Seq)
		assert.True(t, r.Done)
	}
}

func TestARecordEntryIsBounded(t *testing.T) {
	c := dial(t, mockserver.InMemory())
	document := []byte("query " + strings.Repeat("N", 5000) + " {")
	for i := range 500 {
		document = fmt.Appendf(document, " a%d: shop { name }", i)
	}
	require.Equal(t, 200, c.query(string(document)+"}").status)
	assert.Len(t, c.Requests()[0].Operation, 128)
	assert.Len(t, c.Requests()[0].Fields, 64)
}

func TestBadRequestsGetGraphQLErrors(t *testing.T) {
	padded := func(size int) string {
		const body = `{"query":"{shop{name}}"}`
		return body + strings.Repeat(" ", size-len(body))
	}
	onEveryTransport(t, func(t *testing.T, c caller) {
		for body, status := range map[string]int{
			``:                     400,
			`[{"query":"{a}"}]`:    400,
			`{"query":7}`:          400,
			`{"query":"{ nope }"}`: 400,
			`{"query":"query($id: Long!) { product(productId: $id) { productName } }","variables":{"id":"x"}}`: 500,
			padded(4<<20 + 1): 413,
		} {
			got := c.do("POST", "/graphql", body, nil)
			assert.Equal(t, status, got.status, "%.60s", body)
			assert.Contains(t, got.body, `{"errors":[{"message":`)
		}
		assert.Equal(t, mockserver.Totals{Requests: 6}, c.Totals())
		assert.Equal(t, 200, c.do("POST", "/graphql", padded(4<<20), nil).status)
		assert.Equal(t, 200, c.do("POST", "/graphql", `{"query":"{shop{name}}","variables":null,"operationName":null}`, nil).status)
		assert.Equal(t, 405, c.do("GET", "/graphql", "", nil).status)
	}, mockserver.Unlimited())
}

func TestResetRestoresTheStart(t *testing.T) {
	onFakeClock(t, "reset", func(t *testing.T, c caller) {
		var created struct {
			Data struct{ CreateCheckout struct{ CheckoutID string } }
		}
		require.NoError(t, json.Unmarshal([]byte(c.query(newCart).body), &created))
		assert.Equal(t, 503, c.as("").query(shopQuery).status)
		c.inject(mockserver.Fault{Kind: mockserver.HTMLPage})
		c.Reset()

		assert.Empty(t, c.Requests())
		assert.Zero(t, c.Totals())
		assert.Contains(t, c.query(fmt.Sprintf(`{ checkout(checkoutId: %q) { cep } }`, created.Data.CreateCheckout.CheckoutID)).body, "CKT113")
		assert.Equal(t, 503, c.as("").query(shopQuery).status)
	}, mockserver.WithFault(mockserver.Fault{Kind: mockserver.ServerError, Fields: []string{"shop"}, Count: 1}))
}

func TestAnotherSchema(t *testing.T) {
	c := dial(t, mockserver.InMemory(), mockserver.WithSchema([]byte(`type Query { inStock: Boolean! }`)))
	assert.Regexp(t, `^{"data":{"inStock":(true|false)}}`, c.query(`{ inStock }`).body)
}
