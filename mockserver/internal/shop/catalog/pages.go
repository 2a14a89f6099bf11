package catalog

import (
	"slices"
	"strconv"
	"strings"
)

// A Category is one level of a product's category path.
type Category struct {
	ID       int64
	Name     string
	URL      string
	Trail    []*Category // from the root to this one
	Children []*Category
}

// Parent returns the category above, or nil.
func (c *Category) Parent() *Category {
	if len(c.Trail) < 2 {
		return nil
	}
	return c.Trail[len(c.Trail)-2]
}

// A Brand is a name that products share.
type Brand struct {
	ID    int64
	Name  string
	Alias string
}

// URL returns the path of the brand's page.
func (b *Brand) URL() string { return "marca/" + b.Alias }

// A Page lists products at a URL. The API calls it a hotsite.
type Page struct {
	ID       int64
	Name     string
	URL      string
	Subtype  string    // the API's HotsiteSubtype
	Category *Category // nil unless it lists one
	Query    Query
}

// Trail returns the product's categories, from the root down.
func (p *Product) Trail() []*Category {
	if p.Category == nil {
		return nil
	}
	return p.Category.Trail
}

// Page returns the listing page at a URL or a path, or nil.
func (c *Catalog) Page(address string) *Page { return c.pages[CleanPath(address)] }

// ProductAt returns the product whose page is at a URL or a path, or nil.
// Only the id at the end matters, so a product's old names still lead to it.
func (c *Catalog) ProductAt(address string) *Product {
	alias, ok := strings.CutPrefix(CleanPath(address), "produto/")
	id, err := strconv.ParseInt(alias[strings.LastIndexByte(alias, '-')+1:], 10, 64)
	if !ok || err != nil {
		return nil
	}
	return c.products[id]
}

func (c *Catalog) addFixedPages() {
	c.addPage(Page{Name: "Destaques", URL: "", Subtype: "PORTFOLIO", Query: Query{Featured: true, Sort: BySales, Descending: true}})
	c.addPage(Page{Name: "Ofertas", URL: "ofertas", Subtype: "PORTFOLIO", Query: Query{Discounted: new(true), Sort: ByDiscount, Descending: true}})
	c.addPage(Page{Name: "Novidades", URL: "novidades", Subtype: "PORTFOLIO", Query: Query{Sort: ByRelease, Descending: true}})
}

func (c *Catalog) addPage(page Page) {
	page.ID = int64(len(c.Pages) + 1)
	c.Pages = append(c.Pages, &page)
	c.pages[page.URL] = &page
}

func (c *Catalog) brandNamed(name string) *Brand {
	alias := Slug(name)
	if alias != "" && c.brands[alias] == nil {
		brand := &Brand{ID: int64(len(c.Brands) + 1), Name: name, Alias: alias}
		c.brands[alias] = brand
		c.Brands = append(c.Brands, brand)
		c.addPage(Page{
			Name: name, URL: brand.URL(), Subtype: "BRAND",
			Query: Query{BrandIDs: []int64{brand.ID}, Sort: BySales, Descending: true},
		})
	}
	return c.brands[alias]
}

func (c *Catalog) categoryAt(path string) *Category {
	var category *Category
	for name := range strings.SplitSeq(path, ">") {
		url := Slug(name)
		if url == "" {
			continue
		}
		if category != nil {
			url = category.URL + "/" + url
		}
		if c.categories[url] == nil {
			c.addCategory(category, strings.TrimSpace(name), url)
		}
		category = c.categories[url]
	}
	return category
}

func (c *Catalog) addCategory(parent *Category, name, url string) {
	category := &Category{ID: int64(len(c.Categories) + 1), Name: name, URL: url}
	if parent != nil {
		category.Trail = slices.Clone(parent.Trail)
		parent.Children = append(parent.Children, category)
	}
	category.Trail = append(category.Trail, category)
	c.categories[url] = category
	c.Categories = append(c.Categories, category)
	c.addPage(Page{
		Name: name, URL: url, Subtype: "CATEGORY", Category: category,
		Query: Query{CategoryIDs: []int64{category.ID}, Sort: BySales, Descending: true},
	})
}
