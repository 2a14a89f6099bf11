package main

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/Khan/genqlient/graphql"

	"github.com/vitrine-go/vitrine"
)

func pacingSection(ctx context.Context, b *bench) error {
	if err := b.strictPacing(ctx); err != nil {
		return err
	}
	return b.passingVisitors(ctx)
}

func (b *bench) strictPacing(ctx context.Context) error {
	c := crowd{Visitors: sized(b, 2000, 20), Each: sized(b, 50, 3), Spread: b.interval()}
	mock, roundTrip, err := b.serveJittery(ctx, c.calls())
	if err != nil {
		return err
	}
	defer mock.close()
	client, err := vitrine.New(mock.config())
	if err != nil {
		return err
	}
	defer client.Close()

	b.table("Pacing", fmt.Sprintf("%s calls from %s visitors over loopback sockets, against the strict mock with 0 to %v of arrival jitter. "+
		"Each visitor makes a call as soon as the last one returns. The interval is the mean gap between a visitor's accepted requests, "+
		"and the round trip is the mean of an idle net/http client's. The ratio is vitrine's figure over the other.",
		count(c.calls()), count(c.Visitors), b.jitter()))
	ours, err := mock.receive(ctx, c, viaDo{client})
	if err != nil {
		return err
	}
	theirs, err := mock.receive(ctx, c, newRecipe(mock.api))
	if err != nil {
		return err
	}
	b.print(trafficRows(ours, recipeName, theirs, always("none", ours.Refused == 0))...)
	b.print(b.floorRow(ours, roundTrip, 1.1))
	return expect("calls completed", ours.Completed, c.calls())
}

// A residue is what a client holds on to after its visitors have gone.
type residue struct{ goroutines, heap int }

func (b *bench) passingVisitors(ctx context.Context) error {
	const heapSlack, goroutineSlack = 2_000_000, 50
	visitors := sized(b, 1_000_000, 8*callers)
	small, err := listings(ctx, 1)
	if err != nil {
		return err
	}
	l := small[0]
	client, err := vitrine.New(l.config())
	if err != nil {
		return err
	}
	defer client.Close()

	b.table("Visitors who come and go", fmt.Sprintf("%s visitors make one call each, on a stub transport. The figures are growth since before they came. "+
		"Goroutines are counted while the latest visitors are still remembered, and the live heap 3 s later.", count(visitors)))
	ours, err := l.residue(ctx, viaDo{client}, visitors, sized(b, 3*time.Second, 0))
	if err != nil {
		return err
	}
	theirs, err := l.residue(ctx, newRecipe(l.api), visitors, sized(b, 3*time.Second, 0))
	if err != nil {
		return err
	}
	b.print(
		row{"Goroutines", count(ours.goroutines), recipeName, count(theirs.goroutines), 0, always("none for an idle visitor", ours.goroutines < goroutineSlack)},
		row{"Heap", size(ours.heap), recipeName, size(theirs.heap), 0, target{text: "≤ " + size(heapSlack), met: ours.heap <= heapSlack}},
	)
	return uncached(client.Stats())
}

func (l *listing) residue(ctx context.Context, client graphql.Client, visitors int, rest time.Duration) (residue, error) {
	heap, goroutines := liveHeap(), runtime.NumGoroutine()
	err := atOnce(callers, func(first int) error {
		for n := first; n < visitors; n += callers {
			if err := l.personal(visitor(ctx, n), client, n); err != nil {
				return err
			}
		}
		return nil
	})
	time.Sleep(100 * time.Millisecond) // The callers' own goroutines end.
	left := residue{goroutines: max(runtime.NumGoroutine()-goroutines, 0)}
	time.Sleep(rest)
	left.heap = max(liveHeap()-heap, 0)
	runtime.KeepAlive(client)
	return left, err
}

func liveHeap() int {
	runtime.GC()
	runtime.GC() // A sync.Pool empties over two.
	return int(memStats().HeapAlloc)
}
