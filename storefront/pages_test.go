package storefront_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
	sf "github.com/vitrine-go/vitrine/storefront"
)

func TestEachPageTakesOneRequest(t *testing.T) {
	type call struct {
		method string
		args   args
	}
	var plain sf.ListingOptions
	for name, calls := range map[string][]call{
		"home":     {{"Pages.Listing", args{"/", plain}}, {"Content.Banners", nil}, {"Content.Categories", nil}, {"Content.Brands", nil}},
		"search":   {{"Search.Products", args{"tênis", narrowed}}},
		"category": {{"Pages.Resolve", args{"/moda/camisetas", narrowed}}},
		"product": {
			{"Pages.Resolve", args{lampPath, plain}}, {"Products.Recommendations", args{lamp, 4}}, {"Wishlist.Get", nil},
			{"Shipping.Address", args{paulista}}, {"Shipping.QuoteProduct", args{lampVariant, 1, paulista}},
		},
		"orders":   {{"Orders.List", args{sf.OrderListOptions{}}}},
		"wishlist": {{"Wishlist.Get", nil}},
	} {
		t.Run(name, func(t *testing.T) {
			withMock(t, func(t *testing.T, r *rig) {
				r.Shop = identified(r.Shop)
				layout := []call{{"Content.Shop", nil}, {"Content.Menus", args{"/"}}, {"Customers.Get", nil}, {"Cart.Get", args{r.fill()}}}
				var page []func(context.Context) error
				for _, c := range append(layout, calls...) {
					page = append(page, func(ctx context.Context) error {
						_, err := (&rig{Shop: r.Shop, ctx: ctx}).call(c.method, c.args)
						return err
					})
				}
				assert.Equal(t, 1, r.requests(func() { require.NoError(t, vitrine.Together(r.ctx, page...)) }))
			})
		})
	}
}

func TestResolve(t *testing.T) {
	seed := shopdata.Bundled()
	seed.Products = append(seed.Products, shopdata.Product{Name: "Fantasia", Price: 99_00, Category: "Carnaval 1001"})
	withMock(t, func(t *testing.T, r *rig) {
		resolve := func(path string) (page sf.Page, err error) {
			cold := r.requests(func() { page, err = r.Pages.Resolve(r.ctx, path, sf.ListingOptions{}) })
			warm := r.requests(func() { _, _ = r.Pages.Resolve(r.ctx, path, sf.ListingOptions{}) })
			assert.Equal(t, [2]int{1, 0}, [2]int{cold, warm}, path)
			return page, err
		}
		product := must(resolve(lampPath + "/?utm_source=x"))
		assert.Equal(t, sf.PageProduct, product.Kind)
		assert.Equal(t, "R$ 1.299,90", product.Product.Prices.Price.String())
		assert.Equal(t, sf.Link(lampPath), product.Product.Link)
		assert.Equal(t, lampVariant, product.Product.Variants[0].ID)
		assert.NotEmpty(t, product.Product.BuyTogether)
		assert.NotEmpty(t, product.Product.Prices.Plans)

		assert.Len(t, must(resolve("moda/camisetas")).Listing.Products, 12)

		numbered := must(resolve("/carnaval-1001"))
		assert.Equal(t, "Carnaval 1001", numbered.Listing.Name)
		assert.Zero(t, numbered.Product)

		assert.Equal(t, sf.Page{Kind: sf.PageRedirect, Redirect: "/ofertas", RedirectStatus: http.StatusMovedPermanently}, must(resolve("/promocao")))

		for _, path := range []string{"/nada", "/produto/nada-999999", "/nada-99999999999999999999999"} {
			_, err := resolve(path)
			require.ErrorIs(t, err, sf.ErrNotFound)
		}
	}, mockserver.WithShop(seed))
}

func TestResolveIgnoresAQueryAndAFragment(t *testing.T) {
	for _, tail := range []string{"/?a=1", "#frete"} {
		withMock(t, func(t *testing.T, r *rig) {
			assert.Equal(t, 1, r.requests(func() {
				assert.Equal(t, lamp, must(r.Pages.Resolve(r.ctx, lampPath+tail, sf.ListingOptions{})).Product.ID)
			}), tail)
		})
	}
}

func TestResolveFollowsAProductWhoseURLHasNoID(t *testing.T) {
	// One answer serves the route, the listing that is asked for in vain, and the product.
	answer := `{"data":{"result":{"kind":"PRODUCT","productAlias":"bone-42","name":"Boné"}}}`
	withAnswers(t, []string{answer}, func(t *testing.T, r *rig, api *tape) {
		assert.Equal(t, "Boné", must(r.Pages.Resolve(r.ctx, "/bone", sf.ListingOptions{})).Product.Name)
		assert.JSONEq(t, `{"productId":42}`, string(api.exchanges[2].Variables))
	})
}

