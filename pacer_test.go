package vitrine_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptrace"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/internal/testenv"
	"github.com/vitrine-go/vitrine/mockserver"
)

// dialling spends d on a connection, and says so as net/http does.
func dialling(d time.Duration, then reply) reply {
	return func(a arrival) (*http.Response, error) {
		trace := httptrace.ContextClientTrace(a.Context())
		trace.GetConn("api.test:80")
		time.Sleep(d)
		trace.GotConn(httptrace.GotConnInfo{})
		trace.WroteRequest(httptrace.WroteRequestInfo{})
		return then(a)
	}
}

func TestWhenTheSecondRequestLeaves(t *testing.T) {
	for name, c := range map[string]struct {
		first reply
		want  time.Duration
	}{
		"an interval after the answer":          {after(40*ms, succeed), 540 * ms},
		"after a slow dial":                     {dialling(300*ms, succeed), 800 * ms},
		"after a dial that outlasts patience":   {dialling(3000*ms, succeed), 3500 * ms},
		"after an answer that is nearly late":   {after(1200*ms, succeed), 1700 * ms},
		"a second after a hung one was written": {dialling(300*ms, hang), 1800 * ms},
		"or handed over, without a trace":       {hang, 1500 * ms},
	} {
		onFakeClock(t, name, func(t *testing.T) {
			client, api := onStub(t, c.first, succeed)
			start(visitor(1), client, personal)
			require.NoError(t, client.Do(visitor(1), personal, nil))
			assert.Equal(t, []time.Duration{0, c.want}, api.times())
		})
	}
}

func TestWhoSharesALane(t *testing.T) {
	for name, c := range map[string]struct {
		first, second context.Context
		want          time.Duration
	}{
		"IPv4 in either form": {visitorAt("203.0.113.7"), visitorAt("::ffff:203.0.113.7"), 500 * ms},
		"IPv4 neighbours":     {visitorAt("203.0.113.7"), visitorAt("203.0.113.8"), 0},
		"one /64":             {visitorAt("2001:db8::1"), visitorAt("2001:db8::ffff:2"), 500 * ms},
		"two /64s":            {visitorAt("2001:db8::1"), visitorAt("2001:db8:0:1::1"), 0},
		"two jobs":            {vitrine.AsServer(visitor(1)), vitrine.AsServer(visitor(2)), 500 * ms},
		"a job and a visitor": {vitrine.AsServer(visitor(1)), visitorAt("::1"), 0},
	} {
		onFakeClock(t, name, func(t *testing.T) {
			client, api := onStub(t, succeed)
			requireAll(t, start(c.first, client, personal), start(c.second, client, personal))
			assert.Equal(t, []time.Duration{0, c.want}, api.times())
		})
	}
}

func TestACallerThatGivesUpLeavesItsRequestRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, api := onStub(t, after(300*ms, succeed), succeed)
		require.ErrorIs(t, client.Do(within(visitor(1), t, 100*ms), personal, nil), context.DeadlineExceeded)
		assert.Equal(t, 100*ms, api.elapsed())
		require.NoError(t, api.seen()[0].Context().Err())

		require.NoError(t, client.Do(visitor(1), personal, nil))
		assert.Equal(t, []time.Duration{0, 800 * ms}, api.times())
	})
}

func TestCancelledCallsGiveTheirSlotsBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, api := onStub(t, succeed)
		require.NoError(t, client.Do(visitor(1), personal, nil))
		ctx, cancel := context.WithCancel(visitor(1))
		cancelled := startMany(ctx, client, mutation, 20)
		last := start(visitor(1), client, personal)
		cancel()
		for _, call := range cancelled {
			require.Equal(t, context.Canceled, call.wait())
		}
		requireAll(t, last)
		assert.Equal(t, []time.Duration{0, 500 * ms}, api.times())
	})
}

func TestAnIdleLaneEarnsNoBurst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, api := onStub(t, succeed)
		require.NoError(t, client.Do(visitor(1), personal, nil))
		time.Sleep(time.Hour)
		assert.Zero(t, client.Stats().Lanes)
		requireAll(t, startMany(visitor(1), client, personal, 3)...)
		assert.Equal(t, []time.Duration{0, time.Hour, time.Hour + 500*ms, time.Hour + 1000*ms}, api.times())
	})
}

