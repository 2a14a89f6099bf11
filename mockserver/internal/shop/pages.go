package shop

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

func (c *call) uri() any {
	url := c.args.String("url")
	answer := object{
		"kind": "NOT_FOUND", "hotsiteSubtype": nil, "productAlias": nil,
		"productCategoriesIds": nil, "redirectUrl": nil, "redirectCode": nil,
	}
	path := catalog.CleanPath(url)
	if r, ok := find(c.seed.Redirects, func(r shopdata.Redirect) bool { return catalog.CleanPath(r.From) == path }); ok {
		answer["kind"], answer["redirectUrl"] = "REDIRECT", r.To
		answer["redirectCode"] = strconv.Itoa(cmp.Or(r.Status, http.StatusMovedPermanently))
	} else if page := c.catalog.Page(url); page != nil {
		answer["kind"], answer["hotsiteSubtype"] = "HOTSITE", page.Subtype
	} else if p := c.catalog.ProductAt(url); p != nil {
		answer["kind"], answer["productAlias"] = "PRODUCT", p.Alias
		answer["productCategoriesIds"] = engine.List(p.Trail(), func(c *catalog.Category) int64 { return c.ID })
	}
	return answer
}

func (c *call) hotsite() any {
	var page *catalog.Page
	if c.args.Has("url") {
		page = c.catalog.Page(c.args.String("url"))
	} else {
		page, _ = find(c.catalog.Pages, func(p *catalog.Page) bool { return p.ID == c.args.Int64("hotsiteId") })
	}
	if page == nil {
		return nil
	}
	// Its products take a partner token of their own, and are priced for that one only.
	return c.pageObject(page, nil)
}

func (c *call) hotsites() any {
	pages := only(c.catalog.Pages, func(p *catalog.Page) bool { return listed(c.args, "hotsiteIds", p.ID) })
	pages = sorted(pages, c.args, func(p *catalog.Page, sortKey string) string {
		if sortKey == "URL" {
			return p.URL
		}
		return p.Name
	})
	return connection(pages, c.args, func(p *catalog.Page) object { return c.pageObject(p, c.partner) })
}

func (c *call) pageObject(page *catalog.Page, productsFor *catalog.Partner) object {
	answer := object{
		"id": nodeID("Hotsite", page.ID), "hotsiteId": page.ID, "name": page.Name, "url": page.URL, "subtype": page.Subtype,
		"sorting": object{"field": string(page.Query.Sort), "direction": "DESC"},
		"seo":     seo(page.Name), "banners": []any{}, "contents": []any{},
	}
	switch {
	case page.Category != nil:
		answer["breadcrumbs"] = breadcrumbs(page.Category.Trail)
	case page.URL == "":
		answer["breadcrumbs"] = breadcrumbs(nil)
		answer["banners"], answer["contents"] = engine.List(banners, itself), engine.List(contents, itself)
	default:
		answer["breadcrumbs"] = append(breadcrumbs(nil), crumb(page.Name, page.URL))
	}
	q := page.Query
	q.PartnerToken = tokenOf(productsFor)
	return c.addListing(answer, q, c.partner)
}

func crumb(text, url string) object { return object{"text": text, "link": "/" + url} }

func breadcrumbs(trail []*catalog.Category) []any {
	crumbs := []any{crumb("Início", "")}
	for _, c := range trail {
		crumbs = append(crumbs, crumb(c.Name, c.URL))
	}
	return crumbs
}

func seo(name string) []any {
	return []any{
		object{"type": "TITLE", "name": nil, "content": name + " | " + shopName},
		object{"type": "META", "name": "description", "content": name + " com entrega para todo o Brasil."},
	}
}

func (c *call) categories() any {
	var urls []string
	for _, url := range engine.Items[string](c.args, "urls") {
		urls = append(urls, catalog.CleanPath(url))
	}
	found := only(c.catalog.Categories, func(category *catalog.Category) bool {
		return listed(c.args, "categoryIds", category.ID) && (urls == nil || slices.Contains(urls, category.URL)) &&
			(category.Parent() == nil || !c.args.Bool("onlyRoot"))
	})
	found = sorted(found, c.args, func(category *catalog.Category, _ string) string { return category.Name })
	return connection(found, c.args, c.categoryObject)
}

func (r *request) categoryObject(c *catalog.Category) object {
	answer := object{
		"id": nodeID("Category", c.ID), "categoryId": c.ID, "name": c.Name, "hotsiteAlias": c.URL, "hotsiteUrl": c.URL,
		"displayMenu": true, "parentCategoryId": 0, "parent": nil,
		"children": func(args) any { return engine.List(c.Children, r.categoryObject) },
		"products": r.productsOf(catalog.Query{CategoryIDs: []int64{c.ID}}),
	}
	if parent := c.Parent(); parent != nil {
		answer["parentCategoryId"], answer["parent"] = parent.ID, func(args) any { return r.categoryObject(parent) }
	}
	return answer
}

func (c *call) brands() any {
	filter := c.args.Input("brandInput")
	found := only(c.catalog.Brands, func(b *catalog.Brand) bool {
		return listed(filter, "brandIds", b.ID) && listed(filter, "names", b.Name)
	})
	return connection(sorted(found, c.args, func(b *catalog.Brand, _ string) string { return b.Name }), c.args, c.brandObject)
}

func (r *request) brandObject(b *catalog.Brand) object {
	return object{
		"id": nodeID("Brand", b.ID), "brandId": b.ID, "name": b.Name, "alias": b.URL(), "active": true,
		"urlLogo": nil, "fullUrlLogo": nil, "products": r.productsOf(catalog.Query{BrandIDs: []int64{b.ID}}),
	}
}

func (r *request) productsOf(q catalog.Query) engine.Resolver {
	return func(a args) any { return r.productConnection(narrowed(q, a), a) }
}
