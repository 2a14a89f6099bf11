package storefront

import "context"

// SearchService finds products by what a shopper types.
type SearchService struct{ scope *scope }

// Products returns a page of the products that match query, with their facets.
func (s SearchService) Products(ctx context.Context, query string, opts ListingOptions) (Listing, error) {
	return s.scope.listing(ctx, "Search", object{"query": query}, opts)
}

// Suggestions is what to offer under a search box.
type Suggestions struct {
	Terms    []string         `json:"terms"`
	Products []ProductSummary `json:"products"`
}

// Autocomplete returns up to limit suggestions for the start of a query. Zero
// leaves the number to the API.
func (s SearchService) Autocomplete(ctx context.Context, query string, limit int) (Suggestions, error) {
	return run[Suggestions](ctx, s.scope, "Autocomplete", object{"query": query, "limit": limit}, nil)
}

// SearchRecord describes a search that a shopper made.
type SearchRecord struct {
	Query    string `json:"query"`
	Page     int    `json:"page"`
	PageSize int    `json:"pageSize"`
	Total    int    `json:"totalResults"`
	URL      string `json:"pageUrl,omitempty"`
}

// Record adds a search to the store's reports. It is a mutation, so it takes a
// request of its own: keep it out of the page's way.
func (s SearchService) Record(ctx context.Context, search SearchRecord) error {
	return perform(ctx, s.scope, "RecordSearch", object{"input": search})
}
