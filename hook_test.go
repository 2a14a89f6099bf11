package vitrine_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
)

type recorder struct {
	mu       sync.Mutex
	calls    []vitrine.CallInfo
	requests []vitrine.RequestInfo
}

type operationKey struct{}

func (*recorder) CallStarted(ctx context.Context, operation vitrine.Operation) context.Context {
	return context.WithValue(ctx, operationKey{}, operation.Name)
}

func (r *recorder) CallEnded(_ context.Context, call vitrine.CallInfo) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, call)
}

func (r *recorder) RequestEnded(request vitrine.RequestInfo) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests = append(r.requests, request)
}

func TestTheHookAndStatsSeeTheSameWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hook recorder
		srv := startMock(t, mockserver.WithFault(mockserver.Fault{Kind: mockserver.TooManyRequests, RetryAfter: "2", Count: 1}))
		client := clientOf(t, srv, vitrine.Config{Hook: &hook})
		began := time.Now()

		together(visitor(1), client, products(2)...)
		require.NoError(t, client.Do(visitor(1), product(1001), nil))
		require.ErrorIs(t, client.Do(within(visitor(1), t, ms), shopName, nil), vitrine.ErrRateLimited)
		leader, follower := start(visitor(2), client, catalogue), start(visitor(3), client, catalogue)
		waiting := start(visitor(2), client, vitrine.Request{Query: addToCart})
		assert.EqualValues(t, 1, client.Stats().Waiting)
		requireAll(t, leader, follower, waiting)

		stats := client.Stats()
		assert.Positive(t, stats.Lanes)
		stats.Lanes = 0
		assert.Equal(t, vitrine.Stats{
			Calls: 7, Requests: 4, Merged: 2, Shared: 1, CacheHits: 1, Throttled: 1, Retries: 2, Refused: 1, Waited: 4540 * ms,
		}, stats)
		assert.Equal(t, vitrine.CallInfo{
			Operation: vitrine.Operation{Name: "Product", Fields: []string{"product"}},
			Origin:    vitrine.OriginAPI, Start: began, Duration: 2080 * ms, InLane: 2000 * ms, OnWire: 80 * ms, Retries: 1, Merged: true,
		}, hook.calls[0])
		assert.Equal(t, vitrine.OriginLocal, hook.calls[3].Origin)

		refused := hook.requests[0]
		assert.Equal(t, http.StatusTooManyRequests, refused.StatusCode)
		require.ErrorIs(t, refused.Err, vitrine.ErrRateLimited)
		require.Len(t, refused.Callers, 2)
		assert.Equal(t, "Product", refused.Callers[1].Value(operationKey{}))
		assert.True(t, hook.requests[3].Mutation)
	})
}

func TestOnlyPersistent429sAreLogged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := defaultLog(t)
		api := &stub{replies: []reply{throttle("1"), respond(502, ""), succeed, throttle("1")}}
		client, err := vitrine.New(vitrine.Config{Token: testToken, Endpoint: testEndpoint, Transport: api})
		require.NoError(t, err)
		defer client.Close()

		require.NoError(t, client.Do(visitor(1), personal, nil))
		assert.Empty(t, log.lines())
		for range 5 {
			require.Error(t, client.Do(visitor(1), personal, nil))
		}
		require.Len(t, log.lines(), 1)
		assert.Regexp(t, "X-Forwarded-For.*Coordinator", log.lines()[0])
	})
}

func servePage(middleware func(http.Handler) http.Handler, page func(context.Context, http.ResponseWriter)) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler := middleware(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { page(r.Context(), w) }))
	handler.ServeHTTP(response, httptest.NewRequestWithContext(visitor(1), http.MethodGet, "/", nil))
	return response
}

func TestServerTiming(t *testing.T) {
	for name, finish := range map[string]func(http.ResponseWriter){
		"Write":       func(w http.ResponseWriter) { _, _ = w.Write([]byte("page")) },
		"WriteHeader": func(w http.ResponseWriter) { w.WriteHeader(http.StatusNotFound) },
		"Flush":       func(w http.ResponseWriter) { _ = http.NewResponseController(w).Flush() },
		"nothing":     func(http.ResponseWriter) {},
	} {
		onFakeClock(t, name, func(t *testing.T) {
			client, _ := onMock(t)
			response := servePage(vitrine.ServerTiming, func(ctx context.Context, w http.ResponseWriter) {
				together(ctx, client, products(2)...)
				together(ctx, client, shopName)
				together(ctx, client, shopName)
				finish(w)
			})
			assert.Equal(t, []string{`wake1;desc="Product (merged)";dur=40.0, wake2;desc="Product (merged)";dur=40.0, ` +
				`wake3-lane;desc="shop (lane)";dur=500.0, wake3;desc="shop (api)";dur=40.0, wake4;desc="shop (cache)";dur=0.0`,
			}, response.Result().Header.Values("Server-Timing"))
		})
	}
}

func TestWarnOfSerialCalls(t *testing.T) {
	type step = []vitrine.Request
	for name, c := range map[string]struct {
		steps []step
		want  string
	}{
		"one after another":        {[]step{{product(1001)}, {shopName}, {product(1002)}}, `calls="Product, shop, Product" would_save=1.08s`},
		"a group, then another":    {[]step{{shopName}, products(2)}, `calls="shop, Product, Product" would_save=540ms`},
		"together":                 {[]step{products(3)}, ""},
		"a query and a cache hit":  {[]step{{shopName}, {shopName}}, ""},
		"a query after a mutation": {[]step{{product(1001)}, {{Query: addToCart}}, {shopName}}, ""},
	} {
		onFakeClock(t, name, func(t *testing.T) {
			var log logBook
			client, _ := onMock(t)
			servePage(vitrine.WarnOfSerialCalls(log.logger()), func(ctx context.Context, _ http.ResponseWriter) {
				for _, requests := range c.steps {
					together(ctx, client, requests...)
				}
			})
			if c.want == "" {
				assert.Empty(t, log.lines())
				return
			}
			require.Len(t, log.lines(), 1)
			assert.Contains(t, log.lines()[0], c.want)
		})
	}
}
