package vitrine_test

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
)

func withBody(status int, body io.Reader) reply {
	return func(arrival) (*http.Response, error) {
		return &http.Response{StatusCode: status, Body: io.NopCloser(body)}, nil
	}
}

func TestWhatIsRetried(t *testing.T) {
	type fate int
	const (
		retried fate = iota
		final
		unknown
	)
	refused := &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}
	handshake := func(a arrival) (*http.Response, error) {
		httptrace.ContextClientTrace(a.Context()).GetConn("api.test:443")
		return nil, io.EOF
	}
	for name, c := range map[string]struct {
		first           reply
		query, mutation fate
	}{
		"429":                          {throttle(""), retried, retried},
		"a dial error":                 {failWith(refused), retried, retried},
		"a DNS error":                  {failWith(&net.DNSError{Err: "no such host"}), retried, retried},
		"a certificate error":          {failWith(&tls.CertificateVerificationError{Err: io.EOF}), retried, retried},
		"a broken handshake":           {handshake, retried, retried},
		"a dial error after a write":   {dialling(0, failWith(refused)), retried, unknown},
		"a reset":                      {failWith(&net.OpError{Op: "read", Err: syscall.ECONNRESET}), retried, unknown},
		"a timeout":                    {hang, retried, unknown},
		"a bare 500":                   {respond(500, "oops"), retried, unknown},
		"503 with GraphQL errors":      {respond(503, `{"errors":[{"message":"busy"}]}`), retried, unknown},
		"a body that breaks off":       {withBody(200, iotest.ErrReader(io.ErrUnexpectedEOF)), retried, unknown},
		"a body that ends early":       {respond(200, `{"data":{"ok":`), retried, unknown},
		"200 with HTML":                {respond(200, "<html>"), final, unknown},
		"200 with other JSON":          {respond(200, `{"data":null}`), final, unknown},
		"500 after a crash":            {respond(500, `{"errors":[{"message":"Unexpected Execution Error"}]}`), final, unknown},
		"500 with a field's error":     {respond(500, `{"errors":[{"message":"x","path":["a"],"locations":[{"line":1}]}],"data":null}`), final, unknown},
		"500 for a bad variable":       {respond(500, `{"errors":[{"message":"x","extensions":{"code":"HC0016","variable":"id"}}]}`), final, final},
		"400 for an invalid document":  {respond(400, `{"errors":[{"message":"x"}]}`), final, final},
		"GraphQL errors":               {respond(200, `{"errors":[{"message":"x"}],"data":null}`), final, final},
		"200 after a crash":            {respond(200, `{"errors":[{"message":"Unexpected Execution Error","path":["a"]}],"data":{"a":null}}`), final, unknown},
		"200 after the API's timeout":  {respond(200, `{"errors":[{"message":"x","extensions":{"code":"HC0045"}}]}`), final, unknown},
		"a crash below the result":     {respond(200, `{"errors":[{"message":"Unexpected Execution Error","path":["a","b"]}],"data":{"a":{}}}`), final, final},
		"404":                          {respond(404, ""), final, final},
		"404 with a body that is cut":  {withBody(404, iotest.ErrReader(io.ErrUnexpectedEOF)), final, final},
		"a redirect":                   {respond(307, "", "Location", "http://elsewhere.test/"), final, final},
		"a bad store token with a 500": {respond(500, `{"errors":[{"message":"x","extensions":{"code":"AUTH_NOT_AUTHENTICATED"}}]}`), final, final},
	} {
		for want, request := range map[*fate]vitrine.Request{&c.query: personal, &c.mutation: mutation} {
			onFakeClock(t, name+"/"+request.Query, func(t *testing.T) {
				client, api := onStub(t, c.first, succeed)
				err := client.Do(visitor(1), request, nil)
				if *want == retried {
					require.NoError(t, err)
					require.Len(t, api.seen(), 2)
					assert.GreaterOrEqual(t, api.times()[1], 500*ms, "every attempt is paced")
					return
				}
				require.Error(t, err)
				assert.Len(t, api.seen(), 1)
				assert.Equal(t, *want == unknown, errors.Is(err, vitrine.ErrOutcomeUnknown), err)
			})
		}
	}
}

