package main

import (
	"net/http/httptest"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/mockserver/internal/config"
)

// A config is refused with an error, or gives a mock that can describe itself.
func FuzzConfig(f *testing.F) {
	example, err := os.ReadFile("example.yaml")
	require.NoError(f, err)
	f.Add(example)
	f.Add([]byte(`{"policies": [{"kind": "leaky", "limit": 5, "window": "1ns", "queue": 2, "retryAfter": "date"}], "hosts": "a.example"}`))
	f.Add([]byte("policies: [&p {kind: token}, *p]\nshop: {products: {id: 1, name: A, price: 1}, partners: {name: P, token: t, prices: {1: 5}}}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		set := defaults()
		if config.Decode(data, set) != nil {
			return
		}
		set.Schema = "" // names a file
		options, err := set.options()
		if err != nil {
			return
		}
		mock, err := mockserver.New(options...)
		if err != nil {
			return
		}
		defer mock.Close()
		got := httptest.NewRecorder()
		mock.ServeHTTP(got, httptest.NewRequestWithContext(t.Context(), "GET", "http://localhost/_mock/live", nil))
		require.Contains(t, got.Body.String(), `"policies":["`)
	})
}
