package vitrine

import (
	"cmp"
	"hash/maphash"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// maxUrgentRun keeps one shopper's mutations from starving a stranger at the same address.
	maxUrgentRun = 3
	// maxHold is the longest that an open slot waits for a group's riders.
	maxHold = 20 * time.Millisecond

	maxLaneBytes    = 16 << 20
	maxWaitingBytes = 256 << 20
	// The last of those bytes are kept for lanes that hold no more than a page, so that a few floods do not refuse everyone.
	reservedBytes, pageBytes = 64 << 20, 64 << 10
)

// A pacer gives out slots, one lane for each address, as a leaky bucket with
// its state computed on demand: an idle lane has no goroutine and no timer.
//
// The limit applies to arrival at the server, and jitter compresses gaps on the
// way. The one moment known to follow a request's arrival is its answer, so a
// lane counts its interval from there. That costs one round trip in each slot.
type pacer[R rider[R]] struct {
	limit    Limit
	replicas *replicas // nil when this process paces alone.
	depart   func(*slot[R])

	epoch    time.Time
	seed     maphash.Seed
	shards   [shardCount]shard[R]
	maxLanes int64
	closed   atomic.Bool

	places                atomic.Uint64
	lanes, waiting, bytes atomic.Int64
}

// A rider waits for a slot. Its methods are called under the lane's lock.
type rider[R any] interface {
	comparable
	ticket() *ticket
	// fits reports whether the rider may share a slot with those aboard, who are at least one.
	fits(aboard []R) bool
	// excused reports that the rider no longer needs a slot, and has been woken.
	// If boarding is set and it is not excused, it leaves now.
	excused(boarding bool) bool
	// refuse wakes the rider with an error.
	refuse(error)
}

// A ticket is a rider's claim on its lane. Once in the queue, it is the lane's to read and write.
type ticket struct {
	key      laneKey
	urgent   bool      // Keeps its order among the urgent, and goes ahead of the rest.
	size     int       // The bytes it holds.
	deadline time.Time // Zero for none.
	ready    time.Time // As the head of the queue, it does not leave before this.
	hold     *hold     // Its group's, or nil.

	place uint64    // Kept over retries, so they keep their place.
	left  time.Time // When its slot left; zero until then.
}

// A hold keeps an open slot back while more riders are on their way.
// Its owner must release it and poke the lane.
type hold struct{ released atomic.Bool }

func (h *hold) holding() bool { return h != nil && !h.released.Load() }

type lane[R rider[R]] struct {
	*shard[R]
	key laneKey

	urgent, ordinary []R // Each in order of place.
	bytes            int
	urgentRun        int

	next       time.Time // When the interval ends. Provisional while there is an unanswered slot.
	unanswered *slot[R]  // The newest slot, until its answer.
	paused     time.Time
	strikes    int // Pauses in a row.
	budget     runBudget

	timer  *time.Timer
	asking bool // The other replicas are being asked for the slot.
}

// newPacer returns a pacer that calls depart, on a goroutine of its own, for each slot that leaves.
func newPacer[R rider[R]](limit Limit, replicas *replicas, depart func(*slot[R])) *pacer[R] {
	p := &pacer[R]{limit: limit, replicas: replicas, depart: depart, epoch: time.Now(), seed: maphash.MakeSeed(), maxLanes: maxLanes}
	for i := range p.shards {
		p.shards[i].pacer = p
	}
	return p
}

