package main

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/vitrine-go/vitrine/storefront"
)

// maxFilterBytes is more than all the boxes of a listing send.
const maxFilterBytes = 2 << 10

type sortOrder struct {
	Value storefront.Sort
	Name  string
}

var sortOrders = []sortOrder{
	{storefront.SortDefault, "Relevância"},
	{storefront.SortBestSelling, "Mais vendidos"},
	{storefront.SortNewest, "Lançamentos"},
	{storefront.SortPriceAsc, "Menor preço"},
	{storefront.SortPriceDesc, "Maior preço"},
	{storefront.SortDiscount, "Maior desconto"},
	{storefront.SortName, "Nome"},
}

// listingOptions reads ?filtro=Cor:Azul&min=50&max=99,90&ordem=price-asc&pagina=2.
// A value that cannot be read is left out, so an old link still shows products.
func (v *visit) listingOptions() storefront.ListingOptions {
	options := storefront.ListingOptions{Filters: map[string][]string{}, Page: v.pageNumber()}
	room := maxFilterBytes
	for _, filter := range v.r.Form["filtro"] {
		if field, value, ok := strings.Cut(filter, ":"); ok && len(filter) <= room {
			room -= len(filter)
			options.Filters[field] = append(options.Filters[field], value)
		}
	}
	options.MinPrice, _ = storefront.ParseMoney(v.r.FormValue("min"))
	options.MaxPrice, _ = storefront.ParseMoney(v.r.FormValue("max"))
	sort := storefront.Sort(v.r.FormValue("ordem"))
	if slices.ContainsFunc(sortOrders, func(known sortOrder) bool { return known.Value == sort }) {
		options.Sort = sort
	}
	return options
}

func (v *visit) pageNumber() int {
	page, _ := strconv.Atoi(v.r.FormValue("pagina"))
	return max(page, 1)
}

func (v *visit) showListing(listing storefront.Listing, options storefront.ListingOptions) error {
	page := listingPage{listing, options, v.r.Form}
	return v.renderPaged("listing.html", page, page.Pager())
}

// listingPage is a category or a search, with what the shopper asked of it.
type listingPage struct {
	storefront.Listing
	Options storefront.ListingOptions
	query   url.Values
}

func (listingPage) SortOrders() []sortOrder { return sortOrders }

// Filtered also hides the facets' counts, which can be those of the whole listing.
func (p listingPage) Filtered() bool {
	return len(p.Options.Filters) > 0 || p.Options.MinPrice != 0 || p.Options.MaxPrice != 0
}

func (p listingPage) Pager() pager { return pager{p.Page, p.Pages, p.query} }

// A pager links to the other pages of a list, keeping the rest of the query.
type pager struct {
	Page, Pages int
	query       url.Values
}

func (p pager) Link(page int) string {
	query := url.Values{}
	maps.Copy(query, p.query)
	query.Set("pagina", strconv.Itoa(page))
	return "?" + query.Encode()
}

// renderPaged renders a page of a list. A link past the list's end goes to its last page.
func (v *visit) renderPaged(name string, data any, at pager) error {
	if last := max(at.Pages, 1); at.Page > last {
		return v.redirect(localPath(v.r.URL.EscapedPath() + at.Link(last)))
	}
	return v.render(name, data)
}
