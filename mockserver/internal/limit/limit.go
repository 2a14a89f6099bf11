// Package limit is the mock's rate limiter: a meter per address and rule, and a
// queue in front of it. It shares no code with the client, so it can judge it.
package limit

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"time"
)

// ErrFull reports a new address that a rule has no room to track.
var ErrFull = fmt.Errorf("the mock is already limiting %d active addresses", MaxAddresses)

// A Rule is a policy and the requests that it covers.
type Rule struct {
	// New makes an address's meter. A rule without it admits everything.
	New func() Meter
	// Fields binds the rule to root fields. Without any, it covers the fields that no rule names.
	Fields []string
	// Queue is how many requests from one address may wait instead of being refused.
	Queue int
}

// A Limiter applies rules to requests. It is safe for concurrent use.
type Limiter struct {
	start time.Time
	bound map[string]bool

	mu     sync.Mutex
	tables []*table
}

// New returns a limiter whose fixed windows start now.
func New(rules []Rule) *Limiter {
	l := &Limiter{start: time.Now(), bound: map[string]bool{}}
	for _, rule := range rules {
		l.tables = append(l.tables, &table{Rule: rule, capacity: MaxAddresses, states: map[key]*state{}})
		for _, field := range rule.Fields {
			l.bound[field] = true
		}
	}
	return l
}

// A Ticket is one request's passage through the limiter.
type Ticket struct {
	// Arrived is the instant at which the request was judged.
	Arrived time.Time
	// Wait is zero unless the request was refused. Then it is how long until
	// one like it would pass, and Rule is the index of the rule that says so.
	Wait time.Duration
	Rule int

	limiter  *Limiter
	claims   []claim
	turn     chan struct{} // set while queued
	admitted bool
	runsAt   time.Duration
}

type claim struct {
	*state
	rule int
}

// Arrive judges a request under every rule that covers it. A refused request
// spends nothing. Any other must call Await, and then Finish whatever came of it.
func (l *Limiter) Arrive(addr netip.Addr, fields []string) (Ticket, error) {
	k := keyOf(addr)
	l.mu.Lock()
	defer l.mu.Unlock()
	t := Ticket{limiter: l, Arrived: time.Now()}
	now := t.Arrived.Sub(l.start)
	queues, refused := false, false
	for i, table := range l.tables {
		if table.New == nil || !l.covers(table.Fields, fields) {
			continue
		}
		s := table.get(k, now)
		if s == nil {
			return t, ErrFull
		}
		t.claims = append(t.claims, claim{s, i})
		wait := s.meter.Wait(now)
		if wait == 0 && len(s.line) == 0 {
			continue
		}
		queues = true
		refused = refused || len(s.line) >= table.Queue
		if wait = max(wait, 1); wait > t.Wait {
			t.Wait, t.Rule = wait, i
		}
	}
	if refused {
		return t, nil
	}
	t.Wait = 0
	if queues {
		t.turn = make(chan struct{}, 1)
	} else {
		t.take(now)
	}
	for _, c := range t.claims {
		c.users++
		if queues && l.tables[c.rule].Queue > 0 {
			c.line = append(c.line, t.turn)
		}
	}
	return t, nil
}

func (l *Limiter) covers(ruleFields, fields []string) bool {
	if len(ruleFields) == 0 {
		return len(fields) == 0 || slices.ContainsFunc(fields, func(f string) bool { return !l.bound[f] })
	}
	return slices.ContainsFunc(fields, func(f string) bool { return slices.Contains(ruleFields, f) })
}

func (t *Ticket) take(now time.Duration) {
	t.admitted, t.runsAt = true, now
	for _, c := range t.claims {
		t.runsAt = max(t.runsAt, now+c.meter.Take(now))
	}
}

// Held reports whether Await may block.
func (t *Ticket) Held() bool { return !t.admitted || t.runsAt > t.Arrived.Sub(t.limiter.start) }

// Await holds the request until it may run, or until ctx ends.
func (t *Ticket) Await(ctx context.Context) error {
	for wait := t.advance(); wait > 0; wait = t.advance() {
		select {
		case <-time.After(wait):
		case <-t.turn:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// advance admits a queued request whose turn has come, and returns how long to
// sleep before looking again, or zero when it may run.
func (t *Ticket) advance() time.Duration {
	t.limiter.mu.Lock()
	defer t.limiter.mu.Unlock()
	now := time.Since(t.limiter.start)
	if !t.admitted {
		behind := func(c claim) bool { return len(c.line) > 0 && c.line[0] != t.turn }
		if slices.ContainsFunc(t.claims, behind) {
			return time.Hour // the one ahead wakes it
		}
		for _, c := range t.claims {
			if wait := c.meter.Wait(now); wait > 0 {
				return wait
			}
		}
		t.take(now)
		t.makeWay()
	}
	return max(t.runsAt-now, 0)
}

// Finish ends the request and frees what it held.
func (t *Ticket) Finish() {
	t.limiter.mu.Lock()
	defer t.limiter.mu.Unlock()
	now := time.Since(t.limiter.start)
	for _, c := range t.claims {
		c.users--
		if t.admitted {
			c.meter.Finish(now, now-t.runsAt)
		}
	}
	t.makeWay()
}

// makeWay leaves the queues and has their heads look again.
func (t *Ticket) makeWay() {
	for _, c := range t.claims {
		if i := slices.Index(c.line, t.turn); i >= 0 {
			c.line = slices.Delete(c.line, i, i+1)
		}
		if len(c.line) > 0 {
			select {
			case c.line[0] <- struct{}{}:
			default:
			}
		}
	}
	t.turn = nil
}
