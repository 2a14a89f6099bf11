package storefront

import (
	"context"
	"time"
)

// ShippingService looks up addresses and quotes deliveries. Quotes are never
// cached, because each has an id that a checkout redeems.
type ShippingService struct{ scope *scope }

// QuoteID identifies a [Quote].
type QuoteID string

// Quote is one way to deliver, with its price.
type Quote struct {
	ID        QuoteID    `json:"id"`
	Name      string     `json:"name"`
	Type      string     `json:"type"`
	Price     Money      `json:"price"`
	Days      int        `json:"days"`
	Hours     int        `json:"hours"`     // set when the deadline is counted in hours
	Schedules []Schedule `json:"schedules"` // set when the shopper picks the time
}

// Schedule is a day on which a delivery can be booked.
type Schedule struct {
	Date    time.Time `json:"date"`
	Periods []Period  `json:"periods"`
}

// Period is a part of a [Schedule]'s day.
type Period struct {
	ID    int64  `json:"id"`
	Start string `json:"start"`
	End   string `json:"end"`
}

// Shipment is the part of a cart that leaves from one place.
type Shipment struct {
	OriginID string // for ShippingOptions
	Seller   string
	Variants []VariantID
	Quotes   []Quote
}

// Address returns the street, neighborhood, city and state of a CEP.
func (s ShippingService) Address(ctx context.Context, cep CEP) (Address, error) {
	return get[Address](ctx, s.scope, "Address", object{"cep": cep})
}

// QuoteProduct returns the ways to deliver a quantity of one variant to a CEP.
func (s ShippingService) QuoteProduct(ctx context.Context, variant VariantID, quantity int, cep CEP) ([]Quote, error) {
	return list[Quote](ctx, s.scope, "QuoteProduct", object{"productVariantId": variant, "quantity": max(quantity, 1), "cep": cep})
}

// QuoteCart returns the ways to deliver a cart to a CEP. With an empty CEP it
// quotes for the cart's address, as [CheckoutService.SelectShipping] needs.
func (s ShippingService) QuoteCart(ctx context.Context, cart CartID, cep CEP) ([]Quote, error) {
	return list[Quote](ctx, s.scope, "QuoteCart", destination(cart, cep))
}

// QuoteShipments is QuoteCart for stores that deliver a cart in parts.
func (s ShippingService) QuoteShipments(ctx context.Context, cart CartID, cep CEP) ([]Shipment, error) {
	type group struct {
		Origin struct {
			ID     string `json:"id"`
			Seller string `json:"sellerName"`
		} `json:"origin"`
		Items  []Units `json:"items"`
		Quotes []Quote `json:"quotes"`
	}
	groups, err := list[group](ctx, s.scope, "QuoteShipments", destination(cart, cep))
	return mapped(groups, func(g group) Shipment {
		variants := mapped(g.Items, func(u Units) VariantID { return u.VariantID })
		return Shipment{OriginID: g.Origin.ID, Seller: g.Origin.Seller, Variants: variants, Quotes: g.Quotes}
	}), err
}

func destination(cart CartID, cep CEP) object {
	return object{"checkoutId": cart, "cep": cep, "useSelectedAddress": cep == ""}
}
