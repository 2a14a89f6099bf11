package mockserver_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/vitrine-go/vitrine/mockserver"
)

// askShopName stands for the code under test. It returns the answer's status.
func askShopName(srv *mockserver.Server) int {
	req, _ := http.NewRequest(http.MethodPost, srv.Endpoint(), strings.NewReader(`{"query": "{ shop { name } }"}`))
	req.Header.Set("TCS-Access-Token", mockserver.DefaultToken)
	req.Header.Set("X-Forwarded-For", "203.0.113.7")
	resp, err := srv.Transport().RoundTrip(req)
	if err != nil {
		panic(err)
	}
	defer resp.Body.Close()
	return resp.StatusCode
}

// In a test, mockserver.Start(t, options...) takes the place of New and Close.
func Example() {
	srv, err := mockserver.New(mockserver.WithPolicy(mockserver.Policy{Limit: 2, Window: time.Minute}))
	if err != nil {
		panic(err)
	}
	defer srv.Close()

	for range 3 {
		askShopName(srv)
	}
	for _, r := range srv.Requests() {
		fmt.Println(r.Address, r.Fields, r.Status)
	}
	// Output:
	// 203.0.113.7 [shop] 200
	// 203.0.113.7 [shop] 200
	// 203.0.113.7 [shop] 429
}

func ExampleServer_AddFault() {
	srv, err := mockserver.New(mockserver.Unlimited())
	if err != nil {
		panic(err)
	}
	defer srv.Close()

	err = srv.AddFault(mockserver.Fault{Kind: mockserver.ServerError, Fields: []string{"shop"}, Count: 1})
	if err != nil {
		panic(err)
	}
	fmt.Println(askShopName(srv), askShopName(srv))
	// Output: 503 200
}

func TestPacedCallsDrawNo429(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv := mockserver.Start(t, mockserver.InMemory())

		for range 100 {
			askShopName(srv) // uses srv.Endpoint() and srv.Transport()
			time.Sleep(500 * time.Millisecond)
		}

		assert.Equal(t, 100, srv.Totals().Executed)
		assert.Zero(t, srv.Totals().Refused)
		assert.Zero(t, srv.Totals().WithoutVisitor)
	})
}
