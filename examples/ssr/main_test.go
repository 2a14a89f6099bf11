package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver"
)

// start runs the program on a free port, and returns the URL that it printed.
func start(t *testing.T, s settings) (base string, stop func() error) {
	t.Helper()
	s.addr = "127.0.0.1:0"
	ctx, cancel := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	done := make(chan error, 1)
	go func() {
		err := run(ctx, s, out)
		out.CloseWithError(err)
		done <- err
	}()
	stop = sync.OnceValue(func() error { cancel(); return <-done })
	t.Cleanup(func() { assert.NoError(t, stop()) })

	line, err := bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)
	printed.Close()
	return strings.TrimSuffix(strings.Fields(line)[1], "/"), stop
}

func against(mock *mockserver.Server) settings {
	return settings{token: mockserver.DefaultToken, endpoint: mock.Endpoint()}
}

// oneShot leaves no spare connection, which Shutdown would give 5 s to be used.
var oneShot = &http.Transport{DisableKeepAlives: true}

func TestRunsOnItsOwnMock(t *testing.T) {
	t.Parallel()
	for _, dev := range []bool{false, true} {
		base, _ := start(t, settings{dev: dev})
		p := newShopper(t, base, "203.0.113.7", oneShot).get("/")
		p.shows(t, http.StatusOK, "R$ 1.299,90")
		assert.Equal(t, dev, p.header.Get("Server-Timing") != "")
	}
}

func TestManyVisitorsOverSockets(t *testing.T) {
	t.Parallel()
	mock := mockserver.Start(t)
	base, _ := start(t, against(mock))
	var visitors sync.WaitGroup
	for i := range 30 {
		visitors.Go(func() {
			shopper := newShopper(t, base, fmt.Sprintf("203.0.113.%d", i), oneShot)
			shopper.get(fmt.Sprintf("/busca?q=%d", i)).shows(t, http.StatusOK)
			shopper.addLamp().shows(t, http.StatusOK, "1 item")
		})
	}
	visitors.Wait()
	assert.Zero(t, mock.Totals().Refused)
	assert.Zero(t, mock.Totals().WithoutVisitor)
}

func TestShutdownLetsAPageFinish(t *testing.T) {
	t.Parallel()
	mock := mockserver.Start(t, mockserver.WithFault(mockserver.Fault{Kind: mockserver.Latency, Delay: 500 * time.Millisecond}))
	base, stop := start(t, against(mock))
	answer := make(chan page, 1)
	go func() { answer <- newShopper(t, base, "203.0.113.7", oneShot).addLamp() }()
	require.Eventually(t, func() bool { return mock.Totals().Requests > 0 }, time.Minute, time.Millisecond)
	require.NoError(t, stop())
	(<-answer).shows(t, http.StatusOK, "1 item")
}

func TestRedisHoldsTheLanes(t *testing.T) {
	t.Parallel()
	redis := miniredis.RunT(t)
	base, _ := start(t, settings{redisURL: "redis://" + redis.Addr()})
	shopper := newShopper(t, base, "203.0.113.7", oneShot)
	// On a busy machine the client may not wait for Redis, and comes back to it later.
	assert.Eventually(t, func() bool {
		shopper.addLamp()
		return len(redis.Keys()) > 0
	}, time.Minute, time.Millisecond)

	err := run(t.Context(), settings{redisURL: "redis://:segredo@[", addr: "127.0.0.1:0"}, io.Discard)
	require.ErrorContains(t, err, "REDIS_URL")
	assert.NotContains(t, err.Error(), "segredo")
}
