package main

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/Khan/genqlient/graphql"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
)

// The mock's bundled products.
const firstProduct, products = 1001, 216

// A pageRig is what the rows of the pages section share.
type pageRig struct {
	*bench
	strict, unlimited *liveMock
	reference         *mockserver.Server
	client            *vitrine.Client
	visitors          int // So far. Every page is a new visitor's.
}

func pagesSection(ctx context.Context, b *bench) (err error) {
	rig := &pageRig{bench: b}
	if rig.strict, err = b.serveMock(mockserver.WithPolicy(b.wakePolicy(mockserver.Gap)), b.withLatency()); err != nil {
		return err
	}
	defer rig.strict.close()
	if rig.unlimited, err = b.serveMock(mockserver.Unlimited(), b.withLatency()); err != nil {
		return err
	}
	defer rig.unlimited.close()
	if rig.reference, err = mockserver.New(mockserver.Unlimited()); err != nil {
		return err
	}
	defer rig.reference.Close()
	if rig.client, err = vitrine.New(rig.strict.config()); err != nil {
		return err
	}
	defer rig.client.Close()

	b.table("Pages", fmt.Sprintf("A page's queries start at the same time, over loopback sockets, against the strict mock taking %v. "+
		"Times are medians. For a single page the recipe has its best case, a mock that never refuses it, so its time is its own limiter's. "+
		"The ratio is how many times better vitrine is, except beside the bare round trip, where it is vitrine's time over that.", b.latency()))
	for _, rows := range []func(context.Context) error{rig.coldPage, rig.manyPages, rig.warmPage, rig.oneProduct} {
		if err := rows(ctx); err != nil {
			return err
		}
	}
	return nil
}

// A rush is the result of some visitors loading a page each, all at once.
type rush struct {
	mockserver.Totals
	took       time.Duration // The median page.
	oneRequest int           // Pages that needed no more.
	failed     int           // Pages with a call that ended rate-limited.
}

func (r *pageRig) rush(ctx context.Context, mock *liveMock, client graphql.Client, pages ...page) (rush, error) {
	mock.Reset()
	first := r.visitors
	r.visitors += len(pages)
	times, errs, start := make([]time.Duration, len(pages)), make([]error, len(pages)), make(chan struct{})
	time.AfterFunc(20*time.Millisecond, func() { close(start) })
	err := atOnce(len(pages), func(i int) error {
		<-start
		if times[i], errs[i] = pages[i].load(visitor(ctx, first+i), client); rateLimited(errs[i]) {
			return nil
		}
		return errs[i]
	})

	result := rush{Totals: mock.Totals(), took: median(times, func(d time.Duration) time.Duration { return d })}
	requests := map[netip.Addr]int{}
	for _, request := range mock.Requests() {
		requests[request.Address]++
	}
	for i := range pages {
		if errs[i] != nil {
			result.failed++
		} else if requests[address(first+i)] <= 1 {
			result.oneRequest++
		}
	}
	return result, err
}

// repeat loads a page several times, each after before, and returns the median time and the most requests.
func (r *pageRig) repeat(ctx context.Context, mock *liveMock, client graphql.Client, p page, rounds int, before func()) (rush, error) {
	var worst rush
	rushes := make([]rush, sized(r.bench, rounds, 1))
	for i := range rushes {
		before()
		var err error
		if rushes[i], err = r.rush(ctx, mock, client, p); err != nil || rushes[i].failed > 0 {
			return rush{}, cmp.Or(err, vitrine.ErrRateLimited)
		}
		worst.Requests = max(worst.Requests, rushes[i].Requests)
	}
	worst.took = median(rushes, func(r rush) time.Duration { return r.took })
	return worst, nil
}

func (r *pageRig) printPage(work string, ours rush, peer string, theirs rush, faster float64) {
	ratio := over(theirs.took, ours.took)
	r.print(
		row{work + ": requests", count(ours.Requests), peer, count(theirs.Requests), over(theirs.Requests, ours.Requests), target{text: "1", met: ours.Requests == 1}},
		row{work + ": time", duration(ours.took), peer, duration(theirs.took), ratio, atLeast(ratio, faster)},
	)
}

