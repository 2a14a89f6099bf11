package main

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/storefront"
)

// The checkout's steps, in the order that the API demands.
const (
	stepCart = iota
	stepAddress
	stepShipping
	stepPayment
)

var stepPaths = []string{"/carrinho", "/checkout/endereco", "/checkout/entrega", "/checkout/pagamento"}

// furthestStep returns the last step that a cart is ready for.
func furthestStep(cart storefront.Cart) int {
	switch {
	case cart.Count() == 0:
		return stepCart
	case cart.Customer.ID == 0 || cart.Address.CEP == "":
		return stepAddress
	case cart.Shipping.ID == "":
		return stepShipping
	}
	return stepPayment
}

// showStep shows a step with the options that list finds, or goes back to one that was skipped.
func showStep[T any](ctx context.Context, v *visit, step int, name string, list func(context.Context) ([]T, error)) error {
	page := struct {
		Step    int
		Options []T
		Form    url.Values
	}{Step: step, Form: v.r.PostForm}
	var (
		customer storefront.Customer
		listErr  error // It is expected of a cart that is not ready.
	)
	err := vitrine.Together(ctx, v.loadCart, optional(v.loadMenus),
		func(ctx context.Context) (err error) {
			customer, err = v.shop.Customers.Get(ctx)
			return err
		},
		func(ctx context.Context) error {
			page.Options, listErr = list(ctx)
			return nil
		})
	if err != nil {
		return err
	}
	if owner := v.layout.Cart.Customer.ID; owner != 0 && owner != customer.ID {
		v.forgetCart() // Someone else left it in this browser.
	}
	if ready := furthestStep(v.layout.Cart); ready < step {
		return v.redirect(stepPaths[ready])
	}
	if listErr != nil {
		return listErr
	}
	return v.render(name, page)
}

// finishStep goes on to next, or shows the step again if the choice was refused.
func finishStep(ctx context.Context, v *visit, err error, again pageFunc, next int) error {
	if refused(err) {
		v.refuse("A loja não aceitou estes dados. Confira e tente de novo.")
		return again(ctx, v)
	}
	if err != nil {
		return err
	}
	return v.redirect(stepPaths[next])
}

func showAddresses(ctx context.Context, v *visit) error {
	return showStep(ctx, v, stepAddress, "address.html", v.shop.Customers.Addresses)
}

func chooseAddress(ctx context.Context, v *visit) error {
	return finishStep(ctx, v, setAddress(ctx, v), showAddresses, stepShipping)
}

func setAddress(ctx context.Context, v *visit) error {
	cart, err := v.shop.Checkout.SetCustomer(ctx, v.cartID)
	if err != nil && !errors.Is(err, storefront.ErrCartTaken) { // The step is being done again.
		return err
	}
	v.keepCart(cart)

	field := func(name string) string { return strings.TrimSpace(v.r.PostFormValue(name)) }
	address := storefront.Address{ID: storefront.AddressID(field("endereco"))}
	if address.ID == "" {
		address, err = v.shop.Customers.AddAddress(ctx, storefront.Address{
			Receiver: field("destinatario"), CEP: storefront.CEP(field("cep")),
			Street: field("rua"), Number: field("numero"), Complement: field("complemento"),
			Neighborhood: field("bairro"), City: field("cidade"), State: strings.ToUpper(field("uf")),
		})
		if err != nil {
			return err
		}
	}
	cart, err = v.shop.Checkout.SetAddress(ctx, v.cartID, address.ID)
	v.keepCart(cart)
	return err
}

func showShipping(ctx context.Context, v *visit) error {
	return showStep(ctx, v, stepShipping, "shipping.html", func(ctx context.Context) ([]storefront.Quote, error) {
		return v.shop.Shipping.QuoteCart(ctx, v.cartID, "")
	})
}

func chooseShipping(ctx context.Context, v *visit) error {
	choice := storefront.ShippingChoice{QuoteID: storefront.QuoteID(v.r.PostFormValue("frete"))}
	cart, err := v.shop.Checkout.SelectShipping(ctx, v.cartID, choice)
	v.keepCart(cart)
	return finishStep(ctx, v, err, showShipping, stepPayment)
}

func showPayment(ctx context.Context, v *visit) error {
	return showStep(ctx, v, stepPayment, "payment.html", func(ctx context.Context) ([]storefront.PaymentMethod, error) {
		return v.shop.Checkout.PaymentMethods(ctx, v.cartID)
	})
}

func choosePayment(ctx context.Context, v *visit) error {
	cart, err := v.shop.Checkout.SelectPayment(ctx, v.cartID, storefront.PaymentMethodID(v.r.PostFormValue("forma")))
	v.keepCart(cart)
	return finishStep(ctx, v, err, showPayment, stepPayment)
}
