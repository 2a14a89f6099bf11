// Ssr is a small server-rendered store, from the front page to a placed order.
//
// Usage:
//
//	go run ./examples/ssr [-addr HOST:PORT] [-dev]
//
// It starts its own mock of the API, unless WAKE_TOKEN holds a store's token.
// WAKE_ENDPOINT then replaces the API's URL. With REDIS_URL, its replicas share
// each visitor's limit.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/vitrine-go/vitrine/mockserver/shopdata"
	"github.com/vitrine-go/vitrine/storefront"
)

type settings struct {
	addr                      string
	dev                       bool
	token, endpoint, redisURL string
}

func main() {
	s := settings{token: os.Getenv("WAKE_TOKEN"), endpoint: os.Getenv("WAKE_ENDPOINT"), redisURL: os.Getenv("REDIS_URL")}
	flag.StringVar(&s.addr, "addr", "127.0.0.1:8080", "`HOST:PORT` to listen on")
	flag.BoolVar(&s.dev, "dev", false, "send Server-Timing, warn of serial calls, and allow cookies over plain HTTP")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	if err := run(ctx, s, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "ssr:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, s settings, out io.Writer) error {
	api, err := connect(s)
	if err != nil {
		return err
	}
	defer api.close() // After serve, so that an order under way gets its answer.

	listener, err := net.Listen("tcp", s.addr)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Store:    http://%s/\n", listener.Addr())
	if api.mockURL != "" {
		fmt.Fprintf(out, "Mock API: %s/ draws the requests that it receives\n", api.mockURL)
		fmt.Fprintf(out, "Log in:   %s / %s\n", shopdata.CustomerEmail, shopdata.CustomerPassword)
	}
	store := &store{shop: storefront.New(api.client), dev: s.dev, demo: api.mockURL != ""}
	return serve(ctx, listener, store.handler())
}

// serve serves until ctx ends, and then lets the requests under way finish.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	const longestRequest = orderTimeout + 10*time.Second
	server := &http.Server{
		Handler:        handler,
		ReadTimeout:    10 * time.Second,
		WriteTimeout:   longestRequest,
		IdleTimeout:    2 * time.Minute,
		MaxHeaderBytes: 32 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestRequest)
	defer cancel()
	return server.Shutdown(ctx)
}
