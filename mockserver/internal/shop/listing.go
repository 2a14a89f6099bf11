package shop

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
)

const (
	listingPageSize = 24
	// maxListings bounds the work of one request, as each listing can scan the whole catalogue.
	maxListings = 1000
)

// list runs a query and hands the result to answer.
func (r *request) list(q catalog.Query, answer func(*catalog.Listing) any) any {
	if r.listed++; r.listed > maxListings {
		return overCeiling("product listings in one request", maxListings)
	}
	listing := r.catalog.List(q)
	if listing == nil {
		return overCeiling("bytes of filters and search words", catalog.MaxQueryBytes)
	}
	return answer(listing)
}

func (r *request) productConnection(q catalog.Query, a args) any {
	return r.list(q, func(l *catalog.Listing) any {
		return connection(l.Variants, a, r.offers(r.catalog.Partner(q.PartnerToken)))
	})
}

func (c *call) products() any {
	f := c.args.Input("filters")
	price, attribute := f.Input("prices"), f.Input("attributes")
	q := catalog.Query{
		ProductIDs: slices.Concat(
			engine.Items[int64](f, "productId"), engine.Items[int64](f, "parentId"), engine.Items[int64](f, "sameParentAs")),
		VariantIDs:  slices.Concat(engine.Items[int64](f, "productVariantId"), variantIDsOf(engine.Items[string](f, "ean"))),
		BrandIDs:    engine.Items[int64](f, "brandId"),
		CategoryIDs: engine.Items[int64](f, "categoryId"),
		SKUs:        engine.Items[string](f, "sku"),
		Words:       catalog.Words(strings.Join(engine.Items[string](f, "search"), " ")),
		Attribute: catalog.AttributeFilter{
			IDs:    engine.Items[int64](attribute, "id"),
			Names:  engine.Items[string](attribute, "name"),
			Values: engine.Items[string](attribute, "value"),
		},
		Available:  optional[bool](f, "available"),
		HasImages:  optional[bool](f, "hasImages"),
		Discounted: optional[bool](price, "discounted"),
		Main:       f.Bool("mainVariant"),
		Price:      rangeIn(price, "price_gte", "price_lte"),
		Discount:   rangeIn(price, "discount_gte", "discount_lte"),
		Stock:      rangeIn(f, "stock_gte", "stock_lte"),
	}
	for name, end := range map[string]**int64{"updatedAt_gte": &q.Updated.Min, "updatedAt_lte": &q.Updated.Max} {
		if f.Has(name) {
			t, ok := parseTime(f.String(name))
			if !ok {
				return badInput("updatedAt_gte and updatedAt_lte take a date such as 2024-03-09 or 2024-03-09T08:15:00-03:00.")
			}
			*end = new(t.Unix())
		}
	}
	return c.productConnection(ordered(q, c.args), c.args)
}

func optional[T any](a args, name string) *T {
	if value, ok := a[name].(T); ok {
		return &value
	}
	return nil
}

func rangeIn(a args, low, high string) catalog.Range {
	return catalog.Range{Min: optional[int64](a, low), Max: optional[int64](a, high)}
}

// ordered applies the sort and the partner of a products field.
func ordered(q catalog.Query, a args) catalog.Query {
	if a.Has("sortKey") {
		q.Sort = catalog.Sort(a.String("sortKey"))
		q.Descending = q.Sort == catalog.ByRelevance
	}
	if a.Has("sortDirection") && q.Sort != catalog.ByRelevance {
		q.Descending = a.String("sortDirection") == "DESC"
	}
	if a.Has("partnerAccessToken") {
		q.PartnerToken = a.String("partnerAccessToken")
	}
	return q
}

// narrowed applies the facets and the price range that a shopper chose.
func narrowed(q catalog.Query, a args) catalog.Query {
	q.OneEach = !a.Has("onlyMainVariant") || a.Bool("onlyMainVariant")
	q.Price = rangeIn(a, "minimumPrice", "maximumPrice")
	q.Facets = map[string][]string{}
	for _, filter := range engine.Items[args](a, "filters") {
		name := catalog.Fold(filter.String("field"))
		for _, value := range engine.Items[string](filter, "values") {
			q.Facets[name] = append(q.Facets[name], catalog.Fold(value))
		}
	}
	return ordered(q, a)
}

// addListing gives a hotsite or a search the fields that list its products.
// Aggregations are priced for partner, and products for the one in q or in their own arguments.
func (r *request) addListing(to object, q catalog.Query, partner *catalog.Partner) object {
	to["pageSize"] = listingPageSize
	to["products"] = func(a args) any { return r.productConnection(narrowed(q, a), a) }
	to["productsByOffset"] = func(a args) any {
		size, q := listingPageSize, narrowed(q, a)
		if a.Has("limit") {
			size = a.Int("limit")
		}
		return r.list(q, func(l *catalog.Listing) any {
			return segment(l.Variants, a.Int("offset"), size, r.offers(r.catalog.Partner(q.PartnerToken)))
		})
	}
	to["aggregations"] = func(args) any {
		q := narrowed(q, nil)
		q.Sort, q.Descending, q.PartnerToken = catalog.ByPrice, false, tokenOf(partner)
		return r.list(q, func(l *catalog.Listing) any { return aggregations(l, partner) })
	}
	return to
}

// priceSteps are the ends of the price ranges that a listing offers.
var priceSteps = []cents{0, 50_00, 100_00, 250_00, 500_00, 1000_00, 2500_00, catalog.MaxPrice + 1_00}

// aggregations takes a listing that is sorted by price.
func aggregations(l *catalog.Listing, partner *catalog.Partner) object {
	var lowest, highest cents
	if n := len(l.Variants); n > 0 {
		lowest, highest = l.Variants[0].PriceFor(partner), l.Variants[n-1].PriceFor(partner)
	}
	cheaperThan := func(price cents) int {
		n, _ := slices.BinarySearchFunc(l.Variants, price, func(v *catalog.Variant, price cents) int {
			return cmp.Compare(v.PriceFor(partner), price)
		})
		return n
	}
	return object{
		"minimumPrice": reais(lowest), "maximumPrice": reais(highest),
		"filters": func(args) any { return engine.List(l.Facets(), facetObject) },
		"priceRanges": func(args) any {
			ranges := []any{}
			for i, to := range priceSteps[1:] {
				if n := cheaperThan(to) - cheaperThan(priceSteps[i]); n > 0 {
					ranges = append(ranges, object{"range": fmt.Sprintf("%d;%d", priceSteps[i]/100, to/100), "quantity": n})
				}
			}
			return ranges
		},
	}
}

func facetObject(f catalog.Facet) object {
	return object{"field": f.Name, "origin": f.Name, "values": engine.List(f.Values, func(v catalog.FacetValue) object {
		return object{"name": v.Name, "quantity": v.Products}
	})}
}

// variantIDsOf reads EANs back. One that is not the shop's gives an id that no variant has.
func variantIDsOf(eans []string) (ids []int64) {
	for _, ean := range eans {
		number, ours := strings.CutPrefix(ean, eanPrefix)
		id, err := strconv.ParseInt(number, 10, 64)
		if !ours || err != nil {
			id = -1
		}
		ids = append(ids, id)
	}
	return ids
}
