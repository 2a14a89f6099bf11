package shop

import (
	"encoding/json"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

const sixQueryPage = `query Page($id: Long!, $url: String!) {
  a: shop { name mainUrl }
  b: menuGroups(url: $url) { name menus { menuId parentMenuId name link } }
  c: product(productId: $id) { productName informations { value } images { url } prices { ...Prices } breadcrumbs { text link } }
  d: productRecommendations(productId: $id) { ...Card }
  e: hotsite(url: $url) { name aggregations { filters { field values { name quantity } } } productsByOffset(limit: 24) { items { ...Card } } }
  f: banners(first: 10) { nodes { title bannerUrl } }
}
fragment Card on Product { productId productName aliasComplete available productBrand { name } images { url } prices { ...Prices } }
fragment Prices on Prices { price listPrice discounted bestInstallment { number value } }`

func BenchmarkRequest(b *testing.B) {
	s := newVisit(b, Seed{}).Shop
	variables := json.RawMessage(`{"id":1002,"url":"moda"}`)
	for name, request := range map[string]func(n int) (string, json.RawMessage){
		"small":                func(int) (string, json.RawMessage) { return `{ shop { name } }`, nil },
		"page":                 func(int) (string, json.RawMessage) { return sixQueryPage, variables },
		"page, never yet seen": func(n int) (string, json.RawMessage) { return sixQueryPage + "#" + strconv.Itoa(n), variables },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for n := 0; b.Loop(); n++ {
				query, variables := request(n)
				op, refusal := s.Prepare(query, "", variables)
				if refusal != nil {
					b.Fatalf("%s", refusal.Body)
				}
				b.SetBytes(int64(len(s.Execute(op, Sabotage{}))))
			}
		})
	}
}

func BenchmarkNew(b *testing.B) {
	for name, seed := range map[string]Seed{"bundled": {}, "50,000 products": many(50_000)} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := New(seed, nil)
				require.NoError(b, err)
			}
		})
	}
}
