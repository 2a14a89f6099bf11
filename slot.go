package vitrine

import (
	"math"
	"math/rand/v2"
	"time"

	"golang.org/x/time/rate"
)

const (
	// patience is how long after its writing a request is taken to have arrived,
	// so that a hung call does not freeze its visitor.
	patience   = time.Second
	maxBackoff = 30 * time.Second
	maxPause   = time.Hour
)

// A slot is one request's passage through a lane. Its sender reports how the
// request fares, and calls finished at the end, whatever happens.
type slot[R rider[R]] struct {
	riders []R
	left   time.Time

	lane    *lane[R]
	lease   *Lease // nil unless the replicas know of this slot.
	settled bool
	lost    bool // No response came.
}

func (l *lane[R]) open(riders []R, now time.Time, lease *Lease) *slot[R] {
	s := &slot[R]{riders: riders, left: now, lane: l, lease: lease}
	l.budget.begin(now)
	if l.pacer.spaces(riders[0].ticket()) {
		l.unanswered, l.next = s, now.Add(patience+l.pacer.gap())
	}
	return s
}

// connecting says that the request cannot have arrived yet, however long that lasts.
func (s *slot[R]) connecting() { s.expectArrival(maxPause) }

// written says that the request is on its way.
func (s *slot[R]) written() { s.expectArrival(patience) }

func (s *slot[R]) expectArrival(within time.Duration) {
	l := s.lane
	l.update(func(now time.Time) {
		if l.unanswered == s {
			l.next = now.Add(within + l.pacer.gap())
		}
	})
}

// failed says that no answer will come. It keeps the interval even with bursts
// allowed, so that a retry is back in its place before the next rider leaves.
func (s *slot[R]) failed(mayStillArrive bool) {
	s.lost = true
	rest := s.lane.pacer.limit.Interval
	if mayStillArrive {
		rest += patience
	}
	s.settle(rest, func(time.Time) time.Duration { return 0 })
}

// answered says that the request has arrived.
func (s *slot[R]) answered() {
	s.settle(s.lane.pacer.gap(), func(time.Time) time.Duration {
		s.lane.strikes = 0
		return 0
	})
}

// throttled is answered for a refusal. It pauses the lane for retryAfter, or for
// a backoff if that is zero, and returns the length of the lane's pause.
func (s *slot[R]) throttled(retryAfter time.Duration) time.Duration {
	l := s.lane
	return s.settle(l.pacer.gap(), func(now time.Time) time.Duration {
		if !now.Before(l.paused) { // A burst of refusals is one strike.
			l.strikes++
		}
		limit := l.pacer.limit
		if retryAfter <= 0 {
			ceiling := min(maxBackoff, limit.Window)
			backoff := float64(limit.Interval) * math.Pow(2, float64(l.strikes-1))
			retryAfter = time.Duration(min(backoff, float64(ceiling)/2) * (1 + rand.Float64()))
		}
		l.paused = later(l.paused, now.Add(max(min(retryAfter, maxPause), limit.Interval)))
		return l.paused.Sub(now)
	})
}

// settle opens the next slot after rest, and tells the replicas of the pause that verdict returns.
func (s *slot[R]) settle(rest time.Duration, verdict func(now time.Time) time.Duration) (pause time.Duration) {
	l := s.lane
	s.settled = true
	l.update(func(now time.Time) {
		if l.unanswered == s {
			l.unanswered = nil
			if now.Before(l.next) { // Otherwise patience has run out, and the slot is open already.
				l.next = now.Add(rest)
			}
		}
		pause = verdict(now)
		l.refuseLate(now)
	})
	if s.lease != nil {
		l.pacer.replicas.release(*s.lease, pause)
	}
	return pause
}

// finished says that the request has ended, and charges its run time.
func (s *slot[R]) finished() {
	if !s.settled {
		s.failed(false)
	}
	l := s.lane
	l.update(func(now time.Time) { l.budget.end(l.pacer.limit, s.left, now, s.lost) })
}

// A runBudget meters a lane's run time: a request costs its duration, at least
// one interval, from a bucket of one window that refills in real time.
//
// A request is charged only when it ends, and until then holds its time so far
// plus an interval. So for a request that is answered, the lane never counts less
// than the server does.
type runBudget struct {
	// bucket counts microseconds. Quick requests sent one at a time cannot drain
	// it, so it is made only for a slow one or a burst.
	bucket  *rate.Limiter
	running int
	spent   time.Duration // By the running requests together, up to asOf.
	asOf    time.Time
}

func (b *runBudget) spentBy(now time.Time) time.Duration {
	return b.spent + time.Duration(b.running)*now.Sub(b.asOf)
}

func (b *runBudget) begin(now time.Time) {
	b.spent, b.asOf = b.spentBy(now), now
	b.running++
}

func (b *runBudget) end(limit Limit, began, now time.Time, lost bool) {
	took := now.Sub(began)
	b.spent, b.asOf = b.spentBy(now)-took, now
	b.running--
	if b.bucket == nil && (limit.AllowBursts || took > patience) {
		b.bucket = rate.NewLimiter(rate.Every(time.Microsecond), int(min(limit.Window.Microseconds(), math.MaxInt)))
	}
	if b.bucket != nil {
		cost := min(max(took, limit.Interval).Microseconds(), int64(b.bucket.Burst()))
		if lost { // Its run time is a guess, and a debt would lock the visitor out for minutes.
			cost = min(cost, max(0, int64(b.bucket.TokensAt(now))))
		}
		b.bucket.ReserveN(now, int(cost))
	}
}

// shortfall returns how much run time the lane lacks for one more request.
func (b *runBudget) shortfall(limit Limit, now time.Time) time.Duration {
	available := limit.Window
	if b.bucket != nil {
		available -= time.Duration(float64(b.bucket.Burst())-b.bucket.TokensAt(now)) * time.Microsecond
	}
	return max(0, b.spentBy(now)+time.Duration(b.running+1)*limit.Interval-available)
}

func (b *runBudget) whole(now time.Time) bool {
	return b.running == 0 && (b.bucket == nil || b.bucket.TokensAt(now) >= float64(b.bucket.Burst()))
}
