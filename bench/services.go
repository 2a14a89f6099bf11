package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/Khan/genqlient/graphql"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
	"github.com/vitrine-go/vitrine/storefront"
)

// A typedCall returns how many things it got: products, lines, letters of a name.
type typedCall func(context.Context, *storefront.Shop) (int, error)

// counting makes a typedCall of a call and a way to count its result.
func counting[T any](call func(context.Context, *storefront.Shop) (T, error), things func(T) int) typedCall {
	return func(ctx context.Context, shop *storefront.Shop) (int, error) {
		result, err := call(ctx, shop)
		return things(result), err
	}
}

func listed[T any](call func(context.Context, *storefront.Shop) ([]T, error)) typedCall {
	return counting(call, func(list []T) int { return len(list) })
}

// serviceDuels has a small and, where the mock can give one, a large answer for each service.
func serviceDuels(ctx context.Context) ([]duel, error) {
	mock, err := mockserver.New(mockserver.Unlimited())
	if err != nil {
		return nil, err
	}
	defer mock.Close()
	smallCart, largeCart, err := furnish(ctx, mock)
	if err != nil {
		return nil, err
	}

	var duels []duel
	for _, s := range serviceCalls(smallCart, largeCart) {
		d, err := s.duel(ctx, mock)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
		duels = append(duels, d)
	}
	return duels, nil
}

type serviceCall struct {
	name string
	call typedCall
}

// duel makes the call on the mock once, and sets up both sides to repeat that request and answer.
func (s serviceCall) duel(ctx context.Context, mock *mockserver.Server) (duel, error) {
	var request graphql.Request
	var answer []byte
	to := stubAPI(func(body []byte) (_ []byte, err error) {
		if answer != nil {
			return nil, errors.New("the call sent a second document")
		}
		answer, err = answeredBy(mock)(body)
		return answer, cmp.Or(err, json.Unmarshal(body, &request))
	})
	call := func(ctx context.Context, shop *storefront.Shop) (int, error) {
		return s.call(vitrine.SkipCache(ctx), shop)
	}
	client, err := vitrine.New(to.config())
	if err != nil {
		return duel{}, err
	}
	defer client.Close()
	want, err := call(visitor(ctx, 0), asCustomer(client))
	if err = cmp.Or(err, expect("got something", want > 0, true)); err != nil {
		return duel{}, err
	}

	return duel{
		work: s.name + ", " + size(len(answer)),
		ours: withClient(to.config(), uncached, func(client *vitrine.Client) task {
			shop := asCustomer(client)
			return func(ctx context.Context, _ int) error {
				got, err := call(ctx, shop)
				return cmp.Or(err, expect("things", got, want))
			}
		}),
		peer: "the recipe, untyped",
		theirs: withPeer(stubAPI(func([]byte) ([]byte, error) { return answer, nil }), newRecipe, func(ctx context.Context, client graphql.Client, _ int) error {
			var data map[string]any
			err := client.MakeRequest(ctx, &request, &graphql.Response{Data: &data})
			return cmp.Or(err, expect("has a result", data["result"] != nil, true))
		}),
	}, nil
}

func asCustomer(client *vitrine.Client) *storefront.Shop {
	return storefront.New(client).WithCustomer(storefront.CustomerTokenFrom(shopdata.CustomerToken))
}

const paulista = storefront.CEP("01310-100")

