package storefront

import (
	"cmp"
	"context"
	"slices"
)

// ContentService reads what surrounds the products. Its lists come whole, at a
// request for every 50 items.
type ContentService struct{ scope *scope }

// ShopInfo describes the store.
type ShopInfo struct {
	Name             string `json:"name"`
	URL              string `json:"url"`
	CheckoutURL      string `json:"checkoutUrl"` // Wake's hosted checkout
	SitemapURL       string `json:"sitemapUrl"`
	RecaptchaSiteKey string `json:"recaptchaSiteKey"`
}

// Shop returns the store's name and addresses.
func (s ContentService) Shop(ctx context.Context) (ShopInfo, error) {
	return get[ShopInfo](ctx, s.scope, "Shop", nil)
}

// Store is one of the shop's physical stores.
type Store struct {
	ID           int64  `json:"id"`
	Name         string `json:"name"`
	Street       string `json:"street"`
	Number       string `json:"number"`
	Neighborhood string `json:"neighborhood"`
	City         string `json:"city"`
	State        string `json:"state"`
	CEP          CEP    `json:"cep"`
	Phone        string `json:"phone"`
	Pickup       bool   `json:"pickup"` // orders can be collected there
}

// Stores returns the physical stores.
func (s ContentService) Stores(ctx context.Context) ([]Store, error) {
	shop, err := get[items[Store]](ctx, s.scope, "Stores", nil)
	return shop.Items, err
}

type setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Setting returns the value of one of the store's settings.
func (s ContentService) Setting(ctx context.Context, name string) (string, error) {
	found, err := get[setting](ctx, s.scope, "Setting", object{"settingName": name})
	return found.Value, err
}

// Settings returns the named settings, or all of them, by name.
func (s ContentService) Settings(ctx context.Context, names ...string) (map[string]string, error) {
	found, err := list[setting](ctx, s.scope, "Settings", object{"settingNames": names})
	values := make(map[string]string, len(found))
	for _, setting := range found {
		values[setting.Name] = setting.Value
	}
	return values, err
}

// Menu is a tree of links for one position on a page.
type Menu struct {
	Name     string     `json:"name"`
	Position string     `json:"position"`
	Items    []MenuItem `json:"items"`
}

// MenuItem is a link in a [Menu].
type MenuItem struct {
	ID       int64      `json:"id"`
	ParentID int64      `json:"parentId"`
	Name     string     `json:"name"`
	Link     Link       `json:"link"`
	Order    int        `json:"order"`
	NewTab   bool       `json:"newTab"`
	Children []MenuItem `json:"children"`
}

// Menus returns the menus of the page at path, with their items nested and in
// order. Pass "/" on every page if they are the same, to share one cache entry.
func (s ContentService) Menus(ctx context.Context, path string) ([]Menu, error) {
	menus, err := list[Menu](ctx, s.scope, "Menus", object{"url": "/" + trimPath(path)})
	for i := range menus {
		menus[i].Items = nest(menus[i].Items)
	}
	return menus, err
}

// nest turns the API's flat list into a tree. An item whose parent is not in the
// list goes at the top.
func nest(flat []MenuItem) []MenuItem {
	slices.SortStableFunc(flat, func(a, b MenuItem) int { return cmp.Compare(a.Order, b.Order) })
	listed := make(map[int64]bool, len(flat))
	for _, item := range flat {
		listed[item.ID] = true
	}
	byParent := make(map[int64][]MenuItem)
	for _, item := range flat {
		parent := item.ParentID
		if !listed[parent] || parent == item.ID {
			parent = 0
		}
		byParent[parent] = append(byParent[parent], item)
	}
	var take func(parent int64) []MenuItem
	take = func(parent int64) []MenuItem {
		children := byParent[parent]
		delete(byParent, parent) // so that repeated ids cannot loop
		for i := range children {
			children[i].Children = take(children[i].ID)
		}
		return children
	}
	return take(0)
}

// Banner is a picture that links somewhere.
type Banner struct {
	ID       int64  `json:"id"`
	Title    string `json:"title"`
	Alt      string `json:"alt"`
	ImageURL string `json:"imageUrl"`
	Link     Link   `json:"link"`
	Position string `json:"position"`
	Order    int    `json:"order"`
	NewTab   bool   `json:"newTab"`
}

// Banners returns all the store's banners. A [Listing] comes with its own.
func (s ContentService) Banners(ctx context.Context) ([]Banner, error) {
	return collect[Banner](ctx, s.scope, "Banners", nil)
}

// Block is a piece of HTML that the store wrote for a position on a page.
type Block struct {
	ID       int64  `json:"id"`
	Title    string `json:"title"`
	Position string `json:"position"`
	HTML     string `json:"html"`
}

// Blocks returns the blocks with the given ids, or all of them. The API calls
// these contents.
func (s ContentService) Blocks(ctx context.Context, ids ...int64) ([]Block, error) {
	return collect[Block](ctx, s.scope, "Blocks", object{"contentIds": ids})
}

// Category is a section of the catalogue.
type Category struct {
	ID       int64      `json:"id"`
	Name     string     `json:"name"`
	Link     Link       `json:"link"`
	Children []Category `json:"children"` // only from ContentService.Categories
}

// Categories returns the top categories, with three levels below them.
func (s ContentService) Categories(ctx context.Context) ([]Category, error) {
	return collect[Category](ctx, s.scope, "Categories", nil)
}

// Brand is the maker of a product. Within a product it has only its ID and Name.
type Brand struct {
	ID      int64  `json:"id"`
	Name    string `json:"name"`
	Link    Link   `json:"link"`
	LogoURL string `json:"logoUrl"`
}

// Brands returns the brands, by name.
func (s ContentService) Brands(ctx context.Context) ([]Brand, error) {
	return collect[Brand](ctx, s.scope, "Brands", nil)
}

// Seller is a company that sells through the store's marketplace.
type Seller struct {
	ID            int64  `json:"id"`
	Name          string `json:"name"`
	CorporateName string `json:"corporateName"`
	CNPJ          string `json:"cnpj"`
}

// Sellers returns the marketplace's sellers, by name.
func (s ContentService) Sellers(ctx context.Context) ([]Seller, error) {
	return collect[Seller](ctx, s.scope, "Sellers", nil)
}

// ScriptPage is the kind of page that a [Script] is for.
type ScriptPage string

// The kinds of page that have scripts.
const (
	ScriptsEverywhere ScriptPage = "ALL"
	ScriptsOnHome     ScriptPage = "HOME"
	ScriptsOnSearch   ScriptPage = "SEARCH"
	ScriptsOnCategory ScriptPage = "CATEGORY"
	ScriptsOnBrand    ScriptPage = "BRAND"
	ScriptsOnProduct  ScriptPage = "PRODUCT"
)

// Script is a tag that the store wants on its pages, such as for analytics.
type Script struct {
	Name     string     `json:"name"`
	Position string     `json:"position"` // such as HEADER_END or BODY_START
	Page     ScriptPage `json:"pageType"`
	Priority int        `json:"priority"`
	HTML     string     `json:"html"`
}

// Scripts returns the scripts for a URL and for kinds of page. Either may be empty.
func (s ContentService) Scripts(ctx context.Context, url string, pages ...ScriptPage) ([]Script, error) {
	return list[Script](ctx, s.scope, "Scripts", object{"url": url, "pageType": pages})
}
