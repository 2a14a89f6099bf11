package shop

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

func change(field string, variantID int64, quantity int) string {
	key := "products"
	if field == "checkoutUpdateProduct" {
		key = "product"
	}
	return fmt.Sprintf(`mutation { %s(input: {id: <cart>, %s: {productVariantId: %d, quantity: %d}}) { products { quantity } } }`, field, key, variantID, quantity)
}

func TestQuantities(t *testing.T) {
	v := newVisit(t, small())
	v.startCart(13, 1)
	assert.Equal(t, "3", v.one(change("checkoutAddProduct", 13, 2)))
	assert.Equal(t, "2", v.one(change("checkoutRemoveProduct", 13, 1)))
	assert.Equal(t, "9", v.one(change("checkoutUpdateProduct", 13, 9)))
	assert.Equal(t, "9", v.one(change("checkoutAddProduct", 12, 1)), "a sold-out variant is passed over in silence")
	for document, code := range map[string]string{
		change("checkoutAddProduct", 13, 1):     "CKT107",
		change("checkoutAddProduct", 21, 0):     "CKT107",
		change("checkoutUpdateProduct", 13, -1): "CKT107",
		change("checkoutAddProduct", 1, 1):      "CKT102",
		change("checkoutAddProduct", 31, 1):     "CKT120",
		change("checkoutRemoveProduct", 21, 1):  "CKT108",
		`{ checkout(checkoutId: "x") { id } }`:  "CKT113",
	} {
		assert.Equal(t, code, v.code(document), document)
	}
	assert.Empty(t, v.get(change("checkoutUpdateProduct", 13, 0)))
}

func TestAFailedMutationLeavesNoTrace(t *testing.T) {
	v := newVisit(t, small())
	v.startCart(13, 1)
	before := v.Carts()
	const products = `products: [{productVariantId: 13, quantity: 1}, {productVariantId: 21, quantity: 99}]`
	assert.Equal(t, "CKT107", v.code(`mutation { checkoutAddProduct(input: {id: <cart>, `+products+`}) { id } }`))
	assert.Equal(t, "CKT107", v.code(`mutation { createCheckout(`+products+`) { id } }`))
	assert.Equal(t, before, v.Carts())
}

func TestTheOrderOfBuying(t *testing.T) {
	v := newVisit(t, small())
	v.startCart(11, 1)
	v.values["method"] = v.get(`{ paymentMethods(checkoutId: <cart>) { id } }`)[2]
	for _, early := range []string{stepAddress, stepShipping, stepPayment, stepComplete} {
		assert.Equal(t, "CKT114", v.code(early))
	}
	v.get(stepCustomer)
	for _, early := range []string{stepShipping, stepPayment, stepComplete} {
		assert.Equal(t, "CKT115", v.code(early))
	}
	v.get(stepAddress)
	assert.Equal(t, "MOCK_STEP", v.code(stepPayment))
	assert.Equal(t, "CKT118", v.code(stepComplete))
	assert.Equal(t, "219.9", v.one(stepShipping))
	assert.Equal(t, "CKT118", v.code(stepComplete))
	v.get(stepPayment)
	assert.Empty(t, v.Orders())

	assert.Equal(t, "5001", v.one(stepComplete))
	assert.Equal(t, "CKT117", v.code(stepComplete))
	assert.Equal(t, "CKT117", v.code(change("checkoutAddProduct", 11, 1)))
	assert.Equal(t, "true", v.one(`{ checkoutLite(checkoutId: <cart>) { completed } }`))
	assert.Equal(t, "1310100", v.one(`{ checkout(checkoutId: <cart>) { cep } }`))
	require.Len(t, v.Orders(), 1)
	assert.True(t, v.Orders()[0].Paid)
	assert.Equal(t, shopdata.Cart{
		ID: v.values["cart"], Items: []shopdata.Item{{ProductID: 1, VariantID: 11, Name: "Tênis Ágil", Quantity: 1, Price: 200_00}},
		Customer: shopdata.CustomerEmail, Address: shopdata.Bundled().Customers[0].Addresses[0],
		Shipping: "Econômica", Payment: "Cartão de crédito", Total: 219_90, OrderID: 5001,
	}, v.Orders()[0].Cart)
}

func TestAQuoteBelongsToOneCartAndAddress(t *testing.T) {
	v := newVisit(t, small())
	v.readyCart(11, 1, pix)
	first := v.values["quote"]
	v.readyCart(11, 1, pix)
	own := v.values["quote"]
	v.values["quote"] = first
	assert.Equal(t, "MOCK_INPUT", v.code(stepShipping))

	v.values["quote"] = own
	v.values["address"] = v.one(`mutation { customerAddressCreate(customerAccessToken: <token>,
		address: {cep: "20040020", city: "Rio de Janeiro", state: "RJ", country: "BR"}) { id } }`)
	v.get(stepAddress)
	assert.Empty(t, v.cart().Shipping)
	assert.Equal(t, "MOCK_INPUT", v.code(stepShipping))
	assert.Equal(t, []string{"Econômica", "Expressa"}, v.get(`{ shippingQuotes(checkoutId: <cart>, useSelectedAddress: true) { name } }`))
}

