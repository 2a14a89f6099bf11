package mockserver

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

const maxFaults = 1000

// injector decides which requests meet which faults.
type injector struct {
	seed uint64

	mu    sync.Mutex
	armed []*armedFault
	added uint64
}

// armedFault has its own random stream, so that adding one fault leaves the
// others' draws as they were.
type armedFault struct {
	Fault
	random       *rand.Rand
	seen, struck int
}

func (in *injector) add(f Fault) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.armed = slices.DeleteFunc(in.armed, (*armedFault).spent)
	if len(in.armed) >= maxFaults {
		return fmt.Errorf("%d faults are active, which is the most; clear them first", maxFaults)
	}
	in.arm(f)
	return nil
}

func (in *injector) replace(faults []Fault) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.armed, in.added = nil, 0
	for _, f := range faults {
		in.arm(f)
	}
}

func (in *injector) arm(f Fault) {
	in.added++
	in.armed = append(in.armed, &armedFault{Fault: f, random: rand.New(rand.NewPCG(in.seed, in.added))})
}

// jitter returns how much later the request arrives.
func (in *injector) jitter(c *call) (delay time.Duration) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, f := range in.armed {
		if f.Kind == Jitter && f.strikes(c) {
			delay += time.Duration(f.random.Int64N(int64(f.Delay) + 1))
		}
	}
	return delay
}

// draw returns an admitted request's latency and its fault, which is zero for none.
func (in *injector) draw(c *call) (latency time.Duration, fault Fault) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, f := range in.armed {
		switch {
		case f.Kind == Jitter:
		case f.Kind == Latency:
			if f.strikes(c) {
				latency += f.Delay
			}
		case fault.Kind == "" && f.strikes(c):
			fault = f.Fault
		}
	}
	return latency, fault
}

func (f *armedFault) spent() bool { return f.Count > 0 && f.struck >= f.Count }

func (f *armedFault) strikes(c *call) bool {
	if f.spent() || !f.matches(c) {
		return false
	}
	f.seen++
	if f.seen <= f.Skip || f.Probability > 0 && f.random.Float64() >= f.Probability {
		return false
	}
	f.struck++
	return true
}
