package main

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/storefront"
)

// orderTimeout leaves room for the 60 s that the SDK gives a mutation.
const orderTimeout = 75 * time.Second

// cardFields are the inputs of payment.html that go to the gateway. A real one
// names its own, in the form that comes in Cart.Payment.HTML.
var cardFields = []string{"number", "name", "expiry", "cvc"}

var errCartChanged = errors.New("the cart changed after the shopper reviewed it")

func (s *store) placeOrder(ctx context.Context, v *visit) error {
	if v.cartID.IsZero() { // The form was sent again after its order.
		return v.redirect("/checkout/pedido")
	}
	// A second click makes the browser drop the first request, whose order must go on.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), orderTimeout)
	defer cancel()

	err := s.attempts.once(v.cartID, func() error { return pay(ctx, v) })
	switch {
	case errors.Is(err, vitrine.ErrOutcomeUnknown):
		slog.Error("the outcome of an order is unknown", "error", err)
		fallthrough
	case err == nil, errors.Is(err, storefront.ErrCartClosed), errors.Is(err, storefront.ErrPaymentDeclined):
		// The receipt's page asks the API what became of the cart.
		v.cookies.set(receiptCookie, v.cartID.Secret, time.Time{})
		return v.redirect("/checkout/pedido")
	case errors.Is(err, errCartChanged):
		v.refuse("O seu carrinho mudou. Confira o total antes de finalizar.")
	case refused(err):
		v.refuse("O pagamento não foi aprovado, e o pedido não foi feito. Confira os dados ou escolha outra forma.")
	default:
		return err
	}
	return showPayment(ctx, v)
}

// pay places the order, if the cart is still open and costs what the shopper saw.
func pay(ctx context.Context, v *visit) error {
	cart, err := v.shop.Cart.Get(ctx, v.cartID)
	if err != nil {
		return err
	}
	if cart.Total.Decimal() != v.r.PostFormValue("total") {
		return errCartChanged
	}
	if parts, err := v.number("parcelas", 1, 99); err == nil && int(parts) != cart.Payment.Installment.Number {
		_, err := v.shop.Checkout.SelectInstallment(ctx, v.cartID, cart.Payment.ID, int(parts))
		if errors.Is(err, vitrine.ErrOutcomeUnknown) {
			return errCartChanged // Only the instalments are in doubt: no order was sent.
		}
		if err != nil {
			return err
		}
	}
	card := url.Values{}
	for _, field := range cardFields {
		if value := v.r.PostFormValue(field); value != "" {
			card.Set(field, value)
		}
	}
	_, err = v.shop.Checkout.Complete(ctx, v.cartID, storefront.PaymentDataFrom(card), "")
	return err
}

// showReceipt shows the order, or says plainly that none is known yet.
func (s *store) showReceipt(ctx context.Context, v *visit) error {
	paid := storefront.CartIDFrom(v.cookies.get(receiptCookie))
	if paid.IsZero() {
		return v.redirect("/pedidos")
	}
	var receipt storefront.Receipt
	err := v.load(ctx, func(ctx context.Context) (err error) {
		receipt, err = v.shop.Checkout.Outcome(ctx, paid)
		return err
	})
	switch {
	case receipt.Completed || receipt.Declined():
		return v.render("receipt.html", receipt)
	case errors.Is(err, storefront.ErrSessionExpired):
		return err
	case errors.Is(err, storefront.ErrCartNotFound):
		return v.redirect("/pedidos")
	}
	// A failure here must not read as a failed order, or the shopper would pay again.
	waiting := err != nil || s.attempts.unsettled(paid)
	if waiting {
		v.status = http.StatusAccepted
		v.w.Header().Set("Refresh", "5")
	}
	return v.render("unconfirmed.html", struct{ Waiting bool }{waiting})
}
