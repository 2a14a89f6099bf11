package main

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/storefront"
)

func TestThePageShowsAPrice(t *testing.T) {
	client, err := vitrine.New(vitrine.Config{Token: mockserver.DefaultToken, Endpoint: mockserver.Start(t).Endpoint()})
	require.NoError(t, err)
	defer client.Close()

	response := httptest.NewRecorder()
	vitrine.Middleware(vitrine.FromPeer())(page(storefront.New(client))).ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/", nil))
	assert.Contains(t, response.Body.String(), "R$ 1.299,90")
}
