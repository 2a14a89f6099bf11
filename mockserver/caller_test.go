package mockserver_test

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver"
)

const (
	visitorIP     = "203.0.113.7"
	shopQuery     = `query Name { shop { name } }`
	loginMutation = `mutation Login { customerAuthenticatedLogin(input: {input: "cliente@example.com", password: "senha-teste"}) { token } }`
	newCart       = `mutation { createCheckout(products: [{productVariantId: 100101, quantity: 1}]) { checkoutId products { quantity } } }`
)

// A caller talks to the mock with plain net/http.
type caller struct {
	*mockserver.Server
	t   *testing.T
	ctx context.Context
	ip  string
}

type response struct {
	status int
	header http.Header
	body   string
	err    error
}

func dial(t *testing.T, opts ...mockserver.Option) caller {
	return caller{Server: mockserver.Start(t, opts...), t: t, ctx: t.Context(), ip: visitorIP}
}

// onFakeClock runs a subtest against a mock in memory.
func onFakeClock(t *testing.T, name string, test func(t *testing.T, c caller), opts ...mockserver.Option) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(t, dial(t, append(opts, mockserver.InMemory())...)) })
	})
}

// onEveryTransport runs a test in memory and over both kinds of socket.
func onEveryTransport(t *testing.T, test func(t *testing.T, c caller), opts ...mockserver.Option) {
	onFakeClock(t, "memory", test, opts...)
	t.Run("HTTP1", func(t *testing.T) { test(t, dial(t, opts...)) })
	t.Run("HTTP2", func(t *testing.T) { test(t, dial(t, append(opts, mockserver.HTTP2())...)) })
}

func (c caller) as(ip string) caller {
	c.ip = ip
	return c
}

func (c caller) query(document string) response {
	quoted, _ := json.Marshal(document)
	return c.do("POST", "/graphql", `{"query":`+string(quoted)+`}`, nil)
}

func (c caller) statuses(n int, document string) (statuses []int) {
	for range n {
		statuses = append(statuses, c.query(document).status)
	}
	return statuses
}

func (c caller) do(method, path, body string, header map[string]string) response {
	req, err := http.NewRequestWithContext(c.ctx, method, strings.TrimSuffix(c.Endpoint(), "/graphql")+path, strings.NewReader(body))
	if err != nil {
		return response{err: err}
	}
	req.Header.Set("TCS-Access-Token", mockserver.DefaultToken)
	if c.ip != "" {
		req.Header.Set("X-Forwarded-For", c.ip)
	}
	for name, value := range header {
		req.Header.Set(name, value)
	}
	req.Host = cmp.Or(header["Host"], req.Host)
	resp, err := c.Transport().RoundTrip(req)
	if err != nil {
		return response{err: err}
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	return response{resp.StatusCode, resp.Header, string(text), err}
}

func (c caller) inject(f mockserver.Fault) {
	c.t.Helper()
	require.NoError(c.t, c.AddFault(f))
}
