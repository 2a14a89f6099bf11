package shop

import (
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

// Cart returns the cart with that id.
func (s *Shop) Cart(id string) (shopdata.Cart, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	k := s.state.cart(id)
	if k == nil {
		return shopdata.Cart{}, false
	}
	return s.state.describe(k), true
}

// Carts returns every cart, oldest first.
func (s *Shop) Carts() []shopdata.Cart {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return readAll(&s.state.carts, s.state.describe)
}

// Orders returns every order, oldest first.
func (s *Shop) Orders() []shopdata.Order {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return readAll(&s.state.orders, func(k *cart) shopdata.Order {
		return shopdata.Order{ID: k.order.id, Placed: k.order.placed, Paid: k.order.paid(), Cart: s.state.describe(k)}
	})
}

// Submissions returns every review, alert and form received, oldest first.
func (s *Shop) Submissions() []shopdata.Submission {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return readAll(&s.state.submissions, func(s shopdata.Submission) shopdata.Submission { return s })
}

func readAll[K comparable, V, T any](r *recent[K, V], convert func(V) T) []T {
	all := make([]T, len(r.keys))
	for i, key := range r.keys {
		all[i] = convert(r.values[key])
	}
	return all
}

func (st *state) describe(k *cart) shopdata.Cart {
	out := shopdata.Cart{
		ID: k.id, Coupon: k.coupon.Code, Address: k.address.Address,
		Shipping: k.shipping.Name, Payment: k.method.name, Total: k.totals().total,
	}
	for _, l := range k.allLines() {
		out.Items = append(out.Items, shopdata.Item{
			ProductID: l.variant.Product.ID, VariantID: l.variant.ID, Name: l.variant.Product.Name,
			Quantity: l.quantity, Price: l.price(k.partner),
		})
	}
	if who := st.customer(k.customerID); who != nil {
		out.Customer = who.email
	}
	if k.partner != nil {
		out.Partner = k.partner.Name
	}
	if k.order != nil {
		out.OrderID = k.order.id
	}
	return out
}