func TestAMutationIsKnownHoweverItIsWritten(t *testing.T) {
	for _, request := range []vitrine.Request{
		{Query: "# query\nmutation { a }"},
		{Query: "\ufeff,fragment F on Mutation { a } mutation { ...F }"},
		{Query: "query A { shop { name } } mutation B { shop { name } }", OperationName: "B"},
	} {
		client, api := onStub(t, respond(502, ""))
		require.ErrorIs(t, client.Do(visitor(1), request, nil), vitrine.ErrOutcomeUnknown)
		assert.Len(t, api.seen(), 1)
	}
}

func TestACancelledMutationIsUnknownOnlyWhileOnTheWire(t *testing.T) {
	for name, c := range map[string]struct {
		first   reply
		unknown bool
	}{"on the wire": {hang, true}, "waiting to retry": {throttle("5"), false}} {
		onFakeClock(t, name, func(t *testing.T) {
			client, api := onStub(t, c.first)
			ctx, cancel := context.WithCancel(visitor(1))
			call := start(ctx, client, mutation)
			cancel()
			require.ErrorIs(t, call.wait(), context.Canceled)
			assert.Equal(t, c.unknown, errors.Is(call.err, vitrine.ErrOutcomeUnknown))
			time.Sleep(time.Hour)
			assert.Len(t, api.seen(), 1)
		})
	}
}

func TestAttemptsAndTheirTimeouts(t *testing.T) {
	onFakeClock(t, "four attempts, and the last response is kept", func(t *testing.T) {
		client, api := onStub(t, respond(502, ""), respond(502, ""), respond(502, ""), respond(503, ""))
		assert.Equal(t, 503, as[*vitrine.StatusError](t, client.Do(visitor(1), personal, nil)).StatusCode)
		assert.Equal(t, []time.Duration{0, 500 * ms, 1000 * ms, 1500 * ms}, api.times())
	})
	onFakeClock(t, "a deadline keeps the failure before it", func(t *testing.T) {
		client, _ := onStub(t, respond(502, ""))
		err := client.Do(within(visitor(1), t, 700*ms), personal, nil)
		assert.Equal(t, 502, as[*vitrine.StatusError](t, err).StatusCode)
		require.NotErrorIs(t, err, vitrine.ErrRateLimited)
	})
	onFakeClock(t, "a request that timed out may still be on its way", func(t *testing.T) {
		client, api := onStubWith(t, vitrine.Config{QueryTimeout: 300 * ms}, hang, succeed)
		require.NoError(t, client.Do(visitor(1), personal, nil))
		assert.Equal(t, []time.Duration{0, 1800 * ms}, api.times())
	})
	onFakeClock(t, "a 429 needs no body", func(t *testing.T) {
		stalled := func(a arrival) (*http.Response, error) {
			body, sender := io.Pipe()
			context.AfterFunc(a.Context(), func() { sender.CloseWithError(a.Context().Err()) })
			return withBody(429, body)(a)
		}
		client, _ := onStub(t, stalled, succeed)
		require.NoError(t, client.Do(within(visitor(1), t, 2*time.Second), mutation, nil))
	})
	onFakeClock(t, "a query has 10 s from leaving its lane", func(t *testing.T) {
		client, api := onStub(t, throttle("30"), hang)
		require.ErrorContains(t, client.Do(visitor(1), personal, nil), "no answer within 10s")
		assert.Equal(t, 60*time.Second, api.elapsed())
	})
	onFakeClock(t, "a mutation has 60 s", func(t *testing.T) {
		client, api := onStub(t, hang)
		require.ErrorIs(t, client.Do(visitor(1), mutation, nil), vitrine.ErrOutcomeUnknown)
		assert.Equal(t, 60*time.Second, api.elapsed())
	})
	onFakeClock(t, "a retry keeps its place", func(t *testing.T) {
		client, api := onStub(t, after(40*ms, throttle("1")), succeed)
		requireAll(t, start(visitor(1), client, mutation), start(visitor(1), client, vitrine.Request{Query: "mutation { later }"}))
		assert.Equal(t, mutation.Query, api.seen()[1].Query)
	})
}

func TestAnOutageSpendsABoundedBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		status := 503
		client, api := onStub(t, func(a arrival) (*http.Response, error) { return respond(status, "")(a) })
		for i := range 1000 {
			require.Error(t, client.Do(visitor(i), personal, nil))
		}
		spent := len(api.seen())
		assert.InDelta(t, 1000+100+150, spent, 5)

		status = http.StatusTooManyRequests
		require.ErrorIs(t, client.Do(visitor(1), personal, nil), vitrine.ErrRateLimited)
		assert.Len(t, api.seen(), spent+4, "retries after a 429 are free")
	})
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC) // Where the fake clock starts.
	soon, skewed := now.Add(7*time.Second), now.Add(-48*time.Hour)
	const backoff = -1
	for value, c := range map[string]struct {
		date string
		want time.Duration
	}{
		"2": {want: 2000 * ms}, "1.5": {want: 1500 * ms}, "120": {want: 120 * time.Second}, "0.1": {want: 500 * ms},
		"0": {want: backoff}, "-1": {want: backoff}, "": {want: backoff}, "soon": {want: backoff}, "NaN": {want: backoff}, "Inf": {want: backoff},

		soon.Format(http.TimeFormat):                        {want: 7 * time.Second},
		soon.Format("Monday, 02-Jan-06 15:04:05 GMT"):       {want: 7 * time.Second},
		soon.Format(time.RFC1123):                           {want: 7 * time.Second},
		soon.Format(time.ANSIC):                             {want: 7 * time.Second},
		skewed.Format(http.TimeFormat):                      {want: backoff},
		skewed.Add(3 * time.Second).Format(http.TimeFormat): {skewed.Format(http.TimeFormat), 3 * time.Second},
	} {
		onFakeClock(t, value, func(t *testing.T) {
			client, api := onStub(t, respond(429, "", "Retry-After", value, "Date", c.date), succeed)
			require.NoError(t, client.Do(visitor(1), personal, nil))
			if c.want == backoff {
				assert.InDelta(t, 750*ms, api.elapsed(), float64(250*ms))
			} else {
				assert.Equal(t, c.want, api.elapsed())
			}
		})
	}
}

func TestTheBackoffDoubles(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, api := onStub(t, throttle(""))
		require.ErrorIs(t, client.Do(visitor(1), personal, nil), vitrine.ErrRateLimited)
		times := api.times()
		require.Len(t, times, 4)
		for i, least := range []time.Duration{500 * ms, 1000 * ms, 2000 * ms} {
			assert.InDelta(t, least*3/2, times[i+1]-times[i], float64(least/2))
		}
	})
}

func TestALongPauseRefusesAtOnceAndHoldsTheLane(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"1800": 30 * time.Minute, "99999999999999999999": time.Hour, strings.Repeat("9", 400): time.Hour, "Fri, 31 Dec 9999 23:59:59 GMT": time.Hour,
	} {
		onFakeClock(t, value[:4], func(t *testing.T) {
			client, api := onStub(t, after(40*ms, throttle(value)), succeed)
			for _, call := range startMany(visitor(1), client, mutation, 3) {
				assert.Equal(t, want, as[*vitrine.RateLimitError](t, call.wait()).RetryAfter)
			}
			assert.Equal(t, 40*ms, api.elapsed())

			time.Sleep(want - 3*time.Minute)
			assert.Equal(t, 3*time.Minute, as[*vitrine.RateLimitError](t, client.Do(visitor(1), personal, nil)).RetryAfter)
			time.Sleep(2 * time.Minute)
			require.NoError(t, client.Do(visitor(1), personal, nil))
			assert.Equal(t, []time.Duration{0, want + 40*ms}, api.times())
		})
	}
}

func TestPauses(t *testing.T) {
	onFakeClock(t, "hold the whole lane and no other", func(t *testing.T) {
		client, api := onStub(t, throttle("60"), succeed)
		calls := startMany(visitor(1), client, personal, 2)
		require.NoError(t, client.Do(visitor(2), personal, nil))
		require.ErrorIs(t, client.Do(within(visitor(1), t, 59*time.Second), personal, nil), vitrine.ErrRateLimited)
		requireAll(t, calls...)
		assert.Equal(t, []time.Duration{0, 0, 60_000 * ms, 60_500 * ms}, api.times())
	})
	onFakeClock(t, "never shorten", func(t *testing.T) {
		client, api := onStub(t, after(3*time.Second, throttle("1")), throttle("60"), succeed)
		requireAll(t, startMany(visitor(1), client, personal, 2)...)
		assert.Equal(t, []time.Duration{0, 1500 * ms, 61_500 * ms, 62_000 * ms}, api.times())
	})
}

