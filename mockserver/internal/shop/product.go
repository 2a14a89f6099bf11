package shop

import (
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

// An offer is a variant at a partner's price. It answers for the API's Product and SingleProduct.
type offer struct {
	*request
	variant *catalog.Variant
	partner *catalog.Partner
}

func (r *request) offers(partner *catalog.Partner) func(*catalog.Variant) *offer {
	return func(v *catalog.Variant) *offer { return &offer{r, v, partner} }
}

func (c *call) product() any {
	p := c.catalog.Product(c.args.Int64("productId"))
	if p == nil {
		return nil
	}
	return &offer{c.request, p.Variants[0], c.partner}
}

// Field implements [engine.Object].
func (o *offer) Field(name string, a args) any {
	v, p := o.variant, o.variant.Product
	switch name {
	case "id":
		return nodeID("Product", v.ID)
	case "productId", "parentId":
		return p.ID
	case "productVariantId":
		return v.ID
	case "mainVariant":
		return v.Main()
	case "productName":
		return p.Name
	case "variantName", "productVariantName":
		return v.Name()
	case "alias":
		return p.Alias
	case "aliasComplete":
		return p.URL()
	case "sku":
		return v.SKU
	case "ean":
		return eanPrefix + strconv.FormatInt(v.ID, 10)
	case "condition":
		return "Novo"
	case "available":
		return v.Stock > 0
	case "display":
		return true
	case "variantStock":
		return v.Stock
	case "stock", "aggregatedStock":
		return sum(p.Variants, func(v *catalog.Variant) int { return v.Stock })
	case "minimumOrderQuantity":
		return max(p.MinimumQuantity, 1)
	case "freeShipping":
		return p.FreeShipping
	case "newRelease":
		return catalog.Epoch.Sub(p.Released) < 24*time.Hour
	case "spotlight":
		return p.Featured
	case "averageRating":
		stars, votes := sum(p.Reviews, func(r shopdata.Review) int { return r.Rating }), len(p.Reviews)
		return (stars + votes/2) / max(votes, 1)
	case "numberOfVotes":
		return len(p.Reviews)
	case "createdAt", "updatedAt":
		return p.Released
	case "urlVideo":
		return nil
	default:
		return o.nested(name, a)
	}
}

// eanPrefix is in the range that GS1 leaves to a shop's own use.
const eanPrefix = "2000000"

// nested answers the fields that are objects or lists of them.
func (o *offer) nested(name string, a args) any {
	v, p := o.variant, o.variant.Product
	switch name {
	case "prices":
		return prices{v.PriceFor(o.partner), v.ListPrice()}
	case "images":
		images := make([]any, len(v.Images))
		for i, url := range v.Images {
			images[i] = image{url, i}
		}
		return images
	case "attributes":
		return engine.List(v.Attributes, o.attributeObject)
	case "informations":
		if p.Description == "" {
			return []any{}
		}
		return []any{object{"id": p.ID, "title": "Descrição", "type": "Descrição", "value": p.Description}}
	case "productBrand":
		if p.Brand == nil {
			return nil
		}
		return object{"id": p.Brand.ID, "name": p.Brand.Name, "alias": p.Brand.URL(), "logoUrl": nil, "fullUrlLogo": nil}
	case "productCategories":
		return engine.List(p.Trail(), func(c *catalog.Category) object { return productCategory(c, c == p.Category) })
	case "seller":
		return seller
	case "stocks":
		return []any{object{"id": 1, "name": "Depósito", "items": v.Stock}}
	case "promotions", "similarProducts":
		return []any{}
	case "subscriptionGroups":
		return subscriptionGroups
	case "customizations":
		return customizations
	case "attributeSelections":
		return o.selection(engine.Items[args](a, "selected"))
	case "breadcrumbs":
		return append(breadcrumbs(p.Trail()), crumb(p.Name, p.URL()))
	case "seo":
		return seo(p.Name)
	case "reviews":
		return engine.List(p.Reviews, func(r shopdata.Review) object {
			return object{"customer": "Cliente Teste", "rating": r.Rating, "review": r.Text, "reviewDate": catalog.Epoch}
		})
	case "buyTogether":
		return o.recommend([]*catalog.Product{p}, 2, o.partner)
	default:
		return engine.Unmodelled
	}
}

type image struct {
	url   string
	order int
}

// Field implements [engine.Object].
func (i image) Field(name string, _ args) any {
	switch name {
	case "url":
		return i.url
	case "fileName":
		return path.Base(i.url)
	case "order":
		return i.order
	default:
		return engine.Unmodelled
	}
}

func firstImage(v *catalog.Variant) any {
	if len(v.Images) == 0 {
		return nil
	}
	return v.Images[0]
}

func (s *Shop) attributeObject(a shopdata.Attribute) object {
	return object{"attributeId": s.catalog.AttributeID(a.Name), "name": a.Name, "value": a.Value, "type": "Seleção", "displayType": "DIV"}
}

func productCategory(c *catalog.Category, main bool) object {
	names := make([]string, len(c.Trail))
	for i, step := range c.Trail {
		names[i] = step.Name
	}
	return object{"id": c.ID, "name": c.Name, "url": c.URL, "hierarchy": strings.Join(names, " > "), "main": main, "active": true}
}

func sum[T any, N int | cents](items []T, amount func(T) N) (total N) {
	for _, item := range items {
		total += amount(item)
	}
	return total
}

func (c *call) node() any { return c.findNode(c.args.String("id")) }

func (c *call) nodes() any { return engine.List(engine.Items[string](c.args, "ids"), c.findNode) }

// findNode finds products, categories, brands and hotsites.
func (c *call) findNode(opaque string) any {
	entity, id := parseNodeID(opaque)
	var found engine.Object
	switch among := func(n int) bool { return id >= 1 && id <= int64(n) }; {
	case entity == "Product" && c.catalog.Variant(id) != nil:
		found = &offer{c.request, c.catalog.Variant(id), nil}
	case entity == "Category" && among(len(c.catalog.Categories)):
		found = c.categoryObject(c.catalog.Categories[id-1])
	case entity == "Brand" && among(len(c.catalog.Brands)):
		found = c.brandObject(c.catalog.Brands[id-1])
	case entity == "Hotsite" && among(len(c.catalog.Pages)):
		found = c.pageObject(c.catalog.Pages[id-1], nil)
	default:
		return nil
	}
	return engine.Typed{Name: entity, Object: found}
}
