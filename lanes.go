package vitrine

import (
	"encoding/binary"
	"hash/maphash"
	"maps"
	"net/netip"
	"sync"
	"time"
)

const (
	maxLanes   = 1 << 20
	shardCount = 32
	sweepEvery = time.Second
)

// A laneKey is one IPv4 address, one IPv6 /64, or the server, which is the zero value.
type laneKey struct {
	bits   uint64
	family uint64 // 4 or 6. A whole word, so the key hashes as plain memory.
}

func laneOf(addr netip.Addr) laneKey {
	bytes := addr.As16()
	switch {
	case addr.Is4():
		return laneKey{uint64(binary.BigEndian.Uint32(bytes[12:])), 4}
	case addr.Is6():
		return laneKey{binary.BigEndian.Uint64(bytes[:8]), 6}
	}
	return laneKey{}
}

func (k laneKey) String() string {
	var bytes [16]byte
	binary.BigEndian.PutUint64(bytes[:], k.bits)
	switch k.family {
	case 4:
		return netip.AddrFrom4([4]byte(bytes[4:8])).String()
	case 6:
		return netip.PrefixFrom(netip.AddrFrom16(bytes), 64).String()
	}
	return "server"
}

// A shard is a part of the table of lanes. Its mutex guards those lanes too.
type shard[R rider[R]] struct {
	pacer *pacer[R]

	mu      sync.Mutex
	lanes   table[*lane[R]]
	resting table[restingLane]
	sweeper *time.Timer // Set only while there are lanes.
}

// A restingLane is all that is left of a lane that only has an interval to sit
// out. Most lanes are in this form, which the collector need not scan.
type restingLane struct {
	next      time.Duration // Since the pacer's epoch.
	urgentRun int
}

func (p *pacer[R]) shardOf(key laneKey) *shard[R] {
	return &p.shards[maphash.Comparable(p.seed, key)%shardCount]
}

// lane returns the key's lane, or nil if it is new and the table is full. The caller holds s.mu.
func (s *shard[R]) lane(key laneKey, now time.Time) *lane[R] {
	if l := s.lanes.entries[key]; l != nil {
		return l
	}
	rest, known := s.resting.entries[key]
	if known {
		delete(s.resting.entries, key)
	} else if s.pacer.lanes.Add(1) > s.pacer.maxLanes {
		s.pacer.lanes.Add(-1)
		return nil
	}
	if s.sweeper == nil {
		s.sweeper = time.AfterFunc(sweepEvery, s.sweep)
	}
	l := &lane[R]{shard: s, key: key}
	if next := s.pacer.epoch.Add(rest.next); known && !now.After(next) {
		l.next, l.urgentRun = next, rest.urgentRun
	}
	s.lanes.put(key, l)
	return l
}

// retire puts the lane to rest if it can. Those who still hold it find it empty.
func (l *lane[R]) retire(now time.Time) {
	if l.idle(now) && l.lanes.entries[l.key] == l {
		delete(l.lanes.entries, l.key)
		l.resting.put(l.key, restingLane{l.next.Sub(l.pacer.epoch), l.urgentRun})
	}
}

// sweep drops the lanes that would behave the same if they were new.
func (s *shard[R]) sweep() {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, before := time.Now(), s.size()
	elapsed := now.Sub(s.pacer.epoch)
	s.lanes.drop(func(l *lane[R]) bool { return l.idle(now) && !now.Before(l.next) })
	s.resting.drop(func(rest restingLane) bool { return rest.next <= elapsed })
	s.pacer.lanes.Add(s.size() - before)
	if s.size() == 0 {
		s.sweeper = nil
	} else {
		s.sweeper.Reset(sweepEvery)
	}
}

func (s *shard[R]) size() int64 { return int64(len(s.lanes.entries) + len(s.resting.entries)) }

// close refuses every waiting rider with [ErrClosed], and every later one.
func (p *pacer[R]) close() {
	p.closed.Store(true)
	for i := range p.shards {
		p.shards[i].close()
	}
}

func (s *shard[R]) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range s.lanes.entries {
		l.dismiss(func(r R) bool {
			r.refuse(ErrClosed)
			return true
		})
		l.sleep()
	}
	if s.sweeper != nil {
		s.sweeper.Stop()
	}
	s.pacer.lanes.Add(-s.size())
	s.lanes, s.resting = table[*lane[R]]{}, table[restingLane]{}
}

// A table is a map that gives its memory back, which Go's own never does.
type table[V any] struct {
	entries map[laneKey]V
	peak    int // The most entries since the map was made.
}

func (t *table[V]) put(key laneKey, value V) {
	if t.entries == nil {
		t.entries = map[laneKey]V{}
	}
	t.entries[key] = value
	t.peak = max(t.peak, len(t.entries))
}

func (t *table[V]) drop(gone func(V) bool) {
	maps.DeleteFunc(t.entries, func(_ laneKey, value V) bool { return gone(value) })
	if len(t.entries) < t.peak/4 {
		t.entries, t.peak = maps.Collect(maps.All(t.entries)), len(t.entries)
	}
}
