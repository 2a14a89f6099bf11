package shop

import (
	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
)

const (
	maxInstallments        = 10
	leastInstallment cents = 10_00
)

type prices struct{ price, listPrice cents }

// Field implements [engine.Object].
func (p prices) Field(name string, _ args) any {
	switch name {
	case "price":
		return reais(p.price)
	case "listPrice":
		return reais(p.listPrice)
	case "discounted":
		return p.price < p.listPrice
	case "discountPercentage":
		return catalog.PercentOff(p.price, p.listPrice)
	case "multiplicationFactor":
		return 1
	case "wholesalePrices":
		return []any{}
	case "bestInstallment":
		return installment{p.price, card.mostInstallments(p.price)}
	case "installmentPlans":
		return engine.List(methods, func(m method) object {
			return object{"name": m.name, "displayName": m.name, "installments": m.installments(p.price)}
		})
	default:
		return engine.Unmodelled
	}
}

// An installment is a total split in number parts, with no interest.
type installment struct {
	total  cents
	number int
}

// Field implements [engine.Object].
func (i installment) Field(name string, _ args) any {
	switch name {
	case "number":
		return i.number
	case "value":
		return reais((i.total + cents(i.number)/2) / cents(i.number))
	case "total":
		return reais(i.total)
	case "adjustment":
		return 0
	case "fees", "discount":
		return false
	case "name", "displayName":
		return card.name
	default:
		return engine.Unmodelled
	}
}

func pricesOf(lines []line, partner *catalog.Partner) prices {
	return prices{
		price:     sum(lines, func(l line) cents { return l.price(partner) * cents(l.quantity) }),
		listPrice: sum(lines, func(l line) cents { return l.variant.ListPrice() * cents(l.quantity) }),
	}
}

// linesIn reads a list of productVariantId and quantity.
func (s *Shop) linesIn(items []args) ([]line, error) {
	if len(items) > maxListItems {
		return nil, overCeiling("items in one list", maxListItems)
	}
	lines := make([]line, len(items))
	for i, item := range items {
		lines[i] = line{variant: s.catalog.Variant(item.Int64("productVariantId")), quantity: item.Int("quantity")}
		switch {
		case lines[i].variant == nil:
			return nil, errNoProduct
		case lines[i].quantity < 1 || lines[i].quantity > maxQuantity:
			return nil, errCannotAdd
		}
	}
	return lines, nil
}

func (c *call) calculatePrices() any {
	lines, err := c.linesIn(engine.Items[args](c.args, "products"))
	if err != nil {
		return err
	}
	return pricesOf(lines, c.partner)
}
