package mockserver

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/vitrine-go/vitrine/mockserver/internal/limit"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop"
)

// A Server is the mock API. It is an http.Handler that serves /graphql, /health,
// a live page at / and control endpoints under /_mock/. It is safe for concurrent use.
type Server struct {
	settings settings
	shop     *shop.Shop
	faults   injector
	run      atomic.Pointer[run]
	handler  http.Handler
	socket   *httptest.Server // nil unless Start listens

	mu       sync.RWMutex // orders Close against Reset and new in-memory requests
	closed   bool
	inMemory sync.WaitGroup
}

// A run is the state from one reset to the next. A request keeps to the run that
// it began in, so it cannot disturb the counts of a later one.
type run struct {
	limiter *limit.Limiter
	record  record
	ctx     context.Context
	end     context.CancelFunc
}

// Start starts a mock on a free loopback port, or in memory, and closes it when
// the test ends. A bad option fails the test.
func Start(t testing.TB, opts ...Option) *Server {
	t.Helper()
	s, err := New(opts...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	if s.settings.inMemory {
		return s
	}
	s.socket = httptest.NewUnstartedServer(s)
	if s.socket.EnableHTTP2 = s.settings.http2; s.settings.http2 {
		s.socket.StartTLS()
	} else {
		s.socket.Start()
	}
	s.socket.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = 1024
	return s
}

// New returns a mock that listens nowhere, for a program to serve or to call
// through [Server.Transport].
func New(opts ...Option) (*Server, error) {
	s := &Server{settings: settings{token: DefaultToken, recordSize: defaultRecordSize}}
	for _, opt := range opts {
		opt(&s.settings)
	}
	if err := s.configure(&s.settings); err != nil {
		return nil, fmt.Errorf("mockserver: %w", err)
	}
	s.faults.seed = s.settings.randomSeed
	s.handler = s.routes()
	s.beginRun()
	return s, nil
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.handler.ServeHTTP(w, r) }

// Endpoint returns the URL of /graphql. Without a socket it works only with [Server.Transport].
func (s *Server) Endpoint() string {
	if s.socket == nil {
		return memoryEndpoint
	}
	return s.socket.URL + "/graphql"
}

// Transport returns a transport that reaches the mock. Without a socket it calls
// the handler directly, and reports resets, cut bodies and hangs as a network would.
func (s *Server) Transport() http.RoundTripper {
	if s.socket == nil {
		return memoryTransport{s}
	}
	return s.socket.Client().Transport
}

// AddFault adds a fault, until it is spent, cleared or reset.
func (s *Server) AddFault(f Fault) error {
	f, err := s.completeFault(f)
	if err == nil {
		err = s.faults.add(f)
	}
	if err != nil {
		return fmt.Errorf("mockserver: fault: %w", err)
	}
	return nil
}

// ClearFaults removes every fault, as when an outage ends.
func (s *Server) ClearFaults() { s.faults.replace(nil) }

// Reset returns the shop, the limiter, the record and the faults to how they
// started. Requests that are waiting or hanging lose their connections.
func (s *Server) Reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	s.run.Load().end()
	s.shop.Reset()
	s.beginRun()
}

func (s *Server) beginRun() {
	var rules []limit.Rule
	for _, p := range s.settings.policies {
		rules = append(rules, p.rule())
	}
	next := &run{limiter: limit.New(rules), record: record{size: s.settings.recordSize}}
	next.ctx, next.end = context.WithCancel(context.Background())
	s.faults.replace(s.settings.faults)
	s.run.Store(next)
}

// Close drops the requests that are waiting or hanging, and stops listening. The
// record stays readable. It may be called more than once.
func (s *Server) Close() {
	s.mu.Lock()
	s.closed = true
	s.run.Load().end()
	s.mu.Unlock()
	if s.socket != nil {
		s.socket.CloseClientConnections()
		s.socket.Close()
	}
	s.inMemory.Wait()
}

// enter counts an in-memory request for Close to wait on, unless it is too late.
func (s *Server) enter() bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if !s.closed {
		s.inMemory.Add(1)
	}
	return !s.closed
}

// sleep reports whether d passed before ctx or the run ended.
func (r *run) sleep(ctx context.Context, d time.Duration) bool {
	if d == 0 {
		return true
	}
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
	case <-r.ctx.Done():
	}
	return false
}
