package storefront

import (
	"net/url"
	"time"
)

// PaymentMethodID identifies a [PaymentMethod].
type PaymentMethodID string

// SelectedPaymentID identifies a [SelectedPayment]. It differs from its method's id.
type SelectedPaymentID string

// PaymentMethod is a way to pay for a cart.
type PaymentMethod struct {
	ID       PaymentMethodID `json:"id"`
	Name     string          `json:"name"`
	ImageURL string          `json:"imageUrl"`
}

// SelectedPayment is the way to pay that was chosen for a cart.
type SelectedPayment struct {
	ID       SelectedPaymentID `json:"id"`
	MethodID PaymentMethodID   `json:"methodId"`
	// HTML and Scripts make the gateway's form, whose fields are the payment data.
	HTML         string            `json:"html"`
	Scripts      []string          `json:"scripts"`
	Installments []CartInstallment `json:"installments"` // on offer
	Installment  CartInstallment   `json:"installment"`  // chosen
	SavedCards   []SavedCard       `json:"savedCards"`
}

// CartInstallment is an offer to pay for a cart in Number parts of Value each.
type CartInstallment struct {
	Number int   `json:"number"`
	Value  Money `json:"value"`
	Total  Money `json:"total"`
}

// SavedCard is a card that the customer has used before.
type SavedCard struct {
	Key    Secret `json:"key"`
	Brand  string `json:"brand"`
	Name   string `json:"name"`
	Number string `json:"number"` // masked
}

// PaymentData is the filled-in form of a payment method. The zero value suits a
// method that asks for nothing. It cannot be printed, logged or marshalled.
type PaymentData struct{ form Secret }

// PaymentDataFrom returns the fields of a payment form as PaymentData.
func PaymentDataFrom(form url.Values) PaymentData { return PaymentData{SecretFrom(form.Encode())} }

// String returns [redacted].
func (PaymentData) String() string { return redacted }

// Payment is how an order is paid. The parts for other means of payment are zero.
type Payment struct {
	Name   string `json:"name"`
	Card   Card   `json:"card"`
	Pix    Pix    `json:"pix"`
	Boleto Boleto `json:"boleto"`
}

// Card is the card that paid for an order.
type Card struct {
	Brand  string `json:"brand"`
	Number string `json:"number"` // masked
}

// Pix is what a shopper needs to pay by Pix.
type Pix struct {
	Code     string    `json:"code"` // to copy and paste
	ImageURL string    `json:"imageUrl"`
	Expires  time.Time `json:"expires"`
}

// Boleto is what a shopper needs to pay by boleto.
type Boleto struct {
	DigitableLine string `json:"digitableLine"`
	URL           string `json:"url"`
}
