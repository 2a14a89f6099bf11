package storefront_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http/httptest"
	"net/url"
	"time"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/storefront"
)

// mockClient returns a client for the bundled mock shop, and a context for it.
// In a handler, the context is the request's, behind vitrine.Middleware.
func mockClient() (ctx context.Context, client *vitrine.Client, stop func()) {
	server := httptest.NewServer(must(mockserver.New(mockserver.Unlimited())))
	client = must(vitrine.New(vitrine.Config{
		Token:    mockserver.DefaultToken,
		Endpoint: server.URL + "/graphql",
		Limit:    vitrine.Limit{Interval: time.Millisecond}, // only because this mock has no limit
	}))
	return vitrine.AsServer(context.Background()), client, func() {
		client.Close()
		server.Close()
	}
}

// A page's calls leave as one request.
func Example() {
	ctx, client, stop := mockClient()
	defer stop()

	shop := storefront.New(client)

	var (
		page  storefront.Page
		menus []storefront.Menu
	)
	err := vitrine.Together(ctx,
		func(ctx context.Context) (err error) {
			page, err = shop.Pages.Resolve(ctx, "/produto/abajur-ipe-edicao-especial-1001", storefront.ListingOptions{})
			return err
		},
		func(ctx context.Context) (err error) {
			menus, err = shop.Content.Menus(ctx, "/")
			return err
		},
	)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(page.Product.Name, page.Product.Prices.Price)
	fmt.Println(len(menus), "menus,", client.Stats().Requests, "request")
	// Output:
	// Abajur Ipê Edição Especial R$ 1.299,90
	// 2 menus, 1 request
}

func ExampleCartService_Add() {
	ctx, client, stop := mockClient()
	defer stop()
	shop := storefront.New(client)
	cookie := "" // a new visitor has none

	item := storefront.Item{VariantID: 100101, Quantity: 2}
	cart, err := shop.Cart.Add(ctx, storefront.CartIDFrom(cookie), item)
	if errors.Is(err, storefront.ErrCartNotFound) || errors.Is(err, storefront.ErrCartClosed) {
		cart, err = shop.Cart.Add(ctx, storefront.CartID{}, item)
	}
	if !cart.ID.IsZero() {
		cookie = cart.ID.Reveal()
	}
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(cart.ID, len(cookie), cart.Count(), cart.Total)
	// Output: [redacted] 36 2 R$ 2.599,80
}

// The steps from a login to an order. Here must stands for handling an error.
func ExampleCheckoutService() {
	ctx, client, stop := mockClient()
	defer stop()
	shop := storefront.New(client)
	cart := must(shop.Cart.Add(ctx, storefront.CartID{}, storefront.Item{VariantID: 100101}))
	form := url.Values{} // Pix asks for nothing

	session := must(shop.Customers.Login(ctx, "cliente@example.com", "senha-teste"))
	shop = shop.WithCustomer(session.Token)

	cart = must(shop.Checkout.SetCustomer(ctx, cart.ID))
	addresses := must(shop.Customers.Addresses(ctx))
	cart = must(shop.Checkout.SetAddress(ctx, cart.ID, addresses[0].ID))
	quotes := must(shop.Shipping.QuoteCart(ctx, cart.ID, ""))
	cart = must(shop.Checkout.SelectShipping(ctx, cart.ID, storefront.ShippingChoice{QuoteID: quotes[0].ID}))
	methods := must(shop.Checkout.PaymentMethods(ctx, cart.ID))
	cart = must(shop.Checkout.SelectPayment(ctx, cart.ID, methods[0].ID))

	receipt, err := shop.Checkout.Complete(ctx, cart.ID, storefront.PaymentDataFrom(form), "")
	if errors.Is(err, vitrine.ErrOutcomeUnknown) {
		receipt, err = shop.Checkout.Outcome(ctx, cart.ID)
	}
	if err != nil || !receipt.Completed || receipt.Declined() {
		log.Panic("no order so far: ", err)
	}
	fmt.Println(receipt.Orders[0].Status, receipt.Orders[0].Payment.Name)
	// Output: AWAITING_PAYMENT Pix
}

func ExampleProductService_All() {
	ctx, client, stop := mockClient()
	defer stop()
	shop := storefront.New(client)

	count := 0
	for product, err := range shop.Products.All(vitrine.AsServer(ctx), storefront.ProductFilter{}) {
		if err != nil {
			log.Panic(err)
		}
		if count++; count == 1 {
			fmt.Println(product.SKU, product.Prices.Price.Decimal())
		}
	}
	fmt.Println(count, "products")
	// Output:
	// SKU-100101 1299.90
	// 216 products
}

func ExampleShop_WithFields() {
	ctx, client, stop := mockClient()
	defer stop()
	shop := storefront.New(client)

	var extra struct{ Alias string }
	product, err := shop.WithFields("alias", &extra).Products.Get(ctx, 1001)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(product.ID, extra.Alias)
	// Output: 1001 abajur-ipe-edicao-especial-1001
}

func ExampleDocument() {
	ctx, client, stop := mockClient()
	defer stop()

	query, err := storefront.Document(`{ products(first: 1, filters: {}) { nodes { ...ProductSummary } } }`)
	if err != nil {
		log.Panic(err)
	}
	var data struct {
		Products struct{ Nodes []storefront.ProductSummary }
	}
	err = client.Do(ctx, vitrine.Request{Query: query}, &data)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(data.Products.Nodes[0].Name)
	// Output: Abajur Ipê Edição Especial
}

func ExampleParseMoney() {
	price, err := storefront.ParseMoney("1.299,9")
	fmt.Println(price, 3*price, err)
	// Output: R$ 1.299,90 R$ 3.899,70 <nil>
}