func TestMutationsKeepTheirOrderAndGoFirstButNotFourInARow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, api := onStub(t, succeed)
		var calls []*pending
		for name := range strings.FieldsSeq("q0 q1 q2 m1 m2 m3 m4 m5") {
			kind := map[byte]string{'q': "query ", 'm': "mutation "}[name[0]]
			calls = append(calls, start(visitor(1), client, vitrine.Request{Query: kind + name + " { a }", OperationName: name, Alone: true}))
		}
		requireAll(t, calls...)
		var order []string
		for _, a := range api.seen() {
			order = append(order, a.OperationName)
		}
		assert.Equal(t, "q0 m1 m2 m3 q1 m4 m5 q2", strings.Join(order, " "))
	})
}

func TestAFullLaneRefusesAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, api := onStub(t, succeed)
		calls := startMany(visitor(1), client, personal, 1+240)
		err := client.Do(visitor(1), personal, nil)
		require.ErrorIs(t, err, vitrine.ErrRateLimited)
		require.ErrorContains(t, err, "lane is full")
		require.NoError(t, client.Do(visitor(2), personal, nil))
		assert.Zero(t, api.elapsed())
		requireAll(t, calls...)
		assert.Equal(t, 120*time.Second, api.elapsed())
	})
}

func TestDeadlinesAndTheNextSlot(t *testing.T) {
	onFakeClock(t, "a slot after the deadline refuses at once", func(t *testing.T) {
		client, api := onStub(t, after(200*ms, succeed))
		first := start(visitor(1), client, personal)
		err := client.Do(within(visitor(1), t, 400*ms), mutation, nil)
		assert.Equal(t, 500*ms, as[*vitrine.RateLimitError](t, err).RetryAfter)
		assert.Zero(t, api.elapsed())
		requireAll(t, first)
	})
	onFakeClock(t, "or as soon as the slot is known", func(t *testing.T) {
		client, api := onStub(t, after(200*ms, succeed))
		start(visitor(1), client, personal)
		require.ErrorIs(t, client.Do(within(visitor(1), t, 600*ms), personal, nil), vitrine.ErrRateLimited)
		assert.Equal(t, 200*ms, api.elapsed())
	})
	onFakeClock(t, "a place in the queue proves nothing", func(t *testing.T) {
		client, srv := onMock(t)
		requireAll(t, start(visitor(1), client, shopName))
		var calls []*pending
		for _, request := range products(15) {
			calls = append(calls, start(within(visitor(1), t, 600*ms), client, request))
		}
		requireAll(t, calls...)
		assert.Len(t, srv.Requests(), 2)
	})
}

func TestNo429UnderJitter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, srv := onMock(t, mockserver.WithFault(mockserver.Fault{Kind: mockserver.Jitter, Delay: 30 * ms}))
		began := time.Now()
		callAtOnce(t, client, 50, 40)
		assert.Equal(t, mockserver.Totals{Requests: 2000, Executed: 2000}, srv.Totals())
		assert.Less(t, time.Since(began), 40*(500+40+30)*ms)
	})
}

// callAtOnce makes so many requests for each of so many visitors, all at once.
func callAtOnce(t *testing.T, client *vitrine.Client, visitors, each int) {
	var wg sync.WaitGroup
	for i := range visitors * each {
		wg.Go(func() {
			assert.NoError(t, client.Do(vitrine.SkipCache(visitor(i%visitors)), vitrine.Request{Query: shopName.Query, Alone: true}, nil))
		})
	}
	wg.Wait()
}

