// Probe finds out how a store's rate limiter behaves, and prints the
// vitrine.Limit to use with it.
//
// Usage:
//
//	WAKE_TOKEN=... go run ./examples/probe -endpoint URL
//
// It sends at most twelve queries for the shop's name, with no X-Forwarded-For,
// and stops at the first 429. They count against this machine's own address, so
// run it while nothing else here is calling the API.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
)

func main() {
	endpoint := flag.String("endpoint", "", "`URL` of the store's GraphQL API (required)")
	flag.Parse()
	if err := run(context.Background(), http.DefaultTransport, *endpoint, os.Getenv("WAKE_TOKEN"), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "probe:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, transport http.RoundTripper, endpoint, token string, out io.Writer) error {
	if u, err := url.Parse(endpoint); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New("-endpoint must be the API's http or https URL; it has no default")
	}
	if token = strings.TrimSpace(token); token == "" {
		return errors.New("set WAKE_TOKEN to the store's token")
	}
	// The SDK would pace these requests and retry the 429s, which are what the probe is after.
	p := prober{transport: transport, endpoint: endpoint, token: token, out: out}
	answers, err := p.probe(ctx)
	if err != nil {
		return err
	}
	p.report(answers)
	return nil
}
