package storefront_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/internal/testenv"
	sf "github.com/vitrine-go/vitrine/storefront"
)

// endlessList serves total items in pages of 50, made as they are asked for, so
// that only the client's memory is measured.
func endlessList(total int) transport {
	return func(request *http.Request) (*http.Response, error) {
		var sent struct{ Variables struct{ After string } }
		if err := json.NewDecoder(request.Body).Decode(&sent); err != nil {
			return nil, err
		}
		from, _ := strconv.Atoi(sent.Variables.After)
		var items []string
		for id := from + 1; id <= from+50; id++ {
			items = append(items, fmt.Sprintf(`{"id":%d,"name":"%s","prices":{"price":59.9}}`, id, strings.Repeat("Boné ", 60)))
		}
		return jsonResponse(fmt.Sprintf(`{"data":{"result":{"items":[%s],"pageInfo":{"hasNextPage":%t,"endCursor":"%d"}}}}`,
			strings.Join(items, ","), from+50 < total, from+50)), nil
	}
}

func TestExportOf50000ProductsIsFlat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, vitrine.Config{Endpoint: "http://127.0.0.1/graphql", Transport: endlessList(50_000)})
		start := time.Now()
		var count, baseline, growth int64
		for product, err := range r.Products.All(vitrine.AsServer(t.Context()), sf.ProductFilter{}) {
			require.NoError(t, err)
			count++
			require.Equal(t, sf.ProductID(count), product.ID)
			if count == 100 {
				baseline = testenv.LiveHeap()
			} else if count%5000 == 0 {
				growth = max(growth, testenv.LiveHeap()-baseline)
			}
		}
		t.Logf("the heap grew by at most %d bytes in %v", growth, time.Since(start))
		assert.EqualValues(t, 50_000, count)
		// The answers come to 20 MB, and the 60 pages that a cache would hold to 1.2 MB.
		assert.Less(t, growth, int64(512<<10))
		assert.InDelta(t, 500, time.Since(start).Seconds(), 5, "1,000 pages, half a second apart")
	})
}

func TestExportTravelsAloneAndUncached(t *testing.T) {
	withMock(t, func(t *testing.T, r *rig) {
		export := func(ctx context.Context) error {
			products, err := (&rig{Shop: r.Shop, ctx: ctx}).call("Products.All", args{sf.ProductFilter{}})
			assert.Len(t, products, 216)
			return err
		}
		shop := func(ctx context.Context) error { return errorOf(r.Content.Shop(ctx)) }
		assert.Equal(t, 6, r.requests(func() { require.NoError(t, vitrine.Together(r.ctx, export, shop)) }))
		assert.Equal(t, 5, r.requests(func() { require.NoError(t, export(r.ctx)) }))
		assert.Equal(t, 1, r.requests(func() {
			for _, err := range r.Products.All(r.ctx, sf.ProductFilter{}) {
				require.NoError(t, err)
				break
			}
		}))
	})
}

func TestAListThatCannotEndIsAnError(t *testing.T) {
	const first = `{"data":{"result":{"items":[{"id":1}],"pageInfo":{"hasNextPage":true,"endCursor":"a"}}}}`
	for _, second := range []string{first, `{"data":{"result":null}}`} {
		withAnswers(t, []string{first, second}, func(t *testing.T, r *rig, api *tape) {
			require.ErrorContains(t, errorOf(r.Content.Brands(r.ctx)), "promised another page")
			assert.Len(t, api.exchanges, 2)
		})
	}
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, separately(endlessList(1_000_000)))
		require.ErrorContains(t, errorOf(r.Content.Brands(r.ctx)), "more than 10000")
	})
}
