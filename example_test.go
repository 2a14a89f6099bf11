package vitrine_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strconv"
	"time"

	"github.com/Khan/genqlient/graphql"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/storefront"
)

// mockClient returns a client of a mock of its own, and a shopper's context.
// In a handler, that context is the request's, behind vitrine.Middleware.
func mockClient(hook vitrine.Hook, options ...mockserver.Option) (context.Context, *vitrine.Client) {
	mock, err := mockserver.New(options...)
	if err != nil {
		log.Fatal(err)
	}
	client, err := vitrine.New(vitrine.Config{Token: mockserver.DefaultToken, Endpoint: mock.Endpoint(), Transport: mock.Transport(), Hook: hook})
	if err != nil {
		log.Fatal(err)
	}
	return vitrine.WithVisitor(context.Background(), netip.MustParseAddr("203.0.113.7")), client
}

func ExampleNew() {
	client, err := vitrine.New(vitrine.Config{Token: os.Getenv("WAKE_TOKEN")})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
}

func ExampleClient_Do() {
	ctx, client := mockClient(nil)
	defer client.Close()

	var data struct {
		Product struct{ ProductName string }
	}
	err := client.Do(ctx, vitrine.Request{
		Query:     `query($id: Long!) { product(productId: $id) { productName } }`,
		Variables: map[string]any{"id": 1001},
	}, &data)
	fmt.Println(data.Product.ProductName, err)
	// Output: Abajur Ipê Edição Especial <nil>
}

func ExampleClient_HTTPClient() {
	ctx, client := mockClient(nil)
	defer client.Close()

	api := graphql.NewClient(client.Endpoint(), client.HTTPClient())

	var data struct{ Product struct{ ProductID int } }
	err := api.MakeRequest(ctx, &graphql.Request{Query: `{ product(productId: 1001) { productId } }`}, &graphql.Response{Data: &data})
	fmt.Println(data.Product.ProductID, err)
	// Output: 1001 <nil>
}

func ExampleMiddleware() {
	var handler http.Handler = http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		fmt.Println(vitrine.VisitorFromContext(r.Context()))
	})
	handler = vitrine.Middleware(vitrine.BehindProxies(netip.MustParsePrefix("10.0.0.0/8")))(handler)

	request := httptest.NewRequest(http.MethodGet, "/", nil)
	request.RemoteAddr = "10.0.0.2:4000"
	request.Header.Set("X-Forwarded-For", "1.2.3.4, 203.0.113.7, 10.0.0.9") // The first is the shopper's own claim.
	handler.ServeHTTP(httptest.NewRecorder(), request)
	// Output: 203.0.113.7 true
}

func ExampleTogether() {
	ctx, client := mockClient(nil)
	defer client.Close()
	shop := storefront.New(client)

	var product storefront.Product
	var related []storefront.ProductSummary
	err := vitrine.Together(ctx,
		func(ctx context.Context) (err error) {
			product, err = shop.Products.Get(ctx, 1001)
			return err
		},
		func(ctx context.Context) error {
			related, _ = shop.Products.Recommendations(ctx, 1001, 4) // The page can do without these.
			return nil
		},
	)
	fmt.Println(product.Prices.Price, len(related), err)
	// Output: R$ 1.299,90 4 <nil>
}

func ExampleCacheFor() {
	ctx, client := mockClient(nil)
	defer client.Close()
	shop := storefront.New(client)

	for range 3 {
		if _, err := shop.Content.Menus(vitrine.CacheFor(ctx, 10*time.Minute), "/"); err != nil {
			log.Panic(err)
		}
	}
	fmt.Println(client.Stats().Requests, "request")
	// Output: 1 request
}

func ExampleAsServer() {
	_, client := mockClient(nil)
	defer client.Close()

	ctx := vitrine.AsServer(context.Background())
	_, err := storefront.New(client).Content.Shop(ctx)
	fmt.Println(err)
	// Output: <nil>
}

func ExampleRateLimitError() {
	ctx, client := mockClient(nil, mockserver.WithFault(mockserver.Fault{Kind: mockserver.TooManyRequests, RetryAfter: "1800"}))
	defer client.Close()
	w := httptest.NewRecorder()

	_, err := storefront.New(client).Content.Shop(ctx)
	if limited, ok := errors.AsType[*vitrine.RateLimitError](err); ok {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(limited.RetryAfter.Seconds()))))
		w.WriteHeader(http.StatusTooManyRequests)
	}
	fmt.Println(w.Code, w.Header().Get("Retry-After"))
	// Output: 429 1800
}
