package limit

import (
	"maps"
	"net/netip"
	"time"
)

// MaxAddresses is how many addresses one rule tracks at a time.
const MaxAddresses = 1 << 20

const (
	sweepPeriod = time.Minute
	minSweep    = 1024
)

// key is an IPv4 address or an IPv6 /64.
type key [16]byte

func keyOf(addr netip.Addr) key {
	k := addr.As16()
	if !addr.Unmap().Is4() {
		clear(k[8:])
	}
	return k
}

// state is one address under one rule.
type state struct {
	meter Meter
	users int             // requests running or queued, which keep it from being forgotten
	line  []chan struct{} // queued requests, oldest first; a send wakes one
}

// table holds a rule's states and forgets the idle ones as it is used, with no goroutine.
type table struct {
	Rule
	capacity  int
	states    map[key]*state
	sweptAt   time.Duration
	survivors int
}

// get returns nil when the table is full of addresses that still matter.
func (t *table) get(k key, now time.Duration) *state {
	size, since := len(t.states), now-t.sweptAt
	if since >= sweepPeriod || size >= max(2*t.survivors, minSweep) || size >= t.capacity && since >= time.Second {
		t.sweep(now)
	}
	s := t.states[k]
	if s == nil && len(t.states) < t.capacity {
		s = &state{meter: t.New()}
		t.states[k] = s
	}
	return s
}

func (t *table) sweep(now time.Duration) {
	before := len(t.states)
	maps.DeleteFunc(t.states, func(_ key, s *state) bool { return s.users == 0 && s.meter.Idle(now) })
	t.sweptAt, t.survivors = now, len(t.states)
	if t.survivors < before/4 {
		t.states = maps.Collect(maps.All(t.states)) // a map never gives its memory back
	}
}
