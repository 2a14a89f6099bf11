package vitrineredis_test

import (
	"context"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/contrib/vitrineredis"
	"github.com/vitrine-go/vitrine/mockserver"
)

// A stub stands in for the sockets on a fake clock. It grants every lane after a
// round trip, or while it is silent ignores the context and times out, as go-redis does.
// A bubble ends only when its goroutines have, so these tests also show that none is left.
type stub struct {
	silent               atomic.Bool
	stuck, calls, served atomic.Int64
}

func newStub(t *testing.T, roundTrip, readTimeout time.Duration) (*stub, vitrine.Coordinator) {
	s := new(stub)
	rdb := connect(t, "127.0.0.1:0")
	rdb.AddHook(intercept(func(_ func() error, cmds ...redis.Cmder) error {
		s.calls.Add(1)
		if s.silent.Load() {
			s.stuck.Add(1)
			defer s.stuck.Add(-1)
			time.Sleep(readTimeout)
			return os.ErrDeadlineExceeded
		}
		time.Sleep(roundTrip)
		s.served.Add(int64(cmds[0].Args()[2].(int)))
		cmds[0].(*redis.Cmd).SetVal([]any{})
		return nil
	}))
	t.Cleanup(func() { time.Sleep(2 * readTimeout) })
	return s, vitrineredis.New(rdb)
}

func acquireWithin(d time.Duration, coordinator vitrine.Coordinator) error {
	ctx, cancel := context.WithTimeout(context.Background(), d)
	defer cancel()
	_, err := coordinator.Acquire(ctx, lease("a", 1))
	return err
}

func TestNoCallWaitsOver50msForSilentRedis(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, coordinator := newStub(t, ms, 5*time.Second)
		api := mockserver.Start(t, mockserver.InMemory())
		client := newClient(t, vitrine.Config{Endpoint: api.Endpoint(), Transport: api.Transport(), Coordinator: coordinator})
		var visitors int
		var delayed atomic.Int64
		traffic := func(d time.Duration) {
			var wg sync.WaitGroup
			for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(10 * ms) {
				visitors++
				n := visitors
				wg.Go(func() {
					start := time.Now()
					err := call(t.Context(), client, n)
					if time.Since(start) > 0 {
						delayed.Add(1)
					}
					assert.LessOrEqual(t, time.Since(start), 50*ms)
					assert.NoError(t, err)
				})
			}
			wg.Wait()
		}

		server.silent.Store(true)
		traffic(8 * time.Second)
		assert.EqualValues(t, 5, delayed.Load(), "only the calls of the first 45 ms pay")

		server.silent.Store(false)
		traffic(1100 * ms)
		before := server.served.Load()
		traffic(100 * ms)
		assert.GreaterOrEqual(t, server.served.Load()-before, int64(2*10), "each call acquires and releases again")
	})
}

func TestRecoveryDoesNotWaitForStuckBatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, coordinator := newStub(t, ms, 5*time.Second)
		server.silent.Store(true)
		for range 2000 {
			require.ErrorIs(t, acquireWithin(10*ms, coordinator), context.DeadlineExceeded)
		}
		server.silent.Store(false)
		require.NoError(t, acquireWithin(300*ms, coordinator))
		assert.Positive(t, server.stuck.Load())
		assert.EqualValues(t, 1, server.served.Load(), "operations that were given up are not sent")
	})
}

func TestSilenceIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, coordinator := newStub(t, ms, time.Hour)
		server.silent.Store(true)
		var err error
		for range 30_000 {
			err = acquireWithin(ms, coordinator)
		}
		require.ErrorContains(t, err, "too many operations")
		assert.EqualValues(t, 64, server.stuck.Load())

		server.silent.Store(false)
		time.Sleep(time.Hour)
		assert.NoError(t, acquireWithin(2*ms, coordinator))
	})
}

func TestConcurrentOperationsShareRoundTrips(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, coordinator := newStub(t, ms, time.Second)
		var wg sync.WaitGroup
		for range 1000 {
			wg.Go(func() { assert.NoError(t, acquireWithin(6*ms, coordinator)) })
		}
		wg.Wait()
		assert.EqualValues(t, 1000, server.served.Load())
		assert.LessOrEqual(t, server.calls.Load(), int64(10))
	})
}

func TestDistantRedisCostsAboutOneRoundTrip(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, coordinator := newStub(t, 25*ms, time.Second)
		var wg sync.WaitGroup
		for range 500 {
			wg.Go(func() { assert.NoError(t, acquireWithin(45*ms, coordinator)) })
			time.Sleep(ms)
		}
		wg.Wait()
	})
}
