package storefront

import (
	"context"
	"time"
)

// SubscriptionService manages the recurring orders of a Shop's customer, from
// [Shop.WithCustomer]. Every change returns all the customer's subscriptions.
type SubscriptionService struct{ scope *scope }

// SubscriptionID identifies a [Subscription].
type SubscriptionID int64

// Subscription is an order that repeats.
type Subscription struct {
	ID         SubscriptionID     `json:"id"`
	Status     string             `json:"status"` // in the store's words
	Next       time.Time          `json:"next"`
	Recurrence Recurrence         `json:"recurrence"`
	Address    Address            `json:"address"`
	Lines      []SubscriptionLine `json:"lines"`
}

// SubscriptionLine is one variant in a [Subscription].
type SubscriptionLine struct {
	ID        int64     `json:"id"`
	VariantID VariantID `json:"variantId"`
	Quantity  int       `json:"quantity"`
	Price     Money     `json:"price"`
	Removed   bool      `json:"removed"`
}

// SubscriptionStatus is a state that a customer can put a subscription in.
type SubscriptionStatus string

// The states of a subscription.
const (
	SubscriptionActive   SubscriptionStatus = "ACTIVE"
	SubscriptionPaused   SubscriptionStatus = "PAUSED"
	SubscriptionCanceled SubscriptionStatus = "CANCELED"
)

func (s SubscriptionService) run(ctx context.Context, operation string, variables object) ([]Subscription, error) {
	customer, err := ofCustomer[items[Subscription]](ctx, s.scope, operation, variables)
	return customer.Items, err
}

// List returns the customer's subscriptions.
func (s SubscriptionService) List(ctx context.Context) ([]Subscription, error) {
	return s.run(ctx, "Subscriptions", nil)
}

// SetAddress changes where a subscription is delivered.
func (s SubscriptionService) SetAddress(ctx context.Context, id SubscriptionID, address AddressID) ([]Subscription, error) {
	return s.run(ctx, "SetSubscriptionAddress", object{"subscriptionId": id, "addressId": address})
}

// SetStatus pauses, resumes or cancels a subscription.
func (s SubscriptionService) SetStatus(ctx context.Context, id SubscriptionID, status SubscriptionStatus) ([]Subscription, error) {
	return s.run(ctx, "SetSubscriptionStatus", object{"subscriptionId": id, "status": status})
}

// Add puts more units in a subscription.
func (s SubscriptionService) Add(ctx context.Context, id SubscriptionID, units ...Units) ([]Subscription, error) {
	return s.run(ctx, "AddSubscriptionItems", object{"subscriptionId": id, "products": units})
}

// Remove takes each line's Quantity out of a subscription.
func (s SubscriptionService) Remove(ctx context.Context, id SubscriptionID, lines ...SubscriptionLine) ([]Subscription, error) {
	products := mapped(lines, func(line SubscriptionLine) object {
		input := object{"quantity": line.Quantity}.given()
		input["subscriptionProductId"] = line.ID
		return input
	})
	return s.run(ctx, "RemoveSubscriptionLines", object{"subscriptionId": id, "subscriptionProducts": products})
}
