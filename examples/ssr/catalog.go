package main

import (
	"context"
	"net/http"
	"strings"

	"github.com/vitrine-go/vitrine/storefront"
)

// maxSearchLength keeps a pasted page from reaching the API.
const maxSearchLength = 200

func showHome(ctx context.Context, v *visit) error {
	var page struct {
		Banners             []storefront.Banner
		BestSellers, Offers storefront.ProductList
	}
	shelf := storefront.ListOptions{PageSize: 8}
	err := v.load(ctx,
		func(ctx context.Context) (err error) {
			filter := storefront.ProductFilter{OnlyAvailable: true, Sort: storefront.SortBestSelling}
			page.BestSellers, err = v.shop.Products.List(ctx, filter, shelf)
			return err
		},
		optional(func(ctx context.Context) (err error) {
			filter := storefront.ProductFilter{OnlyAvailable: true, OnlyDiscounted: true, Sort: storefront.SortDiscount}
			page.Offers, err = v.shop.Products.List(ctx, filter, shelf)
			return err
		}),
		optional(func(ctx context.Context) (err error) {
			page.Banners, err = v.shop.Content.Banners(ctx)
			return err
		}))
	if err != nil {
		return err
	}
	return v.render("home.html", page)
}

// showPath shows whatever the store has at a path: a product, a listing or a redirect.
func showPath(ctx context.Context, v *visit) error {
	var (
		page    storefront.Page
		quote   shippingQuote
		options = v.listingOptions()
		choices = v.choices()
	)
	err := v.load(ctx,
		func(ctx context.Context) (err error) {
			page, err = v.shop.Pages.Resolve(ctx, v.r.URL.Path, options, choices...)
			return err
		},
		func(ctx context.Context) error {
			// The CEP form sends the variant too, so that the quote need not wait for the product.
			variant, _ := v.variant()
			quote = v.quoteShipping(ctx, variant)
			return nil
		})
	if err != nil {
		return err
	}
	switch page.Kind {
	case storefront.PageProduct:
		product := newProductPage(page.Product, choices)
		if shown := product.Variant; shown.Available && shown.ID != quote.variant {
			quote = v.quoteShipping(ctx, shown.ID) // The link named no variant, or another.
		}
		product.Shipping = quote
		return v.render("product.html", product)
	case storefront.PageListing:
		return v.showListing(page.Listing, options)
	case storefront.PageRedirect:
		http.Redirect(v.w, v.r, withQuery(page.Redirect, v.r.URL.RawQuery), page.RedirectStatus)
		return nil
	}
	return storefront.ErrNotFound
}

// withQuery carries a link's filters and campaign tags over a redirect, unless
// the target has a query or a fragment of its own.
func withQuery(target storefront.Link, query string) string {
	if query == "" || strings.ContainsAny(string(target), "?#") {
		return string(target)
	}
	return string(target) + "?" + query
}

func showSearch(ctx context.Context, v *visit) error {
	typed := []rune(strings.TrimSpace(v.r.FormValue("q")))
	v.layout.Query = string(typed[:min(len(typed), maxSearchLength)])
	if v.layout.Query == "" {
		return v.redirect("/")
	}
	var found storefront.Listing
	options := v.listingOptions()
	err := v.load(ctx, func(ctx context.Context) (err error) {
		found, err = v.shop.Search.Products(ctx, v.layout.Query, options)
		return err
	})
	if err != nil {
		return err
	}
	if found.Redirect != "" {
		return v.redirect(string(found.Redirect))
	}
	found.Name = "Busca por “" + v.layout.Query + "”"
	return v.showListing(found, options)
}
