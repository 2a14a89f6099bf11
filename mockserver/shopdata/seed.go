// Package shopdata describes what the mock's shop holds: the [Seed] that it
// starts with, and the [Cart] and [Order] values that a test reads back.
package shopdata

// Cents is an amount of money in centavos: 1299_90 is R$ 1.299,90.
type Cents int64

// A Seed is what a shop starts with. A nil list keeps the bundled shop's, so
// the zero Seed is the bundled shop, and any other list replaces it. To add to
// a list, append to the one in [Bundled].
//
// The mock never changes a Seed, and its lists must not change while the mock runs.
type Seed struct {
	Products  []Product
	Partners  []Partner
	Redirects []Redirect
	Customers []Customer
	Coupons   []Coupon
	Shipping  []Shipping
	Streets   []Address // what looking up a CEP finds
}

// A Product needs only a Name and a Price. Its URL is /produto/NAME-ID. Its
// category and brand get listing pages, and its attributes become facets.
type Product struct {
	ID              int64 // default: the next free one
	Name            string
	Description     string // HTML
	Brand           string
	Category        string // a path such as "Moda > Camisetas"
	Price           Cents
	ListPrice       Cents // the price before a discount; default: Price
	Sales           int   // units sold, for sorting
	Featured        bool  // listed on the home page
	FreeShipping    bool
	MinimumQuantity int       // fewer in a cart is refused with CKT120
	Variants        []Variant // default: one; the first is the main variant
	Reviews         []Review
}

// A Variant is what a shopper puts in the cart.
type Variant struct {
	ID         int64  // default: the next free one
	SKU        string // default: made from ID
	Attributes []Attribute
	Price      Cents // default: the product's
	Stock      int   // default: 1,000; orders do not lower it
	SoldOut    bool
	Images     []string // URLs; default: one under /images/produto/
}

// An Attribute tells a product's variants apart, such as Cor: Azul.
type Attribute struct{ Name, Value string }

// A Review is a product's rating, from 1 to 5.
type Review struct {
	Rating int
	Text   string
}

// A Partner is a price table, opened by its token.
type Partner struct {
	Name               string
	Token              string
	Username, Password string          // for partnerAccessTokenCreate
	CEPPrefixes        []string        // its region, for partnerByRegion
	PercentOff         int             // on every product that is not in Prices
	Prices             map[int64]Cents // by product ID
}

// A Redirect sends one path to another.
type Redirect struct {
	From, To string
	Status   int // default: 301
}

// A Customer can log in with Email or CPF, and Password.
type Customer struct {
	Name, Email, Password string
	CPF, Phone            string
	Token                 string   // optional: a session that is already open, and does not expire
	Blocked               bool     // refused at checkout with CKT119
	Master                bool     // may impersonate other customers
	Cards                 []string // the last digits of saved cards, which are also their keys
	Balance               Cents    // store credit
	Addresses             []Address
	Subscribed            bool // has a monthly subscription to the first product
}

// An Address is a place in Brazil.
type Address struct {
	CEP                        string
	Street, Number, Complement string
	Neighborhood, City, State  string
	Receiver, Reference, Phone string
}

// A Coupon lowers a cart's total. Letter case in its Code does not matter.
type Coupon struct {
	Code         string
	PercentOff   int
	AmountOff    Cents
	FreeShipping bool
	Minimum      Cents // the least subtotal that it applies to
}

// Shipping is one way to deliver, and gives one quote.
type Shipping struct {
	Name        string
	Price       Cents
	Days        int
	FreeFrom    Cents    // the subtotal from which it is free; 0 is never
	CEPPrefixes []string // where it delivers; default: everywhere
}
