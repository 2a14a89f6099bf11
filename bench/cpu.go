package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/Khan/genqlient/graphql"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/bench/internal/generated"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/storefront"
)

func cpuSection(ctx context.Context, b *bench) error {
	sizes, err := listings(ctx, 2, 100)
	if err != nil {
		return err
	}
	mock, err := mockserver.New(mockserver.Unlimited())
	if err != nil {
		return err
	}
	defer mock.Close()

	var duels []duel
	for i, l := range sizes {
		cheaper := []float64{2, 4}[i]
		duels = append(duels,
			l.duel("Uncached call, personal", uncached, l.personal, cheaper),
			l.duel("Uncached call, catalogue, filling the cache", uncached, l.unseen, cheaper),
			l.mergedDuel("Call in a merged request of 6", 6, 2),
			l.duel("Cache hit", cached, l.popular, 2),
		)
	}
	duels = append(duels, typedDuels(stubAPI(answeredBy(mock)))...)

	p := b.pace(callers, 7, 300*time.Millisecond)
	b.table("CPU per call", fmt.Sprintf("The process's user and system time for a call (and the bytes that it allocates), with answers from a stub "+
		"transport decoded into structs. %d callers at once, each call for a new visitor, so that no limiter waits. Medians of %d interleaved "+
		"rounds. The recipe is genqlient's generated code, a map of `rate.Limiter` and go-retryablehttp; it neither merges nor caches. "+
		"The ratio is how many times cheaper vitrine is.", p.workers, p.rounds))
	return b.duels(ctx, p, duels...)
}

// duel sets q on Client.Do against q on the recipe.
func (l *listing) duel(work string, went route, q query, cheaper float64) duel {
	return duel{
		work: work + ", " + l.label, cheaper: cheaper, heavy: len(l.json) > 500_000,
		ours: withDo(l.config(), went, q),
		peer: recipeName, theirs: withPeer(l.api, newRecipe, q),
	}
}

func (l *listing) mergedDuel(work string, calls int, cheaper float64) duel {
	return duel{
		work: work + ", " + l.label, cheaper: cheaper, calls: calls,
		ours: withDo(l.config(), merged, query(l.personal).together(calls)),
		peer: recipeName, theirs: withPeer(l.api, newRecipe, query(l.personal).apart(calls)),
	}
}

// The mock's T-shirt, which has colours and sizes.
const (
	shirtID  = 1002
	pageSize = 50
)

// typedDuels sets package storefront against genqlient's code for the same documents.
// The stub repeats its first answer, so a new id or cursor only makes each call miss the cache.
func typedDuels(to api) []duel {
	cursor := func(n int) string {
		if n == 0 {
			return ""
		}
		return fmt.Sprint("cursor-", n)
	}
	checkProduct := func(id int64, variants int) error {
		return cmp.Or(expect("product", id, shirtID), expect("has variants", variants > 1, true))
	}
	return []duel{{
		work: "Typed product, uncached", cheaper: 2, peer: recipeName,
		ours: withShop(to, uncached, func(ctx context.Context, shop *storefront.Shop, n int) error {
			product, err := shop.Products.Get(ctx, storefront.ProductID(shirtID+n))
			return cmp.Or(err, checkProduct(int64(product.ID), len(product.Variants)))
		}),
		theirs: withPeer(to, newRecipe, func(ctx context.Context, client graphql.Client, n int) error {
			data, err := generated.GetProduct(ctx, client, int64(shirtID+n), nil, "")
			return cmp.Or(err, checkProduct(data.Result.Id, len(data.Variants.Items)))
		}),
	}, {
		work: "Typed listing of 50 products, uncached", cheaper: 2, peer: recipeName,
		ours: withShop(to, uncached, func(ctx context.Context, shop *storefront.Shop, n int) error {
			list, err := shop.Products.List(ctx, storefront.ProductFilter{}, storefront.ListOptions{PageSize: pageSize, After: storefront.Cursor(cursor(n))})
			return cmp.Or(err, expect("products", len(list.Products), pageSize))
		}),
		theirs: withPeer(to, newRecipe, func(ctx context.Context, client graphql.Client, n int) error {
			data, err := generated.GetProducts(ctx, client, map[string]bool{"mainVariant": true}, pageSize, cursor(n),
				generated.ProductSortKeysName, generated.SortDirectionAsc, "")
			return cmp.Or(err, expect("products", len(data.Result.Items), pageSize))
		}),
	}}
}

// withShop is a contender that makes a typed call.
func withShop(to api, went route, call func(context.Context, *storefront.Shop, int) error) contender {
	return withClient(to.config(), went, func(client *vitrine.Client) task {
		shop := storefront.New(client)
		return func(ctx context.Context, n int) error { return call(ctx, shop, n) }
	})
}
