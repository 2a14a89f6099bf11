package vitrine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/internal/testenv"
)

// numbered answers each request with its number, after 40 ms.
var numbered = after(40*ms, func(a arrival) (*http.Response, error) {
	return respond(200, fmt.Sprintf(`{"data":{"n":%d}}`, a.n))(a)
})

// catalogue leaves at once, as it waits for no company.
var catalogue = vitrine.Request{Query: shopName.Query, Alone: true}

// answeredBy returns the number of the request whose answer a call got.
func answeredBy(ctx context.Context, t *testing.T, client *vitrine.Client, request vitrine.Request) int {
	t.Helper()
	var out struct{ N int }
	require.NoError(t, client.Do(ctx, request, &out))
	return out.N
}

func TestWhatIsCachedOrShared(t *testing.T) {
	for query, want := range map[string]int{
		`{ shop { name } product(productId: 1) { alias } }`:                          1,
		`{ customer: product(productId: 1) { alias } }`:                              1,
		`{ ...F } fragment F on QueryRoot { ... { shop { name } } }`:                 1,
		`{ checkout(checkoutId: "a") { total } }`:                                    3,
		`{ shop { name } shippingQuotes(cep: "01310100") { name } }`:                 3,
		`{ product: customer(customerAccessToken: "a") { email } }`:                  3,
		`{ shop { name } ...F } fragment F on QueryRoot { ... { customer { id } } }`: 3,
		`{ shop { ...F } ...F } fragment F on QueryRoot { customer { id } }`:         3,
		`{ shop { name } customer @skip(if: true) { id } }`:                          3,
		`{ fieldOfTheFuture }`:       3,
		`mutation { shop { name } }`: 3,
	} {
		onFakeClock(t, query, func(t *testing.T) {
			client, api := onStub(t, numbered)
			request := vitrine.Request{Query: query}
			requireAll(t, start(visitor(1), client, request), start(visitor(2), client, request))
			require.NoError(t, client.Do(visitor(3), request, nil))
			assert.Len(t, api.seen(), want)
		})
	}
}

func TestTheKeyIsTheWholeCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const two = `query A($p: String) { product(partnerAccessToken: $p) { id } } query B($p: String) { hotsite { products(partnerAccessToken: $p) { id } } }`
		client, _ := onStub(t, numbered)
		for range 2 {
			for i, request := range []vitrine.Request{
				{Query: two, OperationName: "A"},
				{Query: two, OperationName: "A", Variables: map[string]any{"p": "partner"}},
				{Query: two, OperationName: "A", Variables: map[string]any{"p": nil}},
				{Query: two, OperationName: "B"},
				{Query: two, OperationName: "B", Variables: map[string]any{"p": "partner"}},
				{Query: `{ hotsite { products(partnerAccessToken: "a") { id } } }`},
				{Query: `{ hotsite { products(partnerAccessToken: "b") { id } } }`},
			} {
				assert.Equal(t, i, answeredBy(visitor(i), t, client, request))
			}
		}
	})
}

func TestLifetimes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, api := onStub(t, numbered)
		ask := func(ctx context.Context) int { return answeredBy(ctx, t, client, catalogue) }
		assert.Equal(t, 0, ask(visitor(1)))
		time.Sleep(29 * time.Second)
		assert.Equal(t, 0, ask(visitor(2)))
		assert.Equal(t, 1, ask(vitrine.SkipCache(visitor(2))))
		assert.Equal(t, 0, ask(visitor(2)), "a call that skips the cache does not fill it")
		time.Sleep(time.Second)
		assert.Len(t, api.seen(), 2, "nothing is refreshed in the background")

		patient := vitrine.CacheFor(visitor(1), time.Hour)
		assert.Equal(t, 2, ask(patient))
		time.Sleep(59 * time.Minute)
		assert.Equal(t, 2, ask(patient))
		assert.Equal(t, 3, ask(visitor(1)), "one caller's lifetime does not age another's answer")
		time.Sleep(45 * time.Second)
		assert.Equal(t, 3, ask(patient), "nor cut it short")
		assert.Equal(t, 4, ask(vitrine.CacheFor(visitor(1), time.Second)))
	})
}

func TestAnAnswerWithErrorsIsNotKept(t *testing.T) {
	client, _ := onStub(t, respond(200, `{"data":{"n":7},"errors":[{"message":"partly"}]}`), numbered)
	require.Error(t, client.Do(visitor(1), catalogue, nil))
	assert.Equal(t, 1, answeredBy(visitor(2), t, client, catalogue))
}

func TestCallersShareNoDecodedValue(t *testing.T) {
	client, _ := onStub(t, succeed)
	for range 2 {
		var raw struct{ OK json.RawMessage }
		require.NoError(t, client.Do(visitor(1), catalogue, &raw))
		require.Equal(t, "true", string(raw.OK))
		copy(raw.OK, "null")
	}
}

func TestTheCacheIsBoundedInBytes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		big := respond(200, `{"data":{"a":"`+strings.Repeat("a", 100<<10)+`"}}`)
		client, _ := onStubWith(t, vitrine.Config{Cache: vitrine.Cache{MaxBytes: 4 << 20}}, big)
		before := testenv.LiveHeap()
		for i, request := range products(300) {
			require.NoError(t, client.Do(visitor(i), request, nil))
		}
		assert.InDelta(t, 4<<20, testenv.LiveHeap()-before, 2<<20)
		time.Sleep(time.Minute)
		assert.Less(t, testenv.LiveHeap()-before, int64(2<<20), "expired entries go without further calls")
	})
}

