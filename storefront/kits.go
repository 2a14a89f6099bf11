package storefront

import (
	"cmp"
	"context"
)

// Kit is a [BuyList] that is sold whole, to put in a cart or take from it.
type Kit struct {
	ID       int64
	Quantity int    // 1 unless set
	GroupID  string // names a CartKit that is already in the cart
	Products []KitProduct
}

// KitProduct holds the variants chosen for one product of a [Kit].
type KitProduct struct {
	ProductID ProductID `json:"productId"`
	Variants  []Units   `json:"variants"`
}

func (k Kit) variables() object {
	return object{"kitId": k.ID, "quantity": cmp.Or(k.Quantity, 1), "kitGroupId": k.GroupID, "products": k.Products}
}

// AddKit puts a kit in a cart. Add with no items makes an empty cart for it.
func (s CartService) AddKit(ctx context.Context, id CartID, kit Kit) (Cart, error) {
	return s.scope.cart(ctx, "AddKit", id, kit.variables())
}

// RemoveKit takes a quantity of a kit out of a cart.
func (s CartService) RemoveKit(ctx context.Context, id CartID, kit Kit) (Cart, error) {
	return s.scope.cart(ctx, "RemoveKit", id, kit.variables())
}
