package vitrine_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
)

type variables = map[string]any

// requireSameAsAlone makes the requests together and then one by one, and returns the number of requests that the group took.
func requireSameAsAlone(t *testing.T, client *vitrine.Client, requests ...vitrine.Request) (sent int64) {
	t.Helper()
	ctx, before := vitrine.SkipCache(visitor(1)), client.Stats().Requests
	merged := together(ctx, client, requests...)
	sent = client.Stats().Requests - before
	for i, request := range requests {
		request.Alone = true
		alone := together(ctx, client, request)[0]
		require.Equal(t, string(alone.data), string(merged[i].data), request)
		require.Equal(t, vitrine.GraphQLErrors(alone.err), vitrine.GraphQLErrors(merged[i].err), request)
		require.Equal(t, fmt.Sprint(alone.err), fmt.Sprint(merged[i].err), request)
	}
	return sent
}

func TestMergedCallsGetTheirOwnAnswers(t *testing.T) {
	const limited = `query($n: Int = 1) { autocomplete(query: "a", limit: $n) { products { productId } } }`
	for name, requests := range map[string][]vitrine.Request{
		"fragments of one name": {
			{Query: `{ shop { ...F } } fragment F on Shop { name }`},
			{Query: `{ shop { ...F } } fragment F on Shop { mainUrl }`},
			{Query: `{ ...F shop { name } } fragment F on QueryRoot { shop { sitemapUrl } __typename }`},
		},
		"variables of one name": {
			product(1001), product(1002),
			{Query: `query($id: String!) { uri(url: $id) { kind } }`, Variables: variables{"id": "/moda", "undeclared": 1}},
		},
		"a variable only in a directive": {
			{Query: `query($on: Boolean!) { shop @include(if: $on) { name } }`, Variables: variables{"on": true}},
			{Query: `query($on: Boolean!) { shop @include(if: $on) { name } }`, Variables: variables{"on": false}},
		},
		"a default, a null and a value": {
			{Query: limited}, {Query: limited, Variables: variables{"n": nil}}, {Query: limited, Variables: variables{"n": 2}},
		},
		"names that look like ours": {
			{Query: `query($vt1_id: Long!) { vt1_product: product(productId: $vt1_id) { vt0_a: productId } }`, Variables: variables{"vt1_id": 1003}},
			product(1001),
		},
		"text that looks like syntax": {
			{Query: `{ shopSetting(settingName: "} $id \" \\ \u0000 \n # ...F 👟") { name } uri(url: """/moda""") { kind } } # end`},
			product(1001),
		},
		"one operation of several": {
			{Query: `query A { shop { ...F } } mutation B { createCheckout { checkoutId } } fragment F on Shop { name }`, OperationName: "A"},
			product(1001),
		},
		"a field error": append(products(5), vitrine.Request{Query: `{ list: hotsite(url: "moda") { name products(first: 51) { totalCount } } }`}),
	} {
		onFakeClock(t, name, func(t *testing.T) {
			client, _ := onMock(t)
			assert.EqualValues(t, 1, requireSameAsAlone(t, client, requests...))
		})
	}
}

func TestAnErrorForTheWholeRequestReachesOnlyItsCause(t *testing.T) {
	for name, c := range map[string]struct {
		bad          vitrine.Request
		first, again int64 // Requests the first time, and once the document is known.
	}{
		"an unknown field":       {vitrine.Request{Query: `{ shop { nope } }`}, 3, 2},
		"an unused variable":     {vitrine.Request{Query: `query($a: Int) { shop { name } }`}, 3, 2},
		"an unused fragment":     {vitrine.Request{Query: `{ shop { name } } fragment F on Shop { name }`}, 2, 2},
		"an undeclared variable": {vitrine.Request{Query: `{ product(productId: $id) { alias } }`}, 2, 2},
		"a bad variable":         {vitrine.Request{Query: product(0).Query, Variables: variables{"id": "x"}}, 3, 3},
	} {
		onFakeClock(t, name, func(t *testing.T) {
			client, _ := onMock(t)
			requests := slices.Insert(products(5), 2, c.bad)
			assert.Equal(t, c.first, requireSameAsAlone(t, client, requests...))
			assert.Equal(t, c.again, requireSameAsAlone(t, client, requests...))
			assert.Zero(t, client.Stats().Retries+client.Stats().Throttled)
		})
	}
}

// spoiledBy answers as the mock does, except that a request which holds the word gets the reply.
func spoiledBy(t *testing.T, word string, spoiled reply) (*vitrine.Client, *stub) {
	mock := startMock(t).Transport()
	return onStubWith(t, vitrine.Config{Token: mockserver.DefaultToken}, func(a arrival) (*http.Response, error) {
		if strings.Contains(a.Query, word) {
			return spoiled(a)
		}
		return mock.RoundTrip(a.again())
	})
}

func TestIsolatingTheCause(t *testing.T) {
	bad := vitrine.Request{Query: `{ customer(customerAccessToken: "old") { email } }`}
	for name, c := range map[string]struct {
		reply reply
		most  int
	}{
		"TKN100 with no path": {respond(200, `{"errors":[{"message":"expired","extensions":{"code":"TKN100"}}]}`), 3},
		"a quoted name":       {respond(400, "{\"errors\":[{\"message\":\"The field `email` does not exist.\"}]}"), 3},
		"no clue":             {respond(200, `{"errors":[{"message":"no"}],"data":null}`), 7},
		"a proxy's 413":       {respond(413, "too large"), 7},
	} {
		onFakeClock(t, name, func(t *testing.T) {
			client, api := spoiledBy(t, "customer", c.reply)
			results := together(visitor(1), client, append(products(5), bad)...)
			for i, result := range results[:5] {
				require.NoError(t, result.err)
				assert.JSONEq(t, fmt.Sprintf(`{"product":{"productId":%d}}`, 1001+i), string(result.data))
			}
			require.Error(t, results[5].err)
			assert.LessOrEqual(t, len(api.seen()), c.most)
		})
	}
}