func TestAgainstEveryStricterLimiter(t *testing.T) {
	for _, kind := range []mockserver.PolicyKind{
		mockserver.Gap, mockserver.Cost, mockserver.Fixed, mockserver.SlidingLog, mockserver.SlidingCounter,
		mockserver.TokenBucket, mockserver.Leaky, mockserver.Penalty,
	} {
		for _, form := range []mockserver.RetryAfterForm{mockserver.RoundedUp, mockserver.Truncated, mockserver.HTTPDate, mockserver.Omitted} {
			onFakeClock(t, string(kind)+"/"+string(form), func(t *testing.T) {
				client, srv := onMock(t, mockserver.WithPolicy(mockserver.Policy{Kind: kind, Limit: 5, Window: 10 * time.Second, RetryAfter: form}))
				completed := 0
				for _, call := range startMany(vitrine.SkipCache(visitor(1)), client, vitrine.Request{Query: shopName.Query, Alone: true}, 30) {
					if call.wait() == nil {
						completed++
					} else {
						require.ErrorIs(t, call.err, vitrine.ErrRateLimited)
					}
				}
				assert.Equal(t, srv.Totals().Executed, completed)
				assert.GreaterOrEqual(t, completed, 25)
				requireSilenceInPauses(t, srv.Requests())
			})
		}
	}
}

func requireSilenceInPauses(t *testing.T, requests []mockserver.Request) {
	t.Helper()
	for i, r := range requests[:len(requests)-1] {
		until, err := http.ParseTime(r.RetryAfter)
		if err != nil {
			pause, _ := time.ParseDuration(r.RetryAfter + "s")
			until = r.Time.Add(pause)
		}
		require.False(t, requests[i+1].Time.Before(until), "request %d left during a pause", i+2)
	}
}

const addToCart = `mutation { createCheckout(products: [{productVariantId: 100101, quantity: 1}]) { checkoutId } }`

func TestNoFaultAppliesAMutationTwice(t *testing.T) {
	faults := []mockserver.Fault{
		{Kind: mockserver.TooManyRequests}, {Kind: mockserver.ServerError}, {Kind: mockserver.ServerError, AfterRun: true, Status: 500},
		{Kind: mockserver.HTMLPage}, {Kind: mockserver.HTMLPage, AfterRun: true, Status: 200}, {Kind: mockserver.CutBody},
		{Kind: mockserver.Hang}, {Kind: mockserver.Hang, AfterRun: true}, {Kind: mockserver.ResetBefore}, {Kind: mockserver.ResetAfter},
		{Kind: mockserver.RequestError}, {Kind: mockserver.RequestError, AfterRun: true}, {Kind: mockserver.FieldError}, {Kind: mockserver.SilentNonAdd},
		{Kind: mockserver.Latency, Delay: 2 * time.Minute}, {Kind: mockserver.Jitter, Delay: 3 * time.Second},
	}
	for _, fault := range faults {
		onFakeClock(t, string(fault.Kind), func(t *testing.T) {
			fault.Probability = 0.5
			client, srv := onMock(t, mockserver.WithFault(fault))
			errs := make([]error, 40)
			var wg sync.WaitGroup
			for i := range errs {
				wg.Go(func() { errs[i] = client.Do(visitor(i), vitrine.Request{Query: addToCart}, nil) })
			}
			wg.Wait()

			ran := make([]int, len(errs))
			for _, r := range srv.Requests() {
				if r.Executed {
					ran[r.Address.As4()[3]]++
				}
			}
			for i, err := range errs {
				switch {
				case err == nil:
					assert.Equal(t, 1, ran[i])
				case errors.Is(err, vitrine.ErrOutcomeUnknown):
					assert.LessOrEqual(t, ran[i], 1)
				default:
					assert.Zero(t, ran[i], err)
				}
			}
		})
	}
}
