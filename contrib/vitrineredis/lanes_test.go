package vitrineredis_test

import (
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/contrib/vitrineredis"
)

const ms = time.Millisecond

// A timeline drives one lane on a Redis whose clock the test sets, years away from this process's.
type timeline struct {
	*testing.T
	server      *miniredis.Miniredis
	coordinator vitrine.Coordinator
	elapsed     time.Duration
}

const laneKey = "vitrine:v1:store:203.0.113.7"

func lease(owner string, serial uint64) vitrine.Lease {
	return vitrine.Lease{Lane: "store:203.0.113.7", Owner: owner, Serial: serial, Interval: 500 * ms, TTL: 2 * time.Second}
}

func unused(lease vitrine.Lease) vitrine.Lease {
	lease.Interval = 0
	return lease
}

func (l *timeline) at(elapsed time.Duration) *timeline {
	l.server.SetTime(time.Unix(1_700_000_000, 0).Add(elapsed))
	l.server.FastForward(elapsed - l.elapsed)
	l.elapsed = elapsed
	return l
}

func (l *timeline) expect(lease vitrine.Lease, want vitrine.Wait) {
	l.Helper()
	wait, err := l.coordinator.Acquire(l.Context(), lease)
	require.NoError(l, err)
	require.Equal(l, want, wait)
	l.checkExpiry()
}

func (l *timeline) takes(lease vitrine.Lease) {
	l.Helper()
	l.expect(lease, vitrine.Wait{})
}

func (l *timeline) waits(lease vitrine.Lease, d time.Duration) {
	l.Helper()
	l.expect(lease, vitrine.Wait{Duration: d})
}

func (l *timeline) releases(lease vitrine.Lease, pause time.Duration) {
	l.Helper()
	require.NoError(l, l.coordinator.Release(l.Context(), lease, pause))
	l.checkExpiry()
}

func (l *timeline) checkExpiry() {
	l.Helper()
	if l.server.Exists(laneKey) {
		require.Positive(l, l.server.TTL(laneKey))
	}
}

