package storefront

import "time"

// ProductID identifies a product. What goes in a cart is one of its variants.
type ProductID int64

// VariantID identifies one size, colour or other version of a product.
type VariantID int64

// ProductSummary is a product as a listing shows it, through one of its variants.
type ProductSummary struct {
	ID           ProductID `json:"id"`
	VariantID    VariantID `json:"variantId"`
	Name         string    `json:"name"`
	Link         Link      `json:"link"`
	SKU          string    `json:"sku"`
	EAN          string    `json:"ean"`
	Available    bool      `json:"available"`
	Stock        int64     `json:"stock"`
	FreeShipping bool      `json:"freeShipping"`
	NewRelease   bool      `json:"newRelease"`
	Rating       int       `json:"rating"` // the average, up to 5
	Votes        int       `json:"votes"`
	Brand        Brand     `json:"brand"`
	Images       []Image   `json:"images"`
	Prices       Prices    `json:"prices"`
}

// ImageURL returns the first image's URL, or nothing when there is none.
func (p ProductSummary) ImageURL() string {
	if len(p.Images) == 0 {
		return ""
	}
	return p.Images[0].URL
}

// Product is everything that a product's page shows.
type Product struct {
	ProductSummary
	Descriptions       []Description        `json:"descriptions"`
	Attributes         []Attribute          `json:"attributes"`
	Variants           []Variant            `json:"variants"` // the first 50; Selection reaches any
	Selection          Selection            `json:"selection"`
	Categories         []Category           `json:"categories"`
	Breadcrumbs        []Breadcrumb         `json:"breadcrumbs"`
	SEO                []MetaTag            `json:"seo"`
	Reviews            []Review             `json:"reviews"`
	Customizations     []CustomizationField `json:"customizations"`
	SubscriptionGroups []SubscriptionGroup  `json:"subscriptionGroups"`
	BuyTogether        []ProductSummary     `json:"buyTogether"`
}

// Variant is one version of a product that can be bought.
type Variant struct {
	ID         VariantID   `json:"id"`
	ProductID  ProductID   `json:"productId"`
	Name       string      `json:"name"`
	SKU        string      `json:"sku"`
	Available  bool        `json:"available"`
	Stock      int64       `json:"stock"`
	Attributes []Attribute `json:"attributes"`
	Images     []Image     `json:"images"`
	Prices     Prices      `json:"prices"`
}

// Selection is the state of a product's option pickers, given a shopper's choices.
type Selection struct {
	Options []Option `json:"options"`
	Variant Variant  `json:"variant"` // zero until the choices lead to one
}

// Option is something to pick, such as a size.
type Option struct {
	AttributeID int64         `json:"attributeId"`
	Name        string        `json:"name"`
	Values      []OptionValue `json:"values"`
}

// OptionValue is one value of an [Option].
type OptionValue struct {
	Value     string `json:"value"`
	Available bool   `json:"available"`
	Selected  bool   `json:"selected"`
}

// Choice is the value that a shopper picked for an [Option].
type Choice struct {
	AttributeID int64  `json:"attributeId"`
	Value       string `json:"value"`
}

// Attribute is a trait of a product or variant, such as Cor: Azul.
type Attribute struct {
	ID    int64  `json:"id"` // zero in carts and orders
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Image is a picture of a product.
type Image struct {
	URL string `json:"url"`
}

// Description is a section of text about a product, written by the store.
type Description struct {
	Title string `json:"title"`
	Type  string `json:"type"`
	HTML  string `json:"html"`
}

// Prices is what something costs.
type Prices struct {
	Price              Money             `json:"price"`
	ListPrice          Money             `json:"listPrice"` // before the discount
	Discounted         bool              `json:"discounted"`
	DiscountPercentage float64           `json:"discountPercentage"`
	BestInstallment    Installment       `json:"bestInstallment"`
	Plans              []InstallmentPlan `json:"plans"` // only in a Product and from ProductService.Price
}

// Installment is an offer to pay in Number parts of Value each.
type Installment struct {
	Number int   `json:"number"`
	Value  Money `json:"value"`
	Fees   bool  `json:"fees"` // whether interest is charged
}

// InstallmentPlan holds the offers of one means of payment.
type InstallmentPlan struct {
	Name         string        `json:"name"`
	Installments []Installment `json:"installments"`
}

// Review is a shopper's opinion of a product.
type Review struct {
	Author string    `json:"author"`
	Rating int       `json:"rating"`
	Text   string    `json:"text"`
	Date   time.Time `json:"date"`
}

// CustomizationField is something that a shopper can fill in, such as an engraving.
type CustomizationField struct {
	ID        int64    `json:"id"`
	Name      string   `json:"name"`
	Cost      Money    `json:"cost"`
	Required  bool     `json:"required"`
	MaxLength int      `json:"maxLength"`
	Values    []string `json:"values"` // empty for free text
}

// SubscriptionGroup is an offer to receive a product again and again.
type SubscriptionGroup struct {
	ID          int64        `json:"id"`
	Required    bool         `json:"required"` // the product is not sold otherwise
	Recurrences []Recurrence `json:"recurrences"`
}

// Recurrence is how often a subscription delivers.
type Recurrence struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	Days int    `json:"days"`
}

// BuyList is a set of products that the store offers together.
type BuyList struct {
	ID        int64         `json:"id"`
	Name      string        `json:"name"`
	Kit       bool          `json:"kit"` // sold only whole, through CartService.AddKit
	Available bool          `json:"available"`
	Images    []Image       `json:"images"`
	Prices    Prices        `json:"prices"`
	Items     []BuyListItem `json:"items"`
}

// BuyListItem is one product of a [BuyList].
type BuyListItem struct {
	ProductID ProductID `json:"productId"`
	Quantity  int       `json:"quantity"`
	Price     Money     `json:"price"`
}
