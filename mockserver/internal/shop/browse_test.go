package shop

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

func TestProductsFilterAndSort(t *testing.T) {
	v := newVisit(t, small())
	for arguments, want := range map[string]string{
		`filters: {}`: "31 21 11 12 13", // Á sorts as A
		`filters: {mainVariant: true}, sortDirection: DESC`:                  "11 21 31",
		`filters: {mainVariant: true}, sortKey: PRICE`:                       "31 11 21",
		`filters: {mainVariant: true}, sortKey: SALES`:                       "31 11 21",
		`filters: {mainVariant: true}, sortKey: DISCOUNT`:                    "21 31 11",
		`filters: {mainVariant: true}, sortKey: RELEASE_DATE`:                "31 21 11",
		`filters: {productId: [1, 1, 404]}, sortKey: STOCK`:                  "12 11 13",
		`filters: {available: false}`:                                        "12",
		`filters: {categoryId: 1, brandId: 2}`:                               "21",
		`filters: {sku: "SKU-13"}`:                                           "13",
		`filters: {ean: ["200000021", "789"]}`:                               "21",
		`filters: {attributes: {name: "Cor", value: "Verde"}}`:               "21 13",
		`filters: {prices: {price_gte: 10.05, price_lte: 199.99}}`:           "31",
		`filters: {prices: {discount_gte: 20}, stock_gte: 4}`:                "13",
		`filters: {search: "FORTE"}`:                                         "21",
		`filters: {updatedAt_lte: "2024-03-09T06:15:00-03:00"}`:              "31",
		`filters: {prices: {price_lte: 100}}, partnerAccessToken: <partner>`: "31 21",
	} {
		assert.Equal(t, strings.Fields(want), v.get(`{ products(`+arguments+`) { nodes { productVariantId } } }`), arguments)
	}
}

func TestSearch(t *testing.T) {
	v := newVisit(t, small())
	for arguments, want := range map[string][]string{
		`query: "tenis"`:                     {"1", "3"},
		`query: "TÊNIS   ágil"`:              {"1"},
		`query: "te\u0302nis \"agil\" {}"`:   {"1"},
		`query: "sabia agua"`:                {"3"},
		`query: "verde agua", operation: OR`: {"3", "1", "2"}, // a match in the name comes first
		`query: "verde agua"`:                nil,
		`query: "{}"`:                        nil,
	} {
		assert.Equal(t, want, v.get(`{ search(`+arguments+`) { productsByOffset { items { productId } } } }`), arguments)
	}
	assert.Equal(t, []string{"Tênis Ágil"}, v.get(`{ autocomplete(query: "tên", limit: 1) { suggestions } }`))
}

func TestFacetsCountWhatChoosingThemFinds(t *testing.T) {
	v := newVisit(t, Seed{})
	for _, facet := range v.catalog.List(narrowed(v.catalog.Page("moda").Query, nil)).Facets() {
		for _, value := range facet.Values {
			found := v.one(fmt.Sprintf(`{ hotsite(url: "moda") { products(filters: {field: %q, values: %q}) { totalCount } } }`, facet.Name, value.Name))
			assert.Equal(t, strconv.Itoa(value.Products), found, value.Name)
		}
	}
}

func TestListingPage(t *testing.T) {
	v := newVisit(t, small())
	assert.JSONEq(t, `{"hotsite": {"name": "Calçados",
		"aggregations": {"minimumPrice": 200, "maximumPrice": 400, "priceRanges": [{"range": "100;250", "quantity": 1}, {"range": "250;500", "quantity": 1}]},
		"productsByOffset": {"totalCount": 2, "page": 2, "items": [{"productVariantId": 13}]}}}`,
		v.json(`{ hotsite(url: "/Calcados/?utm=1") { name aggregations { minimumPrice maximumPrice priceRanges { range quantity } }
			productsByOffset(filters: {field: "cor", values: ["verde", "rosa"]}, limit: 1, offset: 1) { totalCount page items { productVariantId } } } }`))
}

func TestPartnerPricesNeedTheTokenWhereTheSchemaTakesOne(t *testing.T) {
	v := newVisit(t, small())
	const prices = `{ nodes { prices { price } } }`
	assert.Equal(t, []string{"400", "200"}, v.get(`{ hotsite(url: "calcados", partnerAccessToken: <partner>) { products `+prices+` } }`))
	assert.Equal(t, []string{"99.9", "180"}, v.get(`{ hotsite(url: "calcados") { products(partnerAccessToken: <partner>) `+prices+` } }`))
	assert.Equal(t, []string{"99.9"}, v.get(`{ search(query: "bota", partnerAccessToken: <partner>) { products `+prices+` } }`))
	assert.Equal(t, "10.05", v.one(`{ product(productId: 3, partnerAccessToken: "unknown") { prices { price } } }`))
	assert.Equal(t, "Sul", v.one(`{ partnerByRegion(input: {cep: "90010-150"}) { name } }`))
	assert.Equal(t, "null", v.one(`{ partnerByRegion(input: {cep: "01310-100"}) { name } }`))
}

