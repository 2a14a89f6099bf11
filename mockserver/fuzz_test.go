package mockserver_test

import (
	"encoding/json"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver"
)

func FuzzRequest(f *testing.F) {
	for _, document := range []string{
		shopQuery, loginMutation, newCart,
		`query A($n: Int = 2, $on: Boolean!) { products(first: $n, filters: {}) { nodes { ...P @include(if: $on) } } } fragment P on Product { productName prices { price } }`,
		`{ search(query: "ipê") { productsByOffset(limit: 2, offset: 1) { items { productId } } } uri(url: "/moda") { kind } }`,
		`{ __typename __schema { queryType { name } } }`,
		`{ ...A } fragment A on QueryRoot { ...A }`,
	} {
		quoted, _ := json.Marshal(document)
		f.Add(`{"query":`+string(quoted)+`,"variables":{"on":true}}`, "[2001:db8::7]:443, 10.0.0.1")
	}
	srv := mockserver.Start(f, mockserver.InMemory(), mockserver.Unlimited(), mockserver.WithRecordSize(1))
	f.Fuzz(func(t *testing.T, body, forwardedFor string) {
		req := httptest.NewRequestWithContext(t.Context(), "POST", "/graphql", strings.NewReader(body))
		req.Header.Set("TCS-Access-Token", mockserver.DefaultToken)
		req.Header.Set("X-Forwarded-For", forwardedFor)
		got := httptest.NewRecorder()
		srv.ServeHTTP(got, req)

		require.Contains(t, []int{200, 400, 413, 500}, got.Code)
		require.True(t, json.Valid(got.Body.Bytes()), got.Body.String())
		seen := srv.Requests()[0]
		require.Equal(t, got.Code, seen.Status)
		require.Equal(t, got.Code == 200, seen.Executed)
		require.True(t, seen.Address.IsValid())
	})
}

// Whatever fault the mock accepts, the request that meets it ends and is recorded.
func FuzzFault(f *testing.F) {
	f.Add(`{"kind": "html-page", "status": 200, "retry-after": "soon", "after-run": true}`)
	f.Add(`{kind: jitter, delay: 30ms, probability: 0.5, skip: 1, count: 2}`)
	f.Add("kind: field-error\nfields: [shop]\ncode: X\nmessage: é")
	f.Add(`kind: hang`)
	f.Fuzz(func(t *testing.T, fault string) {
		synctest.Test(t, func(t *testing.T) {
			c := dial(t, mockserver.InMemory(), mockserver.WithSchema([]byte(`type Query { shop: Shop } type Shop { name: String }`)))
			require.Contains(t, []int{204, 400}, c.do("POST", "/_mock/faults", fault, nil).status)
			got := c.query(shopQuery)
			require.Equal(t, got.status, c.Requests()[0].Status)
		})
	})
}
