package storefront

import (
	"cmp"
	"context"
	"iter"
	"time"

	"github.com/vitrine-go/vitrine"
)

// ProductService reads the catalogue, and takes what shoppers say about it.
type ProductService struct{ scope *scope }

// Get returns a product with its variants. The choices decide its Selection.
func (s ProductService) Get(ctx context.Context, id ProductID, choices ...Choice) (Product, error) {
	var data struct {
		Result   *Product       `json:"result"`
		Variants items[Variant] `json:"variants"`
	}
	err := s.scope.do(ctx, call{operation: "Product", variables: object{"productId": id, "selected": choices}}, &data)
	if data.Result != nil {
		data.Result.Variants = data.Variants.Items
	}
	return answer[Product]{data.Result}.value("Product", err, ErrNotFound)
}

// ProductFilter narrows and orders the catalogue. A product must pass every field
// that is set, and the zero value passes them all. An empty list is not set, so
// with no IDs every product passes.
type ProductFilter struct {
	IDs                []ProductID
	VariantIDs         []VariantID
	SKUs               []string
	EANs               []string
	CategoryIDs        []int64
	BrandIDs           []int64
	MinPrice, MaxPrice Money
	OnlyAvailable      bool
	OnlyDiscounted     bool
	UpdatedSince       time.Time
	// EveryVariant lists each variant instead of each product's main one. It is
	// implied by VariantIDs, SKUs and EANs, which name variants.
	EveryVariant bool
	// Sort is by name unless set.
	Sort Sort
}

func (f ProductFilter) variables(pageSize int) (object, error) {
	filters := object{
		"productId":        f.IDs,
		"productVariantId": f.VariantIDs,
		"sku":              f.SKUs,
		"ean":              f.EANs,
		"categoryId":       f.CategoryIDs,
		"brandId":          f.BrandIDs,
		"available":        f.OnlyAvailable,
		"mainVariant":      !f.EveryVariant && len(f.VariantIDs)+len(f.SKUs)+len(f.EANs) == 0,
		"prices":           object{"price_gte": f.MinPrice, "price_lte": f.MaxPrice, "discounted": f.OnlyDiscounted}.given(),
		"updatedAt_gte":    dateTime(f.UpdatedSince),
	}
	return f.Sort.addTo(object{"filters": filters.given(), "first": pageSize})
}

// ListOptions chooses a page of [ProductService.List].
type ListOptions struct {
	After    Cursor // the previous page's Next
	PageSize int    // at most 50; 24 unless set
}

// ProductList is one page of [ProductService.List].
type ProductList struct {
	Products []ProductSummary
	Total    int    // over all pages
	Next     Cursor // empty on the last page
}

// List returns a page of the products that pass filter.
func (s ProductService) List(ctx context.Context, filter ProductFilter, opts ListOptions) (ProductList, error) {
	size, sizeErr := pageSize(opts.PageSize, defaultPageSize)
	variables, err := filter.variables(size)
	if err = cmp.Or(sizeErr, err); err != nil {
		return ProductList{}, failed("Products", err)
	}
	variables["after"] = opts.After
	page, err := run[connection[ProductSummary]](ctx, s.scope, "Products", variables, nil)
	found := ProductList{Products: page.Items, Total: page.Total}
	if page.PageInfo.HasNext {
		found.Next = page.PageInfo.End
	}
	return found, err
}

// All yields every product that passes filter, for exports, and ends with the
// first error. It holds one page of 50 at a time. Its requests stay out of the
// cache and are never merged. A job gives it a context from [vitrine.AsServer].
func (s ProductService) All(ctx context.Context, filter ProductFilter) iter.Seq2[ProductSummary, error] {
	variables, err := filter.variables(maxPageSize)
	if err != nil {
		return func(yield func(ProductSummary, error) bool) { yield(ProductSummary{}, failed("Products", err)) }
	}
	return walk[ProductSummary](vitrine.SkipCache(ctx), s.scope, call{operation: "Products", variables: variables, alone: true})
}

// Recommendations returns up to limit products related to one. Zero means 5.
func (s ProductService) Recommendations(ctx context.Context, id ProductID, limit int) ([]ProductSummary, error) {
	return list[ProductSummary](ctx, s.scope, "Recommendations", object{"productId": id, "quantity": limit})
}

// RecommendationsForCart returns up to limit products that go with a cart. Zero means 5.
func (s ProductService) RecommendationsForCart(ctx context.Context, cart CartID, limit int) ([]ProductSummary, error) {
	return list[ProductSummary](ctx, s.scope, "CartRecommendations", object{"checkoutId": cart, "quantity": limit})
}

// RecommendationsForCustomer returns up to limit products that go with the
// customer's past orders. Zero means 5.
func (s ProductService) RecommendationsForCustomer(ctx context.Context, limit int) ([]ProductSummary, error) {
	return list[ProductSummary](ctx, s.scope, "CustomerRecommendations", object{"quantity": limit})
}

// BuyList returns a set of products that the store offers together.
func (s ProductService) BuyList(ctx context.Context, id int64) (BuyList, error) {
	return get[BuyList](ctx, s.scope, "BuyList", object{"id": id})
}

// Price returns what units would cost together, without making a cart.
func (s ProductService) Price(ctx context.Context, units ...Units) (Prices, error) {
	return get[Prices](ctx, s.scope, "CalculatePrices", object{"products": units})
}

// Contact is how to reach a shopper who need not be logged in.
type Contact struct {
	Name  string
	Email string
}

// about returns the input for something that c says about a variant.
func (c Contact) about(variant VariantID, input object) object {
	input["name"], input["email"], input["productVariantId"] = c.Name, c.Email, variant
	return object{"input": input}
}

// AddReview submits a review with a rating from 1 to 5.
func (s ProductService) AddReview(ctx context.Context, variant VariantID, author Contact, rating int, text string) (Review, error) {
	if rating < 1 || rating > 5 {
		return Review{}, failed("AddReview", invalid("the rating %d is not from 1 to 5", rating))
	}
	return get[Review](ctx, s.scope, "AddReview", author.about(variant, object{"rating": rating, "review": text}))
}

// RestockAlert asks the store to write when a variant is back in stock.
func (s ProductService) RestockAlert(ctx context.Context, variant VariantID, to Contact) error {
	return perform(ctx, s.scope, "RestockAlert", to.about(variant, object{}))
}

// PriceAlert asks the store to write when a variant's price falls to target.
func (s ProductService) PriceAlert(ctx context.Context, variant VariantID, to Contact, target Money) error {
	return perform(ctx, s.scope, "PriceAlert", to.about(variant, object{"targetPrice": target}))
}

// CounterOffer is a shopper's request that the store match a price.
type CounterOffer struct {
	VariantID VariantID `json:"productVariantId"`
	Price     Money     `json:"price"`
	Email     string    `json:"email,omitempty"`
	URL       string    `json:"url,omitempty"` // where the shopper saw the price
	Comments  string    `json:"additionalInfo,omitempty"`
}

// CounterOffer submits a counter-offer.
func (s ProductService) CounterOffer(ctx context.Context, offer CounterOffer) error {
	return perform(ctx, s.scope, "CounterOffer", object{"input": offer})
}

// TellFriend has the store recommend a product by e-mail.
func (s ProductService) TellFriend(ctx context.Context, id ProductID, from, to Contact, message string) error {
	return perform(ctx, s.scope, "TellFriend", object{"input": object{
		"productId": id, "message": message,
		"fromName": from.Name, "fromEmail": from.Email,
		"toName": to.Name, "toEmail": to.Email,
	}})
}
