package main

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/Khan/genqlient/graphql"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
)

// A page is queries that do not depend on each other, and their right answers.
type page struct {
	queries []graphql.Request
	answers []any
}

// newPage asks an unlimited mock for the answers, one query at a time.
func newPage(ctx context.Context, reference *mockserver.Server, queries []graphql.Request) (page, error) {
	p := page{queries, make([]any, len(queries))}
	for i, query := range queries {
		if err := askDirectly(ctx, reference, query, &p.answers[i]); err != nil {
			return page{}, fmt.Errorf("%s: %w", query.OpName, err)
		}
	}
	return p, nil
}

// load makes the page's calls at the same time, and checks their answers.
func (p page) load(ctx context.Context, client graphql.Client) (time.Duration, error) {
	answers := make([]any, len(p.queries))
	calls := make([]func(context.Context) error, len(p.queries))
	for i, query := range p.queries {
		calls[i] = func(ctx context.Context) error {
			return client.MakeRequest(ctx, &query, &graphql.Response{Data: &answers[i]})
		}
	}
	var err error
	start := time.Now()
	if _, ours := client.(viaDo); ours {
		err = vitrine.Together(ctx, calls...)
	} else {
		err = atOnce(len(calls), func(i int) error { return calls[i](ctx) })
	}
	took := time.Since(start)
	if err == nil && !reflect.DeepEqual(answers, p.answers) {
		err = fmt.Errorf("the page's answers are %v, want %v", answers, p.answers)
	}
	return took, err
}

const cardFields = "productId productName aliasComplete images { url } prices { price listPrice }"

func productQuery(id int) graphql.Request {
	return graphql.Request{OpName: "Product", Variables: map[string]int{"id": id},
		Query: "query Product($id: Long!) { product(productId: $id) { " + cardFields + " informations { title value } attributes { name value } } }"}
}

func catalogueQuery(name, selection string) graphql.Request {
	return graphql.Request{OpName: name, Query: "query " + name + " { " + selection + " }"}
}

// sixQueries is a product's page for a logged-in shopper.
func sixQueries(id int) []graphql.Request {
	return []graphql.Request{
		productQuery(id),
		{OpName: "Related", Variables: map[string]int{"id": id},
			Query: "query Related($id: Long!) { productRecommendations(productId: $id) { " + cardFields + " } }"},
		catalogueQuery("Shop", "shop { name mainUrl }"),
		catalogueQuery("Menus", `menuGroups(url: "/") { name menus { name link } }`),
		customerQuery("MyAccount", "customerName email"),
		customerQuery("MyWishlist", "wishlist { products { productId } }"),
	}
}

// fourteenQueries adds the rest of a busy layout. Four of them are personal.
func fourteenQueries(id int) []graphql.Request {
	return append(sixQueries(id),
		catalogueQuery("Banners", "banners(first: 10) { nodes { title bannerUrl } }"),
		catalogueQuery("Brands", "brands(first: 20) { nodes { name alias } }"),
		catalogueQuery("Categories", "categories(first: 20, onlyRoot: true) { nodes { name hotsiteUrl } }"),
		catalogueQuery("Scripts", "scripts { name content }"),
		catalogueQuery("Settings", `shopSettings(settingNames: ["Moeda"]) { name value }`),
		catalogueQuery("Offers", `hotsite(url: "ofertas") { products(first: 8) { nodes { `+cardFields+` } } }`),
		customerQuery("MyAddresses", "addresses { cep city }"),
		customerQuery("MyOrders", "orders { totalCount }"),
	)
}
