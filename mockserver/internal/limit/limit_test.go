package limit

import (
	"context"
	"net/netip"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var visitor = netip.MustParseAddr("203.0.113.7")

func gapOf(d time.Duration) func() Meter { return func() Meter { return Gap(1, d) } }

func address(i int) netip.Addr {
	return netip.AddrFrom4([4]byte{10, byte(i >> 16), byte(i >> 8), byte(i)})
}

// refusal sends an instant request and returns the wait that it was told, if any.
func refusal(t *testing.T, l *Limiter, addr netip.Addr, fields ...string) time.Duration {
	ticket, err := l.Arrive(addr, fields)
	require.NoError(t, err)
	if ticket.Wait == 0 {
		ticket.Finish()
	}
	return ticket.Wait
}

// crowd sends a request for each context, in order and at one instant, and
// returns how many seconds each waited: -1 if refused, -2 if it gave up.
func crowd(t *testing.T, l *Limiter, runTime time.Duration, contexts ...context.Context) []float64 {
	start, waits := time.Now(), make([]float64, len(contexts))
	var wg sync.WaitGroup
	for i, ctx := range contexts {
		ticket, err := l.Arrive(visitor, nil)
		require.NoError(t, err)
		if waits[i] = -1; ticket.Wait > 0 {
			continue
		}
		wg.Go(func() {
			defer ticket.Finish()
			if waits[i] = -2; ticket.Await(ctx) == nil {
				waits[i] = time.Since(start).Seconds()
				time.Sleep(runTime)
			}
		})
	}
	wg.Wait()
	return waits
}

func TestQueue(t *testing.T) {
	one := func() Meter { return Concurrency(1) }
	for name, tc := range map[string]struct {
		rules []Rule
		want  []float64
	}{
		"none by default":     {[]Rule{{New: gapOf(time.Second)}}, []float64{0, -1, -1, -1}},
		"waits in order":      {[]Rule{{New: gapOf(time.Second), Queue: 2}}, []float64{0, 1, 2, -1}},
		"woken by an end":     {[]Rule{{New: one, Queue: 3}}, []float64{0, 0.25, 0.5, 0.75}},
		"behind two rules":    {[]Rule{{New: one, Queue: 3}, {New: gapOf(time.Second), Queue: 2}}, []float64{0, 1, 2, -1}},
		"before a leaky rule": {[]Rule{{New: func() Meter { return Leaky(2, 2*time.Second) }, Queue: 1}}, []float64{0, 1, 2, -1}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx := t.Context()
				assert.Equal(t, tc.want, crowd(t, New(tc.rules), 250*time.Millisecond, ctx, ctx, ctx, ctx))
			})
		})
	}
}

func TestLeavingTheQueueGivesUpThePlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		patient := t.Context()
		hasty, cancel := context.WithTimeout(patient, 100*time.Millisecond)
		defer cancel()
		l := New([]Rule{{New: gapOf(time.Second), Queue: 9}})
		assert.Equal(t, []float64{0, -2, 1, -2, 2}, crowd(t, l, 0, patient, hasty, patient, hasty, patient))
	})
}

func TestRulesBoundToFields(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := New([]Rule{{New: gapOf(time.Second)}, {New: gapOf(time.Minute), Fields: []string{"login"}}, {Fields: []string{"free"}}})
		assert.Zero(t, refusal(t, l, visitor, "login"))
		assert.Equal(t, time.Minute, refusal(t, l, visitor, "shop", "login"))
		assert.Zero(t, refusal(t, l, visitor, "shop"), "neither the login nor the refusal spent the gap")
		assert.Zero(t, refusal(t, l, visitor, "free"))
		assert.Equal(t, time.Second, refusal(t, l, visitor, "free", "shop"))
		assert.Equal(t, time.Second, refusal(t, l, visitor), "an invalid document has no fields")
	})
}

func TestAddressesShareABucketOnlyWithinASlash64(t *testing.T) {
	l := New([]Rule{{New: gapOf(time.Hour)}})
	for _, addr := range []string{"203.0.113.7", "203.0.113.8", "2001:db8::1", "2001:db8:0:1::1", "::1"} {
		assert.Zero(t, refusal(t, l, netip.MustParseAddr(addr)), addr)
	}
	for _, addr := range []string{"::ffff:203.0.113.7", "2001:db8::2"} {
		assert.Positive(t, refusal(t, l, netip.MustParseAddr(addr)), addr)
	}
}

func TestIdleAddressesAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := New([]Rule{{New: gapOf(time.Second)}})
		running, err := l.Arrive(visitor, nil)
		require.NoError(t, err)
		defer running.Finish()
		for i := range 50_000 {
			refusal(t, l, address(i))
			time.Sleep(time.Millisecond)
		}
		assert.Less(t, len(l.tables[0].states), 2500)
		time.Sleep(2 * sweepPeriod)
		refusal(t, l, address(0))
		assert.Len(t, l.tables[0].states, 2)
	})
}

func TestAFullTableKeepsWhatItHolds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := New([]Rule{{New: gapOf(window)}})
		l.tables[0].capacity = 100
		for i := range 100 {
			refusal(t, l, address(i))
		}
		_, err := l.Arrive(visitor, nil)
		require.ErrorIs(t, err, ErrFull)
		assert.Equal(t, window, refusal(t, l, address(0)))
		time.Sleep(window)
		assert.Zero(t, refusal(t, l, visitor))
	})
}
