// Package citest is a shop of one page. Its test is the one to copy: it holds a
// page to one round trip, no 429, and a visitor on every request.
package citest

import (
	"context"
	"html/template"
	"log/slog"
	"net/http"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/storefront"
)

var searchPage = template.Must(template.New("").Parse(
	`<h1>{{.Shop.Name}}</h1>{{range .Found.Products}}<p>{{.Name}}: {{.Prices.Price}}</p>{{end}}`))

// Handler serves /?q=WORDS, behind a proxy on a private network.
func Handler(client *vitrine.Client) http.Handler {
	shop := storefront.New(client)
	search := func(w http.ResponseWriter, r *http.Request) {
		var page struct {
			Shop  storefront.ShopInfo
			Found storefront.Listing
		}
		err := vitrine.Together(r.Context(),
			func(ctx context.Context) (err error) {
				page.Shop, err = shop.Content.Shop(ctx)
				return err
			},
			func(ctx context.Context) (err error) {
				page.Found, err = shop.Search.Products(ctx, r.FormValue("q"), storefront.ListingOptions{})
				return err
			})
		if err != nil {
			slog.Error("search failed", "error", err)
			http.Error(w, "A loja está fora do ar.", http.StatusServiceUnavailable)
			return
		}
		_ = searchPage.Execute(w, page)
	}
	return vitrine.Middleware(vitrine.BehindProxies())(http.HandlerFunc(search))
}
