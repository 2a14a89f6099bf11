// Mockserver serves a mock of the Wake Commerce Storefront API.
//
// Usage:
//
//	mockserver [-addr HOST:PORT] [-token T] [-policy P -limit N -window D] [-schema FILE] [-config FILE]
//
// It serves /graphql, /health, a live page at / and control endpoints under
// /_mock/. Run it with -h for every flag.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/vitrine-go/vitrine/mockserver"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	set, err := parse(args, out)
	if err != nil {
		return err
	}
	options, err := set.options()
	if err != nil {
		return err
	}
	mock, err := mockserver.New(options...)
	if err != nil {
		return err
	}
	defer mock.Close()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", set.Addr)
	if err != nil {
		return fmt.Errorf("addr: %w", err)
	}
	fmt.Fprintf(out, "API:       http://%[1]s/graphql\nLive page: http://%[1]s/\n", listener.Addr())

	server := &http.Server{Handler: mock, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
