package main

import (
	"embed"
	"io"
	"log/slog"
	"net/http"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/examples/ssr/pictures"
	"github.com/vitrine-go/vitrine/storefront"
)

const maxFormBytes = 16 << 10

//go:embed static
var static embed.FS

// store is what all requests share.
type store struct {
	shop     *storefront.Shop
	attempts attempts
	dev      bool
	demo     bool // The API is the mock.
}

func (s *store) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", s.page(showHome))
	mux.Handle("GET /busca", s.page(showSearch))
	mux.Handle("GET /", s.page(showPath))

	mux.Handle("GET /carrinho", s.page(showCart))
	mux.Handle("POST /carrinho/adicionar", s.page(addToCart))
	mux.Handle("POST /carrinho/quantidade", s.page(setQuantity))
	mux.Handle("POST /carrinho/cupom", s.page(setCoupon))

	mux.Handle("GET /entrar", s.page(showLogin))
	mux.Handle("POST /entrar", s.page(logIn))
	mux.Handle("POST /sair", s.page(logOut))
	mux.Handle("GET /pedidos", s.page(loggedIn(showOrders)))

	mux.Handle("GET /checkout/endereco", s.page(loggedIn(showAddresses)))
	mux.Handle("POST /checkout/endereco", s.page(loggedIn(chooseAddress)))
	mux.Handle("GET /checkout/entrega", s.page(loggedIn(showShipping)))
	mux.Handle("POST /checkout/entrega", s.page(loggedIn(chooseShipping)))
	mux.Handle("GET /checkout/pagamento", s.page(loggedIn(showPayment)))
	mux.Handle("POST /checkout/pagamento", s.page(loggedIn(choosePayment)))
	mux.Handle("POST /checkout/pedido", s.page(loggedIn(s.placeOrder)))
	mux.Handle("GET /checkout/pedido", s.page(loggedIn(s.showReceipt)))

	// Any other path is asked of the API, so what browsers and monitors fetch by
	// themselves needs a route, or it would spend the visitor's slots.
	mux.Handle("GET /static/", cacheable(http.FileServerFS(static)))
	mux.Handle("GET /images/", cacheable(pictures.Handler()))
	mux.Handle("GET /favicon.ico", http.RedirectHandler("/static/icon.svg", http.StatusFound))
	for _, path := range []string{"/robots.txt", "/sitemap.xml", "/apple-touch-icon.png", "/apple-touch-icon-precomposed.png", "/.well-known/"} {
		mux.Handle("GET "+path, http.NotFoundHandler())
	}
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })

	var handler http.Handler = mux
	if s.dev {
		handler = vitrine.ServerTiming(vitrine.WarnOfSerialCalls(nil)(handler))
	}
	// This believes X-Forwarded-For from loopback and private peers only. Behind
	// a CDN, pass its ranges too, or use vitrine.FromHeader.
	source := vitrine.BehindProxies()
	if s.demo { // A browser on this machine looks like a proxy, which is worth a warning only in production.
		source = source.WithLogger(slog.New(slog.DiscardHandler))
	}
	handler = vitrine.Middleware(source)(handler)
	handler = http.NewCrossOriginProtection().Handler(handler)
	return safeHeaders(http.MaxBytesHandler(handler, maxFormBytes))
}

func safeHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Every page shows its visitor's cart, so no cache may keep one.
		w.Header().Set("Cache-Control", "private, no-store")
		w.Header().Set("Content-Security-Policy",
			"default-src 'self'; img-src 'self' https:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		next.ServeHTTP(w, r)
	})
}

func cacheable(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "public, max-age=3600")
		next.ServeHTTP(w, r)
	})
}