func TestARejectedDocumentTravelsAloneUntilItIsAccepted(t *testing.T) {
	for body, want := range map[string]int{
		`{"errors":[{"message":"invalid"}]}`:                                2,
		`{"errors":[{"message":"expired","extensions":{"code":"TKN100"}}]}`: 1,
	} {
		onFakeClock(t, body, func(t *testing.T) {
			client, api := onStub(t, respond(400, body), respond(200, `{"data":{}}`))
			page := func() int {
				before := len(api.seen())
				together(vitrine.SkipCache(visitor(1)), client, shopName, product(1001))
				return len(api.seen()) - before
			}
			require.Error(t, client.Do(visitor(1), shopName, nil))
			assert.Equal(t, want, page())
			assert.Equal(t, 1, page())
		})
	}
}

func TestSplittingSpendsNoAttempts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, api := spoiledBy(t, "customer", respond(200, `{"errors":[{"message":"no"}]}`))
		results := together(visitor(1), client, append(products(19), vitrine.Request{Query: personal.Query})...)
		for _, result := range results[:19] {
			require.NoError(t, result.err)
		}
		assert.Greater(t, len(api.seen()), 8)
	})
}

func TestABadStoreTokenGoesToEveryCallerWithNoSplit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, srv := onMock(t, mockserver.WithToken("another"))
		for _, result := range together(visitor(1), client, products(6)...) {
			require.ErrorIs(t, result.err, vitrine.ErrUnauthorized)
		}
		assert.Len(t, srv.Requests(), 1)
	})
}

func TestARetryMergesAfresh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, srv := onMock(t, mockserver.WithFault(mockserver.Fault{Kind: mockserver.ServerError, Count: 1}))
		first := start(visitor(1), client, product(1001))
		time.Sleep(100 * ms)
		requireAll(t, first, start(visitor(1), client, product(1002)))
		assert.Equal(t, []departure{{2 * ms, 1}, {542 * ms, 2}}, departures(srv))
	})
}

func TestWhatDoesNotMerge(t *testing.T) {
	alone := product(1100)
	alone.Alone = true
	for name, c := range map[string]struct {
		config   vitrine.Config
		requests []vitrine.Request
		want     []int
	}{
		"past 20 fields":       {requests: products(45), want: []int{5, 20, 20}},
		"past a lower ceiling": {vitrine.Config{MaxMergedFields: 2}, products(3), []int{1, 2}},
		"with merging off":     {vitrine.Config{DisableMerging: true}, products(2), []int{1, 1}},
		"a call marked Alone":  {requests: append(products(3), alone), want: []int{1, 3}},
		"mutations":            {requests: append(products(2), vitrine.Request{Query: addToCart}, vitrine.Request{Query: addToCart}), want: []int{1, 1, 2}},
	} {
		onFakeClock(t, name, func(t *testing.T) {
			srv := startMock(t)
			for _, result := range together(visitor(1), clientOf(t, srv, c.config), c.requests...) {
				require.NoError(t, result.err)
			}
			var fields []int
			for _, d := range departures(srv) {
				fields = append(fields, d.fields)
			}
			assert.ElementsMatch(t, c.want, fields)
		})
	}
	onFakeClock(t, "two addresses of one lane", func(t *testing.T) {
		client, srv := onMock(t)
		requireAll(t, start(visitorAt("2001:db8::1"), client, product(1001)), start(visitorAt("2001:db8::2"), client, product(1002)))
		assert.Equal(t, []departure{{2 * ms, 1}, {542 * ms, 1}}, departures(srv))
		assert.Equal(t, "2001:db8::2", srv.Requests()[1].Address.String())
	})
}

func TestShoppersNeverSeeEachOthersCartOrPrices(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, srv := onMock(t)
		var wg sync.WaitGroup
		for shopper := range 60 {
			wg.Go(func() { shopAround(visitor(shopper%12), t, client, shopper) }) // Five behind each address.
		}
		wg.Wait()
		assert.Zero(t, srv.Totals().Refused)
		stats := client.Stats()
		assert.Positive(t, min(stats.Merged, stats.CacheHits))
	})
}

// shopAround fills a cart with a quantity of its own, and checks it and its price on several pages.
func shopAround(ctx context.Context, t *testing.T, client *vitrine.Client, shopper int) {
	var created struct{ CreateCheckout struct{ CheckoutID string } }
	add := vitrine.Request{Query: strings.Replace(addToCart, "quantity: 1", fmt.Sprint("quantity: ", shopper+1), 1)}
	if err := client.Do(ctx, add, &created); err != nil {
		t.Error(err)
		return
	}
	partner, price := any(nil), "1299.9"
	if shopper%5 < 2 {
		partner, price = "token-parceiro-sul", "1169.91"
	}
	for range 5 {
		page := together(ctx, client,
			vitrine.Request{
				Query:     `query($id: String!) { it: checkout(checkoutId: $id) { products { quantity } } }`,
				Variables: variables{"id": created.CreateCheckout.CheckoutID},
			},
			vitrine.Request{
				Query:     `query($id: String) { it: product(productId: 1001, partnerAccessToken: $id) { prices { price } } }`,
				Variables: variables{"id": partner},
			})
		assert.JSONEq(t, fmt.Sprintf(`{"it":{"products":[{"quantity":%d}]}}`, shopper+1), string(page[0].data))
		assert.JSONEq(t, `{"it":{"prices":{"price":`+price+`}}}`, string(page[1].data))
		time.Sleep(10 * time.Second)
	}
}
