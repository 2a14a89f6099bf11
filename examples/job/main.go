// Job exports a store's catalogue as CSV. No shopper asked for it, so it runs
// in the server's own lane.
//
// Usage:
//
//	go run ./examples/job > catalogue.csv
//
// It reads its own mock of the API, unless WAKE_TOKEN holds a store's token.
// WAKE_ENDPOINT then replaces the API's URL.
package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/storefront"
)

func main() {
	config := vitrine.Config{Token: os.Getenv("WAKE_TOKEN"), Endpoint: os.Getenv("WAKE_ENDPOINT")}
	if err := run(context.Background(), config, os.Stdout); err != nil {
		log.Fatal("the export is incomplete: ", err)
	}
}

func run(ctx context.Context, config vitrine.Config, out io.Writer) error {
	if config.Token == "" {
		mock, err := mockserver.New()
		if err != nil {
			return err
		}
		defer mock.Close()
		config = vitrine.Config{Token: mockserver.DefaultToken, Endpoint: mock.Endpoint(), Transport: mock.Transport()}
	}
	client, err := vitrine.New(config)
	if err != nil {
		return err
	}
	defer client.Close()
	return export(ctx, storefront.New(client), out)
}

// export holds one page of products at a time, and gets the next every half second.
func export(ctx context.Context, shop *storefront.Shop, out io.Writer) error {
	rows := csv.NewWriter(out)
	if err := rows.Write([]string{"id", "sku", "name", "price", "stock", "link"}); err != nil {
		return err
	}
	ctx = vitrine.AsServer(ctx)
	for product, err := range shop.Products.All(ctx, storefront.ProductFilter{}) {
		if err != nil {
			return err
		}
		err = rows.Write([]string{
			fmt.Sprint(product.ID), product.SKU, product.Name,
			product.Prices.Price.Decimal(), fmt.Sprint(product.Stock), string(product.Link),
		})
		if err != nil {
			return err
		}
	}
	rows.Flush()
	return rows.Error()
}
