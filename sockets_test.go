package vitrine_test

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/internal/testenv"
	"github.com/vitrine-go/vitrine/mockserver"
)

var brisk = vitrine.Limit{Interval: ms, Window: time.Minute}

func answerOK(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	_, _ = io.WriteString(w, okBody)
}

// serve starts a server, and a client on the default transport that trusts it.
func serve(t *testing.T, http2 bool, limit vitrine.Limit, handler http.HandlerFunc, setUp ...func(*httptest.Server)) (*vitrine.Client, *httptest.Server) {
	srv := httptest.NewUnstartedServer(handler)
	srv.Config.ErrorLog = log.New(io.Discard, "", 0)
	for _, change := range setUp {
		change(srv)
	}
	if srv.EnableHTTP2 = http2; http2 {
		srv.StartTLS()
	} else {
		srv.Start()
	}
	t.Cleanup(srv.Close)
	client := newClient(t, vitrine.Config{Endpoint: srv.URL + "/graphql", Limit: limit})
	if http2 {
		client.DefaultTransport().TLSClientConfig = srv.Client().Transport.(*http.Transport).TLSClientConfig.Clone()
	}
	return client, srv
}

func onBothProtocols(t *testing.T, test func(t *testing.T, http2 bool)) {
	t.Parallel()
	for name, http2 := range map[string]bool{"HTTP1": false, "HTTP2": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, http2)
		})
	}
}

func TestNo429OverSockets(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, http2 bool) {
		mock := mockserver.Start(t, mockserver.WithToken(testToken), mockserver.WithFault(mockserver.Fault{Kind: mockserver.Jitter, Delay: 30 * ms}))
		client, _ := serve(t, http2, vitrine.Limit{}, mock.ServeHTTP)
		callAtOnce(t, client, 50, 4)
		assert.Equal(t, mockserver.Totals{Requests: 200, Executed: 200}, mock.Totals())
	})
}

func TestNo429ThroughNginx(t *testing.T) {
	t.Parallel()
	mock := mockserver.Start(t, mockserver.Unlimited(), mockserver.WithToken(testToken))
	addr, dir := testenv.FreeAddr(t), t.TempDir()
	conf := filepath.Join(dir, "nginx.conf")
	require.NoError(t, os.WriteFile(conf, fmt.Appendf(nil, `
		daemon off; master_process off; pid nginx.pid; error_log error.log;
		events {}
		http {
			access_log off;
			client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
			limit_req_zone $http_x_forwarded_for zone=shoppers:1m rate=2r/s;
			limit_req_status 429;
			server { listen %s; location / { limit_req zone=shoppers; proxy_pass %s; } }
		}`, addr, mock.Endpoint()), 0o600))
	testenv.Serve(t, addr, "nginx", "-p", dir, "-e", "error.log", "-c", conf)
	endpoint := "http://" + addr + "/"

	client := newClient(t, vitrine.Config{Endpoint: endpoint})
	callAtOnce(t, client, 40, 8)
	assert.EqualValues(t, 320, client.Stats().Requests)
	assert.Zero(t, client.Stats().Throttled)

	hasty := newClient(t, vitrine.Config{Endpoint: endpoint, Limit: brisk})
	for range 5 {
		_ = hasty.Do(visitor(1000), personal, nil)
	}
	assert.Positive(t, hasty.Stats().Throttled, "nginx does refuse a client that is too quick")
}

// slowListener leaves its first connection waiting, which draws out the client's TLS handshake.
type slowListener struct {
	net.Listener
	once sync.Once
}

func (l *slowListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	l.once.Do(func() { time.Sleep(300 * ms) })
	return conn, err
}

func TestASlowDialDoesNotNarrowTheGap(t *testing.T) {
	t.Parallel()
	mock := mockserver.Start(t, mockserver.WithToken(testToken))
	client, _ := serve(t, true, vitrine.Limit{}, mock.ServeHTTP, func(srv *httptest.Server) { srv.Listener = &slowListener{Listener: srv.Listener} })
	callAtOnce(t, client, 1, 2)
	requests := mock.Requests()
	require.Len(t, requests, 2)
	assert.GreaterOrEqual(t, requests[1].Time.Sub(requests[0].Time), 500*ms)
}

func TestAResetAfterAnAddLeavesOneItem(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, http2 bool) {
		mock := mockserver.Start(t, mockserver.WithToken(testToken), mockserver.Unlimited(),
			mockserver.WithFault(mockserver.Fault{Kind: mockserver.ResetAfter, Fields: []string{"createCheckout"}, Count: 1}))
		client, _ := serve(t, http2, brisk, mock.ServeHTTP)
		require.NoError(t, client.Do(visitor(1), shopName, nil)) // net/http resends only on a connection that it reuses.
		require.ErrorIs(t, client.Do(visitor(1), vitrine.Request{Query: addToCart}, nil), vitrine.ErrOutcomeUnknown)
		assert.Len(t, mock.Carts(), 1)
	})
}

func TestARedirectIsNotFollowed(t *testing.T) {
	var followed atomic.Bool
	_, elsewhere := serve(t, false, brisk, func(http.ResponseWriter, *http.Request) { followed.Store(true) })
	client, _ := serve(t, false, brisk, http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP)
	assert.Equal(t, http.StatusTemporaryRedirect, as[*vitrine.StatusError](t, client.Do(visitor(1), personal, nil)).StatusCode)
	assert.False(t, followed.Load())
}

