// Package vitrineredis lets the replicas of a shop keep one limit for each
// visitor, through Redis or Valkey: a single server or a cluster.
//
// Give [New]'s result to every replica as [vitrine.Config.Coordinator]. Each
// lane is one key, "vitrine:v1:<store>:<address>", which always has an expiry
// and is timed by the server's clock. While Redis is slow or down, each replica
// paces alone; no call fails for that reason, or waits over 50 ms for it.
package vitrineredis

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/vitrine-go/vitrine"
)

// New returns a coordinator that keeps its lanes in rdb, which needs no special
// options and stays the caller's to close. New does not connect, and the
// coordinator holds no goroutine while idle. It panics if rdb is nil.
func New(rdb redis.UniversalClient) vitrine.Coordinator {
	if rdb == nil {
		panic("vitrineredis: New needs a Redis client; to pace alone, leave Config.Coordinator nil")
	}
	return &coordinator{batcher{run: newRunner(rdb).run}}
}

type coordinator struct{ batcher batcher }

func (c *coordinator) Acquire(ctx context.Context, lease vitrine.Lease) (vitrine.Wait, error) {
	return c.do(ctx, "acquire", lease, 0)
}

func (c *coordinator) Release(ctx context.Context, lease vitrine.Lease, pause time.Duration) error {
	_, err := c.do(ctx, "release", lease, pause)
	return err
}

var errOwner = errors.New("vitrineredis: Lease.Owner must be printable ASCII, with no space, and not empty")

func (c *coordinator) do(ctx context.Context, verb string, lease vitrine.Lease, pause time.Duration) (vitrine.Wait, error) {
	if lease.Owner == "" || strings.ContainsFunc(lease.Owner, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return vitrine.Wait{}, errOwner
	}
	op := &operation{
		ctx:    ctx,
		lane:   lease.Lane,
		serial: lease.Serial,
		terms:  terms{verb: verb, owner: lease.Owner, ttl: lease.TTL, interval: lease.Interval, pause: pause},
	}
	wait, err := c.batcher.do(op)
	if err != nil {
		return vitrine.Wait{}, fmt.Errorf("vitrineredis: %s a lane: %w", verb, err)
	}
	return wait, nil
}

// An operation is one Acquire or Release. Its sender fills in the result.
type operation struct {
	ctx    context.Context
	lane   string
	serial uint64
	terms  terms

	wait vitrine.Wait
	err  error
}
