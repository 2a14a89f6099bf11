package vitrine

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

const (
	// acquireTimeout leaves room for timers within the 50 ms that a call may lose.
	acquireTimeout = 45 * time.Millisecond
	releaseTimeout = time.Second
	// leaseMargin is the time a lease allows for connecting, beyond patience and the interval.
	leaseMargin                = 500 * time.Millisecond
	firstProbe, longestBetween = 25 * time.Millisecond, time.Second
)

var errSlowCoordinator = errors.New("no answer within " + acquireTimeout.String())

// A Coordinator holds each lane's next slot and pause where all the replicas of
// a shop can see them. Package contrib/vitrineredis has one.
//
// Its methods must be safe for concurrent use, and return as soon as ctx is
// done. After an error the client paces alone until the coordinator answers again.
type Coordinator interface {
	// Acquire takes the lane for lease.TTL and returns the zero Wait, unless the
	// lane is paused, within its interval, or held or kept for another Owner.
	Acquire(ctx context.Context, lease Lease) (Wait, error)

	// Release frees the lane lease.Interval from now, if this very lease still
	// holds it. Whoever holds it, the lane is then paused for at least pause.
	Release(ctx context.Context, lease Lease, pause time.Duration) error
}

// A Lease is one request's hold on a lane.
type Lease struct {
	Lane     string        // A digest of the store, then the address. It holds no token.
	Owner    string        // Random letters and digits, the same for all the leases of one client.
	Serial   uint64        // Rises with each lease of one Owner.
	Interval time.Duration // The gap to keep after this request.
	TTL      time.Duration // When a dead process loses the lane. Zero takes nothing, and only asks for a pause.
}

// A Wait says why a lane cannot be taken yet.
type Wait struct {
	Duration time.Duration // The lane is not free sooner than this.
	Paused   bool          // The cause is a 429.
}

// replicas guards a Coordinator with a deadline and a breaker.
type replicas struct {
	coordinator Coordinator
	client      context.Context // Done once the client is closed.
	logger      *slog.Logger
	terms       Lease // Its Lane is the store's part.
	serial      atomic.Uint64
	answers     atomic.Uint64
	down        atomic.Bool
	warning     rate.Sometimes
}

func newReplicas(client context.Context, config Config) *replicas {
	if config.Coordinator == nil {
		return nil
	}
	// Replicas may reach the API by different URLs, so only the token names the store.
	store := sha256.Sum256([]byte("vitrine store\x00" + config.Token))
	terms := Lease{Lane: hex.EncodeToString(store[:8]) + ":", Owner: rand.Text()[:16]}
	if !config.Limit.AllowBursts {
		terms.Interval = config.Limit.Interval
		terms.TTL = patience + config.Limit.Interval + leaseMargin
	}
	return &replicas{
		coordinator: config.Coordinator,
		client:      client,
		logger:      config.Logger,
		terms:       terms,
		warning:     rate.Sometimes{Interval: time.Minute},
	}
}

func (r *replicas) reachable() bool { return r != nil && !r.down.Load() }

func (r *replicas) lease(lane string) Lease {
	lease := r.terms
	lease.Lane += lane
	lease.Serial = r.serial.Add(1)
	return lease
}

func (r *replicas) acquire(lease Lease) (Wait, error) {
	ctx, cancel := context.WithCancelCause(r.client)
	defer cancel(nil)
	defer fairTimeout(acquireTimeout, func() { cancel(errSlowCoordinator) }).Stop()
	wait, err := r.coordinator.Acquire(ctx, lease)
	if err != nil {
		return Wait{}, cmp.Or(context.Cause(ctx), err)
	}
	r.answers.Add(1)
	return wait, nil
}

// release does not wait. If it fails, the lease expires.
func (r *replicas) release(lease Lease, pause time.Duration) {
	if lease.TTL == 0 && pause == 0 {
		return
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), releaseTimeout)
		defer cancel()
		_ = r.coordinator.Release(ctx, lease, pause)
	}()
}

// trip stops calls from asking, and probes in the background so that no call pays for it.
func (r *replicas) trip(cause error) {
	if r.client.Err() != nil || r.down.Swap(true) {
		return
	}
	go func() {
		r.warning.Do(func() { warnOfCoordinator(r.client, r.logger, cause) })
		probe := Lease{Lane: r.terms.Lane + "probe", Owner: r.terms.Owner}
		for wait := firstProbe; ; wait = min(2*wait, longestBetween) {
			select {
			case <-r.client.Done():
				return
			case <-time.After(wait):
			}
			if _, err := r.acquire(probe); err == nil {
				r.down.Store(false)
				return
			}
		}
	}()
}

// askReplicas boards the slot that is due here, if it is free on the other replicas too.
func (l *lane[R]) askReplicas() {
	if l.dismiss(func(r R) bool { return r.excused(false) }); l.empty() {
		return
	}
	l.asking = true
	go func() {
		replicas := l.pacer.replicas
		lease := replicas.lease(l.key.String())
		answers := replicas.answers.Load()
		// After an error the lease may have been granted all the same, so it is still released.
		wait, err := replicas.acquire(lease)
		if err != nil && replicas.answers.Load() == answers { // If it answered other lanes meanwhile, it is up.
			replicas.trip(err)
		}
		l.update(func(now time.Time) { l.heedReplicas(now, lease, wait) })
	}()
}

func (l *lane[R]) heedReplicas(now time.Time, lease Lease, wait Wait) {
	l.asking = false
	if wait.Duration > 0 {
		until := now.Add(min(wait.Duration, maxPause))
		if wait.Paused || l.pacer.limit.AllowBursts {
			l.paused = later(l.paused, until)
		} else {
			l.unanswered, l.next = nil, until
		}
		l.refuseLate(now)
		return
	}
	var s *slot[R]
	if !l.empty() && !now.Before(l.paused) {
		s = l.board(now, &lease)
	}
	if l.launch(s); s == nil {
		lease.Interval = 0 // No request left, so no gap is owed.
		l.pacer.replicas.release(lease, 0)
	}
}
