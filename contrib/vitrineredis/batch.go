package vitrineredis

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/vitrine-go/vitrine"
)

const (
	maxBatch  = 128 // A script call blocks the server, so it is kept short.
	maxQueued = 128 // Batches.

	// Two batches on their way keep both ends busy, while the next one fills.
	maxActive = 2
	// A batch that stalls gives its turn to another connection. The wait for that
	// doubles with each stalled batch, so that at go-redis's default read timeout
	// of 5 s there is always room to find out that the server is back.
	firstStall, longestStall = 4 * time.Millisecond, 256 * time.Millisecond
	maxSenders               = 64

	// sendTimeout ends go-redis's dialling and re-sending, but by default not its reading.
	sendTimeout = 500 * time.Millisecond
)

var errBacklog = errors.New("too many operations are waiting for Redis")

// A batcher gathers the operations that come while Redis is busy with earlier
// ones, with no timer to wait for company. Callers do not touch a socket, so
// they can leave at any time.
type batcher struct {
	run func(context.Context, []*operation)

	mu              sync.Mutex
	queue           []*batch
	active, stalled int // Goroutines in send.
}

type batch struct {
	ops  []*operation
	done chan struct{}
}

func (b *batcher) do(op *operation) (vitrine.Wait, error) {
	done, err := b.enqueue(op)
	if err != nil {
		return vitrine.Wait{}, err
	}
	select {
	case <-done:
	case <-op.ctx.Done():
		select {
		case <-done: // This process was slow, and Redis was not.
		default:
			return vitrine.Wait{}, op.ctx.Err()
		}
	}
	return op.wait, op.err
}

func (b *batcher) enqueue(op *operation) (done <-chan struct{}, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if n := len(b.queue); n == 0 || len(b.queue[n-1].ops) == maxBatch {
		if n == maxQueued {
			return nil, errBacklog
		}
		b.queue = append(b.queue, &batch{done: make(chan struct{})})
		b.addSender()
	}
	last := b.queue[len(b.queue)-1]
	last.ops = append(last.ops, op)
	return last.done, nil
}

// addSender starts a sender if there is work and room for one. The caller holds b.mu.
func (b *batcher) addSender() {
	if len(b.queue) > 0 && b.active < maxActive && b.active+b.stalled < maxSenders {
		b.active++
		go b.send()
	}
}

// send runs batches until there are none, or one stalls.
func (b *batcher) send() {
	for {
		runtime.Gosched() // Callers that are ready to run get into this batch.
		next, patience := b.take()
		if next == nil {
			return
		}
		stall := time.AfterFunc(patience, func() { b.recount(-1, +1) })
		b.runBatch(next)
		if !stall.Stop() {
			b.recount(0, -1)
			return
		}
	}
}

// take returns the oldest batch and how long it may hold a turn, or retires the sender.
func (b *batcher) take() (*batch, time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.queue) == 0 {
		b.active--
		return nil, 0
	}
	next := b.queue[0]
	b.queue = slices.Delete(b.queue, 0, 1)
	// The count dips below zero if a sender ends just as its timer fires.
	return next, min(firstStall<<min(max(b.stalled, 0), 16), longestStall)
}

func (b *batcher) recount(active, stalled int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.active += active
	b.stalled += stalled
	b.addSender()
}

func (b *batcher) runBatch(next *batch) {
	defer close(next.done)
	wanted := slices.DeleteFunc(next.ops, func(op *operation) bool {
		op.err = op.ctx.Err()
		return op.err != nil
	})
	if len(wanted) > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), sendTimeout)
		defer cancel()
		b.run(ctx, wanted)
	}
}