func (r *pageRig) coldPage(ctx context.Context) error {
	const work = "Page of 6 queries, cold cache"
	six, err := newPage(ctx, r.reference, sixQueries(shirtID))
	if err != nil {
		return err
	}
	ours, oursErr := r.repeat(ctx, r.strict, viaDo{r.client}, six, 15, r.client.PurgeCache)
	trip, tripErr := r.repeat(ctx, r.strict, newBare(r.strict.api), page{six.queries[:1], six.answers[:1]}, 15, func() {})
	theirs, theirsErr := r.repeat(ctx, r.unlimited, newRecipe(r.unlimited.api), six, 3, func() {})
	if err := cmp.Or(oursErr, tripErr, theirsErr); err != nil {
		return err
	}
	r.printPage(work, ours, recipeName, theirs, 50)
	ratio := over(ours.took, trip.took)
	r.print(row{work + ": time", duration(ours.took), "one bare round trip", duration(trip.took), ratio, atMost(ratio, 1.15)})
	return nil
}

func (r *pageRig) manyPages(ctx context.Context) (err error) {
	pages := make([]page, sized(r.bench, 500, 5))
	for i := range pages {
		if pages[i], err = newPage(ctx, r.reference, sixQueries(firstProduct+i%products)); err != nil {
			return err
		}
	}
	ours, theirs, err := r.rushBoth(ctx, pages)
	if err != nil {
		return err
	}
	work := fmt.Sprintf("The same, %d visitors at once: ", len(pages))
	r.print(
		row{work + "pages of one request", count(ours.oneRequest), recipeName, count(theirs.oneRequest), 0,
			target{text: "≥ 99%", met: over(ours.oneRequest, len(pages)) >= 0.99}},
		row{work + "429s", refusals(ours.Totals), recipeName, refusals(theirs.Totals), 0, always("none", ours.Refused == 0)},
		row{work + "pages that failed", count(ours.failed), recipeName, count(theirs.failed), 0, target{}},
		row{work + "time", duration(ours.took), recipeName, duration(theirs.took), over(theirs.took, ours.took), target{}},
	)
	return nil
}

// rushBoth sends the same rush at the strict mock through vitrine, with a cold cache, and through the recipe.
func (r *pageRig) rushBoth(ctx context.Context, pages []page) (ours, theirs rush, err error) {
	r.client.PurgeCache()
	if ours, err = r.rush(ctx, r.strict, viaDo{r.client}, pages...); err != nil {
		return ours, theirs, err
	}
	theirs, err = r.rush(ctx, r.strict, newRecipe(r.strict.api), pages...)
	return ours, theirs, cmp.Or(err, expect("vitrine's pages that failed", ours.failed, 0))
}

func (r *pageRig) warmPage(ctx context.Context) error {
	fourteen, err := newPage(ctx, r.reference, fourteenQueries(shirtID))
	if err != nil {
		return err
	}
	warm := func(mock *liveMock, client graphql.Client, rounds int) (rush, error) {
		for i := range fourteen.queries { // A visitor for each, so that nobody waits.
			if _, err := r.rush(ctx, mock, client, page{fourteen.queries[i : i+1], fourteen.answers[i : i+1]}); err != nil {
				return rush{}, err
			}
		}
		return r.repeat(ctx, mock, client, fourteen, rounds, func() {})
	}
	r.client.PurgeCache()
	ours, oursErr := warm(r.strict, viaDo{r.client}, 15)
	theirs, theirsErr := warm(r.unlimited, newCachingRecipe(r.unlimited.api), 3)
	if err := cmp.Or(oursErr, theirsErr, expect("the recipe's requests", theirs.Requests, 4)); err != nil {
		return err
	}
	r.printPage("Page of 14 queries, 4 personal, warm cache", ours, cachingRecipeName, theirs, 20)
	return nil
}

func (r *pageRig) oneProduct(ctx context.Context) error {
	product, err := newPage(ctx, r.reference, []graphql.Request{productQuery(shirtID)})
	if err != nil {
		return err
	}
	visitors := sized(r.bench, 1000, 20)
	ours, theirs, err := r.rushBoth(ctx, slices.Repeat([]page{product}, visitors))
	if err != nil {
		return err
	}
	r.print(row{count(visitors) + " visitors on one cold product: requests", count(ours.Requests), recipeName, count(theirs.Requests),
		over(theirs.Requests, ours.Requests), always("≤ 5", ours.Requests <= 5)})
	return nil
}