func TestTotals(t *testing.T) {
	v := newVisit(t, small())
	v.readyCart(11, 1, card)
	total := func(field string) string { return v.one(`mutation { ` + field + ` { total } }`) }
	assert.Equal(t, "199.9", total(`checkoutAddCoupon(checkoutId: <cart>, coupon: "bemvindo10")`))
	assert.Equal(t, "200", total(`checkoutAddCoupon(checkoutId: <cart>, coupon: "FRETEGRATIS")`))
	assert.Equal(t, "169.9", total(`checkoutAddCoupon(checkoutId: <cart>, coupon: "MENOS50")`))
	assert.Equal(t, "199.9", total(`checkoutPartnerAssociate(checkoutId: <cart>, partnerAccessToken: <partner>)`), "below the coupon's minimum")
	assert.Equal(t, "MOCK_COUPON", v.code(`mutation { checkoutAddCoupon(checkoutId: <cart>, coupon: "MENOS50") { total } }`))
	assert.Equal(t, "310", total(`checkoutAddProduct(input: {id: <cart>, products: {productVariantId: 11, quantity: 1}})`), "shipping is free now")
	assert.Equal(t, "310", total(`checkoutGiftVariantSelection(checkoutId: <cart>, productVariantId: 11)`))
	assert.Equal(t, "285", total(`checkoutUseCheckingAccount(checkoutId: <cart>, useBalance: true, customerAccessToken: <token>)`))
	assert.Equal(t, "95", v.one(`mutation { checkoutSelectInstallment(checkoutId: <cart>, selectedPaymentMethodId: <selected>, installmentNumber: 3) {
		selectedPaymentMethod { selectedInstallment { value } } } }`))
	v.get(stepComplete)
	assert.Equal(t, "0", v.one(`{ customer(customerAccessToken: <token>) { checkingAccountBalance } }`))
}

func TestCustomersSeeOnlyTheirOwn(t *testing.T) {
	v := newVisit(t, small())
	for range 3 {
		v.readyCart(11, 1, pix)
		v.get(stepComplete)
	}
	const history = `{ customer(customerAccessToken: <token>) { orders(offset: 1) { items { orderId } } } }`
	assert.Equal(t, []string{"5002", "5001"}, v.get(history))
	v.readyCart(11, 1, pix)

	v.values["token"] = "token-cliente-2"
	assert.Empty(t, v.get(history))
	assert.Equal(t, "null", v.one(`{ customer(customerAccessToken: <token>) { order(orderId: 5001) { total } } }`))
	assert.Equal(t, "CKT111", v.code(stepCustomer))
	v.values["cart"] = v.one(`mutation { createCheckout { checkoutId } }`)
	v.get(stepCustomer)
	assert.Equal(t, "CKT115", v.code(stepAddress))

	v.values["cart"] = v.one(`mutation { createCheckout { checkoutId } }`)
	v.values["token"] = v.one(`mutation { customerAuthenticatedLogin(input: {input: "bloqueado@example.com", password: "senha-teste"}) { token } }`)
	assert.Equal(t, "CKT119", v.code(stepCustomer))
}

func TestSabotage(t *testing.T) {
	v := newVisit(t, small())
	v.readyCart(11, 1, card)
	assert.Equal(t, "CKT118", v.code(`mutation { checkoutComplete(checkoutId: <cart>, paymentData: "number=4000000000000002") { id } }`))

	v.sabotage = Sabotage{SkipAdd: true, DeclinePayment: true, ExpireSession: true}
	assert.Equal(t, "1", v.one(change("checkoutAddProduct", 11, 1)))
	assert.Equal(t, "CKT118", v.code(stepComplete))
	assert.Equal(t, "TKN100", v.code(stepCustomer))

	v.sabotage = Sabotage{FieldErrors: map[string]engine.Error{"checkoutComplete": {Code: "X"}}}
	assert.Equal(t, "X", v.code(stepComplete))
	assert.Empty(t, v.Orders())

	v.sabotage = Sabotage{}
	assert.Equal(t, "5001", v.one(stepComplete))
}

func TestConcurrentRequests(t *testing.T) {
	v := newVisit(t, small())
	v.readyCart(31, 2, card)
	var wg sync.WaitGroup
	for range 50 {
		wg.Go(func() {
			v.send(change("checkoutAddProduct", 31, 1))
			v.send(`{ hotsite(url: "calcados") { aggregations { filters { field } } } checkout(checkoutId: <cart>) { total } }`)
		})
	}
	wg.Wait()
	for range 50 {
		wg.Go(func() {
			v.send(stepComplete)
			v.send(`{ customer(customerAccessToken: <token>) { orders { items { total } } } }`)
		})
	}
	wg.Wait()
	require.Len(t, v.Orders(), 1)
	assert.Equal(t, 52, v.Orders()[0].Cart.Items[0].Quantity)
}
