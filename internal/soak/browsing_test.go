package soak

import (
	"context"
	"fmt"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/storefront"
)

// browse loads a page of shared and personal parts, some of them in a nested group.
func (s *shopper) browse() {
	product, typed := s.product(), fmt.Sprint("caneca ", s.dice.IntN(20))
	s.click(func(ctx context.Context) error {
		return vitrine.Together(ctx,
			s.viewShop,
			func(ctx context.Context) error { return s.viewProduct(ctx, product) },
			func(ctx context.Context) error { return s.viewSuggestions(ctx, typed) },
			func(ctx context.Context) error { return vitrine.Together(ctx, s.viewAccount, s.viewCart) },
		)
	})
}

func (s *shopper) viewShop(ctx context.Context) error {
	return s.call(ctx, func() error {
		_, err := s.shop.Content.Shop(ctx)
		return err
	})
}

func (s *shopper) viewProduct(ctx context.Context, id storefront.ProductID) error {
	return s.call(ctx, func() error {
		product, err := s.shop.Products.Get(ctx, id)
		if err == nil || product.ID != 0 {
			s.world.saw("checked: product")
			expect(s, "product", product.ID, id)
			expect(s, "price", product.Prices.Price, priceOf(id, s.partner))
		}
		return err
	})
}

func (s *shopper) viewSuggestions(ctx context.Context, typed string) error {
	return s.call(ctx, func() error {
		suggestions, err := s.shop.Search.Autocomplete(ctx, typed, 2)
		for _, product := range suggestions.Products {
			s.world.saw("checked: suggestion")
			expect(s, "suggested price", product.Prices.Price, priceOf(product.ID, s.partner))
		}
		return err
	})
}

func (s *shopper) viewAccount(ctx context.Context) error {
	return s.call(ctx, func() error {
		customer, err := s.shop.Customers.Get(ctx)
		if err == nil || customer.Email != "" {
			s.world.saw("checked: account")
			expect(s, "account", customer.Email, s.email)
		}
		return err
	})
}

func (s *shopper) viewCart(ctx context.Context) error {
	return s.call(ctx, func() error { return s.checkCart(s.shop.Cart.Get(ctx, s.basket.id)) })
}

func (s *shopper) logIn() {
	s.click(func(ctx context.Context) error {
		_, err := s.mutate(ctx, "Login", func() error {
			session, err := s.shop.Customers.Login(ctx, s.email, password)
			if err == nil {
				s.shop, s.session = s.shop.WithCustomer(session.Token), session.Token.Reveal()
			}
			return err
		})
		return err
	})
}
