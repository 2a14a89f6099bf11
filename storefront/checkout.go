package storefront

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/vitrine-go/vitrine"
)

// CheckoutService turns a cart into an order. There is no guest checkout, so use
// it on a Shop from [Shop.WithCustomer], in this order: SetCustomer, SetAddress,
// [ShippingService.QuoteCart], SelectShipping, PaymentMethods, SelectPayment,
// SelectInstallment if the method has any, and Complete.
type CheckoutService struct{ scope *scope }

// SetCustomer makes a cart the logged-in customer's.
func (s CheckoutService) SetCustomer(ctx context.Context, cart CartID) (Cart, error) {
	return s.scope.cart(ctx, "SetCustomer", cart, object{})
}

// SetAddress chooses one of [CustomerService.Addresses] for the delivery.
func (s CheckoutService) SetAddress(ctx context.Context, cart CartID, address AddressID) (Cart, error) {
	return s.scope.cart(ctx, "SetAddress", cart, object{"addressId": address})
}

// ShippingChoice is a quote, with the details that some quotes need.
type ShippingChoice struct {
	QuoteID QuoteID
	// OriginID is that of the Shipment, when a cart is delivered in parts.
	OriginID string
	// Date and PeriodID book a time from the quote's Schedules.
	Date     time.Time
	PeriodID int64
	// PickupName and PickupDocument say who will collect the order at a store.
	PickupName     string
	PickupDocument string
}

// SelectShipping chooses how a cart is delivered.
func (s CheckoutService) SelectShipping(ctx context.Context, cart CartID, choice ShippingChoice) (Cart, error) {
	if choice.Date.IsZero() != (choice.PeriodID == 0) {
		return Cart{}, failed("SelectShipping", invalid("a booked delivery needs both Date and PeriodID"))
	}
	return s.scope.cart(ctx, "SelectShipping", cart, object{
		"shippingQuoteId":       choice.QuoteID,
		"distributionCenterId":  choice.OriginID,
		"deliveryScheduleInput": object{"date": dateTime(choice.Date), "periodId": choice.PeriodID}.given(),
		"additionalInformation": object{"name": choice.PickupName, "document": choice.PickupDocument}.given(),
	})
}

// PaymentMethods returns the ways to pay for a cart.
func (s CheckoutService) PaymentMethods(ctx context.Context, cart CartID) ([]PaymentMethod, error) {
	return list[PaymentMethod](ctx, s.scope, "PaymentMethods", object{"checkoutId": cart})
}

// SelectPayment chooses how a cart is paid. The cart's Payment then has the
// method's form and instalments.
func (s CheckoutService) SelectPayment(ctx context.Context, cart CartID, method PaymentMethodID) (Cart, error) {
	return s.scope.cart(ctx, "SelectPayment", cart, object{"paymentMethodId": method})
}

// SelectInstallment chooses in how many parts to pay. Payment is Cart.Payment.ID.
func (s CheckoutService) SelectInstallment(ctx context.Context, cart CartID, payment SelectedPaymentID, number int) (Cart, error) {
	return s.scope.cart(ctx, "SelectInstallment", cart, object{"selectedPaymentMethodId": payment, "installmentNumber": number})
}

// ResetPayment forgets the way to pay that was chosen.
func (s CheckoutService) ResetPayment(ctx context.Context, cart CartID) error {
	return perform(ctx, s.scope, "ResetPayment", object{"checkoutId": cart})
}

// UseBalance sets whether the customer's store credit goes towards a cart.
func (s CheckoutService) UseBalance(ctx context.Context, cart CartID, use bool) (Cart, error) {
	return s.scope.cart(ctx, "UseBalance", cart, object{"useBalance": use})
}

// DeleteCard forgets the [SavedCard] with the given key.
func (s CheckoutService) DeleteCard(ctx context.Context, cart CartID, method PaymentMethodID, key Secret) error {
	return perform(ctx, s.scope, "DeleteCard", object{"checkoutId": cart, "paymentMethodId": method, "cardKey": key.Reveal()})
}

// Receipt says what became of a cart.
type Receipt struct {
	Completed bool          `json:"completed"`
	Orders    []PlacedOrder `json:"orders"` // a cart can be split in several
}

// Declined reports whether there are orders and the payment of each was denied.
func (r Receipt) Declined() bool {
	return len(r.Orders) > 0 && !slices.ContainsFunc(r.Orders, func(o PlacedOrder) bool { return !o.Status.Declined() })
}

// PlacedOrder is an order as its confirmation page shows it.
type PlacedOrder struct {
	ID          OrderID     `json:"id"`
	Date        time.Time   `json:"date"`
	Status      OrderStatus `json:"status"`
	Lines       []OrderLine `json:"lines"`
	Discount    Money       `json:"discount"`
	ShippingFee Money       `json:"shippingFee"`
	Total       Money       `json:"total"`
	Delivery    Delivery    `json:"delivery"`
	Payment     Payment     `json:"payment"`
}

// OrderStatus is the state of a [PlacedOrder]. The API has more than are named here.
type OrderStatus string

// The usual states of a new order.
const (
	OrderAwaitingPayment OrderStatus = "AWAITING_PAYMENT"
	OrderAuthorized      OrderStatus = "AUTHORIZED"
	OrderPaid            OrderStatus = "PAID"
)

// Declined reports whether the status is one of those for a denied payment.
func (s OrderStatus) Declined() bool {
	switch s {
	case "DENIED_PAYMENT", "CANCELLED_DENIED_CARD", "CANCELLED_TEMPORARILY_DENIED_CARD", "CANCELLED_FRAUD", "CANCELLED_SUSPECT_FRAUD":
		return true
	}
	return false
}

var errNoReceipt = fmt.Errorf("the API sent no receipt: %w", vitrine.ErrOutcomeUnknown)

// Complete places the order. Comments are the shopper's, and may be empty.
//
// A nil error means that the cart is completed. After [vitrine.ErrOutcomeUnknown]
// it may be: do not call Complete again, but ask Outcome. [ErrPaymentDeclined]
// comes with the receipt of the denied orders.
func (s CheckoutService) Complete(ctx context.Context, cart CartID, payment PaymentData, comments string) (Receipt, error) {
	variables := object{"checkoutId": cart, "paymentData": payment.form.Reveal(), "comments": comments}
	var data answer[Receipt]
	err := s.scope.do(ctx, call{operation: "Complete", variables: variables}, &data)
	receipt, err := data.value("Complete", err, errNoReceipt)
	unreadable := data.Result != nil && !isVerdict(err)
	switch {
	case receipt.Declined():
		return receipt, errors.Join(failed("Complete", ErrPaymentDeclined), err)
	case receipt.Completed:
		// An error in some detail must not send the shopper to pay again.
		return receipt, nil
	case err == nil && len(receipt.Orders) == 0:
		return receipt, failed("Complete", ErrRefused)
	case len(receipt.Orders) > 0 || unreadable || mayHaveRun(err):
		return receipt, errors.Join(failed("Complete", vitrine.ErrOutcomeUnknown), err)
	}
	return receipt, err
}

// Outcome returns what became of a cart, such as after Complete lost its answer.
// A receipt that is not Completed means no order so far: the lost request can
// still be running, so ask again before offering to pay again.
func (s CheckoutService) Outcome(ctx context.Context, cart CartID) (Receipt, error) {
	return run[Receipt](ctx, s.scope, "Outcome", object{"checkoutId": cart}, ErrCartNotFound)
}
