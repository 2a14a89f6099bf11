package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/go-redis/redis_rate/v10"
	"github.com/redis/go-redis/v9"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/contrib/vitrineredis"
)

const replicaCount = 3

func replicasSection(ctx context.Context, b *bench) error {
	program, err := exec.LookPath("redis-server")
	if err != nil {
		fmt.Fprint(b.out, "\n## Replicas\n\nSkipped: redis-server is not on the PATH.\n")
		return nil
	}
	rdb, stop, err := startRedis(ctx, program)
	if err != nil {
		return err
	}
	defer stop()
	if err := b.replicaPacing(ctx, rdb); err != nil {
		return err
	}
	return b.coordinatorRate(ctx, rdb)
}

func (b *bench) replicaPacing(ctx context.Context, rdb *redis.Client) error {
	c := crowd{Visitors: sized(b, 1000, 10), Each: sized(b, 20, replicaCount), Spread: b.interval()}
	mock, roundTrip, err := b.serveJittery(ctx, c.calls())
	if err != nil {
		return err
	}
	defer mock.close()

	b.table("Replicas", fmt.Sprintf("%d processes and one redis-server make %s calls for %s visitors, against the strict mock with 0 to %v of arrival jitter. "+
		"Every visitor has a call waiting on every process. The ratio is vitrine's figure over the other.",
		replicaCount, count(c.calls()), count(c.Visitors), b.jitter()))
	seen := map[replicaKind]traffic{}
	for _, kind := range []replicaKind{coordinated, uncoordinated, redisRate} {
		job := replicaJob{Kind: kind, Endpoint: mock.endpoint, Interval: mock.interval, Redis: rdb.Options().Addr, Crowd: c}
		if seen[kind], err = mock.watch(func() (tally, error) { return job.spread(ctx) }); err != nil {
			return fmt.Errorf("%s: %w", kind, err)
		}
	}
	// A starved process finds Redis slow and paces alone, so this target needs a machine with time to spare.
	ours := seen[coordinated]
	no429 := target{text: "none", met: ours.Refused == 0}
	b.print(trafficRows(ours, string(uncoordinated), seen[uncoordinated], no429)...)
	b.print(trafficRows(ours, string(redisRate), seen[redisRate], target{})...)
	b.print(b.floorRow(ours, roundTrip, 1.15))
	return nil
}

func (b *bench) coordinatorRate(ctx context.Context, rdb *redis.Client) error {
	const goroutines = 64
	const interval = 500 * time.Millisecond
	lane := func(n int) string { return "0123456789abcdef:" + address(n).String() }
	emptied := func(do task) contender {
		return func() (task, func() error, error) {
			return do, func() error { return nil }, rdb.FlushAll(ctx).Err()
		}
	}
	coordinator, limiter := vitrineredis.New(rdb), redis_rate.NewLimiter(rdb)
	ours := emptied(func(ctx context.Context, n int) error {
		lease := vitrine.Lease{Lane: lane(n), Owner: "0123456789ABCDEF", Serial: uint64(n + 1), Interval: interval, TTL: 2 * time.Second}
		wait, err := coordinator.Acquire(ctx, lease)
		return cmp.Or(err, expect("wait", wait, vitrine.Wait{}), coordinator.Release(ctx, lease, 0))
	})
	theirs := emptied(func(ctx context.Context, n int) error {
		result, err := limiter.Allow(ctx, lane(n), oneEvery(interval))
		if err != nil {
			return err
		}
		return expect("allowed", result.Allowed, 1)
	})

	b.table("The coordinator's rate", fmt.Sprintf("Requests a second from %d goroutines, each for a new visitor. A request costs vitrine one `Acquire` and "+
		"one `Release`, and redis_rate one decision. The ratio is vitrine's rate over redis_rate's; the aim is 2×.", goroutines))
	costs, err := b.pace(goroutines, 5, time.Second).compare(ctx, ours, theirs)
	if err != nil {
		return err
	}
	b.print(rateRow("Requests paced", "redis_rate", costs[0], costs[1], 1))
	return nil
}

func oneEvery(interval time.Duration) redis_rate.Limit {
	return redis_rate.Limit{Rate: 1, Burst: 1, Period: interval}
}

// newRedisClient has a connection for each goroutine of the rate's benchmark.
func newRedisClient(addr string) *redis.Client {
	return redis.NewClient(&redis.Options{Addr: addr, PoolSize: 64})
}

func startRedis(ctx context.Context, program string) (rdb *redis.Client, stop func(), err error) {
	addr, stopServer, err := startServer(func(addr *net.TCPAddr) *exec.Cmd {
		command := exec.CommandContext(ctx, program, "--bind", addr.IP.String(), "--port", strconv.Itoa(addr.Port), "--save", "")
		command.Dir = os.TempDir()
		return command
	})
	if err != nil {
		return nil, nil, err
	}
	rdb = newRedisClient(addr)
	return rdb, func() {
		rdb.Close()
		stopServer()
	}, nil
}