var timelines = map[string]func(l *timeline){
	"the interval counts from the release": func(l *timeline) {
		l.takes(lease("a", 1))
		l.at(40*ms).releases(lease("a", 1), 0)
		l.at(100*ms).waits(lease("b", 1), 440*ms)
		l.at(540*ms-time.Microsecond).waits(lease("b", 2), time.Microsecond)
		l.at(540 * ms).takes(lease("b", 3))
	},
	"a held lane gives the least wait, and a dead owner loses it": func(l *timeline) {
		l.takes(lease("a", 1))
		l.at(100*ms).waits(lease("b", 1), 500*ms)
		l.at(1800*ms).waits(lease("b", 2), 200*ms)
		l.at(2000 * ms).takes(lease("b", 3))
	},
	"only the very lease frees the lane": func(l *timeline) {
		l.takes(lease("a", 1))
		l.at(2000 * ms).takes(lease("b", 1))
		l.releases(unused(lease("a", 1)), 0)
		l.releases(unused(lease("b", 11)), 0)
		l.at(3900*ms).waits(lease("c", 1), 100*ms)
	},
	"an unused lease leaves nothing behind": func(l *timeline) {
		l.takes(lease("a", 1))
		l.releases(unused(lease("a", 1)), 0)
		assert.Empty(l, l.server.Keys())
	},
	"a refused lease does not shorten the gap": func(l *timeline) {
		l.takes(lease("a", 1))
		l.releases(lease("a", 1), 0)
		l.at(100*ms).waits(lease("a", 2), 400*ms)
		l.releases(unused(lease("a", 2)), 0)
		l.waits(lease("a", 3), 400*ms)
	},
	"a replaced lease keeps its gap": func(l *timeline) {
		l.takes(lease("a", 1))
		l.at(100 * ms).takes(lease("a", 2))
		l.releases(unused(lease("a", 2)), 0)
		l.waits(lease("b", 1), 500*ms)
	},
	"a late acquire does not replace a newer one": func(l *timeline) {
		l.takes(lease("a", 10))
		l.waits(lease("a", 9), 500*ms)
		l.releases(unused(lease("a", 9)), 0)
		l.at(1900*ms).waits(lease("b", 1), 100*ms)
	},
	"a repeated command changes nothing": func(l *timeline) {
		l.takes(lease("a", 1))
		l.at(100 * ms).takes(lease("a", 1))
		assert.Equal(l, 1900*ms, l.server.TTL(laneKey))
		l.releases(lease("a", 1), 0)
		l.at(300*ms).releases(lease("a", 1), 0)
		l.at(600 * ms).takes(lease("b", 1))
	},
	"a pause only grows, whoever reports it": func(l *timeline) {
		l.releases(lease("a", 1), time.Minute)
		l.at(time.Second).releases(lease("b", 1), time.Second)
		l.expect(lease("c", 1), vitrine.Wait{Duration: 59 * time.Second, Paused: true})
		l.releases(lease("b", 2), time.Hour)
		l.at(time.Hour).expect(lease("c", 2), vitrine.Wait{Duration: time.Second, Paused: true})
		l.at(time.Hour + time.Second).takes(lease("c", 3))
	},
	"a pause outlasts the holder's release": func(l *timeline) {
		l.takes(lease("a", 1))
		l.releases(lease("b", 1), time.Minute)
		l.releases(lease("a", 1), 0)
		l.expect(lease("a", 2), vitrine.Wait{Duration: time.Minute, Paused: true})
	},
	"a lease outlasts a short pause": func(l *timeline) {
		l.takes(lease("a", 1))
		l.releases(lease("b", 1), 100*ms)
		l.at(200*ms).waits(lease("b", 2), 500*ms)
	},
	"a lease with no TTL only asks for a pause": func(l *timeline) {
		burst := vitrine.Lease{Lane: lease("", 0).Lane, Owner: "a", Serial: 1}
		l.takes(burst)
		assert.Empty(l, l.server.Keys())
		l.takes(lease("b", 1))
		l.takes(burst)
		l.releases(burst, time.Second)
		l.expect(burst, vitrine.Wait{Duration: time.Second, Paused: true})
	},
	"owners take turns in the order they asked": func(l *timeline) {
		l.takes(lease("a", 1))
		l.waits(lease("b", 1), 500*ms)
		l.waits(lease("c", 1), 500*ms)
		l.releases(lease("a", 1), 0)
		l.at(500*ms).waits(lease("a", 2), 50*ms)
		l.takes(lease("b", 2))
		l.releases(lease("b", 2), 0)
		l.at(1000*ms).waits(lease("a", 3), 50*ms)
		l.takes(lease("c", 2))
		l.releases(lease("c", 2), 0)
		l.at(1500 * ms).takes(lease("a", 4))
	},
	"a turn that is not taken lapses": func(l *timeline) {
		l.takes(lease("a", 1))
		l.waits(lease("b", 1), 500*ms)
		l.releases(lease("a", 1), 0)
		l.at(550 * ms).takes(lease("a", 2))
	},
	"an owner whose requests hang does not keep the lane": func(l *timeline) {
		l.takes(lease("a", 1))
		l.waits(lease("b", 1), 500*ms)
		l.at(1500*ms).waits(lease("a", 2), 500*ms)
		l.at(2000 * ms).takes(lease("b", 2))
	},
	"a value in another format is replaced": func(l *timeline) {
		require.NoError(l, l.server.Set(laneKey, "nonsense"))
		l.takes(lease("a", 1))
		l.waits(lease("b", 1), 500*ms)
	},
	"the format is the documented one": func(l *timeline) {
		l.takes(lease("a", 7))
		l.server.CheckGet(l, laneKey, "1700000002000000 0 0 a 7")
		l.waits(lease("b", 1), 500*ms)
		l.releases(lease("a", 7), time.Second)
		l.server.CheckGet(l, laneKey, "0 1700000000500000 1700000001000000 - 0 b")
	},
}

func TestLaneRules(t *testing.T) {
	for name, play := range timelines {
		t.Run(name, func(t *testing.T) {
			server := miniredis.RunT(t)
			l := &timeline{T: t, server: server, coordinator: vitrineredis.New(connect(t, server.Addr()))}
			play(l.at(0))
		})
	}
}

func TestBadInput(t *testing.T) {
	assert.PanicsWithValue(t, "vitrineredis: New needs a Redis client; to pace alone, leave Config.Coordinator nil", func() { vitrineredis.New(nil) })

	coordinator := vitrineredis.New(startMiniredis(t).connect(t))
	for _, owner := range []string{"", "two words", "line\nbreak"} {
		_, err := coordinator.Acquire(t.Context(), lease(owner, 1))
		assert.ErrorContains(t, err, "Lease.Owner")
	}
}

func TestErrorsAreReported(t *testing.T) {
	for _, cluster := range []bool{false, true} {
		server := miniredis.RunT(t)
		rdb := deployment{addrs: []string{server.Addr()}, cluster: cluster}.connect(t)
		coordinator := vitrineredis.New(rdb)
		require.NoError(t, coordinator.Release(t.Context(), lease("a", 1), 0))

		server.SetError("NOPERM not for this user")
		_, err := coordinator.Acquire(t.Context(), lease("a", 2))
		require.ErrorContains(t, err, "NOPERM")
		assert.NotContains(t, err.Error(), "203.0.113.7")

		require.NoError(t, rdb.Close())
		require.ErrorIs(t, coordinator.Release(t.Context(), lease("a", 2), 0), redis.ErrClosed)
	}
}
