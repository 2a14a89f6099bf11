// Quickstart is the smallest shop: one page, two calls, one round trip.
//
// Usage, with the mock's command running:
//
//	WAKE_TOKEN=mock-token WAKE_ENDPOINT=http://127.0.0.1:8090/graphql go run ./examples/quickstart
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/storefront"
)

func main() {
	client, err := vitrine.New(vitrine.Config{Token: os.Getenv("WAKE_TOKEN"), Endpoint: os.Getenv("WAKE_ENDPOINT")})
	if err != nil {
		log.Fatal(err)
	}
	visitors := vitrine.Middleware(vitrine.FromPeer()) // Behind a proxy: vitrine.BehindProxies().
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", visitors(page(storefront.New(client)))))
}

func page(shop *storefront.Shop) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var info storefront.ShopInfo
		var product storefront.Product
		err := vitrine.Together(r.Context(), // One request for both.
			func(ctx context.Context) (err error) { info, err = shop.Content.Shop(ctx); return },
			func(ctx context.Context) (err error) { product, err = shop.Products.Get(ctx, 1001); return },
		)
		if err != nil {
			log.Print(err)
			http.Error(w, "Tente de novo em instantes.", http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		fmt.Fprintf(w, "%s: %s, %s\n", info.Name, product.Name, product.Prices.Price)
	}
}
