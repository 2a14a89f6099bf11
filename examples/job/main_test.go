package main

import (
	"bytes"
	"encoding/csv"
	"io"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

func TestExportsEveryProduct(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out bytes.Buffer
		require.NoError(t, run(t.Context(), vitrine.Config{}, &out))
		rows, err := csv.NewReader(&out).ReadAll()
		require.NoError(t, err)
		require.Len(t, rows, 1+len(shopdata.Bundled().Products))
		assert.Equal(t, []string{"Abajur Ipê Edição Especial", "1299.90"}, rows[1][2:4])
	})
}

func TestRunsAsTheServerAndReportsAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		mock := mockserver.Start(t, mockserver.InMemory(), mockserver.WithFault(mockserver.Fault{Kind: mockserver.ServerError, Skip: 2}))
		config := vitrine.Config{Token: mockserver.DefaultToken, Endpoint: mock.Endpoint(), Transport: mock.Transport()}
		var outage *vitrine.StatusError
		require.ErrorAs(t, run(t.Context(), config, io.Discard), &outage)

		totals := mock.Totals()
		assert.Equal(t, 2, totals.Executed)
		assert.Equal(t, totals.Requests, totals.WithoutVisitor)
		assert.Zero(t, totals.Refused)
	})
}
