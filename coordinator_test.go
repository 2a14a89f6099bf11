package vitrine_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
)

// A scriptedCoordinator gives its waits in turn and then grants every lease, unless it is silent.
type scriptedCoordinator struct {
	waits       []vitrine.Wait
	silentUntil time.Time

	mu                 sync.Mutex
	acquired, released []vitrine.Lease
	pauses             []time.Duration
}

func (c *scriptedCoordinator) Acquire(ctx context.Context, lease vitrine.Lease) (wait vitrine.Wait, err error) {
	if time.Now().Before(c.silentUntil) {
		<-ctx.Done()
		return wait, ctx.Err()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.waits) > 0 {
		wait, c.waits = c.waits[0], c.waits[1:]
	} else if lease.TTL > 0 {
		c.acquired = append(c.acquired, lease)
	}
	return wait, nil
}

func (c *scriptedCoordinator) Release(_ context.Context, lease vitrine.Lease, pause time.Duration) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.released, c.pauses = append(c.released, lease), append(c.pauses, pause)
	return nil
}

func TestEachRequestHoldsALease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		others := &scriptedCoordinator{waits: []vitrine.Wait{{Duration: 300 * ms}}}
		client, api := onStubWith(t, vitrine.Config{Coordinator: others}, throttle("2"), succeed)
		for range 2 {
			require.NoError(t, client.Do(visitorAt("2001:db8::7"), catalogue, nil))
		}
		synctest.Wait()

		assert.Equal(t, []time.Duration{300 * ms, 2300 * ms}, api.times())
		require.Len(t, others.acquired, 2, "the cache hit asks for nothing")
		assert.Equal(t, others.acquired, others.released)
		assert.Equal(t, []time.Duration{2 * time.Second, 0}, others.pauses)
		lease := others.acquired[0]
		assert.Regexp(t, `^[0-9a-f]{16}:2001:db8::/64$`, lease.Lane)
		assert.Equal(t, []time.Duration{500 * ms, 2 * time.Second}, []time.Duration{lease.Interval, lease.TTL})
	})
}

func TestAnotherReplicasPauseHoldsHere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		others := &scriptedCoordinator{waits: []vitrine.Wait{{Duration: 30 * time.Minute, Paused: true}}}
		client, api := onStubWith(t, vitrine.Config{Coordinator: others}, succeed)
		for range 2 {
			assert.Equal(t, 30*time.Minute, as[*vitrine.RateLimitError](t, client.Do(visitor(1), mutation, nil)).RetryAfter)
		}
		assert.Empty(t, api.seen())
	})
}

func TestASilentCoordinatorCostsOneCall45ms(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log logBook
		others := &scriptedCoordinator{silentUntil: time.Now().Add(time.Minute)}
		client, api := onStubWith(t, vitrine.Config{Coordinator: others, Logger: log.logger()}, succeed)
		for _, shopper := range []int{1, 2, 2} {
			require.NoError(t, client.Do(visitor(shopper), personal, nil))
		}
		assert.Equal(t, []time.Duration{45 * ms, 45 * ms, 545 * ms}, api.times())
		assert.Len(t, log.lines(), 1)
		assert.True(t, client.Stats().CoordinatorDown)

		time.Sleep(time.Minute + time.Second)
		require.NoError(t, client.Do(visitor(3), personal, nil))
		assert.False(t, client.Stats().CoordinatorDown)
		assert.Len(t, others.acquired, 1, "coordination resumes by itself")
	})
}
