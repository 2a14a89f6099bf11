package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"runtime"
	"strings"
	"time"

	"github.com/Khan/genqlient/graphql"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/contrib/vitrineotel"
)

func interfacesSection(ctx context.Context, b *bench) error {
	sizes, err := listings(ctx, 1, sized(b, 1000, 20))
	if err != nil {
		return err
	}
	small, large := sizes[0], sizes[1]
	hooks, stopHooks, err := hookDuels(ctx, small, large)
	if err != nil {
		return err
	}
	defer stopHooks()

	const round = 150 * time.Millisecond
	b.table("Interfaces", "CPU time (and bytes allocated) for a call, measured as under \"CPU per call\", on a small and a large input. "+
		"The ratio is how many times cheaper vitrine is, so below 1× it is dearer. Redis, the mock and the example store have tables of their own.")
	if err := b.duels(ctx, b.pace(runtime.GOMAXPROCS(0), 3, round), middlewareDuel(1), middlewareDuel(50)); err != nil {
		return err
	}
	if err := b.duels(ctx, b.pace(callers, 3, round), append(clientDuels(small, large), hooks...)...); err != nil {
		return err
	}

	services, err := serviceDuels(ctx)
	if err != nil {
		return err
	}
	b.table("Services of package storefront", "CPU time (and bytes allocated) for a call that skips the cache, on the mock's answers from a stub transport. "+
		"The baseline is the recipe sending the very same request and decoding its answer with encoding/json into maps, as code without types would. "+
		"The ratio is how many times cheaper vitrine is.")
	return b.duels(ctx, b.pace(callers, 3, round), services...)
}

func clientDuels(small, large *listing) []duel {
	duels := []duel{
		small.duel("`Do`", uncached, small.personal, 0),
		large.duel("`Do`", uncached, large.personal, 0),
		small.duel("`Do` with 100 KB of variables", uncached, small.withToken(strings.Repeat("a", 100_000)), 0),
	}
	for _, l := range []*listing{small, large} {
		d := l.duel("genqlient on `HTTPClient`", uncached, l.personal, 0)
		d.ours = withClient(l.config(), uncached, func(client *vitrine.Client) task {
			return query(l.personal).on(graphql.NewClient(client.Endpoint(), client.HTTPClient()))
		})
		duels = append(duels, d)
	}
	duels = append(duels, small.mergedDuel("Call in a `Together` of 2", 2, 0), small.mergedDuel("Call in a `Together` of 20", 20, 0))
	for _, l := range []*listing{small, large} {
		hit := l.duel("Cache hit", cached, l.popular, 0)
		hit.peer, hit.theirs = cachingRecipeName, withPeer(l.api, newCachingRecipe, l.popular)
		duels = append(duels, hit, l.duel("Cache miss", uncached, l.unseen, 0))
	}
	return duels
}

// middlewareDuel finds the visitor behind a chain of proxies.
func middlewareDuel(proxies int) duel {
	shopper := netip.MustParseAddr("203.0.113.7")
	request := httptest.NewRequest(http.MethodGet, "/", nil)
	request.RemoteAddr = "10.0.0.2:40000"
	request.Header.Set("X-Forwarded-For", "198.51.100.1, "+shopper.String()+strings.Repeat(", 10.0.0.9", proxies-1))

	through := func(middleware func(http.Handler) http.Handler) contender {
		handler := middleware(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.(*visitorSeen).addr, _ = vitrine.VisitorFromContext(r.Context())
		}))
		return plain(func(context.Context, int) error {
			var seen visitorSeen
			handler.ServeHTTP(&seen, request)
			return expect("visitor", seen.addr, shopper)
		})
	}
	return duel{
		work: fmt.Sprintf("`Middleware`, %d forwarded addresses", proxies+1), ours: through(vitrine.Middleware(vitrine.BehindProxies())),
		peer: "a plain loop over `strings.Split`", theirs: through(plainMiddleware),
	}
}

type visitorSeen struct {
	http.ResponseWriter
	addr netip.Addr
}

// plainMiddleware takes the last address that is not private, and knows no other form of the header.
func plainMiddleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		peer, _ := netip.ParseAddrPort(r.RemoteAddr)
		addr, entries := peer.Addr(), strings.Split(r.Header.Get("X-Forwarded-For"), ",")
		for i := len(entries) - 1; i >= 0 && addr.IsPrivate(); i-- {
			addr, _ = netip.ParseAddr(strings.TrimSpace(entries[i]))
		}
		next.ServeHTTP(w, r.WithContext(vitrine.WithVisitor(r.Context(), addr)))
	})
}

// hookDuels sets a client with a hook against one with none.
func hookDuels(ctx context.Context, small, large *listing) (duels []duel, stop func(), err error) {
	tracing := sdktrace.NewTracerProvider(sdktrace.WithSyncer(tracetest.NewNoopExporter()))
	metering := sdkmetric.NewMeterProvider(sdkmetric.WithReader(sdkmetric.NewManualReader()))
	stop = func() { _ = cmp.Or(tracing.Shutdown(ctx), metering.Shutdown(ctx)) }
	otel, err := vitrineotel.New(vitrineotel.Config{TracerProvider: tracing, MeterProvider: metering})
	if err != nil {
		stop()
		return nil, nil, err
	}
	for _, hook := range []struct {
		name string
		vitrine.Hook
	}{{"A hook that does nothing", idleHook{}}, {"vitrineotel, every span sampled", otel}} {
		for _, d := range []struct {
			work string
			l    *listing
			went route
			q    query
		}{{"cache hit", small, cached, small.popular}, {"uncached", small, uncached, small.personal}, {"uncached", large, uncached, large.personal}} {
			hooked, config := d.l.duel(hook.name+": "+d.work, d.went, d.q, 0), d.l.config()
			config.Hook = hook.Hook
			hooked.peer, hooked.theirs, hooked.ours = "no hook", hooked.ours, withDo(config, d.went, d.q)
			duels = append(duels, hooked)
		}
	}
	return duels, stop, nil
}

type idleHook struct{}

func (idleHook) CallStarted(ctx context.Context, _ vitrine.Operation) context.Context { return ctx }
func (idleHook) CallEnded(context.Context, vitrine.CallInfo)                          {}
func (idleHook) RequestEnded(vitrine.RequestInfo)                                     {}
