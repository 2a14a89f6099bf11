// Pacing sends one shopper's burst of six queries to a mock of the API, with
// plain net/http and then with the SDK, and prints what the mock received.
//
// Usage:
//
//	go run ./examples/pacing
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/netip"
	"os"
	"strings"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
)

// queries are what one page might need.
var queries = []string{
	`{ shop { name } }`,
	`{ menuGroups(url: "/") { name } }`,
	`{ banners(first: 5) { nodes { title } } }`,
	`{ categories(first: 5) { nodes { name } } }`,
	`{ product(productId: 1001) { productName } }`,
	`{ productRecommendations(productId: 1001) { productName } }`,
}

var shopper = netip.MustParseAddr("203.0.113.7")

// A sender runs one query for the shopper.
type sender func(ctx context.Context, query string) error

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	mock, err := mockserver.New()
	if err != nil {
		return err
	}
	defer mock.Close()
	fmt.Fprintf(out, "One shopper sends %d queries at once. The API takes one request every 0.5 s.\n", len(queries))

	printTimeline(out, "Plain net/http", burst(ctx, mock, plain(mock)))

	for _, merging := range []bool{true, false} {
		client, err := vitrine.New(vitrine.Config{
			Token: mockserver.DefaultToken, Endpoint: mock.Endpoint(), Transport: mock.Transport(),
			DisableMerging: !merging,
		})
		if err != nil {
			return err
		}
		title := "With vitrine"
		if !merging {
			title += ", merging turned off to show the pacing"
		}
		printTimeline(out, title, burst(vitrine.WithVisitor(ctx, shopper), mock, func(ctx context.Context, query string) error {
			return client.Do(ctx, vitrine.Request{Query: query}, nil)
		}))
		client.Close()
	}
	return nil
}

func plain(mock *mockserver.Server) sender {
	client := &http.Client{Transport: mock.Transport()}
	return func(ctx context.Context, query string) error {
		body := strings.NewReader(fmt.Sprintf(`{"query": %q}`, query))
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, mock.Endpoint(), body)
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("TCS-Access-Token", mockserver.DefaultToken)
		request.Header.Set("X-Forwarded-For", shopper.String())
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("status %d", response.StatusCode)
		}
		return nil
	}
}
