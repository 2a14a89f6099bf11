package main

import (
	"context"
	"net/http"
	"strings"

	"github.com/vitrine-go/vitrine/storefront"
)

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
		optional(func(ctx context.Context) (err error) {
			quote, err = v.quoteShipping(ctx)
			return err
		}))
	if err != nil {
		return err
	}
	switch page.Kind {
	case storefront.PageProduct:
		return v.render("product.html", newProductPage(page.Product, choices, quote))
	case storefront.PageListing:
		return v.render("listing.html", listingPage{page.Listing, options, v.r.Form})
	case storefront.PageRedirect:
		http.Redirect(v.w, v.r, string(page.Redirect), page.RedirectStatus)
		return nil
	}
	return storefront.ErrNotFound
}

func showSearch(ctx context.Context, v *visit) error {
	v.layout.Query = strings.TrimSpace(v.r.FormValue("q"))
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
	return v.render("listing.html", listingPage{found, options, v.r.Form})
}
