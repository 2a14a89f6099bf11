package storefront

import (
	"context"
	"strings"
)

// CartService fills carts. Every change returns the whole cart, so a page can be
// drawn from it with no further call.
type CartService struct{ scope *scope }

// cart runs an operation on a cart that answers with the cart.
func (s *scope) cart(ctx context.Context, operation string, id CartID, variables object) (Cart, error) {
	variables["checkoutId"] = id
	return run[Cart](ctx, s, operation, variables, ErrCartNotFound)
}

// Get returns a cart. The zero id is the empty cart of a new visitor, and costs
// no request. A cart that has become an order comes with [ErrCartClosed].
func (s CartService) Get(ctx context.Context, id CartID) (Cart, error) {
	if id.IsZero() {
		return Cart{}, nil
	}
	cart, err := s.scope.cart(ctx, "Cart", id, object{})
	if err == nil && cart.Completed {
		err = failed("Cart", ErrCartClosed)
	}
	return cart, err
}

// Status tells whether a cart is completed, and whose it is.
func (s CartService) Status(ctx context.Context, id CartID) (CartStatus, error) {
	return run[CartStatus](ctx, s.scope, "CartStatus", object{"checkoutId": id}, ErrCartNotFound)
}

// Clone returns a new cart with the items of another, such as that of a past
// order. It keeps the customer when the Shop has one.
func (s CartService) Clone(ctx context.Context, id CartID) (Cart, error) {
	return s.scope.cart(ctx, "CloneCart", id, object{"copyUser": !s.scope.customer.IsZero()})
}

// ApplyCoupon applies a coupon to a cart. One that the cart comes back without is
// [ErrRefused].
func (s CartService) ApplyCoupon(ctx context.Context, id CartID, code string) (Cart, error) {
	code = strings.TrimSpace(code)
	cart, err := s.scope.cart(ctx, "ApplyCoupon", id, object{"coupon": code})
	if err == nil && !strings.EqualFold(cart.Coupon, code) {
		err = failed("ApplyCoupon", ErrRefused)
	}
	return cart, err
}

// RemoveCoupon removes a cart's coupon.
func (s CartService) RemoveCoupon(ctx context.Context, id CartID) (Cart, error) {
	return s.scope.cart(ctx, "RemoveCoupon", id, object{})
}

// SetPartner gives a cart a partner's prices; the zero token takes them away. The
// cart that comes back can have a new ID.
func (s CartService) SetPartner(ctx context.Context, id CartID, partner PartnerToken) (Cart, error) {
	if partner.IsZero() {
		return s.scope.cart(ctx, "RemovePartner", id, object{})
	}
	return s.scope.cart(ctx, "SetPartner", id, object{"partnerAccessToken": partner})
}

// AddMetadata keeps notes of your own on a cart, such as a campaign's name.
func (s CartService) AddMetadata(ctx context.Context, id CartID, metadata ...Metadata) (Cart, error) {
	return s.scope.cart(ctx, "AddMetadata", id, object{"metadata": metadata})
}

// AddItemMetadata keeps notes of your own on a line.
func (s CartService) AddItemMetadata(ctx context.Context, id CartID, variant VariantID, metadata ...Metadata) (Cart, error) {
	return s.scope.cart(ctx, "AddItemMetadata", id, object{"productVariantId": variant, "metadata": metadata})
}

// RemoveMetadata removes notes from a cart.
func (s CartService) RemoveMetadata(ctx context.Context, id CartID, keys ...string) (Cart, error) {
	return s.scope.cart(ctx, "RemoveMetadata", id, object{"keys": keys})
}
