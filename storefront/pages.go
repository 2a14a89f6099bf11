package storefront

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/vitrine-go/vitrine"
)

// PageService turns the store's URLs into what they show.
type PageService struct{ scope *scope }

// PageKind says what is at a URL.
type PageKind string

// The kinds of page.
const (
	PageProduct  PageKind = "PRODUCT"
	PageListing  PageKind = "HOTSITE"
	PageRedirect PageKind = "REDIRECT"
	PageBuyList  PageKind = "BUY_LIST"
	PagePartner  PageKind = "PARTNER"
)

// Page is what is at a URL. Kind says which other fields are set; a buy list or
// a partner's page sets none.
type Page struct {
	Kind           PageKind
	Product        Product
	Listing        Listing
	Redirect       Link
	RedirectStatus int // for http.Redirect
}

// route is the API's account of a URL.
type route struct {
	Kind         PageKind `json:"kind"`
	ProductAlias string   `json:"productAlias"`
	Redirect     Link     `json:"redirectUrl"`
	RedirectCode string   `json:"redirectCode"`
}

// Resolve returns what is at path, or [ErrNotFound]. The options apply if it is
// a listing, and the choices if it is a product.
//
// It takes one request, which it shares with the rest of a [vitrine.Together]:
// it asks what the path is, and at once for what the path could be.
func (s PageService) Resolve(ctx context.Context, path string, opts ListingOptions, choices ...Choice) (Page, error) {
	path = trimPath(path)
	plain := s.scope.withoutFields()
	id := productIDIn(path)
	product := ahead[Product]{fetch: func(ctx context.Context) (Product, error) {
		return ProductService(s).Get(ctx, id, choices...)
	}}
	listing := ahead[Listing]{fetch: func(ctx context.Context) (Listing, error) {
		return PageService{plain}.Listing(ctx, path, opts)
	}}

	var found route
	calls := []func(context.Context) error{func(ctx context.Context) (err error) {
		found, err = get[route](ctx, plain, "Route", object{"url": "/" + path})
		return err
	}}
	if id != 0 {
		calls = append(calls, product.start)
	}
	if id == 0 || !strings.HasPrefix(path, "produto/") {
		calls = append(calls, listing.start)
	}
	err := vitrine.Together(ctx, calls...)
	if err != nil {
		return Page{}, err
	}

	page := Page{Kind: found.Kind}
	switch found.Kind {
	case PageProduct:
		if named := productIDIn(found.ProductAlias); named != 0 && named != id {
			page.Product, err = ProductService(s).Get(ctx, named, choices...)
		} else {
			page.Product, err = product.result(ctx)
		}
	case PageListing:
		page.Listing, err = listing.result(ctx)
	case PageRedirect:
		page.Redirect, page.RedirectStatus = found.Redirect, redirectStatus(found.RedirectCode)
	case "NOT_FOUND", "":
		return Page{}, failed("Route", ErrNotFound)
	}
	return page, err
}

// ahead is a call that may be made before it is known to be needed. Its error
// matters only to whoever asks for its result.
type ahead[T any] struct {
	fetch func(context.Context) (T, error)
	once  sync.Once
	value T
	err   error
}

func (a *ahead[T]) start(ctx context.Context) error {
	a.once.Do(func() { a.value, a.err = a.fetch(ctx) })
	return nil
}

func (a *ahead[T]) result(ctx context.Context) (T, error) {
	_ = a.start(ctx)
	return a.value, a.err
}

func trimPath(path string) string {
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	return strings.Trim(path, "/")
}

var trailingID = regexp.MustCompile(`(?:^|[-/])(\d{1,18})$`)

// productIDIn returns the id that ends a product's slug, or zero.
func productIDIn(slug string) ProductID {
	match := trailingID.FindStringSubmatch(slug)
	if match == nil {
		return 0
	}
	id, _ := strconv.ParseInt(match[1], 10, 64) // 18 digits always fit
	return ProductID(id)
}

// redirectStatus falls back to a redirect that browsers do not remember.
func redirectStatus(code string) int {
	if status, err := strconv.Atoi(code); err == nil && status/100 == 3 {
		return status
	}
	return http.StatusFound
}

// Listing returns the category, brand or campaign at path. The API calls these
// hotsites.
func (s PageService) Listing(ctx context.Context, path string, opts ListingOptions) (Listing, error) {
	return s.scope.listing(ctx, "Listing", object{"url": cmp.Or(trimPath(path), "/")}, opts)
}

// Hotsite says where one of the store's listings is.
type Hotsite struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	Link Link   `json:"link"`
	Kind string `json:"kind"` // such as CATEGORY or BRAND
}

// Hotsites returns all the store's listings, at a request for every 50.
func (s PageService) Hotsites(ctx context.Context) ([]Hotsite, error) {
	return collect[Hotsite](ctx, s.scope, "Hotsites", nil)
}