// enqueue puts r in its lane, or says at once why it cannot wait there.
func (p *pacer[R]) enqueue(r R, now time.Time) (*lane[R], error) {
	t := r.ticket()
	s := p.shardOf(t.key)
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.closed.Load() {
		return nil, ErrClosed
	}
	l := s.lane(t.key, now)
	if l == nil {
		return nil, &RateLimitError{sweepEvery, "the client is at its ceiling of active visitors"}
	}
	if err := l.tooLate(t, now); err != nil {
		return nil, err
	}
	if t.place == 0 { // A retry was let in already.
		if err := l.tooFull(t, now); err != nil {
			return nil, err
		}
		t.place = p.places.Add(1)
	}

	queue := &l.ordinary
	if t.urgent {
		queue = &l.urgent
	}
	at, _ := slices.BinarySearchFunc(*queue, t.place, func(r R, place uint64) int { return cmp.Compare(r.ticket().place, place) })
	*queue = slices.Insert(*queue, at, r)
	l.count(1, t.size)
	l.launch(l.advance(now))
	return l, nil
}

func (l *lane[R]) tooFull(t *ticket, now time.Time) error {
	p, reason := l.pacer, ""
	room := maxWaitingBytes - p.bytes.Load()
	if l.bytes+t.size > pageBytes {
		room -= reservedBytes
	}
	switch {
	case int64(len(l.urgent)+len(l.ordinary)) >= int64(p.limit.Window/p.limit.Interval):
		reason = "the visitor's lane is full"
	case l.bytes+t.size > maxLaneBytes:
		reason = "the visitor's waiting calls are at their ceiling of 16 MiB"
	case int64(t.size) > room:
		reason = "the client's waiting calls are too near their ceiling of 256 MiB"
	default:
		return nil
	}
	return &RateLimitError{max(l.earliest(t, now).Sub(now), p.limit.Interval), reason}
}

// tooLate looks only at the next slot. A rider's position proves nothing, as riders share slots.
func (l *lane[R]) tooLate(t *ticket, now time.Time) error {
	if pause := l.paused.Sub(now); pause > l.pacer.limit.Window {
		return &RateLimitError{pause, "the API has paused this visitor"}
	}
	if t.deadline.IsZero() {
		return nil
	}
	if at := l.earliest(t, now); at.After(now) && at.After(t.deadline) {
		return &RateLimitError{at.Sub(now), "the visitor's next slot is after the call's deadline"}
	}
	return nil
}

// earliest returns the soonest that t could leave, were every answer to come now.
func (l *lane[R]) earliest(t *ticket, now time.Time) time.Time {
	at := l.paused
	if l.budget.running == 0 {
		at = later(at, now.Add(l.budget.shortfall(l.pacer.limit, now)))
	}
	if !l.pacer.spaces(t) {
		return at
	}
	if soonest := now.Add(l.pacer.gap()); l.unanswered != nil && soonest.Before(l.next) {
		return later(at, soonest)
	}
	return later(at, l.next)
}

// spaces reports whether t waits for the previous answer. With bursts allowed
// only the urgent do, as they would otherwise overtake each other on the wire.
func (p *pacer[R]) spaces(t *ticket) bool { return t.urgent || !p.limit.AllowBursts }

func (p *pacer[R]) gap() time.Duration {
	if p.limit.AllowBursts {
		return 0
	}
	return p.limit.Interval
}

// advance boards every slot that is due, and sets the timer for the next. It
// returns the last of them, or nil, for the caller to send off.
func (l *lane[R]) advance(now time.Time) (last *slot[R]) {
	for !l.asking && !l.empty() {
		at, known := l.due(now)
		switch {
		case !known: // The end of a request or of a hold will call advance.
			l.sleep()
			return last
		case at.After(now):
			l.wakeIn(at.Sub(now))
			return last
		case l.pacer.replicas.reachable():
			l.askReplicas()
		default:
			l.launch(last)
			last = l.board(now, nil)
		}
	}
	l.sleep()
	return last
}

func (l *lane[R]) launch(s *slot[R]) {
	if s != nil {
		go l.pacer.depart(s)
	}
}

// tick is the timer's. Its goroutine is new, so it can send the request itself.
func (l *lane[R]) tick() {
	l.mu.Lock()
	s := l.advance(time.Now())
	l.mu.Unlock()
	if s != nil {
		l.pacer.depart(s)
	}
}

