// The default transport trusts the system's roots. This puts the test's own in their place, on every OS.
//go:debug x509usefallbackroots=1

package soak

import (
	"crypto/x509"
	"flag"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
)

var (
	duration       = flag.Duration("duration", time.Second, "how long each protocol runs over sockets")
	interval       = flag.Duration("interval", 20*time.Millisecond, "the limit's interval over sockets")
	socketShoppers = flag.Int("socket-shoppers", 100, "shoppers over sockets")
)

func TestSockets(t *testing.T) {
	t.Run("HTTP1", func(t *testing.T) { soakSockets(t, 1) })
	t.Run("HTTP2", func(t *testing.T) { soakSockets(t, 2) })
}

func soakSockets(t *testing.T, protocol int) {
	before := goleak.IgnoreCurrent()
	t.Cleanup(func() { goleak.VerifyNone(t, before) })

	var front listener
	w := newWorld(t, scenario{
		shoppers: *socketShoppers,
		interval: *interval,
		connect: func(mock *mockserver.Server) vitrine.Config {
			return vitrine.Config{Endpoint: front.serve(t, mock, protocol)}
		},
	})
	gauge := newGauge(t, &front.open)
	w.run(func() bool { return gauge.sampleOver(*duration) })

	assert.Eventually(t, func() bool { return front.open.Load() == 0 }, 30*time.Second, 10*time.Millisecond, "connections outlive Close")
	require.Eventually(t, func() bool { return front.serving.Load() == 0 }, 30*time.Second, 10*time.Millisecond, "requests outlive Close")
	w.audit()
	assert.Positive(t, w.count("mutation: applied"))
	t.Logf("%d connections dialled", front.dialled.Load())
	gauge.assertFlat(w.shoppers)
}

// A listener serves the mock on loopback, and counts its connections.
type listener struct {
	dialled, open, serving atomic.Int64
}

// Every httptest server has the same certificate, and the roots can be set only once.
var trustOnce sync.Once

// serve returns the endpoint.
func (l *listener) serve(t *testing.T, mock *mockserver.Server, protocol int) string {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.serving.Add(1)
		defer l.serving.Add(-1)
		assert.Equal(t, protocol, r.ProtoMajor)
		mock.ServeHTTP(w, r)
	}))
	server.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError) // Close cuts handshakes short.
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		switch state {
		case http.StateNew:
			l.dialled.Add(1)
			l.open.Add(1)
		case http.StateClosed, http.StateHijacked: // The mock hijacks only to reset.
			l.open.Add(-1)
		}
	}
	if server.EnableHTTP2 = protocol == 2; server.EnableHTTP2 {
		server.StartTLS()
		trustOnce.Do(func() {
			roots := x509.NewCertPool()
			roots.AddCert(server.Certificate())
			x509.SetFallbackRoots(roots)
		})
	} else {
		server.Start()
	}
	t.Cleanup(server.Close)
	return server.URL + "/graphql"
}
