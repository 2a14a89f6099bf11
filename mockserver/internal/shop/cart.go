package shop

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

// A cart becomes an order by gaining one. Its zero fields are steps not yet taken.
type cart struct {
	id       string
	updated  time.Time
	lines    []line
	kit      kit
	metadata []entry
	partner  *catalog.Partner
	coupon   shopdata.Coupon

	customerID   int64
	address      address
	shipping     shopdata.Shipping
	method       method
	installments int
	credit       cents // how much of the customer's balance it may use
	order        *order
}

type line struct {
	variant    *catalog.Variant
	quantity   int
	gift       bool
	inKit      bool
	message    string // the customization
	recurrence recurrence
	metadata   []entry
}

type entry struct{ key, value string }

func (l line) price(partner *catalog.Partner) cents {
	switch {
	case l.gift:
		return 0
	case l.message != "":
		return l.variant.PriceFor(partner) + messageCost
	}
	return l.variant.PriceFor(partner)
}

func (k *cart) allLines() []line {
	if k.kit.quantity == 0 {
		return k.lines
	}
	return slices.Concat(k.lines, k.kit.lines())
}

func (k *cart) subtotal() cents { return pricesOf(k.allLines(), k.partner).price }

type totals struct{ subtotal, discount, shipping, credit, total cents }

func (k *cart) totals() totals {
	t := totals{subtotal: k.subtotal(), shipping: k.shippingFee(k.shipping)}
	if t.subtotal >= k.coupon.Minimum {
		percent := cents(k.coupon.PercentOff)
		share := t.subtotal/100*percent + t.subtotal%100*percent/100 // in two parts, so as not to overflow
		t.discount = min(t.subtotal, share+k.coupon.AmountOff)
	}
	due := t.subtotal - t.discount + t.shipping
	t.credit = min(k.credit, due)
	t.total = due - t.credit
	return t
}

func (st *state) cart(id string) *cart {
	parsed, err := uuid.Parse(id)
	if err != nil {
		return nil
	}
	return st.carts.get(parsed.String())
}

// readCart hands answer the cart that a field names.
func readCart(answer func(*call, *cart) any) resolver {
	return func(c *call) any {
		k := c.state.cart(cmp.Or(c.args.String("checkoutId"), c.args.Input("input").String("id")))
		switch {
		case k == nil:
			return errNoCart
		case c.customer != nil && k.customerID != 0 && k.customerID != c.customer.id:
			return errOthersCart
		}
		return answer(c, k)
	}
}

// editCart runs edit on a copy of an open cart, and keeps it unless edit fails.
// A closed cart is open only to the fields that name its unpaid order.
func editCart(edit func(*call, *cart) error) resolver {
	return readCart(func(c *call, k *cart) any {
		switch named := c.args.Int64("orderId"); {
		case k.order == nil && named == 0:
		case k.order == nil || named != 0 && named != k.order.id:
			return badInput("The cart has no order with that orderId.")
		case named == 0 || k.order.paid():
			return errClosed
		}
		return c.commit(*k, edit)
	})
}

func (c *call) commit(k cart, edit func(*call, *cart) error) any {
	if err := edit(c, &k); err != nil {
		return err
	}
	k.updated = now()
	c.state.carts.put(k.id, &k)
	if k.order != nil {
		c.state.orders.put(k.order.id, &k)
	}
	return c.cartObject(&k)
}

func (c *call) createCart() any {
	return c.commit(cart{id: uuid.NewString()}, func(c *call, k *cart) error { return c.add(k, c.args) })
}

func (c *call) cloneCart(from *cart) any {
	return c.commit(cart{id: uuid.NewString()}, func(c *call, k *cart) error {
		k.lines, k.kit, k.metadata, k.partner = from.lines, from.kit, from.metadata, from.partner
		if c.args.Bool("copyUser") {
			k.customerID = from.customerID
		}
		return nil
	})
}

func (c *call) addCoupon(k *cart) error {
	code := strings.TrimSpace(c.args.String("coupon"))
	coupon, ok := find(c.seed.Coupons, func(coupon shopdata.Coupon) bool { return strings.EqualFold(coupon.Code, code) })
	if !ok || k.subtotal() < coupon.Minimum {
		return errCoupon
	}
	k.coupon = coupon
	return nil
}

func (c *call) removeCoupon(k *cart) error {
	k.coupon = shopdata.Coupon{}
	return nil
}

func (c *call) setPartner(k *cart) error {
	if k.partner = c.partner; k.partner == nil {
		return badInput("No partner has that partnerAccessToken.")
	}
	return nil
}

func (c *call) removePartner(k *cart) error {
	k.partner = nil
	return nil
}

func (c *call) addMetadata(k *cart) (err error) {
	k.metadata, err = withMetadata(k.metadata, c.args)
	return err
}

func (c *call) removeMetadata(k *cart) error {
	keys := engine.Items[string](c.args, "keys")
	k.metadata = without(k.metadata, func(e entry) bool { return slices.Contains(keys, e.key) })
	return nil
}

func withMetadata(entries []entry, a args) (_ []entry, err error) {
	for _, item := range engine.Items[args](a, "metadata") {
		added := entry{item.String("key"), item.String("value")}
		if entries, err = upsert(entries, added, func(e entry) bool { return e.key == added.key }); err != nil {
			return nil, err
		}
	}
	return entries, nil
}
