// Package storefront is the Wake Commerce Storefront API as typed Go calls.
//
// A [Shop] groups the calls by area. They go through a [vitrine.Client], so they
// are paced, cached and retried like any other, and those made inside
// [vitrine.Together] leave as one request.
//
// Answers are plain values. A null from the API is the zero value, null list
// items are dropped, and an enum value that this package does not know is kept
// as it came. When the API reports an error in one part of an answer, the rest
// is returned beside the error.
//
// A call whose subject does not exist returns [ErrNotFound]. No mutation is sent
// twice: one whose answer was lost returns [vitrine.ErrOutcomeUnknown].
package storefront

import "github.com/vitrine-go/vitrine"

// Shop makes typed calls to one store. It is safe for concurrent use. Create one
// with [New], and derive a copy for each shopper with the With methods.
type Shop struct {
	Pages         PageService
	Products      ProductService
	Search        SearchService
	Content       ContentService
	Partners      PartnerService
	Shipping      ShippingService
	Cart          CartService
	Checkout      CheckoutService
	Customers     CustomerService
	Orders        OrderService
	Subscriptions SubscriptionService
	Wishlist      WishlistService
	EventLists    EventListService

	scope scope
}

// scope is what every call of one Shop has in common.
type scope struct {
	client    *vitrine.Client
	partner   PartnerToken
	customer  CustomerToken
	recaptcha Secret
	extra     *extraFields
}

// New returns a Shop that calls the API through client.
func New(client *vitrine.Client) *Shop {
	return newShop(scope{client: client})
}

func newShop(common scope) *Shop {
	shop := &Shop{scope: common}
	s := &shop.scope
	shop.Pages = PageService{s}
	shop.Products = ProductService{s}
	shop.Search = SearchService{s}
	shop.Content = ContentService{s}
	shop.Partners = PartnerService{s}
	shop.Shipping = ShippingService{s}
	shop.Cart = CartService{s}
	shop.Checkout = CheckoutService{s}
	shop.Customers = CustomerService{s}
	shop.Orders = OrderService{s}
	shop.Subscriptions = SubscriptionService{s}
	shop.Wishlist = WishlistService{s}
	shop.EventLists = EventListService{s}
	return shop
}

// WithPartner returns a copy of s that sees a partner's prices and catalogue.
// The token reaches every field that takes it. The zero token means no partner.
func (s *Shop) WithPartner(token PartnerToken) *Shop {
	common := s.scope
	common.partner = token
	return newShop(common)
}

// WithCustomer returns a copy of s that acts for a logged-in customer. Calls
// about a customer need it, and so does a cart once it has one. Catalogue calls
// never carry the token, so they are still cached for everyone. The zero token
// means nobody is logged in.
func (s *Shop) WithCustomer(token CustomerToken) *Shop {
	common := s.scope
	common.customer = token
	return newShop(common)
}

// WithRecaptcha returns a copy of s whose mutations carry a reCAPTCHA token, for
// stores that require one.
func (s *Shop) WithRecaptcha(token string) *Shop {
	common := s.scope
	common.recaptcha = SecretFrom(token)
	return newShop(common)
}

// WithFields returns a copy of s for one call that needs fields its type lacks.
// The fields, in GraphQL, are added to the call's root field, whose answer is
// then also decoded into out as encoding/json would. [PageService.Resolve] adds
// them to the product. Write fields in your source, never from a shopper's input.
func (s *Shop) WithFields(fields string, out any) *Shop {
	common := s.scope
	common.extra = &extraFields{selection: fields, out: out}
	return newShop(common)
}

// withoutFields is the scope for the calls that a method makes on the side.
func (s *scope) withoutFields() *scope {
	plain := *s
	plain.extra = nil
	return &plain
}
