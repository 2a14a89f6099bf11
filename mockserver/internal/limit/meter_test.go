package limit

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const window = 10 * time.Second

// offer sends n instant requests and returns how many were admitted.
func offer(m Meter, now time.Duration, n int) (admitted int) {
	for range n {
		if m.Wait(now) == 0 {
			m.Take(now)
			m.Finish(now, 0)
			admitted++
		}
	}
	return admitted
}

// traffic returns random arrival times, at a mean rate of so many a window.
func traffic(seed uint64, n int, perWindow float64) []time.Duration {
	random := rand.New(rand.NewPCG(seed, 0))
	times := make([]time.Duration, n)
	var now time.Duration
	for i := range times {
		now += time.Duration(random.ExpFloat64() * float64(window) / perWindow)
		times[i] = now
	}
	return times
}

func admitted(m Meter, times []time.Duration) (passed []time.Duration) {
	for _, now := range times {
		if offer(m, now, 1) == 1 {
			passed = append(passed, now)
		}
	}
	return passed
}

func TestGapHasNoToleranceAndEarnsNoBurst(t *testing.T) {
	m := Gap(240, 120*time.Second)
	assert.Equal(t, 1, offer(m, 0, 2))
	assert.Equal(t, 0, offer(m, 500*time.Millisecond-1, 1))
	assert.Equal(t, 1, offer(m, 500*time.Millisecond, 2), "a refusal does not move the slot")
	assert.Equal(t, 1, offer(m, time.Hour, 10))
}

func TestCostLetsBurstsPassAndChargesRunTime(t *testing.T) {
	m := Cost(240, 120*time.Second)
	assert.Equal(t, 240, offer(m, 0, 300))
	assert.Equal(t, 2, offer(m, time.Second, 10))

	m = Cost(240, 120*time.Second)
	for range 20 {
		m.Take(0)
	}
	for range 20 {
		m.Finish(10*time.Second, 10*time.Second)
	}
	assert.Equal(t, 70*time.Second+500*time.Millisecond, m.Wait(10*time.Second), "200 s charged, 10 s leaked, 119.5 s of room")
}

func TestFixedPassesTwiceItsLimitAcrossAnEdge(t *testing.T) {
	m := Fixed(5, window)
	assert.Equal(t, 10, offer(m, window-1, 7)+offer(m, window, 7))
}

func TestSlidingLogIsExact(t *testing.T) {
	times := traffic(1, 5000, 10)
	var want []time.Duration
	for _, now := range times {
		if len(want) < 5 || now-want[len(want)-5] >= window {
			want = append(want, now)
		}
	}
	assert.Equal(t, want, admitted(SlidingLog(5, window), times))
}

func TestSlidingCounterIsWithinFivePercentOfTheLog(t *testing.T) {
	for _, n := range []int{5, 20, 100} {
		for seed, load := range []float64{0.5, 1, 1.5, 2, 5, 20} {
			times := traffic(uint64(seed), 50_000, load*float64(n))
			exact, estimate := admitted(SlidingLog(n, window), times), admitted(SlidingCounter(n, window), times)
			assert.InEpsilon(t, len(exact), len(estimate), 0.05, "limit %d at load %v", n, load)
		}
	}
}

func TestTokenAbsorbsABurst(t *testing.T) {
	m := Token(5, window)
	assert.Equal(t, 5, offer(m, 0, 7))
	assert.Equal(t, 2, offer(m, 4*time.Second, 7))
	assert.Equal(t, 5, offer(m, time.Hour, 7))
}

func TestLeakyDelaysThenOverflows(t *testing.T) {
	m := Leaky(5, window)
	for i := range time.Duration(5) {
		require.Zero(t, m.Wait(0))
		assert.Equal(t, i*2*time.Second, m.Take(0))
	}
	assert.Equal(t, 2*time.Second, m.Wait(0))
}

func TestConcurrencyIgnoresRate(t *testing.T) {
	m := Concurrency(2)
	assert.Equal(t, 1000, offer(m, 0, 1000))
	m.Take(0)
	m.Take(0)
	assert.Equal(t, 0, offer(m, time.Hour, 1))
	m.Finish(time.Hour, time.Hour)
	assert.Equal(t, 1, offer(m, time.Hour, 1))
}

func TestPenaltyOutlastsItsWindow(t *testing.T) {
	m := Penalty(5, window, 2*window)
	assert.Equal(t, 5, offer(m, 0, 5))
	assert.Equal(t, 5, offer(m, window, 6), "keeping to the limit is no offence")
	assert.Equal(t, 0, offer(m, 3*window-1, 1))
	assert.Equal(t, 5, offer(m, 3*window, 5))
}

var timedMeters = map[string]func(int, time.Duration) Meter{
	"gap": Gap, "cost": Cost, "fixed": Fixed, "sliding-log": SlidingLog, "sliding-counter": SlidingCounter,
	"token": Token, "leaky": Leaky, "penalty": func(n int, d time.Duration) Meter { return Penalty(n, d, 2*d) },
}

func TestWaitIsTheTrueWait(t *testing.T) {
	for name, newMeter := range timedMeters {
		m, waited, refusals := newMeter(7, window), time.Duration(0), 0
		for _, arrival := range traffic(2, 3000, 30) {
			now := arrival + waited
			if wait := m.Wait(now); wait > 0 {
				require.Positive(t, m.Wait(now+wait-1), name)
				require.Zero(t, m.Wait(now+wait), name)
				now, waited, refusals = now+wait, waited+wait, refusals+1
			}
			m.Take(now)
		}
		assert.Greater(t, refusals, 100, name)
	}
}

func TestForgettingAnIdleMeterChangesNothing(t *testing.T) {
	for name, newMeter := range timedMeters {
		kept, renewed, renewals := newMeter(2, window), newMeter(2, window), 0
		for _, now := range traffic(3, 5000, 1.5) {
			if renewed.Idle(now) {
				renewed, renewals = newMeter(2, window), renewals+1
			}
			require.Equal(t, kept.Wait(now), renewed.Wait(now), name)
			require.Equal(t, offer(kept, now, 1), offer(renewed, now, 1), name)
		}
		assert.Greater(t, renewals, 100, name)
	}
}
