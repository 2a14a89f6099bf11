package vitrine_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
)

const nobody = ""

var proxies = netip.MustParsePrefix("10.0.0.0/8")

func requestFrom(ctx context.Context, peer, header string, lines ...string) *http.Request {
	r := httptest.NewRequestWithContext(ctx, http.MethodGet, "/", nil)
	r.RemoteAddr = peer
	for _, line := range lines {
		r.Header.Add(header, line)
	}
	return r
}

// visitorOf returns what a handler behind the middleware finds.
func visitorOf(middleware func(http.Handler) http.Handler, r *http.Request) string {
	found := "the handler did not run"
	middleware(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		found = nobody
		if addr, ok := vitrine.VisitorFromContext(r.Context()); ok {
			found = addr.String()
		}
	})).ServeHTTP(httptest.NewRecorder(), r)
	return found
}

func TestWhoIsTheVisitor(t *testing.T) {
	const proxy, stranger, shopper = "10.0.0.2:4000", "198.51.100.1:4000", "203.0.113.7"
	behind, edge := vitrine.BehindProxies(proxies), vitrine.FromHeader("x-forwarded-for", proxies)
	for _, c := range []struct {
		name   string
		source vitrine.Source
		peer   string
		lines  []string
		want   string
		warns  bool
	}{
		{"one entry", behind, proxy, []string{shopper}, shopper, false},
		{"the shopper's own claim", behind, proxy, []string{"1.2.3.4, 203.0.113.7, 10.0.0.9"}, shopper, false},
		{"two lines", behind, proxy, []string{"1.2.3.4", shopper}, shopper, false},
		{"a proxy on the last line", behind, proxy, []string{"junk,\t203.0.113.7", "10.0.0.9"}, shopper, false},
		{"a port", behind, proxy, []string{"203.0.113.7:51234"}, shopper, false},
		{"IPv6 with a port", behind, proxy, []string{"[2001:db8::7]:443"}, "2001:db8::7", false},
		{"IPv6 in brackets", behind, proxy, []string{"[2001:DB8:0::7]"}, "2001:db8::7", false},
		{"a zone", behind, proxy, []string{"2001:db8::7%eth0"}, "2001:db8::7", false},
		{"IPv4 in IPv6", behind, "[::ffff:10.0.0.2]:1", []string{"::ffff:203.0.113.7"}, shopper, false},
		{"an unreadable entry", behind, proxy, []string{"1.2.3.4, unknown"}, nobody, false},
		{"an empty entry", behind, proxy, []string{"1.2.3.4,"}, nobody, false},
		{"an untrusted peer", behind, stranger, []string{shopper}, "198.51.100.1", false},
		{"an unlisted private peer", behind, "192.168.0.1:1", []string{shopper}, "192.168.0.1", true},
		{"no header", behind, proxy, nil, "10.0.0.2", true},
		{"only proxies", behind, proxy, []string{"10.0.0.8, 10.0.0.9"}, "10.0.0.8", true},
		{"an unreadable peer", behind, "pipe", []string{shopper}, nobody, false},
		{"a prefix in IPv6 form", vitrine.BehindProxies(netip.MustParsePrefix("::ffff:10.0.0.0/104")), proxy, []string{shopper}, shopper, false},

		{"default trust of loopback", vitrine.BehindProxies(), "[::1]:1", []string{"203.0.113.7, 172.16.0.1"}, shopper, false},
		{"default distrust", vitrine.BehindProxies(), stranger, []string{shopper}, "198.51.100.1", false},
		{"a cloud's own proxy", vitrine.BehindProxies(), "100.64.0.1:1", []string{shopper}, "100.64.0.1", true},
		{"a Unix socket", vitrine.BehindProxies(), "@", []string{shopper}, shopper, false},

		{"the peer", vitrine.FromPeer(), stranger, []string{shopper}, "198.51.100.1", false},
		{"a local peer", vitrine.FromPeer(), "127.0.0.1:1", nil, "127.0.0.1", false},
		{"a peer that is a proxy", vitrine.FromPeer(), proxy, []string{shopper}, "10.0.0.2", true},

		{"two hops", vitrine.BehindHops(2), stranger, []string{"1.2.3.4, 203.0.113.7", "198.51.100.9"}, shopper, false},
		{"too few hops", vitrine.BehindHops(2), proxy, []string{shopper}, nobody, false},
		{"a hop that is a proxy", vitrine.BehindHops(1), proxy, []string{"203.0.113.7, 10.0.0.9"}, "10.0.0.9", true},

		{"a header", edge, proxy, []string{" 203.0.113.7 "}, shopper, false},
		{"a header from a stranger", edge, stranger, []string{shopper}, "198.51.100.1", false},
		{"a missing header", edge, proxy, nil, "10.0.0.2", true},
		{"a repeated header", edge, proxy, []string{"1.2.3.4", shopper}, nobody, false},
		{"a header with a list", edge, proxy, []string{"2001:db8::1%x, 203.0.113.7"}, nobody, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			log := defaultLog(t)
			middleware := vitrine.Middleware(c.source)
			for range 2 { // An earlier visitor in the context must not stand in for nobody.
				assert.Equal(t, c.want, visitorOf(middleware, requestFrom(visitor(1), c.peer, "X-Forwarded-For", c.lines...)))
			}
			if !c.warns {
				assert.Empty(t, log.lines())
				return
			}
			require.Len(t, log.lines(), 1)
			assert.Contains(t, strings.ToLower(log.lines()[0]), "x-forwarded-for")
		})
	}
}

func TestAnUnnamedUnixPeerCountsAsLoopback(t *testing.T) {
	ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.UnixAddr{Name: "shop.sock", Net: "unix"})
	r := requestFrom(ctx, "", "CF-Connecting-IP", "203.0.113.7")
	assert.Equal(t, "203.0.113.7", visitorOf(vitrine.Middleware(vitrine.FromHeader("CF-Connecting-IP")), r))
}

func TestASourceTakesALogger(t *testing.T) {
	var own logBook
	standard := defaultLog(t)
	visitorOf(vitrine.Middleware(vitrine.BehindProxies().WithLogger(own.logger())), requestFrom(t.Context(), "10.0.0.2:1", ""))
	assert.Len(t, own.lines(), 1)
	assert.Empty(t, standard.lines())
}

func TestAWrongSourcePanicsAtStartUp(t *testing.T) {
	assert.Panics(t, func() { vitrine.Middleware(vitrine.Source{}) })
	assert.Panics(t, func() { vitrine.BehindHops(0) })
	assert.Panics(t, func() { vitrine.BehindProxies(netip.Prefix{}) })
	assert.Panics(t, func() { vitrine.FromHeader(" ") })
}

// Whatever a shopper claims, the entry that the proxy appended decides.
func FuzzForwardedFor(f *testing.F) {
	for _, seed := range []string{"", "1.2.3.4", "[::1]:80, 10.0.0.1", "fe80::1%a, b", "[", "::ffff:1.2.3.4%x"} {
		f.Add(seed)
	}
	quiet := new(logBook).logger()
	f.Fuzz(func(t *testing.T, claim string) {
		for _, source := range []vitrine.Source{vitrine.BehindProxies(proxies), vitrine.BehindHops(1)} {
			find := func(line string) string {
				return visitorOf(vitrine.Middleware(source.WithLogger(quiet)), requestFrom(t.Context(), "10.0.0.2:1", "X-Forwarded-For", line))
			}
			assert.Equal(t, "203.0.113.7", find(claim+", 203.0.113.7"))
			assert.Regexp(t, `^[0-9a-f.:]*$`, find(claim))
		}
	})
}
