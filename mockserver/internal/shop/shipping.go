package shop

import (
	"slices"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

func (c *call) lookUpCEP() any {
	cep := c.args.String("cep")
	found, ok := find(c.seed.Streets, func(a shopdata.Address) bool { return digits(a.CEP) == digits(cep) })
	if !ok {
		return nil
	}
	return object{
		"cep": cep, "street": found.Street, "neighborhood": found.Neighborhood,
		"city": found.City, "state": found.State, "country": "BR",
	}
}

func (s *Shop) shippingTo(cep string) []shopdata.Shipping {
	return only(s.seed.Shipping, func(way shopdata.Shipping) bool {
		return len(way.CEPPrefixes) == 0 || inRegion(cep, way.CEPPrefixes)
	})
}

func (k *cart) shippingFee(way shopdata.Shipping) cents {
	subtotal := k.subtotal()
	pays := slices.ContainsFunc(k.allLines(), func(l line) bool { return !l.variant.Product.FreeShipping })
	if !pays || way.FreeFrom > 0 && subtotal >= way.FreeFrom || k.coupon.FreeShipping && subtotal >= k.coupon.Minimum {
		return 0
	}
	return way.Price
}

// quoteID differs by cart and CEP, so a quote that was cached or shared cannot be redeemed.
func (k *cart) quoteID(way shopdata.Shipping, cep string) string {
	return derivedUUID(k.id, cep, way.Name)
}

func (k *cart) quoteObject(way shopdata.Shipping, cep string) object {
	id := k.quoteID(way, cep)
	return object{
		"id": id, "shippingQuoteId": id, "name": way.Name, "type": "Tabela", "value": reais(k.shippingFee(way)),
		"deadline": way.Days, "deadlineInHours": nil, "deliverySchedules": []any{},
	}
}

func (c *call) quotes() any {
	if c.args.Has("checkoutId") {
		return readCart((*call).quoteCart)(c)
	}
	items := engine.Items[args](c.args, "products")
	if c.args.Has("productVariantId") {
		items = append(items, c.args)
	}
	if len(items) == 0 {
		return badInput("A quote needs checkoutId, productVariantId or products.")
	}
	lines, err := c.linesIn(items)
	if err != nil {
		return err
	}
	return c.quoteCart(&cart{lines: lines})
}

func (c *call) quoteCart(k *cart) any {
	cep := c.args.String("cep")
	if c.args.Bool("useSelectedAddress") {
		if cep = k.address.CEP; cep == "" {
			return errNoDelivery
		}
	}
	if cep == "" {
		return badInput("A quote needs cep or useSelectedAddress.")
	}
	return engine.List(c.shippingTo(cep), func(way shopdata.Shipping) object { return k.quoteObject(way, cep) })
}

func (c *call) quoteGroups(k *cart) any {
	quotes := c.quoteCart(k)
	if err, failed := quotes.(error); failed {
		return err
	}
	return []any{object{
		"distributionCenter": object{"id": nodeID("DistributionCenter", 1), "sellerName": shopName},
		"products":           engine.List(k.allLines(), func(l line) object { return object{"productVariantId": l.variant.ID} }),
		"shippingQuotes":     quotes,
	}}
}
