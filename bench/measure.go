package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// callers is how many goroutines call at once in a measure of CPU time.
const callers = 256

// A task does one piece of work and checks the result. n is new each time.
type task func(ctx context.Context, n int) error

// A contender sets up one side afresh for a round. Its end checks how the work
// was done, and frees what it used.
type contender func() (do task, end func() error, err error)

// plain is a contender with nothing to set up.
func plain(do task) contender {
	return func() (task, func() error, error) { return do, func() error { return nil }, nil }
}

// A cost is what one task took, on average, in a round.
type cost struct {
	cpu       time.Duration
	allocated int
	perSecond float64
}

// A pace says how a measure is taken.
type pace struct {
	workers, rounds int
	round           time.Duration
}

func (b *bench) pace(workers, rounds int, round time.Duration) pace {
	return sized(b, pace{workers, rounds, round}, pace{8, 1, time.Millisecond})
}

// compare runs the contenders in turn, round after round, and returns each one's
// medians. The first is vitrine.
func (p pace) compare(ctx context.Context, contenders ...contender) ([]cost, error) {
	samples := make([][]cost, len(contenders))
	for round := range p.rounds {
		for turn := range contenders {
			i, side := (round+turn)%len(contenders), "peer"
			if i == 0 {
				side = "vitrine"
			}
			var sample cost
			var err error
			pprof.Do(ctx, pprof.Labels("side", side), func(context.Context) { sample, err = p.sample(ctx, contenders[i]) })
			if err != nil {
				return nil, fmt.Errorf("%s: %w", side, err)
			}
			samples[i] = append(samples[i], sample)
		}
	}
	medians := make([]cost, len(contenders))
	for i, costs := range samples {
		medians[i] = cost{
			cpu:       median(costs, func(c cost) time.Duration { return c.cpu }),
			allocated: median(costs, func(c cost) int { return c.allocated }),
			perSecond: median(costs, func(c cost) float64 { return c.perSecond }),
		}
	}
	return medians, nil
}

func (p pace) sample(ctx context.Context, start contender) (_ cost, err error) {
	do, end, err := start()
	if err != nil {
		return cost{}, err
	}
	defer func() { err = cmp.Or(err, end()) }()
	if err := do(ctx, 0); err != nil { // It fills whatever is filled once.
		return cost{}, err
	}
	runtime.GC()

	var done atomic.Int64
	var stop atomic.Bool
	defer time.AfterFunc(p.round, func() { stop.Store(true) }).Stop()
	memory, cpu, began := memStats(), cpuTime(), time.Now()
	err = atOnce(p.workers, func(int) error {
		for more := true; more; more = !stop.Load() {
			if err := do(ctx, int(done.Add(1))); err != nil {
				return err
			}
		}
		return nil
	})
	cpu, took, tasks := cpuTime()-cpu, time.Since(began), done.Load()
	return cost{
		cpu:       cpu / time.Duration(tasks),
		allocated: int((memStats().TotalAlloc - memory.TotalAlloc) / uint64(tasks)),
		perSecond: float64(tasks) / took.Seconds(),
	}, err
}

// A duel is a row of CPU time.
type duel struct {
	work         string
	ours, theirs contender
	peer         string
	calls        int     // In one task, if more than one.
	cheaper      float64 // The target, or zero.
	heavy        bool    // A task takes milliseconds, so a few callers fill the machine.
}

// duels measures and prints the duels that -rows chooses.
func (b *bench) duels(ctx context.Context, p pace, duels ...duel) error {
	for _, d := range duels {
		if !b.rows.MatchString(d.work) {
			continue
		}
		p := p
		if d.heavy {
			p.workers = min(p.workers, 16)
		}
		costs, err := p.compare(ctx, d.ours, d.theirs)
		if err != nil {
			return fmt.Errorf("%s: %w", d.work, err)
		}
		ratio := over(costs[1].cpu, costs[0].cpu)
		b.print(row{d.work, costs[0].per(d.calls), d.peer, costs[1].per(d.calls), ratio, atLeast(ratio, d.cheaper)})
	}
	return nil
}

// per prints the cost of one of a task's calls.
func (c cost) per(calls int) string {
	calls = max(calls, 1)
	return fmt.Sprintf("%s (%s)", duration(c.cpu/time.Duration(calls)), size(c.allocated/calls))
}

// rateRow compares two rates.
func rateRow(work, peer string, ours, theirs cost, want float64) row {
	ratio := over(ours.perSecond, theirs.perSecond)
	return row{work, count(int(ours.perSecond)), peer, count(int(theirs.perSecond)), ratio, atLeast(ratio, want)}
}

// atOnce runs do for 0 to n-1, each on its own goroutine, and returns the first error.
func atOnce(n int, do func(i int) error) error {
	var group errgroup.Group
	for i := range n {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}

func median[S any, T cmp.Ordered](samples []S, figure func(S) T) T {
	figures := make([]T, len(samples))
	for i, sample := range samples {
		figures[i] = figure(sample)
	}
	slices.Sort(figures)
	return figures[len(figures)/2]
}

func memStats() *runtime.MemStats {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return &stats
}

// expect checks a result.
func expect[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s: got %v, want %v", what, got, want)
	}
	return nil
}