// due returns when the head of the queue may leave, if that can be known yet.
func (l *lane[R]) due(now time.Time) (at time.Time, known bool) {
	head := (*l.turn())[0].ticket()
	at = later(l.paused, head.ready)
	if l.pacer.spaces(head) {
		at = later(at, l.next)
	}
	if short := l.budget.shortfall(l.pacer.limit, now); short > 0 {
		return later(at, now.Add(short)), l.budget.running == 0
	}
	if at.After(now) || head.urgent {
		return at, true
	}
	if slices.ContainsFunc(l.ordinary, func(r R) bool { return r.ticket().hold.holding() }) {
		return at.Add(maxHold), !head.hold.holding() // One group after another must not hold it for ever.
	}
	return at, true
}

// turn returns the queue whose head goes next.
func (l *lane[R]) turn() *[]R {
	if len(l.urgent) > 0 && (l.urgentRun < maxUrgentRun || len(l.ordinary) == 0) {
		return &l.urgent
	}
	return &l.ordinary
}

// board fills a slot from the queue whose turn it is. If all are excused, it spends none and returns nil.
func (l *lane[R]) board(now time.Time, lease *Lease) *slot[R] {
	var aboard []R
	queue := l.turn()
	l.remove(queue, func(r R) bool {
		if len(aboard) > 0 && !r.fits(aboard) {
			return false
		}
		if !r.excused(true) {
			r.ticket().left = now
			aboard = append(aboard, r)
		}
		return true
	})
	if len(aboard) == 0 {
		return nil
	}
	if l.urgentRun++; queue == &l.ordinary {
		l.urgentRun = 0
	}
	return l.open(aboard, now, lease)
}

// withdraw takes r out of the queue, if it is still there. Its ticket then tells whether it left.
func (l *lane[R]) withdraw(r R) {
	l.update(func(time.Time) { l.dismiss(func(other R) bool { return other == r }) })
}

// refuseLate refuses the riders that a new pause or slot time has doomed.
func (l *lane[R]) refuseLate(now time.Time) {
	l.dismiss(func(r R) bool {
		err := l.tooLate(r.ticket(), now)
		if err != nil {
			r.refuse(err)
		}
		return err != nil
	})
}

func (l *lane[R]) dismiss(gone func(R) bool) {
	l.remove(&l.urgent, gone)
	l.remove(&l.ordinary, gone)
}

// remove asks gone about each rider once, in order.
func (l *lane[R]) remove(queue *[]R, gone func(R) bool) {
	*queue = slices.DeleteFunc(*queue, func(r R) bool {
		size := r.ticket().size
		if !gone(r) {
			return false
		}
		l.count(-1, -size)
		return true
	})
}

func (l *lane[R]) count(riders, bytes int) {
	l.bytes += bytes
	l.pacer.waiting.Add(int64(riders))
	l.pacer.bytes.Add(int64(bytes))
}

// update makes a change under the lane's lock, and then acts on it.
func (l *lane[R]) update(change func(now time.Time)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	change(now)
	l.launch(l.advance(now))
	l.retire(now)
}

// poke makes the lane look again at what is due.
func (l *lane[R]) poke() { l.update(func(time.Time) {}) }

func (l *lane[R]) wakeIn(d time.Duration) {
	if l.timer == nil {
		l.timer = time.AfterFunc(d, l.tick)
	} else {
		l.timer.Reset(d)
	}
}

func (l *lane[R]) sleep() {
	if l.timer != nil {
		l.timer.Stop()
		l.timer = nil
	}
}

func (l *lane[R]) empty() bool { return len(l.urgent)+len(l.ordinary) == 0 }

// idle reports that the lane has nothing to remember but its interval.
func (l *lane[R]) idle(now time.Time) bool {
	remembered := l.paused
	if l.strikes > 0 {
		remembered = remembered.Add(maxBackoff)
	}
	return l.empty() && !l.asking && !now.Before(remembered) && l.budget.whole(now)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
