package limit

import "time"

// A Meter is one address's state under one policy. Times are measured from the
// limiter's start and never go back.
type Meter interface {
	// Wait returns how long a request must wait to be admitted, or zero.
	Wait(now time.Duration) time.Duration
	// Take admits a request and returns how long to hold it before it runs.
	Take(now time.Duration) (delay time.Duration)
	// Finish reports the end of an admitted request that ran for so long.
	Finish(now, ran time.Duration)
	// Idle reports whether a new Meter would behave the same.
	Idle(now time.Duration) bool
}

// Gap admits requests that arrive at least window/n apart.
func Gap(n int, window time.Duration) Meter { return newBucket(1, window/time.Duration(n)) }

// Token is a bucket of n, refilled at n per window.
func Token(n int, window time.Duration) Meter { return newBucket(n, window/time.Duration(n)) }

// Cost charges a request its run time, and at least window/n, to a bucket that
// holds one window and leaks a second each second.
func Cost(n int, window time.Duration) Meter {
	return &cost{*newBucket(n, window/time.Duration(n))}
}

// Leaky queues n requests and releases them evenly over the window.
func Leaky(n int, window time.Duration) Meter {
	return &leaky{*newBucket(n, window/time.Duration(n))}
}

// Fixed admits n requests in each window.
func Fixed(n int, window time.Duration) Meter { return &fixed{counters{n: n, window: window}} }

// SlidingCounter estimates SlidingLog from the counts of two fixed windows.
func SlidingCounter(n int, window time.Duration) Meter {
	return &slidingCounter{counters{n: n, window: window}}
}

// SlidingLog admits n requests in any span of one window.
func SlidingLog(n int, window time.Duration) Meter { return &slidingLog{n: n, window: window} }

// Concurrency admits n requests at a time.
func Concurrency(n int) Meter { return &concurrency{n: n} }

// Penalty admits n requests in a window that opens with the first, and answers
// one more by refusing everything for the length of block.
func Penalty(n int, window, block time.Duration) Meter {
	return &penalty{n: n, window: window, block: block}
}

// onArrival is embedded by meters to which a request's end means nothing.
type onArrival struct{}

func (onArrival) Finish(_, _ time.Duration) {}

// bucket fills by step with each request and drains in real time.
type bucket struct {
	onArrival
	step, room time.Duration // room is the backlog that still admits a request
	emptyAt    time.Duration
}

func newBucket(n int, step time.Duration) *bucket {
	return &bucket{step: step, room: time.Duration(n-1) * step}
}

func (b *bucket) Wait(now time.Duration) time.Duration { return max(b.emptyAt-now-b.room, 0) }
func (b *bucket) Idle(now time.Duration) bool          { return now >= b.emptyAt }
func (b *bucket) fill(now, amount time.Duration)       { b.emptyAt = max(b.emptyAt, now) + amount }

func (b *bucket) Take(now time.Duration) time.Duration {
	b.fill(now, b.step)
	return 0
}

type cost struct{ bucket }

func (c *cost) Finish(now, ran time.Duration) { c.fill(now, max(ran-c.step, 0)) }

type leaky struct{ bucket }

func (l *leaky) Take(now time.Duration) time.Duration {
	l.fill(now, l.step)
	return l.emptyAt - l.step - now
}

// counters counts requests in the current window of a fixed grid and the one before.
type counters struct {
	onArrival
	n, current, previous int
	window, start        time.Duration
}

func (c *counters) advance(now time.Duration) {
	switch start := now.Truncate(c.window); {
	case start == c.start+c.window:
		c.start, c.previous, c.current = start, c.current, 0
	case start > c.start:
		c.start, c.previous, c.current = start, 0, 0
	}
}

func (c *counters) Take(now time.Duration) time.Duration {
	c.advance(now)
	c.current++
	return 0
}

func (c *counters) Idle(now time.Duration) bool {
	c.advance(now)
	return c.current+c.previous == 0
}

type fixed struct{ counters }

func (f *fixed) Wait(now time.Duration) time.Duration {
	if f.advance(now); f.current < f.n {
		return 0
	}
	return f.start + f.window - now
}

type slidingCounter struct{ counters }

// Wait finds when the previous window, whose weight falls from 1 to 0 across
// this one, has faded enough for the estimate to round to under n. Rounding down
// instead would admit a tenth more than the log at small limits.
func (s *slidingCounter) Wait(now time.Duration) time.Duration {
	s.advance(now)
	start, previous, current := s.start, s.previous, s.current
	if current >= s.n {
		start, previous, current = start+s.window, current, 0
	}
	excess := float64(previous+current-s.n) + 0.5
	if excess < 0 {
		return 0
	}
	return max(start+time.Duration(float64(s.window)*excess/float64(previous))-now, 0)
}

type slidingLog struct {
	onArrival
	n      int
	window time.Duration
	expiry []time.Duration
}

func (s *slidingLog) count(now time.Duration) int {
	for len(s.expiry) > 0 && s.expiry[0] <= now {
		s.expiry = s.expiry[1:]
	}
	return len(s.expiry)
}

func (s *slidingLog) Idle(now time.Duration) bool { return s.count(now) == 0 }

func (s *slidingLog) Wait(now time.Duration) time.Duration {
	if s.count(now) < s.n {
		return 0
	}
	return s.expiry[0] - now
}

func (s *slidingLog) Take(now time.Duration) time.Duration {
	s.expiry = append(s.expiry, now+s.window)
	return 0
}

type concurrency struct{ n, running int }

func (c *concurrency) Finish(_, _ time.Duration) { c.running-- }
func (c *concurrency) Idle(time.Duration) bool   { return c.running == 0 }

// Wait cannot know when a request will end, and says a second.
func (c *concurrency) Wait(time.Duration) time.Duration {
	if c.running < c.n {
		return 0
	}
	return time.Second
}

func (c *concurrency) Take(time.Duration) time.Duration {
	c.running++
	return 0
}

type penalty struct {
	onArrival
	n, count           int
	window, block, end time.Duration // end closes the window, or the block
	blocked            bool
}

func (p *penalty) Idle(now time.Duration) bool { return now >= p.end }

// Wait starts the block, since asking is the offence. Asking again does not extend it.
func (p *penalty) Wait(now time.Duration) time.Duration {
	if p.Idle(now) || p.count < p.n {
		return 0
	}
	if !p.blocked {
		p.blocked, p.end = true, now+p.block
	}
	return p.end - now
}

func (p *penalty) Take(now time.Duration) time.Duration {
	if p.Idle(now) {
		p.count, p.blocked, p.end = 0, false, now+p.window
	}
	p.count++
	return 0
}
