package vitrine_test

import (
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
)

// A departure is when a request reached the mock, and how many root fields it had.
type departure struct {
	at     time.Duration
	fields int
}

func departures(srv *mockserver.Server) (all []departure) {
	for _, r := range srv.Requests() {
		all = append(all, departure{r.Time.Sub(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)), len(r.Fields)})
	}
	return all
}

// fetching returns a function that works for a while, and then fetches the products in turn.
func fetching(client *vitrine.Client, work time.Duration, ids ...int) func(context.Context) error {
	return func(ctx context.Context) error {
		time.Sleep(work)
		for _, id := range ids {
			if err := client.Do(ctx, product(1000+id), nil); err != nil {
				return err
			}
		}
		return nil
	}
}

func TestWhenAGroupsRequestsLeave(t *testing.T) {
	type functions = []func(context.Context) error
	nested := func(fs ...func(context.Context) error) func(context.Context) error {
		return func(ctx context.Context) error { return vitrine.Together(ctx, fs...) }
	}
	for name, c := range map[string]struct {
		functions func(*vitrine.Client) functions
		want      []departure
	}{
		"at once when all are inside a call": {func(c *vitrine.Client) functions {
			return functions{fetching(c, 0, 1), fetching(c, 0, 2), fetching(c, 0, 3)}
		}, []departure{{0, 3}}},
		"when the last one calls": {func(c *vitrine.Client) functions {
			return functions{fetching(c, 0, 1), fetching(c, 15*ms, 2)}
		}, []departure{{15 * ms, 2}}},
		"when the last one returns": {func(c *vitrine.Client) functions {
			return functions{fetching(c, 0, 1), fetching(c, 7*ms)}
		}, []departure{{7 * ms, 1}}},
		"20 ms after the first call at the latest": {func(c *vitrine.Client) functions {
			return functions{fetching(c, 5*ms, 1), fetching(c, 15*ms, 2), fetching(c, 100*ms, 3)}
		}, []departure{{25 * ms, 2}, {565 * ms, 1}}},
		"again for later calls": {func(c *vitrine.Client) functions {
			return functions{fetching(c, 0, 1, 2, 3), fetching(c, 0, 4, 5), fetching(c, 0, 6)}
		}, []departure{{0, 3}, {540 * ms, 2}, {1080 * ms, 1}}},
		"with a nested group's calls": {func(c *vitrine.Client) functions {
			return functions{fetching(c, 9*ms, 1), nested(fetching(c, 0, 2), nested(fetching(c, 3*ms, 3)), nested())}
		}, []departure{{9 * ms, 3}}},
	} {
		onFakeClock(t, name, func(t *testing.T) {
			client, srv := onMock(t)
			require.NoError(t, vitrine.Together(visitor(1), c.functions(client)...))
			assert.Equal(t, c.want, departures(srv))
		})
	}
}

func TestLaterCallsGatherEvenWithNoGapToWaitFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv := startMock(t, mockserver.Unlimited())
		client := clientOf(t, srv, vitrine.Config{Limit: vitrine.Limit{AllowBursts: true}})
		require.NoError(t, vitrine.Together(visitor(1), fetching(client, 0, 1, 2), fetching(client, 0, 3, 4), fetching(client, 0, 5, 6)))
		assert.Equal(t, []departure{{0, 3}, {40 * ms, 3}}, departures(srv))
	})
}

func TestAnIdleLaneWaitsBrieflyForCompany(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, srv := onMock(t)
		first := start(visitor(1), client, product(1001))
		time.Sleep(ms)
		requireAll(t, first, start(visitor(1), client, product(1002)))
		assert.Equal(t, []departure{{2 * ms, 2}}, departures(srv))
	})
}

func TestTogetherRunsEveryFunctionToItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		defaultLog(t)
		slow := errors.New("slow")
		failSlowly := func(ctx context.Context) error {
			time.Sleep(time.Second)
			return errors.Join(slow, ctx.Err())
		}
		err := vitrine.Together(t.Context(), func(context.Context) error { return io.EOF }, failSlowly)
		require.ErrorIs(t, err, io.EOF)
		require.ErrorIs(t, err, slow)
		require.NotErrorIs(t, err, context.Canceled)

		began := time.Now()
		assert.PanicsWithValue(t, "broken", func() {
			_ = vitrine.Together(t.Context(), func(context.Context) error { panic("broken") }, failSlowly)
		})
		assert.Equal(t, time.Second, time.Since(began))
	})
}

func TestAGroupsContextOutlivesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, srv := onMock(t)
		var kept context.Context
		require.NoError(t, vitrine.Together(visitor(1), func(ctx context.Context) error {
			kept = ctx
			return nil
		}))
		require.NoError(t, client.Do(kept, shopName, nil))
		assert.Equal(t, []departure{{2 * ms, 1}}, departures(srv))
	})
}
