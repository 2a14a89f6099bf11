package shopdata

import "time"

// A Cart is a copy of one cart at one moment.
type Cart struct {
	ID       string
	Items    []Item // those of kits included
	Customer string // the e-mail address, once one is set
	Partner  string // the partner's name
	Coupon   string
	Address  Address
	Shipping string // the name of the chosen quote
	Payment  string // the name of the chosen method
	Total    Cents
	OrderID  int64 // 0 while the cart is open
}

// An Item is one line of a cart.
type Item struct {
	ProductID, VariantID int64
	Name                 string
	Quantity             int
	Price                Cents // of one unit
}

// An Order is a cart that was paid for, or awaits payment.
type Order struct {
	ID     int64
	Placed time.Time
	Paid   bool // a card pays at once; Pix and boleto stay unpaid
	Cart   Cart
}

// A Submission is a mutation that a real store would pass on to people or to
// e-mail, such as a review, a newsletter sign-up or a restock alert.
type Submission struct {
	Field string // the mutation's name
	Email string // the sender's address, when the mutation takes one
}
