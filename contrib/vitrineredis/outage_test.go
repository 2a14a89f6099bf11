package vitrineredis_test

import (
	"context"
	"maps"
	"net"
	"os"
	"os/exec"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/contrib/vitrineredis"
	"github.com/vitrine-go/vitrine/internal/testenv"
	"github.com/vitrine-go/vitrine/mockserver"
)

// watched counts the releases that succeed. A client makes none while it paces alone.
type watched struct {
	vitrine.Coordinator
	released atomic.Int64
}

func (w *watched) Release(ctx context.Context, lease vitrine.Lease, pause time.Duration) error {
	err := w.Coordinator.Release(ctx, lease, pause)
	if err == nil {
		w.released.Add(1)
	}
	return err
}

// survive checks that no call fails before, during or after an outage, and that coordination resumes.
func survive(t *testing.T, rdb redis.UniversalClient, fail, restore func()) {
	t.Helper()
	watch := &watched{Coordinator: vitrineredis.New(rdb)}
	client := newClient(t, vitrine.Config{Endpoint: strictMock(t).Endpoint(), Coordinator: watch})
	visitors := 0
	callOnce := func() {
		visitors++
		require.NoError(t, call(t.Context(), client, visitors))
		time.Sleep(tick)
	}
	callUntilCoordinated := func() {
		const enough = 10 // More than the stragglers from before.
		for goal, start := watch.released.Load()+enough, time.Now(); watch.released.Load() < goal; callOnce() {
			require.Less(t, time.Since(start), eventually, "the client still paces alone")
		}
	}

	callUntilCoordinated()
	fail()
	for range 40 {
		callOnce()
	}
	restore()
	callUntilCoordinated()
}

func TestRedisKilledAndRestarted(t *testing.T) {
	t.Parallel()
	t.Run("miniredis", func(t *testing.T) {
		server := miniredis.RunT(t)
		survive(t, connect(t, server.Addr()), server.Close, func() { require.NoError(t, server.Restart()) })
	})
	t.Run("server", func(t *testing.T) {
		addr := testenv.FreeAddr(t)
		survive(t, connect(t, addr), serve(t, addr), func() { serve(t, addr) })
	})
}

func TestClusterFailsOver(t *testing.T) {
	t.Parallel()
	master, kill := startNode(t)
	standby, _ := startNode(t, master)
	require.NoError(t, master.ClusterAddSlotsRange(t.Context(), 0, slots-1).Err())
	awaitCluster(t, master, standby)
	require.NoError(t, standby.ClusterReplicate(t.Context(), master.ClusterMyID(t.Context()).Val()).Err())

	d := deployment{addrs: []string{master.Options().Addr, standby.Options().Addr}, cluster: true}
	survive(t, d.connect(t), kill, func() { require.NoError(t, standby.Do(t.Context(), "cluster", "failover", "takeover").Err()) })
}

// A network can lose every connection for good without closing it, as when a server's host vanishes.
type network struct {
	era atomic.Int64 // Odd while nothing gets through.
}

func (n *network) turn() { n.era.Add(1) }

func (n *network) dial(ctx context.Context, kind, addr string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, kind, addr)
	if err != nil {
		return nil, err
	}
	return &link{Conn: conn, network: n, era: n.era.Load()}, nil
}

type link struct {
	net.Conn
	network *network
	era     int64
}

func (l *link) Write(data []byte) (int, error) {
	if l.era%2 == 1 || l.era != l.network.era.Load() {
		return len(data), nil
	}
	return l.Conn.Write(data)
}

func TestRedisSilent(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) deployment{
		"miniredis": startMiniredis,
		"server":    startServer,
		"cluster":   func(t *testing.T) deployment { return deployment{addrs: startCluster(t, 2), cluster: true} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, n := start(t), new(network)
			// Reads never time out, so recovery cannot come from the stuck connections.
			rdb := redis.NewUniversalClient(&redis.UniversalOptions{Addrs: d.addrs, Dialer: n.dial, ReadTimeout: time.Hour})
			survive(t, closing(t, rdb), n.turn, n.turn)
		})
	}
}

const replicaRedis, replicaAPI = "VITRINE_TEST_REDIS", "VITRINE_TEST_API"

func TestKilledReplicaFreesItsLane(t *testing.T) {
	replica := func(addr, endpoint string) *vitrine.Client {
		return newClient(t, vitrine.Config{Endpoint: endpoint, Coordinator: patient{vitrineredis.New(connect(t, addr))}})
	}
	if endpoint := os.Getenv(replicaAPI); endpoint != "" {
		t.Fatal("this process was to be killed during its call:", call(t.Context(), replica(os.Getenv(replicaRedis), endpoint), 1))
	}
	t.Parallel()
	d := startServer(t)
	api := mockserver.Start(t, mockserver.WithFault(mockserver.Fault{Kind: mockserver.Hang, Count: 1}))
	doomed := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	doomed.Env = append(os.Environ(), replicaRedis+"="+d.addrs[0], replicaAPI+"="+api.Endpoint())
	require.NoError(t, doomed.Start())
	require.Eventually(t, func() bool { return len(api.Requests()) == 1 }, eventually, tick)
	require.NoError(t, doomed.Process.Kill())
	require.Error(t, doomed.Wait())

	left := slices.Collect(maps.Values(d.expiries(t)))
	require.Len(t, left, 1)
	assert.Positive(t, left[0])
	assert.Less(t, left[0], 3*time.Second)

	require.NoError(t, call(t.Context(), replica(d.addrs[0], api.Endpoint()), 1))
	assert.Zero(t, api.Totals().Refused)
}