func TestListingFiltersSortsAndPages(t *testing.T) {
	withMock(t, func(t *testing.T, r *rig) {
		opts := sf.ListingOptions{Sort: sf.SortPriceAsc, PageSize: 25, MinPrice: 100 * sf.Real}
		var prices []sf.Money
		var listing sf.Listing
		for opts.Page = 1; opts.Page == 1 || opts.Page <= listing.Pages; opts.Page++ {
			listing = must(r.Pages.Listing(r.ctx, "/moda", opts))
			for _, product := range listing.Products {
				prices = append(prices, product.Prices.Price)
			}
		}
		assert.Greater(t, listing.Pages, 1)
		assert.Len(t, prices, listing.Total)
		assert.IsNonDecreasing(t, prices)
		assert.GreaterOrEqual(t, prices[0], opts.MinPrice)
	})
}

func TestTextStaysText(t *testing.T) {
	texts := []string{`Caneca "Café" {açúcar}`, `<script>alert('ç')</script> & cia`, `x") { shop { name } } #`, `$query \ ...Cart pão 🍞`}
	var seed shopdata.Seed
	for _, text := range texts {
		seed.Products = append(seed.Products, shopdata.Product{Name: text, Price: 10_00})
	}
	withMock(t, func(t *testing.T, r *rig) {
		found := make([]sf.Listing, len(texts))
		var searches []func(context.Context) error
		for i, text := range texts {
			searches = append(searches, func(ctx context.Context) (err error) {
				found[i], err = r.Search.Products(ctx, text, sf.ListingOptions{})
				return err
			})
		}
		require.NoError(t, vitrine.Together(r.ctx, searches...))
		assert.NotContains(t, r.mock.Requests()[0].Fields, "shop")

		for i, text := range texts {
			require.Len(t, found[i].Products, 1, text)
			product := found[i].Products[0]
			assert.Equal(t, text, product.Name)

			cart := must(r.Cart.Add(r.ctx, noCart, sf.Item{VariantID: product.VariantID, Metadata: []sf.Metadata{{Key: text, Value: text}}}))
			assert.Equal(t, text, cart.Lines[0].Name)
			assert.Equal(t, []sf.Metadata{{Key: text, Value: text}}, cart.Lines[0].Metadata)

			_, err := r.Pages.Resolve(r.ctx, text, sf.ListingOptions{Filters: map[string][]string{text: {text}}})
			require.ErrorIs(t, err, sf.ErrNotFound)
		}
	}, mockserver.WithShop(seed))
}

func TestPartnerPricesStayWithTheirShop(t *testing.T) {
	withMock(t, func(t *testing.T, r *rig) {
		price := func(shop *sf.Shop) sf.Money { return must(shop.Products.Get(r.ctx, lamp)).Prices.Price }
		assert.Equal(t, sf.Money(1169_91), price(r.WithPartner(partnerToken)))
		assert.Equal(t, sf.Money(1299_90), price(r.Shop))
		assert.Zero(t, r.requests(func() { price(r.WithCustomer(customerToken)) }), "a customer shares the catalogue's cache")

		cart := must(r.WithPartner(partnerToken).Cart.Add(r.ctx, noCart, sf.Item{VariantID: lampVariant}))
		assert.Equal(t, sf.Money(1169_91), cart.Total)
	})
}

func TestMenusNestEvenWhenTheirIDsAreOdd(t *testing.T) {
	withAnswers(t, []string{`{"data":{"result":[{"items":[
		{"id":2,"parentId":1,"order":2},{"id":3,"parentId":1,"order":1},{"id":1},{"id":4,"parentId":99,"order":5},{"id":5,"parentId":5,"order":6}
	]}]}}`}, func(t *testing.T, r *rig, _ *tape) {
		assert.Equal(t, []sf.MenuItem{
			{ID: 1, Children: []sf.MenuItem{{ID: 3, ParentID: 1, Order: 1}, {ID: 2, ParentID: 1, Order: 2}}},
			{ID: 4, ParentID: 99, Order: 5},
			{ID: 5, ParentID: 5, Order: 6},
		}, must(r.Content.Menus(r.ctx, "/"))[0].Items)
	})
}

func TestWithFieldsAddsToACall(t *testing.T) {
	withMock(t, func(t *testing.T, r *rig) {
		var extra struct{ Slug string }
		page := must(r.WithFields("slug: alias", &extra).Pages.Resolve(r.ctx, lampPath, sf.ListingOptions{}))
		assert.Equal(t, lamp, page.Product.ID)
		assert.Equal(t, "abajur-ipe-edicao-especial-1001", extra.Slug)

		_, err := r.WithFields("noSuchField", &extra).Products.Get(r.ctx, lamp)
		require.ErrorContains(t, err, "noSuchField")
	})
}

func TestDocumentNamesAnUnknownFragment(t *testing.T) {
	_, err := sf.Document(`{ shop { ... on Shop { ...Nada } } }`)
	require.ErrorContains(t, err, "Nada")
}
