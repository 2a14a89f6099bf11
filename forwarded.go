package vitrine

import (
	"context"
	"iter"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
)

const forwardedFor = "X-Forwarded-For"

// A caller is a visitor or the server. The zero value is nobody.
type caller struct {
	addr   netip.Addr
	server bool
}

type callerKey struct{}

func callerFrom(ctx context.Context) caller {
	who, _ := ctx.Value(callerKey{}).(caller)
	return who
}

// WithVisitor returns a context whose calls are made for the shopper at addr.
// The zero address is no visitor. Handlers get this from [Middleware].
func WithVisitor(ctx context.Context, addr netip.Addr) context.Context {
	return context.WithValue(ctx, callerKey{}, caller{addr: canonical(addr)})
}

// VisitorFromContext returns the address that ctx's calls send in X-Forwarded-For.
func VisitorFromContext(ctx context.Context) (addr netip.Addr, ok bool) {
	addr = callerFrom(ctx).addr
	return addr, addr.IsValid()
}

// AsServer returns a context for work that no shopper asked for, such as a job.
// Its calls send no X-Forwarded-For, and all share the server's one lane.
func AsServer(ctx context.Context) context.Context {
	return context.WithValue(ctx, callerKey{}, caller{server: true})
}

// canonical drops the zone, which may hold any text, and unwraps IPv4 in IPv6.
func canonical(addr netip.Addr) netip.Addr { return addr.WithZone("").Unmap() }

// A Source tells [Middleware] where a request's visitor is written. Get one
// from [FromPeer], [BehindProxies], [BehindHops] or [FromHeader]. There is no
// default, because none is right both with and without a proxy.
type Source struct {
	// find returns the zero address for nobody. isProxy says that the address seems to be a proxy's own.
	find   func(r *http.Request) (addr netip.Addr, isProxy bool)
	header string
	logger *slog.Logger
}

// WithLogger returns the source with its warning sent to logger in place of [slog.Default].
func (s Source) WithLogger(logger *slog.Logger) Source {
	s.logger = logger
	return s
}

// Middleware puts each request's visitor in its context. A request whose visitor
// cannot be read goes on without one, so health checks and static files still
// work, and its calls fail with [ErrNoVisitor].
//
// It logs one warning if the visitors seem to be a proxy.
func Middleware(source Source) func(http.Handler) http.Handler {
	if source.find == nil {
		panic("vitrine: Middleware needs a source: FromPeer, BehindProxies, BehindHops or FromHeader")
	}
	var warned sync.Once
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			addr, isProxy := source.find(r)
			if isProxy {
				warned.Do(func() { warnOfOneLane(r.Context(), source.logger, source.header) })
			}
			next.ServeHTTP(w, r.WithContext(WithVisitor(r.Context(), addr)))
		})
	}
}

// FromPeer takes the visitor from the TCP connection, for a server with no proxy in front.
func FromPeer() Source {
	return Source{header: forwardedFor, find: fromPeer}
}

func fromPeer(r *http.Request) (addr netip.Addr, isProxy bool) {
	addr = peer(r)
	return addr, isInternal(addr) && len(r.Header[forwardedFor]) > 0
}

// BehindProxies reads X-Forwarded-For from the right, and takes the first address
// that is not in proxies. With none given, the proxies are the loopback and private
// addresses. A peer that is not a proxy is itself the visitor, and a Unix socket
// counts as loopback. It panics on an invalid prefix.
func BehindProxies(proxies ...netip.Prefix) Source {
	trusted := trust(proxies)
	return Source{header: forwardedFor, find: func(r *http.Request) (netip.Addr, bool) {
		addr, isProxy := fromPeer(r)
		if !trusted(addr) {
			return addr, isProxy
		}
		for entry := range fromTheRight(r.Header[forwardedFor]) {
			if addr = parseAddr(entry); !trusted(addr) {
				return addr, false
			}
		}
		return addr, true
	}}
}

