package vitrine

import (
	"context"
	"net"
	"net/http"
	"time"
)

// newTransport returns a pool for one busy host. Its connections close when client is done.
func newTransport(client context.Context) *http.Transport {
	dialer := &net.Dialer{Timeout: 5 * time.Second, KeepAlive: 15 * time.Second}
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		DialContext: func(ctx context.Context, network, addr string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, addr)
			if err != nil {
				return nil, err
			}
			return &ownedConn{conn, context.AfterFunc(client, func() { conn.Close() })}, nil
		},
		TLSHandshakeTimeout: 5 * time.Second,
		ForceAttemptHTTP2:   true,
		// A silent connection is dropped within one query's timeout, so the retry gets a new one.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 4 * time.Second, PingTimeout: 4 * time.Second},
		// net/http keeps 2 for each host, and would dial for nearly every other request.
		MaxIdleConnsPerHost: 4096,
		// Load balancers commonly close at 60 s, and a mutation that meets that close has an unknown outcome.
		IdleConnTimeout:        50 * time.Second,
		MaxResponseHeaderBytes: 1 << 20,
	}
}

// An ownedConn ends with its client. CloseIdleConnections would miss an HTTP/2
// connection whose last stream is still winding down.
type ownedConn struct {
	net.Conn
	disown func() bool
}

func (c *ownedConn) Close() error {
	c.disown()
	return c.Conn.Close()
}
