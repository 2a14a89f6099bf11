package shop

import (
	"fmt"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
)

// The codes are Wake's. No message quotes a request, which may hold a secret.
var (
	errToken      = engine.Error{Code: "TKN100", Message: "The customer token is not valid, or has expired."}
	errPageSize   = engine.Error{Code: "HC0051", Message: fmt.Sprintf("A page holds at most %d items.", maxPageSize)}
	errNoProduct  = engine.Error{Code: "CKT102", Message: "The product was not found."}
	errCannotAdd  = engine.Error{Code: "CKT107", Message: "That quantity of the product cannot be added."}
	errNotInCart  = engine.Error{Code: "CKT108", Message: "That quantity of the product cannot be removed."}
	errOthersCart = engine.Error{Code: "CKT111", Message: "The cart belongs to another customer."}
	errNoCart     = engine.Error{Code: "CKT113", Message: "The cart was not found."}
	errNoCustomer = engine.Error{Code: "CKT114", Message: "The cart has no customer: call checkoutCustomerAssociate first."}
	errNoAddress  = engine.Error{Code: "CKT115", Message: "The customer has no such address."}
	errNoDelivery = engine.Error{Code: "CKT115", Message: "The cart has no address: call checkoutAddressAssociate first."}
	errClosed     = engine.Error{Code: "CKT117", Message: "The cart is already closed."}
	errEmptyCart  = engine.Error{Code: "CKT118", Message: "The cart cannot be closed: it is empty."}
	errUnshipped  = engine.Error{Code: "CKT118", Message: "The cart cannot be closed: call checkoutSelectShippingQuote first."}
	errUnpaid     = engine.Error{Code: "CKT118", Message: "The cart cannot be closed: call checkoutSelectPaymentMethod first."}
	errDeclined   = engine.Error{Code: "CKT118", Message: "The payment was declined."}
	errBlocked    = engine.Error{Code: "CKT119", Message: "The customer is blocked."}
	errBelowLimit = engine.Error{Code: "CKT120", Message: "The product's minimum quantity was not reached."}
)

// Wake documents no code for these, so theirs are plainly the mock's own.
var (
	errLogin      = engine.Error{Code: "MOCK_LOGIN", Message: "The login or the password is wrong."}
	errCoupon     = engine.Error{Code: "MOCK_COUPON", Message: "The coupon does not exist, or does not apply to this cart."}
	errNoShipping = engine.Error{Code: "MOCK_STEP", Message: "The cart has no shipping: call checkoutSelectShippingQuote first."}
	errLongText   = overCeiling("bytes in one text", maxTextBytes)
)

func badInput(message string) error { return engine.Error{Code: "MOCK_INPUT", Message: message} }

func overCeiling(what string, ceiling int) error {
	return engine.Error{Code: engine.CodeCeiling, Message: fmt.Sprintf("The mock takes at most %d %s.", ceiling, what)}
}