func TestTheRunTimeBudgetHoldsAgainstTheCostReading(t *testing.T) {
	bursts := vitrine.Config{Limit: vitrine.Limit{AllowBursts: true}}
	for name, c := range map[string]struct {
		config  vitrine.Config
		latency time.Duration
	}{
		"slow calls that overlap": {vitrine.Config{}, 9 * time.Second},
		"quick bursts":            {bursts, 10 * ms},
		"slow bursts":             {bursts, 700 * ms},
	} {
		onFakeClock(t, name, func(t *testing.T) {
			srv := startMock(t, mockserver.WithPolicy(mockserver.Policy{Kind: mockserver.Cost}),
				mockserver.WithFault(mockserver.Fault{Kind: mockserver.Jitter, Delay: 30 * ms}),
				mockserver.WithFault(mockserver.Fault{Kind: mockserver.Latency, Delay: c.latency}))
			client := clientOf(t, srv, c.config)
			for range 3 {
				callAtOnce(t, client, 1, 200)
			}
			assert.Equal(t, mockserver.Totals{Requests: 600, Executed: 600}, srv.Totals())
		})
	}
}

func TestHungMutationsLeaveNoLongDebt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := onStub(t, hang, hang, hang, hang, hang, succeed)
		for _, call := range startMany(visitor(1), client, mutation, 5) {
			require.ErrorIs(t, call.wait(), vitrine.ErrOutcomeUnknown)
		}
		require.NoError(t, client.Do(within(visitor(1), t, time.Second), personal, nil))
	})
}

func TestAllowBursts(t *testing.T) {
	bursts := vitrine.Config{Limit: vitrine.Limit{AllowBursts: true}}
	onFakeClock(t, "drops the gap and keeps the budget", func(t *testing.T) {
		client, api := onStubWith(t, bursts, succeed)
		requireAll(t, startMany(visitor(1), client, personal, 242)...)
		assert.Equal(t, []time.Duration{0, 500 * ms, 1000 * ms}, api.times()[239:])
	})
	onFakeClock(t, "keeps pauses, and spaces retries", func(t *testing.T) {
		client, api := onStubWith(t, bursts, throttle("2"), respond(503, ""), succeed)
		require.NoError(t, client.Do(visitor(1), personal, nil))
		assert.Equal(t, []time.Duration{0, 2000 * ms, 2500 * ms}, api.times())
	})
	onFakeClock(t, "keeps a mutation ahead while it waits to retry", func(t *testing.T) {
		client, api := onStubWith(t, bursts, after(40*ms, failWith(&net.DNSError{})), succeed)
		requireAll(t, start(visitor(1), client, mutation), start(visitor(1), client, vitrine.Request{Query: "mutation { later }"}))
		assert.Equal(t, mutation.Query, api.seen()[1].Query)
	})
	onFakeClock(t, "keeps mutations in order", func(t *testing.T) {
		client, api := onStubWith(t, bursts, after(40*ms, succeed))
		requireAll(t, startMany(visitor(1), client, mutation, 3)...)
		assert.Equal(t, []time.Duration{0, 40 * ms, 80 * ms}, api.times())
	})
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestAMillionVisitorsLeaveNothingAndEvictNoPause(t *testing.T) {
	visitors := 1_000_000
	if testing.Short() {
		visitors = 50_000
	}
	synctest.Test(t, func(t *testing.T) {
		client := newClient(t, vitrine.Config{Endpoint: testEndpoint, Transport: transportFunc(func(r *http.Request) (*http.Response, error) {
			if r.Header.Get("X-Forwarded-For") == "203.0.113.7" {
				return throttle("1800")(arrival{})
			}
			return succeed(arrival{})
		})})
		require.ErrorIs(t, client.Do(visitorAt("203.0.113.7"), personal, nil), vitrine.ErrRateLimited)
		synctest.Wait()
		heap, goroutines := testenv.LiveHeap(), runtime.NumGoroutine()

		for i := range visitors {
			if err := client.Do(visitor(i), personal, nil); err != nil {
				require.NoError(t, err)
			}
		}
		synctest.Wait()
		assert.EqualValues(t, visitors+1, client.Stats().Lanes)
		assert.Less(t, runtime.NumGoroutine(), goroutines+10) // The count includes other tests' stragglers.

		time.Sleep(2 * time.Second)
		assert.EqualValues(t, 1, client.Stats().Lanes)
		assert.Less(t, testenv.LiveHeap()-heap, int64(256<<10))
		require.ErrorIs(t, client.Do(visitorAt("203.0.113.7"), personal, nil), vitrine.ErrRateLimited)
		assert.EqualValues(t, visitors+1, client.Stats().Requests)
	})
}
