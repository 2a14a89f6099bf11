package shop

import (
	"slices"

	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

// maxOrdersListed is how many of a customer's orders the history shows.
const maxOrdersListed = 1000

func (c *call) setCustomer(k *cart) error {
	if c.customer.blocked {
		return errBlocked
	}
	k.customerID = c.customer.id
	return nil
}

func (c *call) setAddress(k *cart) error {
	if k.customerID == 0 {
		return errNoCustomer
	}
	chosen, err := c.customer.address(c.args.String("addressId"))
	if chosen.CEP != k.address.CEP {
		k.shipping = shopdata.Shipping{}
	}
	k.address = chosen
	return err
}

// deliverable reports the first step that is missing before shipping can be chosen.
func (k *cart) deliverable() error {
	switch {
	case k.customerID == 0:
		return errNoCustomer
	case k.address.id == 0:
		return errNoDelivery
	}
	return nil
}

func (c *call) selectShipping(k *cart) error {
	if err := k.deliverable(); err != nil {
		return err
	}
	var ok bool
	k.shipping, ok = find(c.shippingTo(k.address.CEP), func(way shopdata.Shipping) bool {
		return k.quoteID(way, k.address.CEP) == c.args.String("shippingQuoteId")
	})
	if !ok {
		return badInput("The quote is not one for this cart and its address: ask shippingQuotes with useSelectedAddress.")
	}
	return nil
}

func (c *call) useBalance(k *cart) error {
	if k.customerID == 0 {
		return errNoCustomer
	}
	k.credit = 0
	if c.args.Bool("useBalance") {
		k.credit = c.customer.balance
	}
	return nil
}

func (c *call) complete(k *cart) error {
	if err := k.deliverable(); err != nil {
		return err
	}
	who := *c.state.customer(k.customerID)
	switch {
	case !slices.ContainsFunc(k.allLines(), func(l line) bool { return !l.gift }):
		return errEmptyCart
	case k.shipping.Name == "":
		return errUnshipped
	case k.method.id == 0:
		return errUnpaid
	}
	k.credit = min(k.credit, who.balance) // another cart may have spent it
	paid, err := c.pay(k)
	if err != nil {
		return err
	}
	c.state.lastOrderID++
	k.order = &order{id: c.state.lastOrderID, placed: paid.at, payment: paid}
	who.balance -= k.totals().credit
	who.orderIDs = with(who.orderIDs[max(0, len(who.orderIDs)+1-maxOrdersListed):], k.order.id)
	c.state.store(&who)
	return nil
}
