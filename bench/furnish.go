package main

import (
	"cmp"
	"context"
	"time"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/storefront"
)

// furnishings is how many orders, addresses and wishes furnish makes.
const furnishings = 20

// furnish gives the mock's customer a history, and opens carts of 1 and 50 lines.
func furnish(ctx context.Context, mock *mockserver.Server) (small, large storefront.CartID, err error) {
	client, err := vitrine.New(api{mock.Endpoint(), mock.Transport(), time.Millisecond}.config())
	if err != nil {
		return small, large, err
	}
	defer client.Close()
	ctx, shop := vitrine.AsServer(ctx), asCustomer(client)

	inStock, listErr := shop.Products.List(ctx, storefront.ProductFilter{OnlyAvailable: true}, storefront.ListOptions{PageSize: pageSize})
	addresses, addressErr := shop.Customers.Addresses(ctx)
	if err := cmp.Or(listErr, addressErr); err != nil {
		return small, large, err
	}
	var items []storefront.Item
	for _, product := range inStock.Products {
		items = append(items, storefront.Item{VariantID: product.VariantID})
	}
	for i := range furnishings {
		_, wishErr := shop.Wishlist.Add(ctx, inStock.Products[i].ID)
		if i >= len(addresses) {
			_, addressErr = shop.Customers.AddAddress(ctx, addresses[0])
		}
		if err := cmp.Or(wishErr, addressErr, buy(ctx, shop, addresses[0].ID, items[i:i+3])); err != nil {
			return small, large, err
		}
	}
	smallCart, smallErr := shop.Cart.Add(ctx, storefront.CartID{}, items[0])
	largeCart, largeErr := shop.Cart.Add(ctx, storefront.CartID{}, items...)
	return smallCart.ID, largeCart.ID, cmp.Or(smallErr, largeErr)
}

func buy(ctx context.Context, shop *storefront.Shop, to storefront.AddressID, items []storefront.Item) error {
	cart, cartErr := shop.Cart.Add(ctx, storefront.CartID{}, items...)
	_, customerErr := shop.Checkout.SetCustomer(ctx, cart.ID)
	_, addressErr := shop.Checkout.SetAddress(ctx, cart.ID, to)
	quotes, quoteErr := shop.Shipping.QuoteCart(ctx, cart.ID, "")
	methods, methodErr := shop.Checkout.PaymentMethods(ctx, cart.ID)
	if err := cmp.Or(cartErr, customerErr, addressErr, quoteErr, methodErr); err != nil {
		return err
	}
	_, shippingErr := shop.Checkout.SelectShipping(ctx, cart.ID, storefront.ShippingChoice{QuoteID: quotes[0].ID})
	_, paymentErr := shop.Checkout.SelectPayment(ctx, cart.ID, methods[0].ID)
	_, err := shop.Checkout.Complete(ctx, cart.ID, storefront.PaymentDataFrom(nil), "")
	return cmp.Or(shippingErr, paymentErr, err)
}
