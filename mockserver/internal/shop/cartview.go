package shop

import (
	"strconv"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

func (c *call) cartStatus(k *cart) any {
	return object{"completed": k.order != nil, "customerId": engine.OrNull(k.customerID)}
}

func (c *call) cartObject(k *cart) any {
	t := k.totals()
	messages := sum(k.lines, func(l line) int { return min(len(l.message), 1) * l.quantity })
	answer := object{
		"id": k.id, "checkoutId": k.id, "url": checkoutURL + "/?carrinho=" + k.id,
		"completed": k.order != nil, "updateDate": k.updated,
		"products": engine.List(k.lines, k.lineObject), "kits": k.kitObjects(), "metadata": engine.List(k.metadata, entryObject),
		"coupon": engine.OrNull(k.coupon.Code), "subtotal": reais(t.subtotal), "customizationValue": reais(cents(messages) * messageCost),
		"discount": 0, "couponDiscount": reais(t.discount), "totalDiscount": reais(t.discount),
		"shippingFee": reais(t.shipping), "paymentFees": 0, "total": reais(t.total),
		"checkingAccountActive": k.credit > 0, "checkingAccountValue": reais(t.credit),
		"login": nil, "customer": nil, "cep": nil, "selectedAddress": nil,
		"selectedShipping": nil, "selectedPaymentMethod": nil, "orders": []any{},
	}
	who := c.state.customer(k.customerID)
	if who != nil {
		answer["login"], answer["customer"] = who.email, who.profile()
	}
	if k.address.id != 0 {
		// The cart shows an address by its bare number, not by the id that chose it.
		shown := k.address.object()
		shown["id"], shown["cep"] = strconv.FormatInt(k.address.id, 10), cepNumber(k.address.CEP)
		answer["cep"], answer["selectedAddress"] = shown["cep"], shown
	}
	if k.shipping.Name != "" {
		answer["selectedShipping"] = k.quoteObject(k.shipping, k.address.CEP)
	}
	if k.method.id != 0 {
		answer["selectedPaymentMethod"] = k.selectedMethod(who, t.total)
	}
	if k.order != nil {
		answer["orders"] = func(args) any { return []any{k.orderObject()} }
	}
	return answer
}

// lineObject answers for a line in a cart, in a receipt and in an order, which name its fields differently.
func (k *cart) lineObject(l line) object {
	v, p := l.variant, l.variant.Product
	price, quantity := reais(l.price(k.partner)), reais(l.quantity)
	attributes := engine.List(v.Attributes, func(a shopdata.Attribute) object { return object{"name": a.Name, "value": a.Value} })
	answer := object{
		"productId": p.ID, "productVariantId": v.ID, "name": p.Name, "sku": v.SKU, "url": "/" + p.URL(),
		"brand": engine.OrNull(p.Product.Brand), "category": engine.OrNull(p.Product.Category),
		"imageUrl": firstImage(v), "image": firstImage(v), "quantity": l.quantity, "gift": l.gift, "kit": l.inKit,
		"listPrice": reais(v.ListPrice()), "totalListPrice": reais(v.ListPrice()) * quantity,
		"price": price, "ajustedPrice": price, "salePrice": price, "unitValue": price,
		"totalAdjustedPrice": price * quantity, "value": price * quantity,
		"productAttributes": attributes, "attributes": attributes,
		"metadata": engine.List(l.metadata, entryObject), "customization": nil, "subscription": nil,
	}
	if l.message != "" {
		answer["customization"] = object{
			"id": l.customizationID(), "values": []any{object{"name": messageName, "value": l.message, "cost": reais(messageCost)}},
		}
	}
	if l.recurrence.id != 0 {
		answer["subscription"] = object{"selected": l.recurrence.object()}
	}
	return answer
}

func entryObject(e entry) object { return object{"key": e.key, "value": e.value} }
