package storefront_test

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/storefront"
)

// withOneNull returns copies of a JSON value, each with a null in one place. Of a
// list it keeps the first item.
func withOneNull(value any) []any {
	copies := []any{nil}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			for _, changed := range withOneNull(value[key]) {
				object := maps.Clone(value)
				object[key] = changed
				copies = append(copies, object)
			}
		}
	case []any:
		if len(value) > 0 {
			for _, changed := range withOneNull(value[0]) {
				copies = append(copies, []any{changed})
			}
		}
	}
	return copies
}

// padded returns a JSON value with an unknown field in every object, and nulls
// around the items of every list.
func padded(value any) any {
	switch value := value.(type) {
	case map[string]any:
		object := map[string]any{"novidade": map[string]any{"lista": []any{1, "}"}}}
		for key, field := range value {
			object[key] = padded(field)
		}
		return object
	case []any:
		list := []any{nil}
		for _, item := range value {
			list = append(list, padded(item), nil)
		}
		return list
	}
	return value
}

// meaningful reports whether err is a verdict on an answer that was understood.
func meaningful(err error) bool {
	return slices.ContainsFunc([]error{
		nil, storefront.ErrNotFound, storefront.ErrRefused, storefront.ErrLoginFailed, storefront.ErrItemNotAdded, vitrine.ErrOutcomeUnknown,
	}, func(verdict error) bool { return errors.Is(err, verdict) })
}

func TestDecodingIsLenient(t *testing.T) {
	for _, s := range samples {
		t.Run(s.method, func(t *testing.T) {
			done := s.perform(t)
			answers := map[string]any{}
			for _, e := range done.exchanges {
				answers[e.OperationName] = decodeNumbers(t, e.answer)["data"]
			}
			synctest.Test(t, func(t *testing.T) {
				var replies map[string]any
				r := newRig(t, separately(transport(func(request *http.Request) (*http.Response, error) {
					var sent exchange
					err := json.NewDecoder(request.Body).Decode(&sent)
					data, ok := replies[sent.OperationName]
					if !ok {
						data = map[string]any{}
					}
					return jsonResponse(string(must(json.Marshal(map[string]any{"data": data})))), err
				})))
				r.Shop, r.ctx = identified(r.Shop), vitrine.SkipCache(r.ctx)

				replies = padded(answers).(map[string]any)
				result, err := r.call(s.method, done.args)
				require.NoError(t, err)
				assert.Equal(t, done.result, result, "unknown fields and null items changed the result")

				for operation, data := range answers {
					for _, nulled := range withOneNull(data)[1:] {
						replies = maps.Clone(answers)
						replies[operation] = nulled
						result, err := r.call(s.method, done.args)
						require.True(t, meaningful(err), "%v\nfor %v", err, nulled)
						require.Equal(t, reflect.TypeOf(done.result), reflect.TypeOf(result))
					}
				}
			})
		})
	}
}

func TestUnknownEnumValuesAreKept(t *testing.T) {
	withAnswers(t, []string{
		`{"data":{"result":{"completed":true,"orders":[{"id":9007199254740993,"status":"TELEPORTED"}]}}}`,
		`{"data":{"result":{"kind":"BLOG_POST"}}}`,
	}, func(t *testing.T, r *rig, _ *tape) {
		order := must(r.Checkout.Outcome(r.ctx, someCart)).Orders[0]
		assert.Equal(t, storefront.PlacedOrder{ID: 1<<53 + 1, Status: "TELEPORTED"}, order)
		assert.Equal(t, storefront.PageKind("BLOG_POST"), must(r.Pages.Resolve(r.ctx, "/blog", storefront.ListingOptions{})).Kind)
	})
}

func TestPartialDataComesBesideItsError(t *testing.T) {
	withAnswers(t, []string{
		`{"data":{"result":{"id":1,"name":"Boné","reviews":null},"variants":null},"errors":[{"message":"falhou","path":["result","reviews"]}]}`,
	}, func(t *testing.T, r *rig, _ *tape) {
		product, err := r.Products.Get(r.ctx, 1)
		var cause *vitrine.GraphQLError
		require.ErrorAs(t, err, &cause)
		assert.Equal(t, "Boné", product.Name)
	})
}

func TestLinksAreReadyForAnHref(t *testing.T) {
	for wire, want := range map[string]storefront.Link{
		"produto/bone-1": "/produto/bone-1", "~/ofertas": "/ofertas", "/moda": "/moda", "": "", "~": "/", "#topo": "#topo",
		"busca?q=a:b": "/busca?q=a:b", "https://example.com/a": "https://example.com/a", "~//example.com": "/example.com",
	} {
		var got storefront.Link
		require.NoError(t, got.UnmarshalText([]byte(wire)))
		assert.Equal(t, want, got, wire)
	}
}
