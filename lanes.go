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
	lanes   map[laneKey]*lane[R]
	peak    int         // The most lanes since the map was made.
	sweeper *time.Timer // Set only while there are lanes.
}

func (p *pacer[R]) shardOf(key laneKey) *shard[R] {
	return &p.shards[maphash.Comparable(p.seed, key)%shardCount]
}

// lane returns the key's lane, or nil if it is new and the table is full. The caller holds s.mu.
func (s *shard[R]) lane(key laneKey) *lane[R] {
	if l := s.lanes[key]; l != nil {
		return l
	}
	if s.pacer.lanes.Add(1) > s.pacer.maxLanes {
		s.pacer.lanes.Add(-1)
		return nil
	}
	if s.lanes == nil {
		s.lanes = map[laneKey]*lane[R]{}
		s.sweeper = time.AfterFunc(sweepEvery, s.sweep)
	}
	l := &lane[R]{shard: s, key: key}
	s.lanes[key] = l
	s.peak = max(s.peak, len(s.lanes))
	return l
}

// sweep drops the lanes that would behave the same if they were new.
func (s *shard[R]) sweep() {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, before := time.Now(), len(s.lanes)
	maps.DeleteFunc(s.lanes, func(_ laneKey, l *lane[R]) bool { return l.forgettable(now) })
	s.pacer.lanes.Add(int64(len(s.lanes) - before))

	if len(s.lanes) == 0 {
		s.lanes, s.peak, s.sweeper = nil, 0, nil
		return
	}
	if len(s.lanes) < s.peak/4 { // A map never gives its memory back.
		s.lanes, s.peak = maps.Collect(maps.All(s.lanes)), len(s.lanes)
	}
	s.sweeper.Reset(sweepEvery)
}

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
	for _, l := range s.lanes {
		l.dismiss(func(r R) bool {
			r.refuse(ErrClosed)
			return true
		})
		l.sleep()
	}
	if s.sweeper != nil {
		s.sweeper.Stop()
	}
	s.pacer.lanes.Add(-int64(len(s.lanes)))
	s.lanes = nil
}
