package shop

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

// A visit sends documents to one shop. In them, <name> stands for a remembered value, as a string.
type visit struct {
	*Shop
	t        testing.TB
	sabotage Sabotage
	values   map[string]string
}

func newVisit(t testing.TB, seed Seed) *visit {
	t.Helper()
	s, err := New(seed, nil)
	require.NoError(t, err)
	return &visit{Shop: s, t: t, values: map[string]string{"token": shopdata.CustomerToken, "partner": shopdata.PartnerToken}}
}

type answer struct {
	Data   any
	Errors []struct {
		Message    string
		Extensions struct{ Code string }
	}
}

func (v *visit) send(document string) answer {
	v.t.Helper()
	for name, value := range v.values {
		document = strings.ReplaceAll(document, "<"+name+">", strconv.Quote(value))
	}
	op, refusal := v.Prepare(document, "", nil)
	if refusal != nil {
		require.FailNow(v.t, "refused", "%s\n%s", document, refusal.Body)
	}
	decoder := json.NewDecoder(strings.NewReader(string(v.Execute(op, v.sabotage))))
	decoder.UseNumber()
	var a answer
	require.NoError(v.t, decoder.Decode(&a))
	return a
}

// get returns the leaves of an answer, for a document that selects one field at each level.
func (v *visit) get(document string) []string {
	v.t.Helper()
	a := v.send(document)
	require.Empty(v.t, a.Errors, document)
	return leaves(a.Data)
}

func (v *visit) one(document string) string {
	v.t.Helper()
	found := v.get(document)
	require.Len(v.t, found, 1, document)
	return found[0]
}

// json returns the data of an answer that has no errors.
func (v *visit) json(document string) string {
	v.t.Helper()
	a := v.send(document)
	require.Empty(v.t, a.Errors, document)
	text, err := json.Marshal(a.Data)
	require.NoError(v.t, err)
	return string(text)
}

// code returns the code of a document's one error.
func (v *visit) code(document string) string {
	v.t.Helper()
	a := v.send(document)
	require.Len(v.t, a.Errors, 1, document)
	return a.Errors[0].Extensions.Code
}

func leaves(value any) (found []string) {
	switch v := value.(type) {
	case map[string]any:
		for _, child := range v {
			found = append(found, leaves(child)...)
		}
	case []any:
		for _, child := range v {
			found = append(found, leaves(child)...)
		}
	case nil:
		found = []string{"null"}
	default:
		found = []string{fmt.Sprint(v)}
	}
	return found
}

// The steps of buying, in order.
const (
	stepCustomer = `mutation { checkoutCustomerAssociate(checkoutId: <cart>, customerAccessToken: <token>) { total } }`
	stepAddress  = `mutation { checkoutAddressAssociate(checkoutId: <cart>, addressId: <address>, customerAccessToken: <token>) { total } }`
	stepShipping = `mutation { checkoutSelectShippingQuote(checkoutId: <cart>, shippingQuoteId: <quote>) { total } }`
	stepPayment  = `mutation { checkoutSelectPaymentMethod(checkoutId: <cart>, paymentMethodId: <method>) { selectedPaymentMethod { id } } }`
	stepComplete = `mutation { checkoutComplete(checkoutId: <cart>, paymentData: "number=4111+1111+1111+1111") { orders { orderId } } }`
)

func (v *visit) startCart(variantID int64, quantity int) {
	v.t.Helper()
	v.values["cart"] = v.one(fmt.Sprintf(`mutation { createCheckout(products: {productVariantId: %d, quantity: %d}) { checkoutId } }`, variantID, quantity))
	v.values["address"] = v.get(`{ customer(customerAccessToken: <token>) { addresses { id } } }`)[0]
	v.values["quote"] = v.get(`{ shippingQuotes(checkoutId: <cart>, cep: "01310100") { shippingQuoteId } }`)[0]
}

// readyCart takes a new cart up to its last step.
func (v *visit) readyCart(variantID int64, quantity int, m method) {
	v.t.Helper()
	v.startCart(variantID, quantity)
	v.values["method"] = m.nodeID()
	v.get(stepCustomer)
	v.get(stepAddress)
	v.get(stepShipping)
	v.values["selected"] = v.one(stepPayment)
}

func (v *visit) cart() shopdata.Cart {
	v.t.Helper()
	k, ok := v.Cart(v.values["cart"])
	require.True(v.t, ok)
	return k
}

// small is a shop whose every figure can be worked out in the head.
func small() Seed {
	variant := func(id int64, colour, size string, stock int) shopdata.Variant {
		return shopdata.Variant{
			ID: id, Stock: stock, SoldOut: stock == 0,
			Attributes: []shopdata.Attribute{{Name: "Cor", Value: colour}, {Name: "Tamanho", Value: size}},
		}
	}
	return Seed{
		Products: []shopdata.Product{
			{ID: 1, Name: "Tênis Ágil", Brand: "Sabiá", Category: "Calçados > Tênis", Price: 200_00, ListPrice: 250_00, Sales: 5, Variants: []shopdata.Variant{
				variant(11, "Azul", "38", 3), variant(12, "Azul", "40", 0), variant(13, "Verde", "40", 9),
			}},
			{ID: 2, Name: "Bota Forte", Brand: "Tatu", Category: "Calçados > Botas", Price: 400_00, Sales: 9, Variants: []shopdata.Variant{variant(21, "Verde", "38", 9)}},
			{ID: 3, Name: "Água de Tênis", Brand: "Sabiá", Category: "Casa", Price: 10_05, MinimumQuantity: 2, Variants: []shopdata.Variant{{ID: 31}}},
		},
		Partners: []shopdata.Partner{{
			Name: "Sul", Token: shopdata.PartnerToken, PercentOff: 10, Prices: map[int64]shopdata.Cents{2: 99_90}, CEPPrefixes: []string{"9"},
		}},
	}
}