// Over HTTP/2 an idle timeout and "Connection: close" are both a GOAWAY.
func TestConnectionsThatCloseAsTheyAreReused(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, http2 bool) {
		var applied [300]atomic.Int32
		client, _ := serve(t, http2, brisk, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			var n int
			if _, err := fmt.Sscanf(string(body), `{"query":"mutation { m%d }"}`, &n); err == nil {
				applied[n].Add(1)
			}
			if n%7 == 1 {
				w.Header().Set("Connection", "close")
			}
			answerOK(w, r)
		}, func(srv *httptest.Server) { srv.Config.IdleTimeout, srv.Config.ReadHeaderTimeout = 3*ms, time.Minute })

		failedQueries := 0
		for n := range applied {
			time.Sleep(time.Duration(n) * 10 * time.Microsecond) // Sweeps across the moment of the close.
			err := client.Do(visitor(1), vitrine.Request{Query: fmt.Sprintf("mutation { m%d }", n)}, nil)
			if errors.Is(err, vitrine.ErrOutcomeUnknown) {
				require.LessOrEqual(t, applied[n].Load(), int32(1))
			} else {
				require.Equal(t, err == nil, applied[n].Load() == 1, err)
			}
			time.Sleep(time.Duration(n) * 10 * time.Microsecond)
			if client.Do(visitor(1), personal, nil) != nil {
				failedQueries++
			}
		}
		// On a busy machine even a new connection can idle out, four times running.
		assert.LessOrEqual(t, failedQueries, 3)
	})
}

// A muteListener's connections so far can be made to swallow what is written to them.
type muteListener struct {
	net.Listener
	accepted, mutedUpTo atomic.Int32
}

type muteConn struct {
	net.Conn
	listener *muteListener
	n        int32
}

func (l *muteListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return &muteConn{conn, l, l.accepted.Add(1)}, err
}

func (c *muteConn) Write(data []byte) (int, error) {
	if c.n <= c.listener.mutedUpTo.Load() {
		return len(data), nil
	}
	return c.Conn.Write(data)
}

func TestASilentHTTP2ConnectionIsDropped(t *testing.T) {
	t.Parallel()
	listener := new(muteListener)
	client, _ := serve(t, true, brisk, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, 2, r.ProtoMajor)
		answerOK(w, r)
	}, func(srv *httptest.Server) { listener.Listener, srv.Listener = srv.Listener, listener })

	require.NoError(t, client.Do(visitor(1), personal, nil))
	listener.mutedUpTo.Store(1)
	require.NoError(t, client.Do(visitor(1), personal, nil))
	assert.EqualValues(t, 2, listener.accepted.Load())
}

func TestFailuresDoNotEmptyThePool(t *testing.T) {
	listener := new(muteListener)
	client, _ := serve(t, false, brisk, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, strings.Repeat("busy ", 10_000), http.StatusServiceUnavailable)
	}, func(srv *httptest.Server) { listener.Listener, srv.Listener = srv.Listener, listener })
	for range 5 {
		require.Error(t, client.Do(visitor(1), personal, nil))
	}
	assert.EqualValues(t, 1, listener.accepted.Load())
}

func TestAMutationThatNeverConnectedIsRetriedAndKnown(t *testing.T) {
	_, untrusted := serve(t, true, brisk, answerOK)
	for _, endpoint := range []string{untrusted.URL, "http://" + testenv.FreeAddr(t)} {
		client := newClient(t, vitrine.Config{Endpoint: endpoint, Limit: brisk})
		err := client.Do(visitor(1), mutation, nil)
		require.Error(t, err)
		require.NotErrorIs(t, err, vitrine.ErrOutcomeUnknown)
		assert.EqualValues(t, 4, client.Stats().Requests)
	}
}

func gzipped(content io.Reader) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Accept-Encoding") == "gzip" {
			w.Header().Set("Content-Encoding", "gzip")
			zipped, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			_, _ = io.Copy(zipped, content)
			_ = zipped.Close()
		}
	}
}

func TestGzip(t *testing.T) {
	client, _ := serve(t, false, brisk, gzipped(strings.NewReader(okBody)))
	var out struct{ OK bool }
	require.NoError(t, client.Do(visitor(1), personal, &out))
	assert.True(t, out.OK)
}

// net/http reads the environment once, so the check runs in a process of its own. It dials nothing.
func TestTheDefaultTransportHonoursProxyVariables(t *testing.T) {
	if os.Getenv("NO_PROXY") != "direct.test" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "HTTPS_PROXY=http://127.0.0.1:3128", "NO_PROXY=direct.test")
		output, err := child.CombinedOutput()
		require.NoError(t, err, string(output))
		return
	}
	transport := newClient(t, vitrine.Config{Endpoint: testEndpoint}).DefaultTransport()
	for host, want := range map[string]string{"api.test": "http://127.0.0.1:3128", "direct.test": "<nil>"} {
		proxy, err := transport.Proxy(&http.Request{URL: &url.URL{Scheme: "https", Host: host}})
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprint(proxy))
	}
}
