package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver"
)

const (
	keepTheGap  = "vitrine.Limit{Interval: 500 * time.Millisecond, Window: 120 * time.Second, AllowBursts: false}"
	allowBursts = "vitrine.Limit{Interval: 500 * time.Millisecond, Window: 120 * time.Second, AllowBursts: true}"
)

func TestReadings(t *testing.T) {
	for name, tc := range map[string]struct {
		policy            mockserver.Policy
		latency           time.Duration
		requests, refused int
		want              []string
	}{
		"gap": {
			requests: 5, refused: 1,
			want: []string{"Reading: gap.", "Retry-After: `1`", "TOO_MANY_REQUESTS", keepTheGap},
		},
		"gap without Retry-After": {
			policy: mockserver.Policy{RetryAfter: mockserver.Omitted}, requests: 5, refused: 1,
			want: []string{"no Retry-After", keepTheGap},
		},
		"gap hidden by slow answers": {
			latency: 600 * time.Millisecond, requests: 12,
			want: []string{"Reading: unknown.", keepTheGap},
		},
		"wider gap": {
			policy: mockserver.Policy{Kind: mockserver.Gap, Limit: 1, Window: time.Second}, requests: 2, refused: 1,
			want: []string{"Reading: stricter", "Interval: 1000 * time.Millisecond"},
		},
		"cost": {
			policy: mockserver.Policy{Kind: mockserver.Cost}, latency: 80 * time.Millisecond, requests: 12,
			want: []string{"Reading: cost", allowBursts},
		},
		"cost with a small bucket": {
			policy: mockserver.Policy{Kind: mockserver.Cost, Limit: 4, Window: 2 * time.Second}, requests: 8, refused: 1,
			want: []string{"refused after 3 queries", keepTheGap},
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				srv := mockserver.Start(t, mockserver.InMemory(), mockserver.WithPolicy(tc.policy))
				if tc.latency > 0 {
					require.NoError(t, srv.AddFault(mockserver.Fault{Kind: mockserver.Latency, Delay: tc.latency}))
				}
				var out strings.Builder
				require.NoError(t, run(t.Context(), srv.Transport(), srv.Endpoint(), mockserver.DefaultToken+"\n", &out))
				for _, want := range tc.want {
					assert.Contains(t, out.String(), want)
				}
				assert.Equal(t, mockserver.Totals{
					Requests: tc.requests, WithoutVisitor: tc.requests, Refused: tc.refused, Executed: tc.requests - tc.refused,
				}, srv.Totals())
			})
		})
	}
}

func TestStopsWhenAlreadyLimitedOverASocket(t *testing.T) {
	srv := mockserver.Start(t, mockserver.WithPolicy(mockserver.Policy{Kind: mockserver.Gap, Limit: 1, Window: time.Hour}))
	var out strings.Builder
	for range 2 {
		require.NoError(t, run(t.Context(), srv.Transport(), srv.Endpoint(), mockserver.DefaultToken, &out))
	}
	assert.Contains(t, out.String(), "limited already")
	assert.Equal(t, 3, srv.Totals().Requests)
}

func TestMistakesStopIt(t *testing.T) {
	srv := mockserver.Start(t, mockserver.InMemory())
	probe := func(endpoint, token string) error {
		return run(t.Context(), srv.Transport(), endpoint, token, t.Output())
	}
	require.ErrorContains(t, probe("", mockserver.DefaultToken), "-endpoint")
	require.ErrorContains(t, probe("127.0.0.1/graphql", mockserver.DefaultToken), "-endpoint")
	require.ErrorContains(t, probe(srv.Endpoint(), " "), "WAKE_TOKEN")
	require.Zero(t, srv.Totals().Requests)

	require.NoError(t, srv.AddFault(mockserver.Fault{Kind: mockserver.RequestError, Message: "bad " + mockserver.DefaultToken}))
	require.ErrorContains(t, probe(srv.Endpoint(), mockserver.DefaultToken), "bad [token]")
	require.ErrorContains(t, probe(srv.Endpoint(), "wrong"), "status 401")
	assert.Equal(t, 2, srv.Totals().Requests)
}
