package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/Khan/genqlient/graphql"

	"github.com/vitrine-go/vitrine/bench/internal/generated"
	"github.com/vitrine-go/vitrine/mockserver"
)

// A listing is a stub API that answers with a list of the mock's products, of a chosen size.
type listing struct {
	api
	label string
	json  []byte // The list.
	items int
	last  generated.Item
}

// listings returns a listing for each size, in kilobytes.
func listings(ctx context.Context, kilobytes ...int) ([]*listing, error) {
	mock, err := mockserver.New(mockserver.Unlimited())
	if err != nil {
		return nil, err
	}
	defer mock.Close()
	var data struct {
		Products struct{ Nodes []json.RawMessage }
	}
	request := graphql.Request{Query: generated.Catalogue_Operation, Variables: map[string]string{"after": ""}}
	if err := askDirectly(ctx, mock, request, &data); err != nil {
		return nil, err
	}

	var all []*listing
	for _, size := range kilobytes {
		var items [][]byte
		for room, products := size*1000, data.Products.Nodes; ; {
			item := products[len(items)%len(products)]
			if room < len(item)/2 {
				break
			}
			items, room = append(items, item), room-len(item)-len(",")
		}
		l := &listing{label: fmt.Sprint(size, " KB"), json: fmt.Appendf(nil, "[%s]", bytes.Join(items, []byte(","))), items: len(items)}
		l.api = stubAPI(answeredWith(map[string]json.RawMessage{
			"products": fmt.Appendf(nil, `{"nodes":%s}`, l.json),
			"customer": fmt.Appendf(nil, `{"wishlist":{"products":%s}}`, l.json),
		}))
		if err := json.Unmarshal(items[len(items)-1], &l.last); err != nil {
			return nil, err
		}
		all = append(all, l)
	}
	return all, nil
}

// A query makes one call and checks its answer.
type query func(ctx context.Context, client graphql.Client, n int) error

// personal asks for a customer's wishlist, which is never cached or shared.
func (l *listing) personal(ctx context.Context, client graphql.Client, n int) error {
	return l.wishlist(ctx, client, "token-"+strconv.Itoa(n))
}

// withToken is personal with a token of the caller's.
func (l *listing) withToken(token string) query {
	return func(ctx context.Context, client graphql.Client, _ int) error { return l.wishlist(ctx, client, token) }
}

func (l *listing) wishlist(ctx context.Context, client graphql.Client, token string) error {
	data, err := generated.Personal(ctx, client, token)
	if err != nil {
		return err
	}
	return l.check(data.Customer.Wishlist.Products)
}

// unseen asks for a page of the catalogue that no other n asks for.
func (l *listing) unseen(ctx context.Context, client graphql.Client, n int) error {
	data, err := generated.Catalogue(ctx, client, "cursor-"+strconv.Itoa(n))
	if err != nil {
		return err
	}
	return l.check(data.Products.Nodes)
}

// popular asks for the page of the catalogue that every n asks for.
func (l *listing) popular(ctx context.Context, client graphql.Client, _ int) error {
	return l.unseen(ctx, client, 0)
}

func (l *listing) check(items []generated.Item) error {
	if err := expect("products", len(items), l.items); err != nil {
		return err
	}
	last := &items[len(items)-1]
	return cmp.Or(expect("last name", last.ProductName, l.last.ProductName), expect("last prices", last.Prices, l.last.Prices))
}
