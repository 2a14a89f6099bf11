package main

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
)

// A trial sets vitrine and the recipe against one policy.
type trial struct {
	name   string
	policy mockserver.Policy
	crowd  crowd
	bursts bool // Both clients are told that bursts pass.
}

func policiesSection(ctx context.Context, b *bench) error {
	usual := crowd{Visitors: sized(b, 20, 2), Each: sized(b, 15, 6), Spread: b.interval()}
	long := crowd{Visitors: usual.Visitors, Each: bucket + sized(b, 40, 30), Spread: b.interval()}
	const limit = 5
	window := 2 * limit * b.interval()

	trials := []trial{
		{name: "`gap`", policy: b.wakePolicy(mockserver.Gap), crowd: usual},
		{name: "`cost`", policy: b.wakePolicy(mockserver.Cost), crowd: usual},
	}
	for _, kind := range []mockserver.PolicyKind{
		mockserver.Fixed, mockserver.SlidingLog, mockserver.SlidingCounter, mockserver.TokenBucket, mockserver.Leaky, mockserver.Penalty,
	} {
		name := fmt.Sprintf("`%s`, %d in %g s", kind, limit, window.Seconds())
		trials = append(trials, trial{name: name, policy: mockserver.Policy{Kind: kind, Limit: limit, Window: window}, crowd: usual})
	}
	trials = append(trials,
		trial{name: "`concurrency`, 1", policy: mockserver.Policy{Kind: mockserver.Concurrency}, crowd: usual},
		trial{name: fmt.Sprintf("`cost` with `AllowBursts`, %d calls each", long.Each), policy: b.wakePolicy(mockserver.Cost), crowd: long, bursts: true},
	)

	b.table("Policies", fmt.Sprintf("%d visitors make %d calls each, one after another, against a mock that takes %v. Both clients are told Wake's limit, "+
		"so a policy of %d in %g s is twice as strict as they expect. Each figure is calls completed / calls that ended rate-limited / 429s / time. "+
		"In every row each call must end in one of those two ways. The ratio is vitrine's time over the recipe's.",
		usual.Visitors, usual.Each, b.latency(), limit, window.Seconds()))
	rows := make([]row, len(trials))
	err := atOnce(len(trials), func(i int) (err error) {
		rows[i], err = trials[i].run(ctx, b)
		return err
	})
	if err != nil {
		return err
	}
	b.print(rows...)
	return b.mockRate(ctx)
}

func (t trial) run(ctx context.Context, b *bench) (row, error) {
	var sides [2]traffic
	peer, burst := recipeName, 1
	if t.bursts {
		peer, burst = fmt.Sprintf("%s with a burst of %d", recipeName, bucket), bucket
	}
	err := atOnce(len(sides), func(i int) error {
		mock, err := b.serveMock(mockserver.WithPolicy(t.policy), b.withLatency(), mockserver.WithRecordSize(5*t.crowd.calls()))
		if err != nil {
			return err
		}
		defer mock.close()
		if i == 1 {
			sides[i], err = mock.receive(ctx, t.crowd, recipeWith(mock.api, newLimiters(mock.interval, burst).wait))
			return err
		}
		config := mock.config()
		config.Limit.AllowBursts = t.bursts
		config.Logger = slog.New(slog.DiscardHandler) // It rightly warns of the 429s.
		client, err := vitrine.New(config)
		if err != nil {
			return err
		}
		defer client.Close()
		sides[i], err = mock.receive(ctx, t.crowd, viaDo{client})
		return err
	})
	if err != nil {
		return row{}, fmt.Errorf("%s: %w", t.name, err)
	}

	ours, theirs := sides[0], sides[1]
	goal := always("nothing sent in a pause", ours.inPause == 0)
	if t.policy.Limit == bucket {
		goal = always("no 429", ours.Refused == 0)
	}
	return row{t.name, ours.summary(), peer, theirs.summary(), over(ours.took, theirs.took), goal}, nil
}

func (t traffic) summary() string {
	return fmt.Sprintf("%s / %s / %s / %s", count(t.Completed), count(t.RateLimited), count(t.Refused), duration(t.took))
}
