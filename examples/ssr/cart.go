package main

import (
	"context"
	"errors"
	"math"
	"strings"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/storefront"
)

const maxQuantity = 999

func showCart(ctx context.Context, v *visit) error {
	if err := vitrine.Together(ctx, v.loadCart, optional(v.loadMenus)); err != nil {
		return err
	}
	return v.render("cart.html", nil)
}

func addToCart(ctx context.Context, v *visit) error {
	variant, err := v.variant()
	if err != nil {
		return err
	}
	// The page says how many the cart had, so that Add can tell if this one went in.
	inCart, _ := v.number("no-carrinho", 0, math.MaxInt32)
	item := storefront.Item{VariantID: variant, InCart: int(inCart)}
	cart, err := v.shop.Cart.Add(ctx, v.cartID, item)
	if cartIsGone(err) {
		cart, err = v.shop.Cart.Add(ctx, storefront.CartID{}, item)
	}
	return showChangedCart(ctx, v, cart, err, "Não foi possível adicionar o produto. Ele pode ter esgotado.")
}

func setQuantity(ctx context.Context, v *visit) error {
	variant, variantErr := v.variant()
	quantity, quantityErr := v.number("quantidade", 0, maxQuantity)
	if err := errors.Join(variantErr, quantityErr); err != nil {
		return err
	}
	cart, err := v.shop.Cart.SetQuantity(ctx, v.cartID, variant, int(quantity))
	return showChangedCart(ctx, v, cart, err, "Não temos essa quantidade em estoque, ou o produto já saiu do carrinho.")
}

func setCoupon(ctx context.Context, v *visit) error {
	code := strings.TrimSpace(v.r.PostFormValue("cupom"))
	if code == "" {
		cart, err := v.shop.Cart.RemoveCoupon(ctx, v.cartID)
		return showChangedCart(ctx, v, cart, err, "Não foi possível remover o cupom.")
	}
	cart, err := v.shop.Cart.ApplyCoupon(ctx, v.cartID, code)
	return showChangedCart(ctx, v, cart, err, "Este cupom não existe ou não vale para o seu carrinho.")
}

// showChangedCart draws the cart that a mutation returned. A redirect would cost
// a second request, and so half a second in the visitor's lane.
func showChangedCart(ctx context.Context, v *visit, cart storefront.Cart, err error, refusal string) error {
	v.keepCart(cart)
	if errors.Is(err, storefront.ErrItemNotAdded) || refused(err) {
		v.refuse(refusal)
	} else if err != nil {
		return err
	}
	if cart.ID.IsZero() { // A refusal can come without the cart.
		return showCart(ctx, v)
	}
	_ = optional(v.loadMenus)(ctx)
	return v.render("cart.html", nil)
}

func (v *visit) variant() (storefront.VariantID, error) {
	id, err := v.number("variante", 1, math.MaxInt64)
	return storefront.VariantID(id), err
}
