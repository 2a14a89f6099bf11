package shop

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
)

type method struct {
	id   int64
	name string
}

var (
	pix     = method{1, "Pix"}
	boleto  = method{2, "Boleto"}
	card    = method{3, "Cartão de crédito"}
	methods = []method{pix, boleto, card}
)

const (
	declinedCard = "0002" // the last digits of a card that never pays
	cardBrand    = "Teste"
	cardMask     = "**** **** **** "
)

// A payment is one accepted attempt to pay an order.
type payment struct {
	method       method
	installments int
	lastDigits   string
	at           time.Time
}

func (m method) nodeID() string { return nodeID("PaymentMethod", m.id) }

func (m method) mostInstallments(total cents) int {
	if m != card {
		return 1
	}
	return int(max(1, min(total/leastInstallment, maxInstallments)))
}

func (m method) installments(total cents) []any {
	all := make([]any, m.mostInstallments(total))
	for i := range all {
		all[i] = installment{total, i + 1}
	}
	return all
}

func (c *call) paymentMethods(*cart) any {
	return engine.List(methods, func(m method) object { return object{"id": m.nodeID(), "name": m.name, "imageUrl": nil} })
}

func (c *call) selectPayment(k *cart) error {
	if err := k.deliverable(); err != nil {
		return err
	}
	if k.shipping.Name == "" {
		return errNoShipping
	}
	var ok bool
	if k.method, ok = find(methods, func(m method) bool { return m.nodeID() == c.args.String("paymentMethodId") }); !ok {
		return badInput("paymentMethodId is not an id that paymentMethods returned.")
	}
	k.installments = 1
	return nil
}

// selectedMethodID is how the cart shows its method, and what choosing installments takes.
func (k *cart) selectedMethodID() string { return derivedUUID(k.id, k.method.name) }

func (c *call) selectInstallment(k *cart) error {
	k.installments = c.args.Int("installmentNumber")
	switch {
	case k.method.id == 0 || c.args.String("selectedPaymentMethodId") != k.selectedMethodID():
		return badInput("selectedPaymentMethodId is not the id of the cart's selectedPaymentMethod.")
	case k.installments < 1 || k.installments > k.method.mostInstallments(k.totals().total):
		return badInput("The payment method does not offer that installmentNumber.")
	}
	return nil
}

func (c *call) resetPayment(k *cart) error {
	k.method = method{}
	return nil
}

func (k *cart) selectedMethod(who *customer, total cents) object {
	var cards []string
	if k.method == card {
		cards = who.cards
	}
	return object{
		"id": k.selectedMethodID(), "paymentMethodId": k.method.nodeID(), "html": nil, "scripts": []any{},
		"installments":        k.method.installments(total),
		"selectedInstallment": installment{total, min(k.installments, k.method.mostInstallments(total))},
		"suggestedCards": engine.List(cards, func(key string) object {
			return object{"key": key, "brand": cardBrand, "name": who.name, "number": cardMask + key}
		}),
	}
}

func (c *call) deleteCard(*cart) any {
	who, key := *c.customer, c.args.String("cardKey")
	known := slices.Contains(who.cards, key)
	who.cards = without(who.cards, func(saved string) bool { return saved == key })
	c.state.store(&who)
	return object{"isSuccess": known}
}

// pay keeps nothing of paymentData but a card's last digits.
func (c *call) pay(k *cart) (payment, error) {
	form, err := url.ParseQuery(c.args.String("paymentData"))
	if err != nil {
		return payment{}, badInput("paymentData is not form-encoded.")
	}
	number := digits(form.Get("number"))
	paid := payment{
		method: k.method, installments: min(k.installments, k.method.mostInstallments(k.totals().total)),
		lastDigits: strings.Clone(number[max(0, len(number)-4):]), at: now(),
	}
	if c.sabotage.DeclinePayment || k.method == card && paid.lastDigits == declinedCard {
		return payment{}, errDeclined
	}
	return paid, nil
}

func (c *call) changePayment(k *cart) error {
	if k.order == nil {
		return badInput("The cart has no order with that orderId.")
	}
	paid, err := c.pay(k)
	k.order = &order{id: k.order.id, placed: k.order.placed, payment: paid}
	return err
}

// paymentObject answers for a receipt's payment and an order's. Its codes pay nobody.
func (o *order) paymentObject(total cents) object {
	p := o.payment
	answer := object{
		"name": p.method.name, "paymentOption": p.method.name, "installments": p.installments, "total": reais(total),
		"card": nil, "pix": nil, "boleto": nil,
	}
	switch p.method {
	case card:
		masked := cardMask + p.lastDigits
		answer["card"] = object{"brand": cardBrand, "number": masked, "maskedNumber": masked, "installments": p.installments}
	case pix:
		answer["pix"] = object{
			"qrCode": fmt.Sprintf("PIX-DE-TESTE-PEDIDO-%d", o.id), "qrCodeUrl": nil, "qrCodeExpirationDate": p.at.Add(time.Hour),
		}
	case boleto:
		answer["boleto"] = object{
			"digitableLine": fmt.Sprintf("00000.00000 00000.000000 00000.%06d 0 %014d", o.id, total),
			"paymentLink":   fmt.Sprintf("%s/boleto/%d", checkoutURL, o.id),
		}
	}
	answer["invoice"] = answer["boleto"]
	return answer
}
