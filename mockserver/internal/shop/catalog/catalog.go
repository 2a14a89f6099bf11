// Package catalog indexes a shop's products, and filters, searches and sorts
// them. A built [Catalog] never changes, so any number of requests and shops
// can read one without a lock.
package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

// Ceilings on a seed. Within them, no total overflows.
const (
	MaxProducts                = 1_000_000
	MaxPrice    shopdata.Cents = 1_000_000_000_00
)

const defaultStock = 1000

// Brasilia is the API's time zone.
var Brasilia = time.FixedZone("BRT", -3*60*60)

// Epoch is when the newest product was released, and the date of anything else that is fixed.
var Epoch = time.Date(2024, time.March, 9, 8, 15, 0, 0, Brasilia)

// A Catalog is a shop's products and the pages that list them.
type Catalog struct {
	Products   []*Product
	Categories []*Category
	Brands     []*Brand
	Pages      []*Page
	Partners   []*Partner

	products   map[int64]*Product
	variants   map[int64]*Variant
	categories map[string]*Category // by URL
	brands     map[string]*Brand    // by slug
	pages      map[string]*Page     // by URL
	attributes map[string]int64     // name to id
	listings   *otter.Cache[string, *Listing]
}

// A Product is a seeded product with its defaults filled in.
type Product struct {
	*shopdata.Product
	ID       int64
	Alias    string
	Released time.Time
	Brand    *Brand    // nil without one
	Category *Category // nil without one
	Variants []*Variant

	foldedName string
	keywords   string // folded, for searching
}

// URL returns the product's path as the API writes it, with no leading slash.
func (p *Product) URL() string { return "produto/" + p.Alias }

// A Variant is a seeded variant with its defaults filled in.
type Variant struct {
	shopdata.Variant
	Product *Product
}

// Main reports whether the variant stands for its product.
func (v *Variant) Main() bool { return v.Product.Variants[0] == v }

// Name returns the product's name followed by the variant's attributes.
func (v *Variant) Name() string {
	words := []string{v.Product.Name}
	for _, a := range v.Attributes {
		words = append(words, a.Value)
	}
	return strings.Join(words, " - ")
}

// ListPrice returns the price before any discount.
func (v *Variant) ListPrice() shopdata.Cents { return max(v.Product.ListPrice, v.Price) }

// PriceFor returns what the variant costs with partner, which may be nil.
func (v *Variant) PriceFor(partner *Partner) shopdata.Cents {
	if partner == nil {
		return v.Price
	}
	if price, ok := partner.Prices[v.Product.ID]; ok {
		return price
	}
	return v.Price - v.Price*shopdata.Cents(partner.PercentOff)/100
}

// PercentOff returns how far price is below listPrice, rounded down.
func PercentOff(price, listPrice shopdata.Cents) int {
	if price >= listPrice {
		return 0
	}
	return int(100 * (listPrice - price) / listPrice)
}

// A Partner is a seeded partner with its id.
type Partner struct {
	shopdata.Partner
	ID int64
}

// New builds a catalogue. An error names the entry at fault.
func New(products []shopdata.Product, partners []shopdata.Partner) (*Catalog, error) {
	if len(products) > MaxProducts {
		return nil, fmt.Errorf("seed has more than %d Products", MaxProducts)
	}
	c := &Catalog{
		products:   make(map[int64]*Product, len(products)),
		variants:   make(map[int64]*Variant, len(products)),
		categories: map[string]*Category{},
		brands:     map[string]*Brand{},
		pages:      map[string]*Page{},
		attributes: map[string]int64{},
		listings:   newListingCache(),
	}
	c.addFixedPages()
	next := firstFreeIDs(products)
	for i := range products {
		if err := c.addProduct(&products[i], &next); err != nil {
			return nil, fmt.Errorf("seed Products[%d]: %w", i, err)
		}
	}
	for i, partner := range partners {
		if err := c.addPartner(partner); err != nil {
			return nil, fmt.Errorf("seed Partners[%d]: %w", i, err)
		}
	}
	return c, nil
}

type freeIDs struct{ product, variant int64 }

func firstFreeIDs(products []shopdata.Product) freeIDs {
	var last freeIDs
	for _, p := range products {
		last.product = max(last.product, p.ID)
		for _, v := range p.Variants {
			last.variant = max(last.variant, v.ID)
		}
	}
	// Variant ids start apart from product ids, so that mixing them up fails.
	return freeIDs{last.product + 1, max(last.variant, MaxProducts) + 1}
}

func takeID(given int64, next *int64) int64 {
	if given != 0 {
		return given
	}
	*next++
	return *next - 1
}

