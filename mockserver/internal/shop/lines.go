package shop

import (
	"unicode/utf8"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
)

// Every product offers the same customization: a gift message.
const (
	messageID           = 1
	messageName         = "Mensagem para presente"
	messageLength       = 80
	messageCost   cents = 5_00
)

var customizations = []any{object{
	"customizationId": messageID, "name": messageName, "type": "Texto", "cost": reais(messageCost),
	"required": false, "maxLength": messageLength, "values": []any{},
}}

// paidFor matches the line of a variant, but not the same variant as a gift.
func paidFor(variantID int64) func(line) bool {
	return func(l line) bool { return l.variant.ID == variantID && !l.gift }
}

// put stores a line, or drops it when its quantity is zero.
func (k *cart) put(l line) (err error) {
	switch {
	case l.quantity == 0:
		k.lines = without(k.lines, paidFor(l.variant.ID))
	case l.quantity < 0 || l.quantity > min(l.variant.Stock, maxQuantity):
		return errCannotAdd
	case l.quantity < l.variant.Product.MinimumQuantity:
		return errBelowLimit
	default:
		k.lines, err = upsert(k.lines, l, paidFor(l.variant.ID))
	}
	return err
}

func (c *call) addProducts(k *cart) error { return c.add(k, c.args.Input("input")) }

// add passes over a sold-out variant in silence, as the API can.
func (c *call) add(k *cart, input args) error {
	items := engine.Items[args](input, "products")
	lines, err := c.linesIn(items)
	if err != nil || c.sabotage.SkipAdd {
		return err
	}
	for i, l := range lines {
		if l.variant.Stock == 0 {
			continue
		}
		if held, ok := find(k.lines, paidFor(l.variant.ID)); ok {
			held.quantity += l.quantity
			l = held
		}
		if err := k.putWithOptions(l, items[i]); err != nil {
			return err
		}
	}
	return nil
}

func (k *cart) putWithOptions(l line, item args) (err error) {
	for _, custom := range engine.Items[args](item, "customization") {
		l.message = custom.String("value")
		if custom.Int64("customizationId") != messageID || utf8.RuneCountInString(l.message) > messageLength {
			return badInput("The product has no such customization, or its value is too long.")
		}
	}
	if plan := item.Input("subscription"); plan != nil {
		var ok bool
		l.recurrence, ok = find(recurrences, func(r recurrence) bool { return r.id == plan.Int64("recurringTypeId") })
		if !ok || plan.Int64("subscriptionGroupId") != subscriptionGroupID {
			return badInput("The product has no such subscription.")
		}
	}
	if l.metadata, err = withMetadata(l.metadata, item); err != nil {
		return err
	}
	return k.put(l)
}

// removeProducts takes a quantity to remove, not one to keep.
func (c *call) removeProducts(k *cart) error {
	for _, item := range engine.Items[args](c.args.Input("input"), "products") {
		l, ok := find(k.lines, paidFor(item.Int64("productVariantId")))
		if !ok || item.Int("quantity") < 1 {
			return errNotInCart
		}
		l.quantity = max(0, l.quantity-item.Int("quantity"))
		if err := k.put(l); err != nil {
			return err
		}
	}
	return nil
}

func (c *call) updateProduct(k *cart) error {
	item := c.args.Input("input").Input("product")
	l, ok := find(k.lines, paidFor(item.Int64("productVariantId")))
	if !ok {
		return errNoProduct
	}
	if item.Has("quantity") {
		l.quantity = item.Int("quantity")
	}
	return k.putWithOptions(l, item)
}

// editLine runs edit on the line that productVariantId names.
func editLine(edit func(*call, *line) error) func(*call, *cart) error {
	return func(c *call, k *cart) error {
		l, ok := find(k.lines, paidFor(c.args.Int64("productVariantId")))
		if !ok {
			return errNoProduct
		}
		if err := edit(c, &l); err != nil {
			return err
		}
		return k.put(l)
	}
}

func (l line) customizationID() string { return nodeID("Customization", l.variant.ID) }

func (c *call) removeCustomization(l *line) error {
	if l.message == "" || c.args.String("customizationId") != l.customizationID() {
		return badInput("The line has no customization with that customizationId.")
	}
	l.message = ""
	return nil
}

func (c *call) removeRecurrence(l *line) error {
	l.recurrence = recurrence{}
	return nil
}

func (c *call) addLineMetadata(l *line) (err error) {
	l.metadata, err = withMetadata(l.metadata, c.args)
	return err
}

// selectGift makes any variant in stock the cart's one gift.
func (c *call) selectGift(k *cart) (err error) {
	v := c.catalog.Variant(c.args.Int64("productVariantId"))
	if v == nil || v.Stock == 0 {
		return errNoProduct
	}
	k.lines, err = upsert(k.lines, line{variant: v, quantity: 1, gift: true}, func(l line) bool { return l.gift })
	return err
}
