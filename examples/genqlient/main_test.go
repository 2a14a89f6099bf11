package main

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver"
)

func TestTwoGeneratedQueriesAreOneRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		mock := mockserver.Start(t, mockserver.InMemory())
		var out strings.Builder
		require.NoError(t, run(t.Context(), mock, &out))
		assert.Contains(t, out.String(), "Loja Vitrine sells Abajur Ipê Edição Especial for R$ 1.299,90.")

		requests := mock.Requests()
		require.Len(t, requests, 1)
		assert.ElementsMatch(t, []string{"shop", "product"}, requests[0].Fields)
		assert.Equal(t, "203.0.113.7", requests[0].Address.String())
	})
}
