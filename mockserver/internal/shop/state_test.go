package shop

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

func TestResetAndSeparateShopsShareNothing(t *testing.T) {
	v, other := newVisit(t, Seed{}), newVisit(t, Seed{})
	const addresses = `{ customer(customerAccessToken: <token>) { addresses { addressNumber } } }`
	v.readyCart(100101, 1, pix)
	v.get(stepComplete)
	v.get(`mutation { customerAddressUpdate(customerAccessToken: <token>, id: <address>, address: {addressNumber: "7"}) { id } }`)
	assert.Equal(t, "7", v.one(addresses))
	assert.Equal(t, "1000", other.one(addresses))
	assert.Equal(t, "1000", v.Orders()[0].Cart.Address.Number, "an order keeps the address that it was sent to")

	v.Reset()
	assert.Equal(t, "1000", v.one(addresses))
	assert.Empty(t, v.Orders())
	assert.Empty(t, v.Carts())
}

func TestSeedMistakesAreNamed(t *testing.T) {
	for says, seed := range map[string]Seed{
		"Products[0]: the Name":               {Products: []shopdata.Product{{Price: 1}}},
		"Products[1]: ID 7":                   {Products: []shopdata.Product{{ID: 7, Name: "a"}, {ID: 7, Name: "b"}}},
		"Products[0]: in Variants[1]: ID 2":   {Products: []shopdata.Product{{Name: "a", Variants: []shopdata.Variant{{ID: 2}, {ID: 2}}}}},
		"the amount -1":                       {Products: []shopdata.Product{{Name: "a", Price: -1}}},
		"Partners[0]: product 9 is in Prices": {Partners: []shopdata.Partner{{Token: "t", Prices: map[int64]shopdata.Cents{9: 1}}}},
		"Customers[1]: Email":                 {Customers: []shopdata.Customer{{Email: "a@example.com"}, {Email: "A@example.com"}}},
		"Customers[0]: in Addresses[0]: CEP":  {Customers: []shopdata.Customer{{Email: "a@example.com", Addresses: []shopdata.Address{{CEP: "1310100"}}}}},
		"Coupons[0]: PercentOff 101":          {Coupons: []shopdata.Coupon{{Code: "a", PercentOff: 101}}},
		"Redirects[0]: the To":                {Redirects: []shopdata.Redirect{{From: "/a"}}},
		"Shipping[0]: Name":                   {Shipping: []shopdata.Shipping{{}}},
	} {
		_, err := New(seed, nil)
		assert.ErrorContains(t, err, says)
	}
}

func TestAnEmptyListReplacesTheBundledOne(t *testing.T) {
	v := newVisit(t, Seed{Products: []shopdata.Product{}})
	assert.Equal(t, []string{"0"}, v.get(`{ search { aggregations { maximumPrice filters { field } } products { nodes { id } } } }`))
	assert.Equal(t, "null", v.one(`{ buyList(id: 1) { kit } }`))
}

func TestIDsPast53Bits(t *testing.T) {
	v := newVisit(t, Seed{Products: []shopdata.Product{{ID: 1 << 53, Name: "Par"}, {Name: "Ímpar"}}})
	op, _ := v.Prepare(`query($id: Long!) { product(productId: $id) { productId productName } }`, "", json.RawMessage(`{"id":9007199254740993}`))
	assert.Contains(t, string(v.Execute(op, Sabotage{})), `{"productId":9007199254740993,"productName":"Ímpar"}`)
}

func TestTheOldestIsForgotten(t *testing.T) {
	var r recent[int, bool]
	for key := range maxRemembered + 2 {
		r.put(key, true)
		r.put(key, true)
	}
	assert.Len(t, r.values, maxRemembered)
	assert.False(t, r.get(1))
	assert.True(t, r.get(2))
}

func TestCeilings(t *testing.T) {
	v := newVisit(t, small())
	v.startCart(11, 1)
	add := func(key string) string {
		return fmt.Sprintf(`mutation { checkoutAddMetadata(checkoutId: <cart>, metadata: {key: %q}) { id } }`, key)
	}
	assert.Equal(t, engine.CodeCeiling, v.code(add(strings.Repeat("k", maxTextBytes+1))))
	for i := range maxListItems {
		v.get(add(strings.Repeat("k", i)))
	}
	assert.Equal(t, engine.CodeCeiling, v.code(add("one more")))

	assert.Equal(t, engine.CodeCeiling, v.code(`{ autocomplete(query: "`+strings.Repeat("a ", 10_000)+`") { suggestions } }`))

	var searches strings.Builder
	for i := range maxListings + 1 {
		fmt.Fprintf(&searches, ` a%d: autocomplete(query: "%[1]d") { suggestions }`, i)
	}
	assert.Equal(t, engine.CodeCeiling, v.code("{"+searches.String()+"}"))
}

func TestReais(t *testing.T) {
	for amount, want := range map[reais]string{0: "0", 479_00: "479", 299_90: "299.9", 5: "0.05", -872_17: "-872.17"} {
		assert.Equal(t, want, string(amount.AppendNumber(nil)))
	}
}

// The fuzzer's own mutations seldom keep a document valid, so the variables carry most of the load.
func FuzzShop(f *testing.F) {
	f.Add(`query($t: String!, $n: Int, $m: Int, $d: Decimal) { uri(url: $t) { kind } hotsite(url: $t) { name } autocomplete(query: $t, limit: $n) { suggestions }
		search(query: $t) { productsByOffset(limit: $n, offset: $m, minimumPrice: $d) { page } products(last: $n, first: $m, before: $t) { edges { cursor } } } }`,
		`{"t":"MQ==","n":1,"m":2,"d":10.5}`)
	f.Add(`mutation($p: [CheckoutProductItemInput]) { createCheckout(products: $p) { total products { quantity customization { id } } } }`,
		`{"p":[{"productVariantId":11,"quantity":2,"customization":[{"customizationId":1,"value":"a"},null]}]}`)
	f.Add(`query($f: ProductExplicitFiltersInput!, $id: ID!) { products(filters: $f) { totalCount } node(id: $id) { id } }`,
		`{"id":"QnJhbmQ6MQ==","f":{"ean":["2"],"updatedAt_gte":"2024-01-01","prices":{"price_lte":1e3}}}`)
	f.Add(`mutation($i: CustomerCreateInput) { customerCreate(input: $i) { birthDate addresses { cep } orders(offset: 1, pageSize: 1) { page } } }`,
		`{"i":{"customerType":"PERSON","email":"a@example.com","password":"a","passwordConfirmation":"a","cep":"01310100","birthDate":"1990-01-01"}}`)
	s := newVisit(f, small()).Shop
	f.Fuzz(func(t *testing.T, query, variables string) {
		s.Reset()
		if op, refusal := s.Prepare(query, "", json.RawMessage(variables)); refusal == nil {
			body := s.Execute(op, Sabotage{})
			require.True(t, json.Valid(body), "%s", body)
			require.NotContains(t, string(body), "MOCK_UNMODELLED")
		}
	})
}
