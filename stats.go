package vitrine

import (
	"context"
	"net/http"
	"sync"
	"time"
)

// Stats counts a client's work since [New]. A call or request counts once it has ended.
type Stats struct {
	Calls     int64         // However they ended.
	Requests  int64         // HTTP requests, retries included.
	Merged    int64         // Calls whose last request carried other calls too.
	Shared    int64         // Calls answered by an identical call's request.
	CacheHits int64         // Calls answered from the cache, stale answers included.
	Throttled int64         // Requests answered with 429.
	Retries   int64         // Attempts after a call's first.
	Refused   int64         // Calls given ErrRateLimited without asking the API.
	Waited    time.Duration // The calls' time in lanes, added up.

	Lanes   int64 // Addresses remembered now.
	Waiting int64 // Calls in lanes now.

	CoordinatorDown bool // It is slow or down, so this replica is pacing alone.
}

// Stats returns the client's counts so far.
func (c *Client) Stats() Stats {
	c.counter.mu.Lock()
	stats := c.counter.stats
	c.counter.mu.Unlock()
	stats.Lanes, stats.Waiting = c.pacer.lanes.Load(), c.pacer.waiting.Load()
	stats.CoordinatorDown = c.pacer.replicas != nil && !c.pacer.replicas.reachable()
	return stats
}

// counter is the hook behind [Stats].
type counter struct {
	idleHook
	mu    sync.Mutex
	stats Stats
}

func (c *counter) CallEnded(_ context.Context, call CallInfo) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stats.Calls++
	c.stats.Merged += oneIf(call.Merged)
	c.stats.Shared += oneIf(call.Origin == OriginShared)
	c.stats.CacheHits += oneIf(call.Origin == OriginCache || call.Origin == OriginStale)
	c.stats.Retries += int64(call.Retries)
	c.stats.Refused += oneIf(call.Refused)
	c.stats.Waited += call.InLane
}

func (c *counter) RequestEnded(request RequestInfo) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stats.Requests++
	c.stats.Throttled += oneIf(request.StatusCode == http.StatusTooManyRequests)
}

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}