func (c *Catalog) addProduct(seed *shopdata.Product, next *freeIDs) error {
	p := &Product{
		Product:    seed,
		ID:         takeID(seed.ID, &next.product),
		Released:   Epoch.Add(-time.Duration(len(c.Products)) * time.Hour),
		Brand:      c.brandNamed(seed.Brand),
		Category:   c.categoryAt(seed.Category),
		foldedName: Fold(seed.Name),
	}
	switch {
	case strings.TrimSpace(seed.Name) == "":
		return errors.New("the Name is empty")
	case p.ID < 0 || c.products[p.ID] != nil:
		return fmt.Errorf("ID %d is negative or repeated", p.ID)
	}
	p.Alias = Slug(p.foldedName + " " + strconv.FormatInt(p.ID, 10))
	keywords := []string{seed.Brand, seed.Category}
	variants := seed.Variants
	if len(variants) == 0 {
		variants = make([]shopdata.Variant, 1)
	}
	for i, given := range variants {
		given.ID = takeID(given.ID, &next.variant)
		if err := c.addVariant(p, given); err != nil {
			return fmt.Errorf("in Variants[%d]: %w", i, err)
		}
		for _, a := range given.Attributes {
			keywords = append(keywords, a.Value)
		}
		keywords = append(keywords, p.Variants[i].SKU)
	}
	p.keywords = p.foldedName + " " + Fold(strings.Join(keywords, " "))
	c.products[p.ID] = p
	c.Products = append(c.Products, p)
	return nil
}

func (c *Catalog) addVariant(p *Product, seed shopdata.Variant) error {
	v := &Variant{Variant: seed, Product: p}
	v.Price, v.Stock = cmp.Or(v.Price, p.Price), cmp.Or(v.Stock, defaultStock)
	switch {
	case v.ID < 0 || c.variants[v.ID] != nil:
		return fmt.Errorf("ID %d is negative or repeated", v.ID)
	case v.Stock < 0:
		return errors.New("the Stock is negative")
	}
	if err := CheckPrices(v.Price, p.ListPrice); err != nil {
		return err
	}
	if v.SoldOut {
		v.Stock = 0
	}
	if v.SKU == "" {
		v.SKU = "SKU-" + strconv.FormatInt(v.ID, 10)
	}
	if v.Images == nil {
		v.Images = []string{"/images/produto/cinza/" + strconv.FormatInt(p.ID, 10) + "-1.svg"}
	}
	for _, a := range v.Attributes {
		if c.attributes[a.Name] == 0 {
			c.attributes[a.Name] = int64(len(c.attributes) + 1)
		}
	}
	c.variants[v.ID] = v
	p.Variants = append(p.Variants, v)
	return nil
}

func (c *Catalog) addPartner(seed shopdata.Partner) error {
	if seed.Token == "" || c.Partner(seed.Token) != nil {
		return errors.New("the Token is empty or repeated")
	}
	for id, price := range seed.Prices {
		if c.products[id] == nil {
			return fmt.Errorf("product %d is in Prices but not in Products", id)
		}
		if err := CheckPrices(price); err != nil {
			return err
		}
	}
	c.Partners = append(c.Partners, &Partner{Partner: seed, ID: int64(len(c.Partners) + 1)})
	return CheckPercent(seed.PercentOff)
}

// CheckPrices refuses amounts that a seed may not hold.
func CheckPrices(prices ...shopdata.Cents) error {
	for _, price := range prices {
		if price < 0 || price > MaxPrice {
			return fmt.Errorf("the amount %d is not between 0 and %d cents", price, MaxPrice)
		}
	}
	return nil
}

// CheckPercent refuses a PercentOff that a seed may not hold.
func CheckPercent(percent int) error {
	if percent < 0 || percent > 100 {
		return fmt.Errorf("PercentOff %d is not between 0 and 100", percent)
	}
	return nil
}

// Product returns the product with that id, or nil.
func (c *Catalog) Product(id int64) *Product { return c.products[id] }

// Variant returns the variant with that id, or nil.
func (c *Catalog) Variant(id int64) *Variant { return c.variants[id] }

// AttributeID returns the id of the attribute with that name.
func (c *Catalog) AttributeID(name string) int64 { return c.attributes[name] }

// Partner returns the partner that token opens, or nil.
func (c *Catalog) Partner(token string) *Partner {
	if i := slices.IndexFunc(c.Partners, func(p *Partner) bool { return p.Token == token }); i >= 0 {
		return c.Partners[i]
	}
	return nil
}
