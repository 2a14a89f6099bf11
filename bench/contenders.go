package main

import (
	"context"
	"fmt"

	"github.com/Khan/genqlient/graphql"

	"github.com/vitrine-go/vitrine"
)

// A route checks, from a client's counts, that its calls went the way that a row claims.
type route func(vitrine.Stats) error

func uncached(s vitrine.Stats) error { return expect("requests", s.Requests, s.Calls) }

// cached allows for the one request that fills the cache.
func cached(s vitrine.Stats) error { return expect("requests", s.Requests, 1) }

// merged allows for the few groups that a busy machine splits.
func merged(s vitrine.Stats) error {
	if s.CacheHits+s.Shared > 0 || s.Merged < s.Calls/2 {
		return fmt.Errorf("the calls were not merged: %+v", s)
	}
	return nil
}

// withClient is a contender that gives each round a new vitrine client, and each task a new visitor.
func withClient(config vitrine.Config, went route, prepare func(*vitrine.Client) task) contender {
	return func() (task, func() error, error) {
		client, err := vitrine.New(config)
		if err != nil {
			return nil, nil, err
		}
		end := func() error {
			defer client.Close()
			return went(client.Stats())
		}
		return asVisitor(prepare(client)), end, nil
	}
}

// withDo is a contender that runs q with Client.Do.
func withDo(config vitrine.Config, went route, q query) contender {
	return withClient(config, went, func(client *vitrine.Client) task { return q.on(viaDo{client}) })
}

// withPeer is a contender that runs q with a new peer in each round.
func withPeer(to api, newPeer func(api) graphql.Client, q query) contender {
	return func() (task, func() error, error) { return plain(asVisitor(q.on(newPeer(to))))() }
}

func asVisitor(do task) task {
	return func(ctx context.Context, n int) error { return do(visitor(ctx, n), n) }
}

func (q query) on(client graphql.Client) task {
	return func(ctx context.Context, n int) error { return q(ctx, client, n) }
}

// together makes q the given number of times, in one vitrine.Together.
func (q query) together(calls int) query {
	return func(ctx context.Context, client graphql.Client, n int) error {
		functions := make([]func(context.Context) error, calls)
		for i := range functions {
			functions[i] = func(ctx context.Context) error { return q(ctx, client, n*calls+i) }
		}
		return vitrine.Together(ctx, functions...)
	}
}

// apart makes q the given number of times, each for a new visitor, so that a limiter never waits.
func (q query) apart(calls int) query {
	return func(ctx context.Context, client graphql.Client, n int) error {
		for i := n * calls; i < (n+1)*calls; i++ {
			if err := q(visitor(ctx, i), client, i); err != nil {
				return err
			}
		}
		return nil
	}
}
