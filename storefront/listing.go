package storefront

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

const (
	defaultPageSize = 24
	// maxOffset is how far the API pages by number.
	maxOffset = 10_000
)

// Sort is an order of products. Its values are fit for a URL.
type Sort string

// The orders of products.
const (
	SortDefault     Sort = "" // relevance in a search, and the store's choice in a listing
	SortName        Sort = "name"
	SortPriceAsc    Sort = "price-asc"
	SortPriceDesc   Sort = "price-desc"
	SortBestSelling Sort = "best-selling"
	SortNewest      Sort = "newest"
	SortDiscount    Sort = "discount"
)

var sortArguments = map[Sort]struct{ key, direction string }{
	SortDefault:     {},
	SortName:        {"NAME", "ASC"},
	SortPriceAsc:    {"PRICE", "ASC"},
	SortPriceDesc:   {"PRICE", "DESC"},
	SortBestSelling: {"SALES", "DESC"},
	SortNewest:      {"RELEASE_DATE", "DESC"},
	SortDiscount:    {"DISCOUNT", "DESC"},
}

func (s Sort) addTo(variables object) (object, error) {
	arguments, ok := sortArguments[s]
	if !ok {
		return nil, invalid("%.40q is not a sort order", s)
	}
	variables["sortKey"], variables["sortDirection"] = arguments.key, arguments.direction
	return variables, nil
}

// ListingOptions narrows, orders and pages a [Listing].
type ListingOptions struct {
	// Filters holds the values chosen for each facet, by its Field.
	Filters            map[string][]string
	MinPrice, MaxPrice Money
	Sort               Sort
	Page               int // from 1; the first unless set
	PageSize           int // at most 50; 24 unless set
}

// Listing is a page of products from a category, brand, campaign or search.
type Listing struct {
	Name     string           `json:"name"` // empty in a search
	Products []ProductSummary `json:"products"`
	Total    int              `json:"total"` // products over all pages
	Page     int              `json:"page"`
	Pages    int              `json:"pages"` // those that can be reached: the API stops at 10,000 products
	Facets   []Facet          `json:"facets"`
	// MinPrice and MaxPrice are the range for a price filter.
	MinPrice    Money        `json:"minPrice"`
	MaxPrice    Money        `json:"maxPrice"`
	Breadcrumbs []Breadcrumb `json:"breadcrumbs"`
	SEO         []MetaTag    `json:"seo"`
	Banners     []Banner     `json:"banners"`
	Blocks      []Block      `json:"blocks"`
	// Redirect is set when the store sends a search term to a page of its own.
	Redirect Link `json:"redirect"`
}

// Facet is a way to narrow a listing, such as by colour.
type Facet struct {
	Field  string       `json:"field"`
	Values []FacetValue `json:"values"`
}

// FacetValue is one value of a [Facet].
type FacetValue struct {
	Name     string `json:"name"`
	Count    int    `json:"count"`
	Selected bool   `json:"selected"` // it is in ListingOptions.Filters
}

// Breadcrumb is one step of the way from the home page.
type Breadcrumb struct {
	Text string `json:"text"`
	Link Link   `json:"link"`
}

// MetaTag is an entry for a page's head, such as its title or description.
type MetaTag struct {
	Type    string `json:"type"`
	Name    string `json:"name"`
	Content string `json:"content"`
}

// listingResult is a Listing as the API nests it.
type listingResult struct {
	Listing
	Found        connection[ProductSummary] `json:"found"`
	Aggregations struct {
		MinPrice Money   `json:"minimumPrice"`
		MaxPrice Money   `json:"maximumPrice"`
		Facets   []Facet `json:"facets"`
	} `json:"aggregations"`
}

// listing runs one of the operations that answer with a Listing.
func (s *scope) listing(ctx context.Context, operation string, variables object, opts ListingOptions) (Listing, error) {
	page, sizeErr := numberedPage(opts.Page, opts.PageSize, defaultPageSize)
	variables["offset"], variables["limit"] = page.offset(), min(page.size, maxOffset-page.offset())
	variables["minimumPrice"], variables["maximumPrice"] = opts.MinPrice, opts.MaxPrice
	variables["filters"] = facetFilters(opts.Filters)
	variables, err := opts.Sort.addTo(variables)
	if err = cmp.Or(sizeErr, err); err != nil {
		return Listing{}, failed(operation, err)
	}

	result, err := get[listingResult](ctx, s, operation, variables)
	listing := result.Listing
	listing.Products, listing.Total = result.Found.Items, result.Found.Total
	listing.Page, listing.Pages = page.number, page.count(listing.Total)
	listing.MinPrice, listing.MaxPrice = result.Aggregations.MinPrice, result.Aggregations.MaxPrice
	listing.Facets = result.Aggregations.Facets
	for _, facet := range listing.Facets {
		for i, value := range facet.Values {
			facet.Values[i].Selected = slices.Contains(opts.Filters[facet.Field], value.Name)
		}
	}
	return listing, err
}

// facetFilters sorts the filters, so that equal ones share a cache entry.
func facetFilters(chosen map[string][]string) []object {
	var filters []object
	for _, field := range slices.Sorted(maps.Keys(chosen)) {
		if values := chosen[field]; len(values) > 0 {
			filters = append(filters, object{"field": field, "values": slices.Sorted(slices.Values(values))})
		}
	}
	return filters
}

func pageSize(size, unlessSet int) (int, error) {
	if size < 0 || size > maxPageSize {
		return 0, invalid("the page size %d is not from 1 to %d", size, maxPageSize)
	}
	return cmp.Or(size, unlessSet), nil
}

// pagination is a page of a list that is paged by number.
type pagination struct{ number, size int }

func numberedPage(number, size, sizeUnlessSet int) (pagination, error) {
	size, err := pageSize(size, sizeUnlessSet)
	if err != nil {
		return pagination{}, err
	}
	page := pagination{max(number, 1), size}
	if page.number > page.count(maxOffset) {
		return pagination{}, invalid("page %d is past the first %d items, where paging stops", number, maxOffset)
	}
	return page, nil
}

func (p pagination) offset() int { return (p.number - 1) * p.size }

// count returns how many pages of total items can be reached.
func (p pagination) count(total int) int { return (min(total, maxOffset) + p.size - 1) / p.size }
