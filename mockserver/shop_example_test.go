package mockserver_test

import (
	"context"
	"fmt"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

func ExampleWithShop() {
	seed := shopdata.Seed{
		Products: []shopdata.Product{{
			Name: "Rede de Algodão", Category: "Casa > Redes", Price: 189_90,
			Variants: []shopdata.Variant{{ID: 71, Stock: 2}},
		}},
		Coupons: append(shopdata.Bundled().Coupons, shopdata.Coupon{Code: "METADE", PercentOff: 50}),
	}
	srv, err := mockserver.New(mockserver.WithShop(seed)) // in a test: mockserver.Start(t, ...)
	if err != nil {
		panic(err)
	}
	defer srv.Close()

	client, err := vitrine.New(vitrine.Config{Token: mockserver.DefaultToken, Endpoint: srv.Endpoint(), Transport: srv.Transport()})
	if err != nil {
		panic(err)
	}
	defer client.Close()

	var out struct{ CreateCheckout struct{ CheckoutID string } }
	add := vitrine.Request{Query: `mutation { createCheckout(products: [{productVariantId: 71, quantity: 2}]) { checkoutId } }`}
	if err := client.Do(vitrine.AsServer(context.Background()), add, &out); err != nil {
		panic(err)
	}

	cart, _ := srv.Cart(out.CreateCheckout.CheckoutID)
	fmt.Println(cart.Items[0].Name, cart.Items[0].Quantity, cart.Total)
	fmt.Println(len(srv.Orders()), "orders")
	// Output:
	// Rede de Algodão 2 37980
	// 0 orders
}