func TestURI(t *testing.T) {
	v := newVisit(t, small())
	for url, kind := range map[string]string{
		"/": "HOTSITE", "calcados/tenis": "HOTSITE", "https://loja.example/marca/sabia/": "HOTSITE", "/promocao": "REDIRECT",
		"/produto/tenis-agil-1?cor=azul": "PRODUCT", "/produto/tenis-404": "NOT_FOUND", "/%zz": "NOT_FOUND",
	} {
		assert.Equal(t, kind, v.one(fmt.Sprintf(`{ uri(url: %q) { kind } }`, url)), url)
	}
	assert.Equal(t, []string{"null", "null"}, v.get(`{ hotsite(url: "nada") { name } product(productId: 404) { productId } }`))
}

func TestChoosingAVariant(t *testing.T) {
	v := newVisit(t, small())
	const query = `{ product(productId: 1) { attributeSelections(selected: [%s]) { %s } } }`
	const blue, size40 = `{attributeId: 1, value: "Azul"}`, `{attributeId: 2, value: "40"}`
	assert.Equal(t, "null", v.one(fmt.Sprintf(query, blue, `selectedVariant { sku }`)))
	assert.Equal(t, "SKU-12", v.one(fmt.Sprintf(query, blue+size40, `selectedVariant { sku }`)))
	assert.Equal(t, []string{"true", "true", "true", "false"}, v.get(fmt.Sprintf(query, blue, `selections { values { available } }`)))
}

func TestPaging(t *testing.T) {
	v := newVisit(t, small())
	const page = `{ products(filters: {}, %s) { nodes { productVariantId } } }`
	cursors := v.get(`{ products(filters: {}) { edges { cursor } } }`)
	v.values["second"], v.values["last"] = cursors[1], cursors[4]
	assert.Equal(t, []string{"11", "12"}, v.get(fmt.Sprintf(page, `first: 2, after: <second>`)))
	assert.Equal(t, []string{"12"}, v.get(fmt.Sprintf(page, `last: 1, before: <last>`)))
	assert.JSONEq(t, `{"products": {"edges": [], "pageInfo": {"hasNextPage": false, "endCursor": null}}}`,
		v.json(`{ products(filters: {}, after: <last>) { edges { cursor } pageInfo { hasNextPage endCursor } } }`))
	assert.Equal(t, "HC0051", v.code(fmt.Sprintf(page, `first: 51`)))
	assert.Equal(t, "MOCK_INPUT", v.code(fmt.Sprintf(page, `first: -1`)))
	assert.Equal(t, "MOCK_INPUT", v.code(fmt.Sprintf(page, `after: "page-2"`)))
}

func many(n int) Seed {
	products := make([]shopdata.Product, n)
	for i := range products {
		products[i] = shopdata.Product{Name: fmt.Sprintf("Caneca Açaí %d", i), Category: "Casa > Canecas", Price: 39_90}
	}
	return Seed{Products: products}
}

func TestCursorsReachPastTheOffsetLimit(t *testing.T) {
	const total = maxOffset + 100
	v := newVisit(t, many(total))
	assert.Len(t, v.get(`{ search { productsByOffset(offset: 9990, limit: 50) { items { productId } } } }`), 10)

	var ids []string
	for v.values["after"] = ""; v.values["after"] != "null"; {
		const page = `{ products(filters: {}, first: 50, after: <after>) { %s } }`
		ids = append(ids, v.get(fmt.Sprintf(page, `nodes { productId }`))...)
		v.values["after"] = v.one(fmt.Sprintf(page, `pageInfo { endCursor }`))
	}
	assert.Len(t, ids, total)
	slices.Sort(ids)
	assert.Len(t, slices.Compact(ids), total)
}

func TestBundledCatalogue(t *testing.T) {
	v := newVisit(t, Seed{})
	names := map[string]bool{}
	for _, p := range v.catalog.Products {
		names[p.Name] = true
		assert.Same(t, p, v.catalog.ProductAt(p.URL()))
		assert.Positive(t, p.Variants[0].Stock, p.Name)
	}
	assert.Len(t, names, 216)
	assert.Equal(t, "1299.9", v.one(`{ hotsite(url: "/") { products(first: 1) { nodes { prices { price } } } } }`))
	assert.Equal(t, "1299.9", v.one(`{ products(filters: {}, first: 1) { nodes { prices { price } } } }`))
}

func TestNodes(t *testing.T) {
	v := newVisit(t, small())
	v.values["brand"], v.values["product"] = v.get(`{ brands { nodes { id } } }`)[1], v.one(`{ product(productId: 3) { id } }`)
	assert.JSONEq(t, `{"nodes": [{"name": "Tatu"}, {"productId": 3}, null]}`,
		v.json(`{ nodes(ids: [<brand>, <product>, "x"]) { ... on Brand { name } ... on Product { productId } } }`))
}
