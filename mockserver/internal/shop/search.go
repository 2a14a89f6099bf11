package shop

import (
	"slices"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
)

// searchQuery finds nothing for text that is all punctuation, and everything for none.
func (c *call) searchQuery() catalog.Query {
	text := c.args.String("query")
	words := catalog.Words(text)
	if len(words) == 0 && text != "" {
		words = []string{"\x00"}
	}
	return catalog.Query{
		Words: words, AnyWord: c.args.String("operation") == "OR", OneEach: true,
		Sort: catalog.ByRelevance, Descending: true, PartnerToken: tokenOf(c.partner),
	}
}

func (c *call) search() any {
	return c.addListing(object{
		"redirectUrl": nil, "banners": []any{}, "contents": []any{},
		"breadcrumbs": append(breadcrumbs(nil), crumb("Busca", "busca")),
	}, c.searchQuery(), c.partner)
}

func (c *call) autocomplete() any {
	limit := 5
	if c.args.Has("limit") {
		limit = c.args.Int("limit")
	}
	if err := checkPageSize(limit); err != nil {
		return err
	}
	return c.list(c.searchQuery(), func(l *catalog.Listing) any {
		found := l.Variants[:min(limit, len(l.Variants))]
		return object{
			"products":    engine.List(found, c.offers(c.partner)),
			"suggestions": engine.List(found, func(v *catalog.Variant) string { return v.Product.Name }),
		}
	})
}

func (c *call) recommendByProduct() any {
	p := c.catalog.Product(c.args.Int64("productId"))
	if p == nil {
		return []any{}
	}
	return c.recommend([]*catalog.Product{p}, c.args.Int("quantity"), c.partner)
}

func (c *call) recommendByCart(k *cart) any {
	var chosen []*catalog.Product
	if k != nil {
		for _, l := range k.allLines() {
			chosen = append(chosen, l.variant.Product)
		}
	}
	return c.recommend(chosen, c.args.Int("quantity"), c.partner)
}

func (c *call) recommendByOrders() any {
	var latest *cart
	if ids := c.customer.orderIDs; len(ids) > 0 {
		latest = c.state.orders.get(ids[len(ids)-1])
	}
	return c.recommendByCart(latest)
}

// recommend returns the best sellers of the first chosen product's department, without those chosen.
func (r *request) recommend(chosen []*catalog.Product, quantity int, partner *catalog.Partner) any {
	if err := checkPageSize(quantity); err != nil {
		return err
	}
	q := catalog.Query{Available: new(true), OneEach: true, Sort: catalog.BySales, Descending: true}
	if len(chosen) > 0 && chosen[0].Category != nil {
		q.CategoryIDs = []int64{chosen[0].Trail()[0].ID}
	}
	return r.list(q, func(l *catalog.Listing) any {
		best := without(l.Variants[:min(quantity+len(chosen), len(l.Variants))], func(v *catalog.Variant) bool {
			return slices.Contains(chosen, v.Product)
		})
		return engine.List(best[:min(quantity, len(best))], r.offers(partner))
	})
}