func serviceCalls(smallCart, largeCart storefront.CartID) []serviceCall {
	type (
		ctx  = context.Context
		shop = *storefront.Shop
	)
	listing := func(size int) storefront.ListingOptions { return storefront.ListingOptions{PageSize: size} }
	inListing := func(l storefront.Listing) int { return len(l.Products) }
	inCart := func(c storefront.Cart) int { return len(c.Lines) }
	page := func(size int) typedCall {
		return counting(func(ctx ctx, s shop) (storefront.Listing, error) { return s.Pages.Listing(ctx, "/moda", listing(size)) }, inListing)
	}
	list := func(size int) typedCall {
		return counting(func(ctx ctx, s shop) (storefront.ProductList, error) {
			return s.Products.List(ctx, storefront.ProductFilter{}, storefront.ListOptions{PageSize: size})
		}, func(l storefront.ProductList) int { return len(l.Products) })
	}
	cart := func(id storefront.CartID) typedCall {
		return counting(func(ctx ctx, s shop) (storefront.Cart, error) { return s.Cart.Get(ctx, id) }, inCart)
	}
	orders := func(size int) typedCall {
		return counting(func(ctx ctx, s shop) (storefront.OrderList, error) {
			return s.Orders.List(ctx, storefront.OrderListOptions{PageSize: size})
		}, func(l storefront.OrderList) int { return len(l.Orders) })
	}
	return []serviceCall{
		{"`Pages.Listing` of 1", page(1)},
		{"`Pages.Listing` of 50", page(pageSize)},
		{"`Products.List` of 1", list(1)},
		{"`Products.List` of 50", list(pageSize)},
		{"`Search.Autocomplete`", counting(func(ctx ctx, s shop) (storefront.Suggestions, error) { return s.Search.Autocomplete(ctx, "cami", 1) },
			func(s storefront.Suggestions) int { return len(s.Products) })},
		{"`Search.Products` of 50", counting(func(ctx ctx, s shop) (storefront.Listing, error) {
			return s.Search.Products(ctx, "a", listing(pageSize))
		}, inListing)},
		{"`Content.Shop`", counting(func(ctx ctx, s shop) (storefront.ShopInfo, error) { return s.Content.Shop(ctx) },
			func(s storefront.ShopInfo) int { return len(s.Name) })},
		{"`Content.Categories`", listed(func(ctx ctx, s shop) ([]storefront.Category, error) { return s.Content.Categories(ctx) })},
		{"`Partners.List`", listed(func(ctx ctx, s shop) ([]storefront.Partner, error) { return s.Partners.List(ctx) })},
		{"`Shipping.Address`", counting(func(ctx ctx, s shop) (storefront.Address, error) { return s.Shipping.Address(ctx, paulista) },
			func(a storefront.Address) int { return len(a.City) })},
		{"`Shipping.QuoteShipments` of a large cart", listed(func(ctx ctx, s shop) ([]storefront.Shipment, error) {
			return s.Shipping.QuoteShipments(ctx, largeCart, paulista)
		})},
		{"`Cart.Get` of 1 line", cart(smallCart)},
		{"`Cart.Get` of 50 lines", cart(largeCart)},
		{"`Checkout.PaymentMethods`", listed(func(ctx ctx, s shop) ([]storefront.PaymentMethod, error) {
			return s.Checkout.PaymentMethods(ctx, smallCart)
		})},
		{"`Checkout.SetCustomer` of a large cart", counting(func(ctx ctx, s shop) (storefront.Cart, error) {
			return s.Checkout.SetCustomer(ctx, largeCart)
		}, inCart)},
		{"`Customers.Get`", counting(func(ctx ctx, s shop) (storefront.Customer, error) { return s.Customers.Get(ctx) },
			func(c storefront.Customer) int { return len(c.Email) })},
		{"`Customers.Addresses`", listed(func(ctx ctx, s shop) ([]storefront.Address, error) { return s.Customers.Addresses(ctx) })},
		{"`Orders.List` of 1", orders(1)},
		{"`Orders.List` of 20", orders(furnishings)},
		{"`Subscriptions.List`", listed(func(ctx ctx, s shop) ([]storefront.Subscription, error) { return s.Subscriptions.List(ctx) })},
		{"`Wishlist.Get` of 20", listed(func(ctx ctx, s shop) ([]storefront.ProductSummary, error) { return s.Wishlist.Get(ctx) })},
		{"`EventLists.Types`", listed(func(ctx ctx, s shop) ([]storefront.EventType, error) { return s.EventLists.Types(ctx) })},
		{"`EventLists.Get`", counting(func(ctx ctx, s shop) (storefront.EventList, error) {
			return s.EventLists.Get(ctx, shopdata.EventListToken)
		}, func(l storefront.EventList) int { return len(l.Name) })},
	}
}
