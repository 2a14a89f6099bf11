package mockserver_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

func TestWithShopRefusesABadSeed(t *testing.T) {
	_, err := mockserver.New(mockserver.WithShop(shopdata.Seed{Products: []shopdata.Product{{Name: "Rede"}, {Price: 1}}}))
	assert.ErrorContains(t, err, "Products[1]: the Name is empty")
}

func TestShopRemembersUntilReset(t *testing.T) {
	srv := mockserver.Start(t)
	client, err := vitrine.New(vitrine.Config{Token: mockserver.DefaultToken, Endpoint: srv.Endpoint()})
	require.NoError(t, err)
	defer client.Close()

	var out struct{}
	require.NoError(t, client.Do(vitrine.AsServer(t.Context()), vitrine.Request{Query: `mutation {
		createCheckout(products: [{productVariantId: 100101, quantity: 1}]) { total }
		productRestockAlert(input: {productVariantId: 100101, email: "cliente@example.com"}) { email }
	}`}, &out))
	require.Len(t, srv.Carts(), 1)
	assert.Equal(t, shopdata.Cents(1299_90), srv.Carts()[0].Total)
	assert.Equal(t, []shopdata.Submission{{Field: "productRestockAlert", Email: shopdata.CustomerEmail}}, srv.Submissions())

	id := srv.Carts()[0].ID
	srv.Reset()
	_, found := srv.Cart(id)
	assert.False(t, found)
	assert.Empty(t, srv.Submissions())
}
