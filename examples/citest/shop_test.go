package citest_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/examples/citest"
	"github.com/vitrine-go/vitrine/mockserver"
)

// startShop runs the shop against a mock in memory. Under synctest, the half
// second between a visitor's requests then takes no real time.
func startShop(t *testing.T) (http.Handler, *mockserver.Server) {
	mock := mockserver.Start(t, mockserver.InMemory())
	client, err := vitrine.New(vitrine.Config{
		Token:     mockserver.DefaultToken,
		Endpoint:  mock.Endpoint(),
		Transport: mock.Transport(),
	})
	require.NoError(t, err)
	t.Cleanup(func() { client.Close() })
	return citest.Handler(client), mock
}

// get asks for a page as the shop's proxy would.
func get(shop http.Handler, path string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodGet, path, nil)
	r.RemoteAddr = "10.0.0.2:4000"
	r.Header.Set("X-Forwarded-For", "203.0.113.7")
	w := httptest.NewRecorder()
	shop.ServeHTTP(w, r)
	return w
}

func TestSearchStaysWithinTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shop, mock := startShop(t)

		assert.Contains(t, get(shop, "/?q=abajur").Body.String(), "R$ 1.299,90")
		assert.Contains(t, get(shop, "/?q=caneca").Body.String(), "Caneca")

		totals := mock.Totals()
		assert.Equal(t, 2, totals.Requests, "one round trip a page")
		assert.Zero(t, totals.Refused, "no 429")
		assert.Zero(t, totals.WithoutVisitor, "every request had a visitor")
		assert.Equal(t, "203.0.113.7", mock.Requests()[0].Address.String(), "the shopper, not the proxy")
	})
}

func TestSearchDuringAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shop, mock := startShop(t)
		require.NoError(t, mock.AddFault(mockserver.Fault{Kind: mockserver.ServerError}))

		assert.Equal(t, http.StatusServiceUnavailable, get(shop, "/?q=abajur").Code)
	})
}
