package mockserver

import "github.com/vitrine-go/vitrine/mockserver/shopdata"

// WithShop starts the shop from seed. Each list that seed leaves nil is the
// bundled shop's. A mistake in it stops the mock from starting, and names the entry.
func WithShop(seed shopdata.Seed) Option { return func(s *settings) { s.seed = seed } }

// Cart returns the cart with that id, open or closed, and whether there is one.
func (s *Server) Cart(id string) (shopdata.Cart, bool) { return s.shop.Cart(id) }

// Carts returns every cart, oldest first. It finds a cart whose id the client
// never received.
func (s *Server) Carts() []shopdata.Cart { return s.shop.Carts() }

// Orders returns every order placed, oldest first.
func (s *Server) Orders() []shopdata.Order { return s.shop.Orders() }

// Submissions returns every review, alert, sign-up and form received, oldest first.
func (s *Server) Submissions() []shopdata.Submission { return s.shop.Submissions() }
