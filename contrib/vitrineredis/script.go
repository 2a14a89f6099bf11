package vitrineredis

import (
	"context"
	_ "embed"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/vitrine-go/vitrine"
)

// keyPrefix names the format of keys and values. A change to either needs a new version.
const keyPrefix = "vitrine:v1:"

//go:embed lanes.lua
var source string

var script = redis.NewScript(source)

// terms are the part of an operation that most of a batch has in common.
type terms struct {
	verb, owner          string
	ttl, interval, pause time.Duration
}

func (t terms) String() string {
	return fmt.Sprintf("%s %s %d %d %d", t.verb, t.owner, micros(t.ttl), micros(t.interval), micros(t.pause))
}

func micros(d time.Duration) int64 { return max(d, 0).Microseconds() }

// A runner runs a batch of operations through the script, in one round trip.
type runner struct {
	rdb     redis.UniversalClient
	sharded atomic.Bool // A script call may touch only one key.
}

func newRunner(rdb redis.UniversalClient) *runner {
	r := &runner{rdb: rdb}
	_, oneServer := rdb.(*redis.Client)
	r.sharded.Store(!oneServer)
	return r
}

func (r *runner) run(ctx context.Context, ops []*operation) {
	if !r.sharded.Load() {
		keys, args := encode(ops)
		reply := script.Run(ctx, r.rdb, keys, args...)
		if !redis.HasErrorPrefix(reply.Err(), "CROSSSLOT") {
			decode(reply, ops)
			return
		}
		r.sharded.Store(true) // One address with a cluster behind it, as some hosted services have.
	}
	// EVAL leaves the script on just the nodes that lack it.
	if unknown := r.pipeline(ctx, ops, script.EvalSha); len(unknown) > 0 {
		r.pipeline(ctx, unknown, script.Eval)
	}
}

type evaluator func(context.Context, redis.Scripter, []string, ...any) *redis.Cmd

// pipeline calls the script once for each operation, and returns those whose node did not have it.
func (r *runner) pipeline(ctx context.Context, ops []*operation, eval evaluator) (unknown []*operation) {
	pipe := r.rdb.Pipeline()
	replies := make([]*redis.Cmd, len(ops))
	for i := range ops {
		keys, args := encode(ops[i : i+1])
		replies[i] = eval(ctx, pipe, keys, args...)
	}
	_, err := pipe.Exec(ctx)
	if cluster, ok := r.rdb.(interface{ ReloadState(context.Context) }); ok && err != nil {
		// By itself, go-redis can keep sending to a failed master for a minute.
		cluster.ReloadState(context.WithoutCancel(ctx))
	}
	for i, reply := range replies {
		if reply.Err() == nil && reply.Val() == nil {
			reply.SetErr(err) // It was never sent.
		}
		decode(reply, ops[i:i+1])
		if redis.HasErrorPrefix(reply.Err(), "NOSCRIPT") {
			unknown = append(unknown, ops[i])
		}
	}
	return unknown
}

func encode(ops []*operation) (keys []string, args []any) {
	keys, args = make([]string, len(ops)), make([]any, 0, 2*len(ops))
	texts := map[terms]any{}
	for i, op := range ops {
		text, known := texts[op.terms]
		if !known {
			text = op.terms.String()
			texts[op.terms] = text
		}
		keys[i], args = keyPrefix+op.lane, append(args, text, op.serial)
	}
	return keys, args
}

func decode(reply *redis.Cmd, ops []*operation) {
	refusals, err := reply.Int64Slice()
	for _, op := range ops {
		op.err = err
	}
	for ; len(refusals) >= 2; refusals = refusals[2:] {
		wait := time.Duration(refusals[1]) * time.Microsecond
		ops[refusals[0]-1].wait = vitrine.Wait{Duration: wait.Abs(), Paused: wait < 0}
	}
}
