package mockserver_test

import (
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver"
)

func TestTheDefaultIsAStrictGapPerAddress(t *testing.T) {
	onFakeClock(t, "default", func(t *testing.T, c caller) {
		assert.Equal(t, 200, c.query(shopQuery).status)
		time.Sleep(500*time.Millisecond - 1)
		refused := c.query(shopQuery)
		assert.Equal(t, 429, refused.status)
		assert.Equal(t, "1", refused.header.Get("Retry-After"))
		assert.Equal(t, 200, c.as("203.0.113.8").query(shopQuery).status)
		assert.Equal(t, []int{200, 429}, c.as("").statuses(2, shopQuery), "keyed on the peer")
		assert.Equal(t, 200, c.do("GET", "/health", "", nil).status)
		time.Sleep(time.Nanosecond)
		assert.Equal(t, 200, c.query(shopQuery).status)
	})
}

func TestSevenQuickCallsAgainstFiveInTenSeconds(t *testing.T) {
	for kind, retryAfter := range map[mockserver.PolicyKind]string{
		"": "10", mockserver.Cost: "2", mockserver.Fixed: "10", mockserver.SlidingLog: "10", mockserver.SlidingCounter: "11",
		mockserver.TokenBucket: "2", mockserver.Leaky: "2", mockserver.Concurrency: "1", mockserver.Penalty: "20",
	} {
		onFakeClock(t, string(kind), func(t *testing.T, c caller) {
			c.inject(mockserver.Fault{Kind: mockserver.Latency, Delay: time.Millisecond})
			var wg sync.WaitGroup
			for range 7 {
				wg.Go(func() { c.query(shopQuery) })
				synctest.Wait()
			}
			wg.Wait()
			var statuses []int
			for _, r := range c.Requests() {
				statuses = append(statuses, r.Status)
			}
			assert.Equal(t, []int{200, 200, 200, 200, 200, 429, 429}, statuses)
			assert.Equal(t, retryAfter, c.Requests()[6].RetryAfter)
		}, mockserver.WithPolicy(mockserver.Policy{Kind: kind, Limit: 5, Window: 10 * time.Second}))
	}
}

func TestLimitsHoldOnSockets(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, c caller) {
		var wg sync.WaitGroup
		for range 8 {
			wg.Go(func() { c.statuses(10, shopQuery) })
		}
		wg.Wait()
		assert.Equal(t, mockserver.Totals{Requests: 80, Executed: 5, Refused: 75}, c.Totals())
	}, mockserver.WithPolicy(mockserver.Policy{Limit: 5, Window: time.Hour}))
}

func TestRetryAfterForms(t *testing.T) {
	for form, want := range map[mockserver.RetryAfterForm][]string{
		mockserver.RoundedUp: {"3"},
		mockserver.Truncated: {"2"},
		mockserver.HTTPDate:  {time.Date(2000, 1, 1, 0, 0, 3, 0, time.UTC).Format(http.TimeFormat)},
		mockserver.Omitted:   nil,
	} {
		onFakeClock(t, string(form), func(t *testing.T, c caller) {
			c.query(shopQuery)
			assert.Equal(t, want, c.query(shopQuery).header["Retry-After"])
		}, mockserver.WithPolicy(mockserver.Policy{Limit: 1, Window: 2500 * time.Millisecond, RetryAfter: form}))
	}
}

func TestLoginHasAPenaltyWhileTheRestHasTheGap(t *testing.T) {
	onFakeClock(t, "bound", func(t *testing.T, c caller) {
		assert.Equal(t, []int{200, 200, 429}, c.statuses(3, loginMutation))
		assert.Equal(t, []int{200, 429}, c.statuses(2, shopQuery))
		assert.Equal(t, "login", c.Requests()[2].Policy)
		assert.Equal(t, "gap", c.Requests()[4].Policy)
		time.Sleep(90 * time.Second)
		assert.Equal(t, "30", c.query(loginMutation).header.Get("Retry-After"))
	}, mockserver.WithPolicy(mockserver.Policy{
		Name: "login", Kind: mockserver.Penalty, Limit: 2, Window: time.Minute, Fields: []string{"customerAuthenticatedLogin"},
	}))
}

func TestAQueueMakesCallsWait(t *testing.T) {
	onFakeClock(t, "queue", func(t *testing.T, c caller) {
		start := time.Now()
		assert.Equal(t, []int{200, 200, 200}, c.statuses(3, shopQuery))
		assert.Equal(t, time.Second, time.Since(start))
	}, mockserver.WithPolicy(mockserver.Policy{Queue: 1}))
}

func TestMistakesInOptionsNameTheirKey(t *testing.T) {
	type policy = mockserver.Policy
	type fault = mockserver.Fault
	for want, option := range map[string]mockserver.Option{
		`policies[0].kind: "bucket" is not one of [gap cost`: mockserver.WithPolicy(policy{Kind: "bucket"}),
		"policies[0].window: needed":                         mockserver.WithPolicy(policy{Limit: 5}),
		"policies[0].limit: needed":                          mockserver.WithPolicy(policy{Window: time.Second}),
		"policies[0].limit: -1":                              mockserver.WithPolicy(policy{Limit: -1}),
		"policies[0].block: only":                            mockserver.WithPolicy(policy{Block: time.Second}),
		"policies[0].queue: 10001":                           mockserver.WithPolicy(policy{Queue: 10_001}),
		"policies[0].retry-after":                            mockserver.WithPolicy(policy{RetryAfter: "soon"}),
		`policies[0].fields: "login" is not a root field`:    mockserver.WithPolicy(policy{Fields: []string{"login"}}),
		"faults[0].kind":                                     mockserver.WithFault(fault{}),
		"faults[0].delay: latency needs one":                 mockserver.WithFault(fault{Kind: mockserver.Latency}),
		"faults[0].delay: means nothing to cut-body":         mockserver.WithFault(fault{Kind: mockserver.CutBody, Delay: 1}),
		"faults[0].probability: 50":                          mockserver.WithFault(fault{Kind: mockserver.Hang, Probability: 50}),
		"faults[0].status: 404":                              mockserver.WithFault(fault{Kind: mockserver.ServerError, Status: 404}),
		"faults[0].retry-after: must be one line":            mockserver.WithFault(fault{Kind: mockserver.TooManyRequests, RetryAfter: "1\nX: y"}),
		`faults[0].fields: "Shop"`:                           mockserver.WithFault(fault{Kind: mockserver.Hang, Fields: []string{"Shop"}}),
		"token:":                                             mockserver.WithToken(" "),
		"record-size: 0":                                     mockserver.WithRecordSize(0),
		"schema:":                                            mockserver.WithSchema([]byte("type {")),
	} {
		_, err := mockserver.New(option)
		require.ErrorContains(t, err, want)
	}
}
