package soak

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

const (
	mostSamples = 20
	// sampleEvery is the least time between samples, each of which collects garbage twice.
	sampleEvery = 250 * time.Millisecond
	// profileRate is the mean number of bytes between the heap profile's samples.
	profileRate = 16 << 10
)

// A gauge samples what a long run must not pile up.
type gauge struct {
	t     *testing.T
	open  *atomic.Int64
	began time.Time

	goroutines, connections, heapKiB []int
}

func newGauge(t *testing.T, openConnections *atomic.Int64) *gauge {
	usual := runtime.MemProfileRate
	t.Cleanup(func() { runtime.MemProfileRate = usual })
	runtime.MemProfileRate = profileRate
	return &gauge{t: t, open: openConnections, began: time.Now()}
}

// sampleOver takes a sample if one is due, and reports whether the period is over.
func (g *gauge) sampleOver(period time.Duration) bool {
	samples := min(max(int(period/sampleEvery), 4), mostSamples)
	if time.Since(g.began) >= period*time.Duration(len(g.heapKiB)+1)/time.Duration(samples) {
		g.goroutines = append(g.goroutines, runtime.NumGoroutine())
		g.connections = append(g.connections, int(g.open.Load()))
		g.heapKiB = append(g.heapKiB, heapOutsideMock()>>10)
	}
	return len(g.heapKiB) == samples
}

// assertFlat compares the last quarter's low point with the second quarter's high
// point. Bursts come and go, and only a leak lifts the floor.
func (g *gauge) assertFlat(shoppers int) {
	flat := func(name string, samples []int, slack int) {
		quarter := len(samples) / 4
		early, late := slices.Max(samples[quarter:2*quarter]), slices.Min(samples[len(samples)-quarter:])
		g.t.Logf("%-12s %v", name, samples)
		if len(samples) < mostSamples { // Too few to tell a burst from a trend, so allow for all callers at once.
			slack *= 10
		}
		assert.LessOrEqual(g.t, late, early+early/10+slack, "%s grew", name)
	}
	flat("goroutines", g.goroutines, 2*shoppers)
	flat("connections", g.connections, shoppers/4)
	flat("heap KiB", g.heapKiB, 2<<10)
}

// heapOutsideMock estimates the live heap, less the mock's part: that grows with
// every cart and order, up to ceilings which a run does not reach.
func heapOutsideMock() (bytes int) {
	runtime.GC()
	runtime.GC() // The profile lags by one cycle.
	n, _ := runtime.MemProfile(nil, false)
	records := make([]runtime.MemProfileRecord, 2*n+100)
	n, _ = runtime.MemProfile(records, false)
	for _, r := range records[:n] {
		if !allocatedByMock(r.Stack()) {
			bytes += unsampled(r)
		}
	}
	return bytes
}

// unsampled scales a record up by the chance that one of its objects was sampled, as pprof does.
func unsampled(r runtime.MemProfileRecord) int {
	size := float64(r.InUseBytes()) / float64(r.InUseObjects())
	return int(float64(r.InUseBytes()) / -math.Expm1(-size/profileRate))
}

func allocatedByMock(stack []uintptr) bool {
	frames := runtime.CallersFrames(stack)
	for {
		frame, more := frames.Next()
		if inMock := strings.Contains(frame.Function, "/mockserver"); inMock || !more {
			return inMock
		}
	}
}
