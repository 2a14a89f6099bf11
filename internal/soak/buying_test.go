package soak

import (
	"context"
	"net/url"
	"slices"

	"github.com/vitrine-go/vitrine/storefront"
)

// A basket is what a shopper has been told of a cart. Each variant is added by
// one call, so its quantity in the mock is the number of times that call applied.
type basket struct {
	id      storefront.CartID
	added   map[storefront.VariantID]span
	ordered span
}

// createCart goes without the partner, under which it would be two mutations.
func (s *shopper) createCart(ctx context.Context, product storefront.ProductID) (*basket, error) {
	var cart storefront.Cart
	applied, err := s.mutate(ctx, "CreateCart", func() (err error) {
		cart, err = s.world.shop.Cart.Add(ctx, storefront.CartID{}, storefront.Item{VariantID: variantOf(product)})
		return err
	})
	return &basket{id: cart.ID, added: map[storefront.VariantID]span{variantOf(product): applied}}, err
}

func (s *shopper) addItem() {
	product := s.product()
	variant := variantOf(product)
	if _, tried := s.basket.added[variant]; tried {
		return
	}
	s.click(func(ctx context.Context) (err error) {
		if s.basket.id.IsZero() {
			s.basket, err = s.createCart(ctx, product)
			return err
		}
		s.basket.added[variant] = span{0, 1}
		s.basket.added[variant], err = s.mutate(ctx, "AddItems", func() error {
			return s.checkCart(s.shop.Cart.Add(ctx, s.basket.id, storefront.Item{VariantID: variant}))
		})
		return err
	})
}

// checkOut takes the steps of buying until one fails, and then leaves the cart for good.
func (s *shopper) checkOut(open context.Context) {
	id, checkout := s.basket.id, s.shop.Checkout
	if id.IsZero() {
		return
	}
	var (
		addresses []storefront.Address
		quotes    []storefront.Quote
		methods   []storefront.PaymentMethod
	)
	step := func(action func(context.Context) error) bool { return open.Err() == nil && s.click(action) }
	ask := func(query func(context.Context) error) bool {
		return step(func(ctx context.Context) error { return s.call(ctx, func() error { return query(ctx) }) })
	}
	change := func(operation string, mutation func(context.Context) (storefront.Cart, error)) bool {
		return step(func(ctx context.Context) error {
			_, err := s.mutate(ctx, operation, func() error { return s.checkCart(mutation(ctx)) })
			return err
		})
	}
	ready := change("SetCustomer", func(ctx context.Context) (storefront.Cart, error) {
		return checkout.SetCustomer(ctx, id)
	}) && ask(func(ctx context.Context) (err error) {
		addresses, err = s.shop.Customers.Addresses(ctx)
		return err
	}) && len(addresses) > 0 && change("SetAddress", func(ctx context.Context) (storefront.Cart, error) {
		return checkout.SetAddress(ctx, id, addresses[0].ID)
	}) && ask(func(ctx context.Context) (err error) {
		quotes, err = s.shop.Shipping.QuoteCart(ctx, id, "")
		return err
	}) && len(quotes) > 0 && change("SelectShipping", func(ctx context.Context) (storefront.Cart, error) {
		return checkout.SelectShipping(ctx, id, storefront.ShippingChoice{QuoteID: quotes[0].ID})
	}) && ask(func(ctx context.Context) (err error) {
		methods, err = checkout.PaymentMethods(ctx, id)
		return err
	}) && len(methods) > 0 && change("SelectPayment", func(ctx context.Context) (storefront.Cart, error) {
		return checkout.SelectPayment(ctx, id, methods[0].ID)
	})
	if ready && step(s.pay) {
		s.world.saw("order confirmed")
	}

	// A cart is audited one cart later, when a request that was given up has had time to arrive.
	s.auditBasket(s.previous)
	s.previous, s.basket = s.basket, new(basket)
}

func (s *shopper) pay(ctx context.Context) (err error) {
	s.basket.ordered, err = s.mutate(ctx, "Complete", func() error {
		_, err := s.shop.Checkout.Complete(ctx, s.basket.id, storefront.PaymentDataFrom(url.Values{"name": {cardHolder}}), "")
		return err
	})
	return err
}

// checkCart judges a cart that came back, and passes its error on.
func (s *shopper) checkCart(cart storefront.Cart, err error) error {
	if s.basket.id.IsZero() || err != nil && cart.ID.IsZero() {
		return err
	}
	s.world.saw("checked: cart")
	expect(s, "cart", cart.ID.Reveal(), s.basket.id.Reveal())
	if cart.Customer.Email != "" {
		expect(s, "cart of", cart.Customer.Email, s.email)
	}
	foreign := slices.ContainsFunc(cart.Lines, func(line storefront.CartLine) bool { return s.basket.added[line.VariantID].most == 0 })
	if foreign {
		s.world.violated(ruleMutations, "the cart of %s shows an item that no call of theirs added", s.email)
	}
	return err
}

// auditBasket holds what the shopper was told against the mock's cart.
func (s *shopper) auditBasket(b *basket) {
	if b == nil || b.id.IsZero() {
		return
	}
	cart, found := s.world.mock.Cart(b.id.Reveal())
	if !found {
		s.world.violated(ruleMutations, "%s was given a cart that the shop does not have", s.email)
		return
	}
	s.world.saw("cart audited")
	held := map[storefront.VariantID]int{}
	for _, item := range cart.Items {
		held[storefront.VariantID(item.VariantID)] += item.Quantity
	}
	for variant, claimed := range b.added {
		if !claimed.holds(held[variant]) {
			s.world.violated(ruleMutations, "%s has %d of variant %d, and the error allows %+v", s.email, held[variant], variant, claimed)
		}
	}
	if orders := int(min(cart.OrderID, 1)); !b.ordered.holds(orders) {
		s.world.violated(ruleMutations, "the cart of %s became %d orders, and the error allows %+v", s.email, orders, b.ordered)
	}
}