// BehindHops takes the n-th entry of X-Forwarded-For from the right, for a server
// behind exactly n proxies. It checks no peer, so the server must be reachable only
// through them, or shoppers can choose their address. It panics if n is below 1.
func BehindHops(n int) Source {
	if n < 1 {
		panic("vitrine: BehindHops needs at least 1 hop; use FromPeer when there is no proxy")
	}
	return Source{header: forwardedFor, find: func(r *http.Request) (netip.Addr, bool) {
		hop := 0
		for entry := range fromTheRight(r.Header[forwardedFor]) {
			if hop++; hop == n {
				addr := parseAddr(entry)
				return addr, isInternal(addr)
			}
		}
		return netip.Addr{}, false
	}}
}

// FromHeader takes the visitor from a header that holds one address, such as
// CF-Connecting-IP. The edge must overwrite that header, or shoppers can choose
// their address. It is believed only from proxies, as in [BehindProxies].
func FromHeader(name string, proxies ...netip.Prefix) Source {
	if name = strings.TrimSpace(name); name == "" {
		panic("vitrine: FromHeader needs a header name")
	}
	key, trusted := http.CanonicalHeaderKey(name), trust(proxies)
	return Source{header: name, find: func(r *http.Request) (netip.Addr, bool) {
		addr, values := peer(r), r.Header[key]
		switch {
		case !trusted(addr):
			return addr, isInternal(addr) && len(values) > 0
		case len(values) == 0:
			return addr, true
		case len(values) > 1: // One of them is the shopper's own claim.
			return netip.Addr{}, false
		}
		return parseAddr(values[0]), false
	}}
}

func trust(proxies []netip.Prefix) func(netip.Addr) bool {
	if len(proxies) == 0 {
		return isLocal
	}
	proxies = slices.Clone(proxies)
	for i, proxy := range proxies {
		if proxy.Addr().Is4In6() {
			proxies[i] = netip.PrefixFrom(proxy.Addr().Unmap(), proxy.Bits()-96)
		}
		if !proxies[i].IsValid() {
			panic("vitrine: a proxy's prefix is not valid")
		}
	}
	return func(addr netip.Addr) bool {
		return slices.ContainsFunc(proxies, func(proxy netip.Prefix) bool { return proxy.Contains(addr) })
	}
}

func isLocal(addr netip.Addr) bool { return addr.IsLoopback() || addr.IsPrivate() }

var sharedAddressSpace = netip.MustParsePrefix("100.64.0.0/10")

// isInternal adds the ranges that cloud networks give to proxies. They are not trusted by default, but no shopper has one.
func isInternal(addr netip.Addr) bool {
	return isLocal(addr) || addr.IsLinkLocalUnicast() || sharedAddressSpace.Contains(addr)
}

func peer(r *http.Request) netip.Addr {
	if addr := parseAddr(r.RemoteAddr); addr.IsValid() {
		return addr
	}
	_, overUnixSocket := r.Context().Value(http.LocalAddrContextKey).(*net.UnixAddr)
	if overUnixSocket || r.RemoteAddr == "@" {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return netip.Addr{}
}

// fromTheRight yields the entries of a header's lines, last first. Only the
// entries on the right are the proxies' work, so the rest is never parsed.
func fromTheRight(lines []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, line := range slices.Backward(lines) {
			for end := len(line); end >= 0; {
				comma := strings.LastIndexByte(line[:end], ',')
				if !yield(line[comma+1 : end]) {
					return
				}
				end = comma
			}
		}
	}
}

// parseAddr reads an address with or without a port, and returns the zero address for anything else.
func parseAddr(text string) netip.Addr {
	text = strings.TrimSpace(text)
	if strings.Contains(text, ",") { // netip would take a list for an address with a zone.
		return netip.Addr{}
	}
	bracketed := strings.HasPrefix(text, "[")
	if bracketed && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	} else if bracketed || strings.Count(text, ":") == 1 {
		withPort, err := netip.ParseAddrPort(text)
		if err != nil {
			return netip.Addr{}
		}
		return canonical(withPort.Addr())
	}
	addr, _ := netip.ParseAddr(text)
	return canonical(addr)
}
