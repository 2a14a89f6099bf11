package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

// A Query selects and orders variants. A variant must meet every condition
// that is set, and one value of each list.
type Query struct {
	ProductIDs   []int64             `json:",omitzero"`
	VariantIDs   []int64             `json:",omitzero"`
	BrandIDs     []int64             `json:",omitzero"`
	CategoryIDs  []int64             `json:",omitzero"`
	SKUs         []string            `json:",omitzero"`
	Words        []string            `json:",omitzero"` // folded; all must occur
	AnyWord      bool                `json:",omitzero"` // one of Words is enough
	Facets       map[string][]string `json:",omitzero"` // folded values by folded facet name
	Attribute    AttributeFilter     `json:",omitzero"`
	Featured     bool                `json:",omitzero"`
	Main         bool                `json:",omitzero"`
	Available    *bool               `json:",omitzero"`
	Discounted   *bool               `json:",omitzero"`
	HasImages    *bool               `json:",omitzero"`
	Price        Range               `json:",omitzero"` // in cents
	Discount     Range               `json:",omitzero"` // in hundredths of a percent
	Stock        Range               `json:",omitzero"`
	Updated      Range               `json:",omitzero"` // in Unix seconds
	PartnerToken string              `json:",omitzero"`
	OneEach      bool                `json:",omitzero"` // keep only the first matching variant of a product
	Sort         Sort                `json:",omitzero"`
	Descending   bool                `json:",omitzero"`
}

// An AttributeFilter asks for one attribute that meets all three lists.
type AttributeFilter struct {
	IDs           []int64
	Names, Values []string
}

// A Range holds its ends. A nil end is open.
type Range struct{ Min, Max *int64 }

func (r Range) holds(n int64) bool {
	return (r.Min == nil || n >= *r.Min) && (r.Max == nil || n <= *r.Max)
}

// Sort is one of the API's product sort keys. Any other keeps the order of the seed.
type Sort string

// The sort keys.
const (
	ByName      Sort = "NAME"
	ByPrice     Sort = "PRICE"
	BySales     Sort = "SALES"
	ByDiscount  Sort = "DISCOUNT"
	ByRelease   Sort = "RELEASE_DATE"
	ByStock     Sort = "STOCK"
	ByRandom    Sort = "RANDOM" // a fixed shuffle, so that pages fit together
	ByRelevance Sort = "RELEVANCE"
)

func allows[T comparable](values []T, value T) bool {
	return len(values) == 0 || slices.Contains(values, value)
}

func agrees(want *bool, is bool) bool { return want == nil || *want == is }

func (q *Query) matchesProduct(p *Product) bool {
	inCategory := func(c *Category) bool { return slices.Contains(q.CategoryIDs, c.ID) }
	found := countWords(p.keywords, q.Words)
	return (len(q.BrandIDs) == 0 || p.Brand != nil && slices.Contains(q.BrandIDs, p.Brand.ID)) &&
		(len(q.CategoryIDs) == 0 || slices.ContainsFunc(p.Trail(), inCategory)) &&
		(!q.Featured || p.Featured) &&
		(found == len(q.Words) || q.AnyWord && found > 0) &&
		q.Updated.holds(p.Released.Unix())
}

func countWords(text string, words []string) (found int) {
	for _, word := range words {
		if strings.Contains(text, word) {
			found++
		}
	}
	return found
}

func (c *Catalog) matchesVariant(q *Query, v *Variant, price shopdata.Cents) bool {
	return allows(q.VariantIDs, v.ID) && allows(q.SKUs, v.SKU) &&
		(!q.Main || v.Main()) && agrees(q.Available, v.Stock > 0) &&
		agrees(q.Discounted, price < v.ListPrice()) && agrees(q.HasImages, len(v.Images) > 0) &&
		q.Price.holds(int64(price)) && q.Stock.holds(int64(v.Stock)) &&
		q.Discount.holds(100*int64(PercentOff(price, v.ListPrice()))) &&
		c.hasAttribute(v, q.Attribute) && hasFacets(v, q.Facets)
}

func (c *Catalog) hasAttribute(v *Variant, f AttributeFilter) bool {
	return len(f.IDs)+len(f.Names)+len(f.Values) == 0 || slices.ContainsFunc(v.Attributes, func(a shopdata.Attribute) bool {
		return allows(f.IDs, c.attributes[a.Name]) && allows(f.Names, a.Name) && allows(f.Values, a.Value)
	})
}

func hasFacets(v *Variant, facets map[string][]string) bool {
	for name, values := range facets {
		chosen := func(a shopdata.Attribute) bool { return Fold(a.Name) == name && slices.Contains(values, Fold(a.Value)) }
		if !slices.ContainsFunc(facetValues(v), chosen) {
			return false
		}
	}
	return true
}

// compare returns the query's order. Ties keep the order of the seed in both directions.
func (q *Query) compare(partner *Partner) func(a, b *Variant) int {
	sign := 1
	if q.Descending {
		sign = -1
	}
	if q.Sort == ByName {
		return func(a, b *Variant) int { return sign * cmp.Compare(a.Product.foldedName, b.Product.foldedName) }
	}
	return func(a, b *Variant) int { return sign * cmp.Compare(q.rank(a, partner), q.rank(b, partner)) }
}

func (q *Query) rank(v *Variant, partner *Partner) int64 {
	switch q.Sort {
	case ByPrice:
		return int64(v.PriceFor(partner))
	case BySales:
		return int64(v.Product.Sales)
	case ByDiscount:
		return int64(PercentOff(v.PriceFor(partner), v.ListPrice()))
	case ByRelease:
		return v.Product.Released.Unix()
	case ByStock:
		return int64(v.Stock)
	case ByRandom:
		return int64(uint32(v.ID) * 2654435761) // Knuth's multiplicative hash
	case ByRelevance:
		return int64(countWords(v.Product.foldedName, q.Words))
	default:
		return 0
	}
}
