package vitrineredis_test

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/contrib/vitrineredis"
	"github.com/vitrine-go/vitrine/internal/testenv"
	"github.com/vitrine-go/vitrine/mockserver"
)

// Socket tests wait this long for what takes moments on a quiet machine.
const eventually, tick = 30 * time.Second, 10 * time.Millisecond

// serve starts redis-server, or the program that VITRINE_REDIS_SERVER names, such as valkey-server.
func serve(t *testing.T, addr string, args ...string) (kill func()) {
	t.Helper()
	host, port, err := net.SplitHostPort(addr)
	require.NoError(t, err)
	args = append([]string{"--bind", host, "--port", port, "--save", "", "--dir", t.TempDir()}, args...)
	return testenv.Serve(t, addr, cmp.Or(os.Getenv("VITRINE_REDIS_SERVER"), "redis-server"), args...)
}

func startServer(t *testing.T) deployment {
	t.Helper()
	addr := testenv.FreeAddr(t)
	serve(t, addr)
	return deployment{addrs: []string{addr}}
}

const slots = 16384

// startNode starts a node of a cluster, and introduces it to the others.
func startNode(t *testing.T, others ...*redis.Client) (node *redis.Client, kill func()) {
	t.Helper()
	addr := testenv.FreeAddr(t)
	host, port, _ := net.SplitHostPort(addr)
	_, bus, _ := net.SplitHostPort(testenv.FreeAddr(t))
	kill = serve(t, addr, "--cluster-enabled", "yes", "--cluster-port", bus, "--cluster-announce-ip", host, "--repl-diskless-sync-delay", "0")
	node = connect(t, addr)
	require.NoError(t, node.Do(t.Context(), "cluster", "set-config-epoch", len(others)+1).Err())
	for _, other := range others {
		require.NoError(t, other.Do(t.Context(), "cluster", "meet", host, port, bus).Err())
	}
	return node, kill
}

func awaitCluster(t *testing.T, nodes ...*redis.Client) {
	t.Helper()
	for _, node := range nodes {
		require.Eventually(t, func() bool {
			return strings.Contains(node.ClusterInfo(t.Context()).Val(), "cluster_state:ok")
		}, eventually, tick)
	}
}

// startCluster returns the addresses of masters that share the slots evenly.
func startCluster(t *testing.T, size int) (addrs []string) {
	t.Helper()
	var nodes []*redis.Client
	for i := range size {
		node, _ := startNode(t, nodes...)
		require.NoError(t, node.ClusterAddSlotsRange(t.Context(), i*slots/size, (i+1)*slots/size-1).Err())
		addrs, nodes = append(addrs, node.Options().Addr), append(nodes, node)
	}
	awaitCluster(t, nodes...)
	return addrs
}

func connect(t *testing.T, addr string) *redis.Client {
	return closing(t, redis.NewClient(&redis.Options{Addr: addr}))
}

func closing[C redis.UniversalClient](t *testing.T, rdb C) C {
	t.Cleanup(func() { _ = rdb.Close() })
	return rdb
}

// A deployment is a running Redis of some shape.
type deployment struct {
	addrs   []string
	cluster bool
}

func (d deployment) connect(t *testing.T) redis.UniversalClient {
	return closing(t, redis.NewUniversalClient(&redis.UniversalOptions{Addrs: d.addrs, IsClusterMode: d.cluster}))
}

// expiries returns the time left to every key, which is -1 for a key with no expiry.
func (d deployment) expiries(t *testing.T) map[string]time.Duration {
	t.Helper()
	all := map[string]time.Duration{}
	for _, addr := range d.addrs {
		node := connect(t, addr)
		keys, err := node.Keys(t.Context(), "*").Result()
		require.NoError(t, err)
		for _, key := range keys {
			all[key], err = node.PTTL(t.Context(), key).Result()
			require.NoError(t, err)
		}
	}
	return all
}

// patient lifts the client's 45 ms deadline, which a loaded machine can miss,
// for tests in which a lane that is paced alone would be a failure.
type patient struct{ vitrine.Coordinator }

func (p patient) Acquire(ctx context.Context, lease vitrine.Lease) (vitrine.Wait, error) {
	return p.Coordinator.Acquire(context.WithoutCancel(ctx), lease)
}

const interval = 40 * time.Millisecond

func strictMock(t *testing.T, options ...mockserver.Option) *mockserver.Server {
	gap := mockserver.WithPolicy(mockserver.Policy{Kind: mockserver.Gap, Limit: 1, Window: interval})
	return mockserver.Start(t, append(options, gap)...)
}

func newClient(t *testing.T, config vitrine.Config) *vitrine.Client {
	t.Helper()
	config.Token = cmp.Or(config.Token, mockserver.DefaultToken)
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	client, err := vitrine.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func newReplica(t *testing.T, api *mockserver.Server, token string, rdb redis.UniversalClient) *vitrine.Client {
	t.Helper()
	return newClient(t, vitrine.Config{
		Token:       token,
		Endpoint:    api.Endpoint(),
		Limit:       vitrine.Limit{Interval: interval},
		Coordinator: patient{vitrineredis.New(rdb)},
	})
}

func visitor(ctx context.Context, n int) context.Context {
	return vitrine.WithVisitor(ctx, netip.AddrFrom4([4]byte{198, 18, byte(n >> 8), byte(n)}))
}

var shopName = vitrine.Request{Query: "{ shop { name } }", Alone: true}

// call makes a request for the n-th visitor.
func call(ctx context.Context, client *vitrine.Client, n int) error {
	return client.Do(vitrine.SkipCache(visitor(ctx, n)), shopName, nil)
}

// intercept is a go-redis hook that stands between a client and its sockets.
type intercept func(send func() error, cmds ...redis.Cmder) error

func (intercept) DialHook(next redis.DialHook) redis.DialHook { return next }

func (f intercept) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		return f(func() error { return next(ctx, cmd) }, cmd)
	}
}

func (f intercept) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		return f(func() error { return next(ctx, cmds) }, cmds...)
	}
}

func countRoundTrips(rdb redis.UniversalClient) *atomic.Int64 {
	count := new(atomic.Int64)
	rdb.AddHook(intercept(func(send func() error, _ ...redis.Cmder) error {
		count.Add(1)
		return send()
	}))
	return count
}

func startMiniredis(t *testing.T) deployment {
	return deployment{addrs: []string{miniredis.RunT(t).Addr()}}
}
