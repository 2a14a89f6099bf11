package vitrine_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
)

const (
	ms           = time.Millisecond
	testEndpoint = "http://api.test/graphql"
	testToken    = "tcs_store_0123456789abcdef"
	okBody       = `{"data":{"ok":true}}`
)

var (
	// personal is neither cached nor merged, so each call is one request.
	personal = vitrine.Request{Query: `{ customer { name } }`, Alone: true}
	mutation = vitrine.Request{Query: `mutation { checkoutReset { id } }`}
	shopName = vitrine.Request{Query: `{ shop { name } }`}
)

// onFakeClock runs a subtest on synctest's clock.
func onFakeClock(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

// visitor returns the context of the n-th shopper.
func visitor(n int) context.Context {
	return vitrine.WithVisitor(context.Background(), netip.AddrFrom4([4]byte{11, byte(n >> 16), byte(n >> 8), byte(n)}))
}

func visitorAt(addr string) context.Context {
	return vitrine.WithVisitor(context.Background(), netip.MustParseAddr(addr))
}

func within(ctx context.Context, t *testing.T, d time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(ctx, d)
	t.Cleanup(cancel)
	return ctx
}

// An arrival is a request as a stub saw it.
type arrival struct {
	*http.Request `json:"-"`
	n             int
	body          []byte
	at            time.Duration
	Query         string
	OperationName string
	Variables     json.RawMessage
}

// again returns the request with its body unread.
func (a arrival) again() *http.Request {
	r := a.Clone(a.Context())
	r.Body = io.NopCloser(bytes.NewReader(a.body))
	return r
}

type reply func(arrival) (*http.Response, error)

// A stub is a transport that gives its replies in turn, and then repeats the last.
type stub struct {
	replies []reply
	start   time.Time

	mu       sync.Mutex
	arrivals []arrival
}

func (s *stub) RoundTrip(r *http.Request) (*http.Response, error) {
	a := arrival{Request: r, at: time.Since(s.start)}
	a.body, _ = io.ReadAll(r.Body)
	if err := json.Unmarshal(a.body, &a); err != nil {
		return nil, err
	}
	s.mu.Lock()
	a.n = len(s.arrivals)
	s.arrivals = append(s.arrivals, a)
	s.mu.Unlock()
	return s.replies[min(a.n, len(s.replies)-1)](a)
}

func (s *stub) seen() []arrival {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.arrivals)
}

func (s *stub) times() (times []time.Duration) {
	for _, a := range s.seen() {
		times = append(times, a.at)
	}
	return times
}

func (s *stub) elapsed() time.Duration { return time.Since(s.start) }

// respond takes headers as names and values in turn.
func respond(status int, body string, header ...string) reply {
	return func(arrival) (*http.Response, error) {
		response := &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}
		for pair := range slices.Chunk(header, 2) {
			response.Header.Add(pair[0], pair[1])
		}
		return response, nil
	}
}

var succeed = respond(http.StatusOK, okBody)

func throttle(retryAfter string) reply {
	return respond(http.StatusTooManyRequests, "slow down", "Retry-After", retryAfter)
}

func failWith(err error) reply { return func(arrival) (*http.Response, error) { return nil, err } }

func after(d time.Duration, then reply) reply {
	return func(a arrival) (*http.Response, error) {
		select {
		case <-time.After(d):
			return then(a)
		case <-a.Context().Done():
			return nil, a.Context().Err()
		}
	}
}

var hang = after(24*time.Hour, succeed)

func newClient(t *testing.T, config vitrine.Config) *vitrine.Client {
	t.Helper()
	require.NotEmpty(t, config.Endpoint, "a test must never address the real API")
	if config.Token == "" {
		config.Token = testToken
	}
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	client, err := vitrine.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, client.Close()) })
	return client
}

func onStubWith(t *testing.T, config vitrine.Config, replies ...reply) (*vitrine.Client, *stub) {
	t.Helper()
	api := &stub{replies: replies, start: time.Now()}
	config.Endpoint, config.Transport = testEndpoint, api
	return newClient(t, config), api
}

func onStub(t *testing.T, replies ...reply) (*vitrine.Client, *stub) {
	t.Helper()
	return onStubWith(t, vitrine.Config{}, replies...)
}

func clientOf(t *testing.T, srv *mockserver.Server, config vitrine.Config) *vitrine.Client {
	t.Helper()
	config.Token, config.Endpoint, config.Transport = mockserver.DefaultToken, srv.Endpoint(), srv.Transport()
	return newClient(t, config)
}

// onMock returns a default client on an in-memory mock that answers in 40 ms.
func onMock(t *testing.T, options ...mockserver.Option) (*vitrine.Client, *mockserver.Server) {
	t.Helper()
	srv := startMock(t, options...)
	return clientOf(t, srv, vitrine.Config{}), srv
}

func startMock(t *testing.T, options ...mockserver.Option) *mockserver.Server {
	t.Helper()
	latency := mockserver.WithFault(mockserver.Fault{Kind: mockserver.Latency, Delay: 40 * ms})
	return mockserver.Start(t, append(options, mockserver.InMemory(), latency)...)
}

// A pending is a call in the background.
type pending struct {
	done chan struct{}
	data json.RawMessage
	err  error
}

// start returns once the call can get no further for now, so calls queue in the order they start.
func start(ctx context.Context, client *vitrine.Client, request vitrine.Request) *pending {
	p := &pending{done: make(chan struct{})}
	go func() {
		defer close(p.done)
		p.err = client.Do(ctx, request, &p.data)
	}()
	synctest.Wait()
	return p
}

func startMany(ctx context.Context, client *vitrine.Client, request vitrine.Request, n int) (calls []*pending) {
	for range n {
		calls = append(calls, start(ctx, client, request))
	}
	return calls
}

func (p *pending) wait() error {
	<-p.done
	return p.err
}

func requireAll(t *testing.T, calls ...*pending) {
	t.Helper()
	for _, call := range calls {
		require.NoError(t, call.wait())
	}
}

// together makes the requests in one group, and returns the result of each.
func together(ctx context.Context, client *vitrine.Client, requests ...vitrine.Request) []pending {
	results := make([]pending, len(requests))
	var functions []func(context.Context) error
	for i, request := range requests {
		functions = append(functions, func(ctx context.Context) error {
			results[i].err = client.Do(ctx, request, &results[i].data)
			return nil
		})
	}
	_ = vitrine.Together(ctx, functions...)
	return results
}

func product(id int) vitrine.Request {
	return vitrine.Request{
		Query:     `query Product($id: Long!) { product(productId: $id) { productId } }`,
		Variables: map[string]int{"id": id},
	}
}

func products(n int) (requests []vitrine.Request) {
	for i := range n {
		requests = append(requests, product(1001+i))
	}
	return requests
}

func as[E error](t *testing.T, err error) E {
	t.Helper()
	var target E
	require.ErrorAs(t, err, &target)
	return target
}

// A logBook collects log lines.
type logBook struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBook) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(line)
}

func (b *logBook) logger() *slog.Logger { return slog.New(slog.NewTextHandler(b, nil)) }

func (b *logBook) lines() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(strings.Lines(b.text.String()))
}

// defaultLog collects what goes to slog.Default during the test.
func defaultLog(t *testing.T) *logBook {
	book, before := new(logBook), slog.Default()
	slog.SetDefault(book.logger())
	t.Cleanup(func() { slog.SetDefault(before) })
	return book
}
