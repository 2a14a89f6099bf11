// Package cache keeps catalogue answers, and lets identical calls share a
// request that is on the wire. It holds only bytes that nobody changes.
package cache

import (
	"crypto/sha256"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
)

const (
	entryOverhead = 256
	cleanupEvery  = 5 * time.Second
)

// A Key identifies a call by its whole document and all its variables.
type Key string

// NewKey returns the key of a document's digest and a call's variables.
func NewKey(document *[sha256.Size]byte, variables []byte) Key {
	return Key(string(document[:]) + string(variables))
}

type entry struct {
	data     []byte
	asked    time.Time // The data is no older than this.
	lifetime time.Duration
	purges   int64 // Before it was asked for. After one more it is void.
}

// A Cache is safe for concurrent use.
type Cache struct {
	entries *otter.Cache[Key, entry]
	purges  atomic.Int64

	mu      sync.Mutex
	flights map[Key]*Flight // One for each call on the wire, so the lanes bound it.
	cleanup *time.Timer     // Set only while there are entries, so an idle client runs nothing.
}

// A Flight is one attempt to fetch a key.
type Flight struct {
	key    Key
	began  time.Time
	purges int64
	done   chan struct{} // Made for the first follower.
	ended  bool
	data   []byte
}

// Done is closed when the attempt has ended. Only followers may call it.
func (f *Flight) Done() <-chan struct{} { return f.done }

// Data returns the result of an attempt that has ended, or nil if it had any error or was dismissed.
func (f *Flight) Data() []byte { return f.data }

// New returns a cache of at most maxBytes.
func New(maxBytes int64) *Cache {
	return &Cache{
		flights: map[Key]*Flight{},
		entries: otter.Must(&otter.Options[Key, entry]{
			MaximumWeight: uint64(maxBytes),
			Weigher: func(key Key, e entry) uint32 {
				return uint32(len(key) + cap(e.data) + entryOverhead)
			},
			ExpiryCalculator: expiry{},
			Clock:            clock{time.Now()},
			Executor:         func(upkeep func()) { upkeep() },
		}),
	}
}

// expiry never cuts an entry's life short, as some caller may accept an older answer.
type expiry struct{}

func (expiry) ExpireAfterCreate(e otter.Entry[Key, entry]) time.Duration { return e.Value.lifetime }
func (expiry) ExpireAfterRead(e otter.Entry[Key, entry]) time.Duration   { return e.ExpiresAfter() }
func (expiry) ExpireAfterUpdate(e otter.Entry[Key, entry], _ entry) time.Duration {
	return max(e.Value.lifetime, e.ExpiresAfter())
}

// clock is monotonic, and has no ticks, which spares otter's goroutine.
type clock struct{ start time.Time }

func (c clock) NowNano() int64                    { return int64(time.Since(c.start)) + 1 }
func (clock) Tick(time.Duration) <-chan time.Time { return nil }

// Get returns data younger than maxAge, or nil.
func (c *Cache) Get(key Key, maxAge time.Duration) []byte {
	if maxAge <= 0 {
		return nil
	}
	if e, ok := c.entries.GetIfPresent(key); ok && e.purges == c.purges.Load() && time.Since(e.asked) < maxAge {
		return e.data
	}
	return nil
}

// A Wish says what a caller would take in place of a request of its own.
type Wish struct {
	MaxAge time.Duration // Data younger than this.
	Follow bool          // A flight that is under way.
	Lead   bool          // Failing those, the caller is about to send, and will call Land.
}

// A Find has at most one field set.
type Find struct {
	Data         []byte
	Follow, Lead *Flight
}

// Look grants a wish so that, of many callers at once, only one leads.
func (c *Cache) Look(key Key, wish Wish) Find {
	var find Find
	if wish.Lead { // A flight lands before it ends, so in this order one of the two is seen.
		if find = c.join(key, wish); find.Follow != nil {
			return find
		}
	}
	if data := c.Get(key, wish.MaxAge); data != nil {
		if find.Lead != nil {
			c.Dismiss(find.Lead)
		}
		return Find{Data: data}
	}
	if wish.Lead {
		return find
	}
	return c.join(key, wish)
}

func (c *Cache) join(key Key, wish Wish) Find {
	var own *Flight
	if wish.Lead {
		own = &Flight{key: key, began: time.Now()}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if flight := c.flights[key]; flight != nil && wish.Follow {
		if flight.done == nil {
			flight.done = make(chan struct{})
		}
		return Find{Follow: flight}
	}
	if own != nil {
		own.purges, c.flights[key] = c.purges.Load(), own
	}
	return Find{Lead: own}
}

// Land ends a flight with its data, or nil if it had any error, and keeps the data for lifetime.
func (c *Cache) Land(flight *Flight, data []byte, lifetime time.Duration) {
	keep := data != nil && lifetime > 0 && flight.purges == c.purges.Load()
	if keep {
		c.entries.Set(flight.key, entry{data, flight.began, min(lifetime, math.MaxInt64/2), flight.purges})
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if keep && c.cleanup == nil {
		c.cleanup = time.AfterFunc(cleanupEvery, c.dropExpired)
	}
	c.end(flight, data)
}

// Dismiss sends the flights' followers on their way, and admits no more. The flights may still land.
func (c *Cache) Dismiss(flights ...*Flight) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, flight := range flights {
		c.end(flight, nil)
	}
}

func (c *Cache) end(flight *Flight, data []byte) {
	if flight.ended {
		return
	}
	if c.flights[flight.key] == flight {
		delete(c.flights, flight.key)
	}
	flight.ended, flight.data = true, data
	if flight.done != nil {
		close(flight.done)
	}
}

func (c *Cache) dropExpired() {
	c.entries.CleanUp()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cleanup != nil && c.entries.EstimatedSize() > 0 {
		c.cleanup.Reset(cleanupEvery)
	} else {
		c.cleanup = nil
	}
}

// Purge forgets every entry. A flight that began before it is neither joined nor kept.
func (c *Cache) Purge() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.purges.Add(1)
	clear(c.flights)
	c.entries.InvalidateAll()
	if c.cleanup != nil {
		c.cleanup.Stop()
		c.cleanup = nil
	}
}
