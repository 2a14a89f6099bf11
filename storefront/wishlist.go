package storefront

import "context"

// WishlistService keeps the wishlist of a Shop's customer, from
// [Shop.WithCustomer]. Every change returns the whole list.
type WishlistService struct{ scope *scope }

// Get returns the products on the wishlist.
func (s WishlistService) Get(ctx context.Context) ([]ProductSummary, error) {
	type result struct {
		Wishlist items[ProductSummary] `json:"wishlist"`
	}
	customer, err := ofCustomer[result](ctx, s.scope, "Wishlist", nil)
	return customer.Wishlist.Items, err
}

// Add puts a product on the wishlist.
func (s WishlistService) Add(ctx context.Context, id ProductID) ([]ProductSummary, error) {
	return get[[]ProductSummary](ctx, s.scope, "AddToWishlist", object{"productId": id})
}

// Remove takes a product off the wishlist.
func (s WishlistService) Remove(ctx context.Context, id ProductID) ([]ProductSummary, error) {
	return list[ProductSummary](ctx, s.scope, "RemoveFromWishlist", object{"productId": id})
}
