package vitrineredis_test

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/contrib/vitrineredis"
	"github.com/vitrine-go/vitrine/mockserver"
)

func TestDeployments(t *testing.T) {
	t.Parallel()
	deployments := map[string]func(*testing.T) deployment{
		"miniredis": startMiniredis,
		"server":    startServer,
		"cluster":   func(t *testing.T) deployment { return deployment{addrs: startCluster(t, 3), cluster: true} },
		"cluster behind one address": func(t *testing.T) deployment {
			return deployment{addrs: startCluster(t, 1)}
		},
	}
	tests := map[string]func(*testing.T, deployment){
		"replicas draw no 429":             testNo429,
		"a pause holds on all replicas":    testSharedPause,
		"stores do not collide":            testStores,
		"a cache hit does not touch Redis": testCacheHit,
		"each lane has one winner":         testOneWinner,
		"commands sent twice are harmless": testSentTwice,
		"scripts flushed":                  testScriptsFlushed,
	}
	for name, start := range deployments {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := start(t)
			for name, test := range tests {
				t.Run(name, func(t *testing.T) {
					d.onEachNode(t, "flushall")
					test(t, d)
					for key, left := range d.expiries(t) {
						assert.NotEqual(t, time.Duration(-1), left, "%s has no expiry", key)
						assert.NotContains(t, key, mockserver.DefaultToken)
					}
				})
			}
		})
	}
}

func (d deployment) onEachNode(t *testing.T, command ...any) {
	t.Helper()
	for _, addr := range d.addrs {
		require.NoError(t, connect(t, addr).Do(t.Context(), command...).Err())
	}
}

func testNo429(t *testing.T, d deployment) {
	const replicas, visitors, calls = 3, 4, 3
	api := strictMock(t, mockserver.WithFault(mockserver.Fault{Kind: mockserver.Jitter, Delay: interval / 2}))
	var wg sync.WaitGroup
	for range replicas {
		client := newReplica(t, api, "", d.connect(t))
		for n := range visitors * calls {
			wg.Go(func() { assert.NoError(t, call(t.Context(), client, n%visitors)) })
		}
	}
	wg.Wait()
	assert.Equal(t, replicas*visitors*calls, api.Totals().Requests)
	assert.Zero(t, api.Totals().Refused)
}

// pause makes the client learn that the n-th visitor is paused for half an hour, and waits until Redis knows.
func pause(t *testing.T, d deployment, api *mockserver.Server, client *vitrine.Client, n int) {
	t.Helper()
	require.NoError(t, api.AddFault(mockserver.Fault{Kind: mockserver.TooManyRequests, Count: 1, RetryAfter: "1800"}))
	require.ErrorIs(t, call(t.Context(), client, n), vitrine.ErrRateLimited)
	require.Equal(t, http.StatusTooManyRequests, api.Requests()[0].Status)
	require.Eventually(t, func() bool {
		for _, left := range d.expiries(t) {
			if left > time.Minute {
				return true
			}
		}
		return false
	}, eventually, tick)
}

func testSharedPause(t *testing.T, d deployment) {
	api := strictMock(t)
	pause(t, d, api, newReplica(t, api, "", d.connect(t)), 100)

	other := newReplica(t, api, "", d.connect(t))
	var limited *vitrine.RateLimitError
	require.ErrorAs(t, call(t.Context(), other, 100), &limited)
	assert.InDelta(t, 1800, limited.RetryAfter.Seconds(), 60)
	assert.Equal(t, 1, api.Totals().Requests)
	assert.NoError(t, call(t.Context(), other, 101))
}

func testStores(t *testing.T, d deployment) {
	api := strictMock(t)
	pause(t, d, api, newReplica(t, api, "", d.connect(t)), 200)

	otherStore := strictMock(t, mockserver.WithToken("other-token"))
	assert.NoError(t, call(t.Context(), newReplica(t, otherStore, "other-token", d.connect(t)), 200))
}

func testCacheHit(t *testing.T, d deployment) {
	rdb := d.connect(t)
	roundTrips := countRoundTrips(rdb)
	watch := &watched{Coordinator: patient{vitrineredis.New(rdb)}}
	client := newClient(t, vitrine.Config{Endpoint: strictMock(t).Endpoint(), Coordinator: watch})
	require.NoError(t, client.Do(visitor(t.Context(), 300), shopName, nil))
	require.Eventually(t, func() bool { return watch.released.Load() == 1 }, eventually, tick)

	before := roundTrips.Load()
	require.Positive(t, before)
	for n := range 50 {
		require.NoError(t, client.Do(visitor(t.Context(), 300+n), shopName, nil))
	}
	assert.EqualValues(t, 50, client.Stats().CacheHits)
	assert.Equal(t, before, roundTrips.Load())
}

func longLease(lane, owner int) vitrine.Lease {
	return vitrine.Lease{Lane: fmt.Sprint("lane", lane), Owner: fmt.Sprint("owner", owner), Serial: 1, Interval: time.Minute, TTL: time.Hour}
}

// Its operations fill several batches, which name the same lane more than once.
func testOneWinner(t *testing.T, d deployment) {
	const lanes, owners = 50, 4
	coordinator := vitrineredis.New(d.connect(t))
	var winners [lanes]atomic.Int64
	var wg sync.WaitGroup
	for n := range lanes * owners {
		wg.Go(func() {
			lease := longLease(n/owners, n%owners)
			wait, err := coordinator.Acquire(t.Context(), lease)
			if assert.NoError(t, err) && wait.Duration == 0 {
				winners[n/owners].Add(1)
			}
			assert.NoError(t, coordinator.Release(t.Context(), lease, 0))
		})
	}
	wg.Wait()
	expiries := d.expiries(t)
	for lane := range winners {
		assert.EqualValues(t, 1, winners[lane].Load())
		assert.InDelta(t, 45, expiries[fmt.Sprint("vitrine:v1:lane", lane)].Seconds(), 16, "only the interval is left")
	}
}

func testSentTwice(t *testing.T, d deployment) {
	rdb := d.connect(t)
	rdb.AddHook(intercept(func(send func() error, cmds ...redis.Cmder) error {
		if cmds[0].Name() == "evalsha" {
			_ = send() // As if its reply were lost.
		}
		return send()
	}))
	takeAndRelease(t, vitrineredis.New(rdb), 1)
}

func testScriptsFlushed(t *testing.T, d deployment) {
	coordinator := vitrineredis.New(d.connect(t))
	for lane := range 6 {
		takeAndRelease(t, coordinator, lane)
		d.onEachNode(t, "script", "flush")
	}
}

func takeAndRelease(t *testing.T, coordinator vitrine.Coordinator, lane int) {
	t.Helper()
	wait, err := coordinator.Acquire(t.Context(), longLease(lane, 1))
	require.NoError(t, err)
	require.Zero(t, wait)
	require.NoError(t, coordinator.Release(t.Context(), longLease(lane, 1), 0))

	wait, err = coordinator.Acquire(t.Context(), longLease(lane, 2))
	require.NoError(t, err)
	assert.Less(t, wait.Duration, time.Minute)
	assert.Greater(t, wait.Duration, time.Minute-eventually)
}
