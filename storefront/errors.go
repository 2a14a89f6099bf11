package storefront

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vitrine-go/vitrine"
)

// Errors to branch on with [errors.Is]. The client's own errors, and the
// [vitrine.GraphQLError] behind any of these, can be reached in the same way.
var (
	// ErrNotFound means that the thing asked for does not exist.
	ErrNotFound = errors.New("not found")
	// ErrCartNotFound means that the id opens no cart: forget it. It matches
	// ErrNotFound too.
	ErrCartNotFound = fmt.Errorf("cart %w", ErrNotFound)
	// ErrCartClosed means that the cart has become an order: forget its id.
	ErrCartClosed = errors.New("the cart is closed")
	// ErrCartTaken means that the cart belongs to another customer: forget its id.
	ErrCartTaken = errors.New("the cart has another customer")
	// ErrSessionExpired means that the customer token is missing or was rejected:
	// have the shopper log in. A bad store token is [vitrine.ErrUnauthorized].
	ErrSessionExpired = errors.New("the customer must log in")
	// ErrLoginFailed means that the API did not accept the credentials.
	ErrLoginFailed = errors.New("login failed")
	// ErrItemNotAdded matches an [ItemNotAddedError].
	ErrItemNotAdded = errors.New("item not added")
	// ErrPaymentDeclined means that the orders were created, and their payment denied.
	ErrPaymentDeclined = errors.New("the payment was declined")
	// ErrRefused means that the API said no to a mutation and gave no reason.
	ErrRefused = errors.New("the API refused, and gave no reason")
	// ErrInvalidInput means that an argument is wrong. Nothing was sent.
	ErrInvalidInput = errors.New("invalid input")
)

var (
	errNoToken    = fmt.Errorf("%w: there is no customer token, see Shop.WithCustomer", ErrSessionExpired)
	errNoCustomer = fmt.Errorf("customer %w: %w", ErrNotFound, ErrSessionExpired)
)

// ItemNotAddedError reports that a cart did not take all that it was given,
// usually for lack of stock. The API can do this and still answer success.
type ItemNotAddedError struct {
	// Cart is the cart as it now stands, with the items that did go in. It is
	// zero when the API refused outright and sent none.
	Cart Cart
	// Variants are those of which the cart has fewer than were asked for.
	Variants []VariantID

	cause error
}

func (e *ItemNotAddedError) Error() string {
	message := fmt.Sprintf("storefront: the cart did not take all of variants %v", e.Variants)
	if e.cause != nil {
		message += ": " + e.cause.Error()
	}
	return message
}

// Is reports whether target is [ErrItemNotAdded].
func (e *ItemNotAddedError) Is(target error) bool { return target == ErrItemNotAdded }

// Unwrap returns the API's error, if it gave one.
func (e *ItemNotAddedError) Unwrap() error { return e.cause }

var errorCodes = []struct {
	code    string
	meaning error
}{
	{"TKN100", ErrSessionExpired},
	{"CKT111", ErrCartTaken},
	{"CKT113", ErrCartNotFound},
	{"CKT114", ErrNotFound},
	{"CKT115", ErrNotFound},
	{"CKT117", ErrCartClosed},
}

// classify adds to err the meaning of the API's codes in it.
func classify(err error) error {
	if err == nil {
		return nil
	}
	for _, known := range errorCodes {
		if vitrine.HasCode(err, known.code) {
			return fmt.Errorf("%w: %w", known.meaning, err)
		}
	}
	return err
}

// isVerdict reports whether err is the API's own answer to what was asked, as
// opposed to a failure to get one.
func isVerdict(err error) bool {
	var (
		answer *vitrine.GraphQLError
		status *vitrine.StatusError
	)
	return errors.As(err, &answer) && !errors.As(err, &status) &&
		!errors.Is(err, vitrine.ErrOutcomeUnknown) && !errors.Is(err, vitrine.ErrUnauthorized)
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalidInput, fmt.Sprintf(format, args...))
}

// mayHaveRun reports whether the API failed inside a result, which shows that the
// root field itself ran, or gave no code to show that it refused.
func mayHaveRun(err error) bool {
	return isVerdict(err) && slices.ContainsFunc(vitrine.GraphQLErrors(err), func(e *vitrine.GraphQLError) bool {
		return len(e.Path) > 1 || e.Code == ""
	})
}
