package catalog

import (
	"cmp"
	"encoding/json"
	"slices"
	"sync"

	"github.com/maypok86/otter/v2"

	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

// listingBytes bounds the memory that remembered listings hold, by estimate.
const listingBytes = 64 << 20

// MaxQueryBytes bounds a query as JSON, since every product is held against all of its values.
const MaxQueryBytes = 16 << 10

// A Listing is the result of a query. It is shared, and must not be changed.
type Listing struct {
	Variants []*Variant
	// Facets counts the listing's products under each brand, category and attribute.
	Facets func() []Facet
}

// A Facet is one way to narrow a listing.
type Facet struct {
	Name   string
	Values []FacetValue
}

// A FacetValue is how many products choosing it would leave.
type FacetValue struct {
	Name     string
	Products int
}

func newListingCache() *otter.Cache[string, *Listing] {
	return otter.Must(&otter.Options[string, *Listing]{
		MaximumWeight: listingBytes,
		Weigher:       func(key string, l *Listing) uint32 { return uint32(2048 + len(key) + 8*cap(l.Variants)) },
		Executor:      func(upkeep func()) { upkeep() }, // no goroutine, so nothing to close
	})
}

// List runs a query. The result is remembered, so each further page of it costs only its own size.
// A query of more than MaxQueryBytes gives nil.
func (c *Catalog) List(q Query) *Listing {
	key, _ := json.Marshal(&q) // strings, integers and booleans cannot fail
	if len(key) > MaxQueryBytes {
		return nil
	}
	if listing, ok := c.listings.GetIfPresent(string(key)); ok {
		return listing
	}
	variants := c.run(&q)
	listing := &Listing{Variants: variants, Facets: sync.OnceValue(func() []Facet { return countFacets(variants) })}
	c.listings.Set(string(key), listing)
	return listing
}

func (c *Catalog) run(q *Query) []*Variant {
	partner := c.Partner(q.PartnerToken)
	var found []*Variant
	for _, p := range c.candidates(q) {
		if p == nil || !q.matchesProduct(p) {
			continue
		}
		for _, v := range p.Variants {
			if c.matchesVariant(q, v, v.PriceFor(partner)) {
				if found = append(found, v); q.OneEach {
					break
				}
			}
		}
	}
	slices.SortStableFunc(found, q.compare(partner))
	return found
}

// candidates spares a query by product id the scan. An unknown id gives nil.
func (c *Catalog) candidates(q *Query) []*Product {
	if len(q.ProductIDs) == 0 {
		return c.Products
	}
	var products []*Product
	for _, id := range slices.Compact(slices.Sorted(slices.Values(q.ProductIDs))) {
		products = append(products, c.products[id])
	}
	return products
}

func facetValues(v *Variant) []shopdata.Attribute {
	values := make([]shopdata.Attribute, 0, 2+len(v.Attributes))
	if category := v.Product.Category; category != nil {
		values = append(values, shopdata.Attribute{Name: "Categoria", Value: category.Name})
	}
	if brand := v.Product.Brand; brand != nil {
		values = append(values, shopdata.Attribute{Name: "Marca", Value: brand.Name})
	}
	return append(values, v.Attributes...)
}

// countFacets takes one variant for each product, and counts over all of that product's variants.
func countFacets(listed []*Variant) []Facet {
	type tally struct {
		last     *Product
		products int
	}
	tallies := map[shopdata.Attribute]tally{}
	var seen []shopdata.Attribute
	for _, first := range listed {
		for _, v := range first.Product.Variants {
			for _, value := range facetValues(v) {
				if t := tallies[value]; t.last != v.Product {
					if t.last == nil {
						seen = append(seen, value)
					}
					tallies[value] = tally{last: v.Product, products: t.products + 1}
				}
			}
		}
	}
	var facets []Facet
	for _, value := range seen {
		i := slices.IndexFunc(facets, func(f Facet) bool { return f.Name == value.Name })
		if i < 0 {
			i, facets = len(facets), append(facets, Facet{Name: value.Name})
		}
		facets[i].Values = append(facets[i].Values, FacetValue{value.Value, tallies[value].products})
	}
	for _, facet := range facets {
		slices.SortStableFunc(facet.Values, func(a, b FacetValue) int { return cmp.Compare(b.Products, a.Products) })
	}
	return facets
}
