package storefront

// Cart is a shopper's cart, with whatever has been chosen for its checkout. The
// API calls it a checkout. A part that has not been chosen is zero.
type Cart struct {
	// ID is the one to keep: some calls answer with a new cart.
	ID CartID `json:"id"`
	// URL is the cart in Wake's hosted checkout. It is a secret as the id is.
	URL       Secret     `json:"url"`
	Completed bool       `json:"completed"`
	Lines     []CartLine `json:"lines"`
	Kits      []CartKit  `json:"kits"`
	Coupon    string     `json:"coupon"`

	Subtotal       Money `json:"subtotal"`
	Discount       Money `json:"discount"` // apart from the coupon's
	CouponDiscount Money `json:"couponDiscount"`
	ShippingFee    Money `json:"shippingFee"`
	PaymentFees    Money `json:"paymentFees"`
	BalanceUsed    Money `json:"balanceUsed"`
	Total          Money `json:"total"`

	CEP      CEP             `json:"cep"`
	Metadata []Metadata      `json:"metadata"`
	Customer Customer        `json:"customer"` // only its ID, Name and Email
	Address  Address         `json:"address"`  // without an ID
	Shipping Quote           `json:"shipping"`
	Payment  SelectedPayment `json:"payment"`
}

// Count returns the number of units in the cart, for a badge. A kit is one unit.
func (c Cart) Count() int {
	count := 0
	for _, line := range c.Lines {
		count += line.Quantity
	}
	for _, kit := range c.Kits {
		count += kit.Quantity
	}
	return count
}

// Quantity returns how many units of a variant the shopper has put in the cart.
// Gifts and kits do not count.
func (c Cart) Quantity(variant VariantID) int {
	return c.units(variant, func(CartLine) bool { return true })
}

func (c Cart) units(variant VariantID, counts func(CartLine) bool) int {
	quantity := 0
	for _, line := range c.Lines {
		if line.VariantID == variant && !line.Gift && counts(line) {
			quantity += line.Quantity
		}
	}
	return quantity
}

// CartLine is one variant in a cart.
type CartLine struct {
	ProductID     ProductID         `json:"productId"`
	VariantID     VariantID         `json:"variantId"`
	Name          string            `json:"name"`
	SKU           string            `json:"sku"`
	Link          Link              `json:"link"`
	ImageURL      string            `json:"imageUrl"`
	Quantity      int               `json:"quantity"`
	ListPrice     Money             `json:"listPrice"`
	Price         Money             `json:"price"` // of one unit, after promotions
	Total         Money             `json:"total"`
	Gift          bool              `json:"gift"`
	Attributes    []Attribute       `json:"attributes"`
	Metadata      []Metadata        `json:"metadata"`
	Customization LineCustomization `json:"customization"`
	Subscription  LineSubscription  `json:"subscription"`
}

// LineCustomization is what a shopper filled in for a [CartLine].
type LineCustomization struct {
	ID     string            `json:"id"` // tells apart the lines of one variant
	Values []CustomizedValue `json:"values"`
}

// CustomizedValue is one field of a [LineCustomization].
type CustomizedValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	Cost  Money  `json:"cost"`
}

// LineSubscription says how often a [CartLine] will be delivered again.
type LineSubscription struct {
	Recurrence Recurrence `json:"selected"` // zero for a single purchase
}

// CartKit is a kit in a cart.
type CartKit struct {
	ID       int64      `json:"id"`
	GroupID  string     `json:"groupId"`
	Name     string     `json:"name"`
	ImageURL string     `json:"imageUrl"`
	Quantity int        `json:"quantity"`
	Total    Money      `json:"total"`
	Lines    []CartLine `json:"lines"`
}

// Metadata is a note of your own on a cart or a line.
type Metadata struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// CartStatus is the little that [CartService.Status] tells.
type CartStatus struct {
	Completed  bool  `json:"completed"`
	CustomerID int64 `json:"customerId"`
}