func TestPurge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := onStub(t, numbered, after(time.Second, numbered), numbered)
		assert.Equal(t, 0, answeredBy(visitor(1), t, client, catalogue))
		client.PurgeCache()
		early := start(visitor(2), client, catalogue)
		client.PurgeCache()
		assert.Equal(t, 2, answeredBy(visitor(3), t, client, catalogue), "the earlier request is not joined")
		requireAll(t, early)
		assert.Equal(t, 2, answeredBy(visitor(4), t, client, catalogue), "nor cached")
	})
}

func TestStaleAnswersAreAnOption(t *testing.T) {
	for name, stale := range map[string]time.Duration{"off": 0, "on": time.Minute} {
		onFakeClock(t, name, func(t *testing.T) {
			client, _ := onStubWith(t, vitrine.Config{Cache: vitrine.Cache{StaleIfError: stale}}, succeed, respond(503, ""))
			require.NoError(t, client.Do(visitor(1), catalogue, nil))
			time.Sleep(time.Minute)
			assert.Equal(t, stale > 0, client.Do(visitor(1), catalogue, nil) == nil)
			time.Sleep(time.Minute)
			require.Error(t, client.Do(visitor(1), catalogue, nil))
		})
	}
}

func TestAStaleAnswerStandsInForAHungAPI(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := onStubWith(t, vitrine.Config{Cache: vitrine.Cache{StaleIfError: time.Minute}}, numbered, hang)
		assert.Equal(t, 0, answeredBy(visitor(1), t, client, catalogue))
		time.Sleep(time.Minute)
		assert.Equal(t, 0, answeredBy(within(visitor(1), t, time.Second), t, client, catalogue))
	})
}

func TestCacheAndSharingTurnOffSeparately(t *testing.T) {
	off := vitrine.Cache{Disabled: true}
	for name, c := range map[string]struct {
		config vitrine.Config
		ctx    func(context.Context) context.Context
		want   int
	}{
		"no cache":   {config: vitrine.Config{Cache: off}, want: 2},
		"no sharing": {config: vitrine.Config{DisableSharing: true}, want: 3},
		"neither":    {config: vitrine.Config{Cache: off, DisableSharing: true}, want: 4},
		"skipped":    {ctx: vitrine.SkipCache, want: 4},
	} {
		onFakeClock(t, name, func(t *testing.T) {
			client, api := onStubWith(t, c.config, numbered)
			call := func(n int) *pending {
				if c.ctx != nil {
					return start(c.ctx(visitor(n)), client, catalogue)
				}
				return start(visitor(n), client, catalogue)
			}
			requireAll(t, call(1), call(2), call(3))
			requireAll(t, call(4))
			assert.Len(t, api.seen(), c.want)
		})
	}
}

func TestSharing(t *testing.T) {
	onFakeClock(t, "a thousand visitors make one request", func(t *testing.T) {
		client, api := onStub(t, numbered)
		var wg sync.WaitGroup
		for i := range 1000 {
			wg.Go(func() { assert.NoError(t, client.Do(visitor(i), shopName, nil)) })
		}
		wg.Wait()
		assert.Len(t, api.seen(), 1)
		assert.EqualValues(t, 999, client.Stats().Shared)
	})
	onFakeClock(t, "the first caller may cancel", func(t *testing.T) {
		client, api := onStub(t, numbered)
		ctx, cancel := context.WithCancel(visitor(0))
		first := start(ctx, client, catalogue)
		others := startMany(visitor(1), client, catalogue, 99)
		cancel()
		require.ErrorIs(t, first.wait(), context.Canceled)
		requireAll(t, others...)
		assert.Len(t, api.seen(), 1)
	})
	onFakeClock(t, "nobody waits behind another's queue, and a turn looks again", func(t *testing.T) {
		client, api := onStub(t, throttle("60"), numbered)
		paused := start(visitor(1), client, catalogue)
		time.Sleep(50 * time.Second)
		require.NoError(t, client.Do(visitor(2), catalogue, nil))
		behind := start(visitor(1), client, personal)
		requireAll(t, paused, behind)
		assert.Equal(t, []time.Duration{0, 50 * time.Second, 60 * time.Second}, api.times(), "the hit spends no slot")
	})
	onFakeClock(t, "another visitor's slow page is followed for a second only", func(t *testing.T) {
		client, api := onStub(t, after(8*time.Second, respond(200, `{"data":{"vt0_shop":1,"vt1_customer":2}}`)), numbered)
		slow := []*pending{start(visitor(1), client, shopName), start(visitor(1), client, vitrine.Request{Query: personal.Query})}
		time.Sleep(2 * ms)
		synctest.Wait()
		assert.Equal(t, 1, answeredBy(visitor(2), t, client, catalogue))
		assert.Equal(t, 1042*ms, api.elapsed())
		requireAll(t, slow...)
	})
	onFakeClock(t, "a follower takes no error", func(t *testing.T) {
		client, api := onStub(t, after(40*ms, throttle("1800")), numbered)
		leader, follower := start(visitor(1), client, catalogue), start(visitor(2), client, catalogue)
		require.ErrorIs(t, leader.wait(), vitrine.ErrRateLimited)
		requireAll(t, follower)
		assert.Equal(t, "11.0.0.2", api.seen()[1].Header.Get("X-Forwarded-For"))
	})
	onFakeClock(t, "a crowd does not fail in single file", func(t *testing.T) {
		client, api := onStub(t, after(40*ms, respond(200, `{"errors":[{"message":"broken"}]}`)))
		var calls []*pending
		for i := range 50 {
			calls = append(calls, start(visitor(i), client, catalogue))
		}
		for _, call := range calls {
			require.ErrorContains(t, call.wait(), "broken")
		}
		assert.Equal(t, 120*ms, api.elapsed())
	})
}
