package shop

import (
	"slices"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
)

// The shop has one buy list, a kit of its first products.
const (
	kitID    = 1
	kitName  = "Kit Boas-Vindas"
	kitParts = 3
)

type kit struct {
	variants []*catalog.Variant
	quantity int
}

func (s *Shop) standardKit() kit {
	one := kit{quantity: 1}
	for _, p := range s.catalog.Products[:min(kitParts, len(s.catalog.Products))] {
		one.variants = append(one.variants, p.Variants[0])
	}
	return one
}

func (t kit) lines() []line {
	lines := make([]line, len(t.variants))
	for i, v := range t.variants {
		lines[i] = line{variant: v, quantity: t.quantity, inKit: true}
	}
	return lines
}

func (t kit) inStock() bool {
	return t.quantity <= maxQuantity && !slices.ContainsFunc(t.variants, func(v *catalog.Variant) bool { return v.Stock < t.quantity })
}

// A kitOffer answers for BuyList, and leaves the rest to its first product.
type kitOffer struct {
	own   object
	first *offer
}

// Field implements [engine.Object].
func (o kitOffer) Field(name string, a args) any {
	if value, ok := o.own[name]; ok {
		return value
	}
	return o.first.Field(name, a)
}

func (c *call) buyList() any {
	one := c.standardKit()
	if c.args.Int64("id") != kitID || len(one.variants) == 0 {
		return nil
	}
	return kitOffer{first: &offer{c.request, one.variants[0], c.partner}, own: object{
		"buyListId": kitID, "kit": true, "productName": kitName, "available": one.inStock(),
		"prices": pricesOf(one.lines(), c.partner),
		"buyListProducts": engine.List(one.variants, func(v *catalog.Variant) object {
			return object{"productId": v.Product.ID, "quantity": 1, "price": reais(v.PriceFor(c.partner))}
		}),
	}}
}

// addKit keeps one choice of variants for all of a cart's kits: the latest.
func (c *call) addKit(k *cart) error {
	input, added := c.args.Input("input"), c.standardKit()
	if input.Int64("kitId") != kitID || len(added.variants) == 0 {
		return errNoProduct
	}
	for _, part := range engine.Items[args](input, "products") {
		for _, pick := range engine.Items[args](part, "variants") {
			v := c.catalog.Variant(pick.Int64("productVariantId"))
			i := slices.IndexFunc(added.variants, func(own *catalog.Variant) bool { return v != nil && own.Product == v.Product })
			if i < 0 {
				return errNoProduct
			}
			added.variants[i] = v
		}
	}
	added.quantity = k.kit.quantity + input.Int("quantity")
	if added.quantity <= k.kit.quantity || !added.inStock() {
		return errCannotAdd
	}
	if !c.sabotage.SkipAdd {
		k.kit = added
	}
	return nil
}

func (c *call) removeKit(k *cart) error {
	input := c.args.Input("input")
	if input.Int64("kitId") != kitID || k.kit.quantity == 0 || input.Int("quantity") < 1 {
		return errNotInCart
	}
	k.kit.quantity = max(0, k.kit.quantity-input.Int("quantity"))
	return nil
}

func (k *cart) kitObjects() []any {
	if k.kit.quantity == 0 {
		return []any{}
	}
	total := pricesOf(k.kit.lines(), k.partner).price
	return []any{object{
		"kitId": kitID, "kitGroupId": derivedUUID(k.id, kitName), "name": kitName, "imageUrl": firstImage(k.kit.variants[0]),
		"quantity": k.kit.quantity, "price": reais(total / cents(k.kit.quantity)), "totalAdjustedPrice": reais(total),
		"products": engine.List(k.kit.lines(), k.lineObject),
	}}
}
