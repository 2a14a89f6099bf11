package storefront

import (
	"context"
	"time"
)

// OrderService reads the orders of a Shop's customer, from [Shop.WithCustomer].
type OrderService struct{ scope *scope }

// OrderID identifies an order.
type OrderID int64

// Order is an order in a customer's history.
type Order struct {
	ID          OrderID        `json:"id"`
	CartID      CartID         `json:"cartId"` // for CartService.Clone, to buy again
	Date        time.Time      `json:"date"`
	Status      StatusChange   `json:"status"`
	History     []StatusChange `json:"history"`
	Lines       []OrderLine    `json:"lines"`
	Coupon      string         `json:"coupon"`
	Subtotal    Money          `json:"subtotal"`
	Discount    Money          `json:"discount"`
	ShippingFee Money          `json:"shippingFee"`
	Total       Money          `json:"total"`
	Address     Address        `json:"address"`
	Deliveries  []Delivery     `json:"deliveries"`
	Payments    []Payment      `json:"payments"`
	Trackings   []Reference    `json:"trackings"`
	Invoices    []Reference    `json:"invoices"`
}

// StatusChange is a state that an order reached. The API gives an [OrderStatus]
// only through a cart: pass the order's CartID to [CheckoutService.Outcome].
type StatusChange struct {
	ID   int64     `json:"id"`   // the store's number for the state, to branch on
	Name string    `json:"name"` // in the store's words, to show
	Date time.Time `json:"date"`
}

// OrderLine is one variant in an order.
type OrderLine struct {
	VariantID  VariantID   `json:"variantId"`
	Name       string      `json:"name"`
	ImageURL   string      `json:"imageUrl"`
	Quantity   int         `json:"quantity"`
	Price      Money       `json:"price"` // of one unit
	Attributes []Attribute `json:"attributes"`
}

// Delivery is how an order, or a part of it, is delivered.
type Delivery struct {
	Name  string `json:"name"`
	Price Money  `json:"price"`
	Days  int    `json:"days"`
}

// Reference is a tracking number or an invoice, with where to see it.
type Reference struct {
	Code string `json:"code"`
	URL  string `json:"url"`
}

// OrderListOptions chooses a page of [OrderService.List].
type OrderListOptions struct {
	Page     int // from 1; the first unless set
	PageSize int // at most 50; 10 unless set
}

// OrderList is one page of a customer's orders.
type OrderList struct {
	Orders []Order `json:"orders"`
	Total  int     `json:"total"` // orders over all pages
	Page   int     `json:"page"`
	Pages  int     `json:"pages"`
}

// List returns a page of the customer's orders, newest first.
func (s OrderService) List(ctx context.Context, opts OrderListOptions) (OrderList, error) {
	page, err := numberedPage(opts.Page, opts.PageSize, 10)
	if err != nil {
		return OrderList{}, failed("Orders", err)
	}
	type result struct {
		Orders OrderList `json:"orders"`
	}
	customer, err := ofCustomer[result](ctx, s.scope, "Orders", object{"offset": page.offset(), "pageSize": page.size})
	customer.Orders.Page, customer.Orders.Pages = page.number, page.count(customer.Orders.Total)
	return customer.Orders, err
}

// Get returns one of the customer's orders.
func (s OrderService) Get(ctx context.Context, id OrderID) (Order, error) {
	type result struct {
		Order *Order `json:"order"`
	}
	customer, err := ofCustomer[result](ctx, s.scope, "Order", object{"orderId": id})
	return answer[Order]{customer.Order}.value("Order", err, ErrNotFound)
}

// SelectPayment chooses another way to pay for an unpaid order, from the
// [CheckoutService.PaymentMethods] of its CartID. ChangePayment then pays.
func (s OrderService) SelectPayment(ctx context.Context, order Order, method PaymentMethodID) (SelectedPayment, error) {
	cart, err := s.scope.cart(ctx, "SelectPayment", order.CartID, object{"orderId": order.ID, "paymentMethodId": method})
	return cart.Payment, err
}

// SelectInstallment chooses in how many parts the new payment is made.
func (s OrderService) SelectInstallment(ctx context.Context, order Order, payment SelectedPaymentID, number int) (SelectedPayment, error) {
	variables := object{"orderId": order.ID, "selectedPaymentMethodId": payment, "installmentNumber": number}
	cart, err := s.scope.cart(ctx, "SelectInstallment", order.CartID, variables)
	return cart.Payment, err
}

// ChangePayment pays for an order in the way that SelectPayment chose.
func (s OrderService) ChangePayment(ctx context.Context, order Order, payment PaymentData) error {
	return perform(ctx, s.scope, "ChangePayment", object{"checkoutId": order.CartID, "orderId": order.ID, "paymentData": payment.form.Reveal()})
}
