package storefront

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/vitrine-go/vitrine"
)

// Units is a quantity of one variant, which must be at least 1.
type Units struct {
	VariantID VariantID `json:"productVariantId"`
	Quantity  int       `json:"quantity"`
}

func checkUnits(units []Units) error {
	for _, u := range units {
		if u.Quantity == 0 {
			return invalid("variant %d has no quantity", u.VariantID)
		}
		if err := checkItems(Item{VariantID: u.VariantID, Quantity: u.Quantity}); err != nil {
			return err
		}
	}
	return nil
}

// Item is something to put in a cart or take from it.
type Item struct {
	VariantID VariantID
	Quantity  int // 1 unless set
	// InCart is how many the cart already has, if you know. Without it, Add cannot
	// notice that more of a variant failed to go in. A new cart has none.
	InCart int

	Customizations []Customization
	// CustomizationID names a customized line that is already in the cart.
	CustomizationID string
	// SubscriptionGroupID and RecurrenceID make the item a subscription.
	SubscriptionGroupID int64
	RecurrenceID        int64
	Metadata            []Metadata
}

// Customization is a shopper's value for a [CustomizationField].
type Customization struct {
	FieldID int64  `json:"customizationId"`
	Value   string `json:"value"`
}

func (i Item) quantity() int { return cmp.Or(i.Quantity, 1) }

func (i Item) input() object {
	return object{
		"productVariantId": i.VariantID,
		"quantity":         i.quantity(),
		"customization":    i.Customizations,
		"customizationId":  i.CustomizationID,
		"subscription":     object{"subscriptionGroupId": i.SubscriptionGroupID, "recurringTypeId": i.RecurrenceID}.given(),
		"metadata":         i.Metadata,
	}.given()
}

func checkItems(items ...Item) error {
	for _, item := range items {
		switch {
		case item.VariantID <= 0:
			return invalid("an item has no variant id")
		case item.Quantity < 0 || item.Quantity > math.MaxInt32:
			return invalid("the quantity %d is out of range", item.Quantity)
		case (item.SubscriptionGroupID == 0) != (item.RecurrenceID == 0):
			return invalid("a subscription needs both SubscriptionGroupID and RecurrenceID")
		}
	}
	return nil
}

// Add puts items in a cart, on top of what it has. With the zero id it creates
// the cart, so keep the ID of the one returned, even beside an error.
//
// It checks the cart that comes back, and returns an [ItemNotAddedError] if an
// item is short. Under [Shop.WithPartner] a new cart is then given the partner,
// in a second request, so that it charges the prices that the shopper saw.
func (s CartService) Add(ctx context.Context, id CartID, items ...Item) (Cart, error) {
	operation := "AddItems"
	if id.IsZero() {
		operation = "CreateCart"
	}
	if err := checkItems(items...); err != nil {
		return Cart{}, failed(operation, err)
	}
	cart, err := s.scope.cart(ctx, operation, id, object{"products": mapped(items, Item.input)})
	if id.IsZero() && !cart.ID.IsZero() && !s.scope.partner.IsZero() {
		priced, partnerErr := s.SetPartner(ctx, cart.ID, s.scope.partner)
		if err = errors.Join(err, partnerErr); !priced.ID.IsZero() {
			cart = priced
		}
	}

	wanted := make(map[VariantID]int, len(items))
	for _, item := range items {
		if id.IsZero() {
			item.InCart = 0 // it counted a cart that is gone
		}
		wanted[item.VariantID] = max(wanted[item.VariantID], item.InCart) + item.quantity()
	}
	var short []VariantID
	for variant, quantity := range wanted {
		if cart.Quantity(variant) < quantity {
			short = append(short, variant)
		}
	}
	slices.Sort(short)
	return cart, notAdded(cart, err, short...)
}

// notAdded returns the error of a call that left cart short of some variants.
// Any other failure stands, since it says nothing of what the cart holds.
func notAdded(cart Cart, err error, short ...VariantID) error {
	refused := vitrine.HasCode(err, "CKT102") || vitrine.HasCode(err, "CKT107") || vitrine.HasCode(err, "CKT120")
	if refused || err == nil && len(short) > 0 {
		return &ItemNotAddedError{Cart: cart, Variants: short, cause: err}
	}
	return err
}

// SetQuantity makes a cart hold that many of a variant; zero removes it. It
// returns an [ItemNotAddedError] if the cart comes back with fewer, and takes out
// the surplus if it comes back with more. For a customized line, use Update.
func (s CartService) SetQuantity(ctx context.Context, id CartID, variant VariantID, quantity int) (Cart, error) {
	if err := checkItems(Item{VariantID: variant, Quantity: quantity}); err != nil {
		return Cart{}, failed("UpdateItem", err)
	}
	cart, err := s.scope.cart(ctx, "UpdateItem", id, object{"product": Units{variant, quantity}})
	if quantity == 0 && isVerdict(err) {
		// That an update takes zero is a guess. Removing needs the quantity held.
		cart, err = s.Get(ctx, id)
	}
	held := cart.units(variant, func(line CartLine) bool { return len(line.Customization.Values) == 0 })
	switch {
	case held < quantity:
		return cart, notAdded(cart, err, variant)
	case held > quantity && err == nil:
		return s.Remove(ctx, cmp.Or(cart.ID, id), Item{VariantID: variant, Quantity: held - quantity})
	}
	return cart, err
}

// Update changes the customizations or subscription of a line, and its quantity
// if that is set. For its metadata, use AddItemMetadata.
func (s CartService) Update(ctx context.Context, id CartID, item Item) (Cart, error) {
	err := checkItems(item)
	if len(item.Metadata) > 0 {
		err = invalid("Update cannot change metadata: use AddItemMetadata")
	}
	if err != nil {
		return Cart{}, failed("UpdateItem", err)
	}
	product := item.input()
	product["quantity"] = item.Quantity
	return s.scope.cart(ctx, "UpdateItem", id, object{"product": product.given()})
}

// Remove takes each item's quantity out of a cart. To remove a line whatever its
// quantity, use SetQuantity.
func (s CartService) Remove(ctx context.Context, id CartID, items ...Item) (Cart, error) {
	if err := checkItems(items...); err != nil {
		return Cart{}, failed("RemoveItems", err)
	}
	return s.scope.cart(ctx, "RemoveItems", id, object{"products": mapped(items, Item.input)})
}

// RemoveCustomization makes a customized line a plain one.
func (s CartService) RemoveCustomization(ctx context.Context, id CartID, variant VariantID, customizationID string) (Cart, error) {
	return s.scope.cart(ctx, "RemoveCustomization", id, object{"productVariantId": variant, "customizationId": customizationID})
}

// RemoveSubscription makes a line a single purchase.
func (s CartService) RemoveSubscription(ctx context.Context, id CartID, variant VariantID) (Cart, error) {
	return s.scope.cart(ctx, "RemoveItemSubscription", id, object{"productVariantId": variant})
}

// SelectGift chooses the variant of a gift that a promotion put in the cart.
func (s CartService) SelectGift(ctx context.Context, id CartID, variant VariantID) (Cart, error) {
	return s.scope.cart(ctx, "SelectGift", id, object{"productVariantId": variant})
}
