package soak

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/storefront"
)

// A shopper is one person, with an account, an address and perhaps a partner's prices.
type shopper struct {
	world   *world
	dice    *rand.Rand
	address netip.Addr
	email   string
	partner int
	shop    *storefront.Shop
	session string // The token of the last login.

	basket, previous *basket
}

func newShopper(w *world, n int, dice *rand.Rand) *shopper {
	s := &shopper{world: w, dice: dice, address: addressOf(n), email: emailOf(n), partner: dice.IntN(partners + 1), basket: new(basket)}
	s.shop = w.shop.WithPartner(storefront.PartnerTokenFrom(partnerToken(s.partner))).
		WithCustomer(storefront.CustomerTokenFrom(customerToken(n)))
	return s
}

func (s *shopper) live(open context.Context) {
	for pause(open, s.upTo(8)) {
		switch roll := s.dice.IntN(10); {
		case roll < 4:
			s.browse()
		case roll < 8:
			s.addItem()
		case roll < 9:
			s.checkOut(open)
		default:
			s.logIn()
		}
	}
}

// flood sends more at once than a lane holds, again and again, without waiting for answers.
func (s *shopper) flood(open context.Context) {
	var calls sync.WaitGroup
	defer calls.Wait()
	for more := true; more; more = pause(open, 25*s.world.interval) {
		for i := range 300 {
			ctx, cancel := s.patience()
			product := s.product()
			calls.Go(func() {
				defer cancel()
				var err error
				switch {
				case i%100 == 0:
					_, err = s.createCart(ctx, product)
				case i%10 == 0:
					err = s.viewProduct(ctx, product)
				default:
					err = s.viewAccount(ctx)
				}
				if errors.Is(err, vitrine.ErrRateLimited) {
					s.world.saw("flood refused")
				}
			})
		}
	}
}

// upTo returns a time of up to so many intervals.
func (s *shopper) upTo(intervals int) time.Duration {
	return time.Duration(s.dice.Int64N(int64(intervals) * int64(s.world.interval)))
}

// product favours a few products, so that there is something to cache and to share.
func (s *shopper) product() storefront.ProductID {
	return storefront.ProductID(1 + s.dice.IntN(1+s.dice.IntN(products)))
}

type givesUpKey struct{}

// patience returns the context of one page or click. Some have a deadline, and some are abandoned.
func (s *shopper) patience() (context.Context, context.CancelFunc) {
	ctx := vitrine.WithVisitor(context.Background(), s.address)
	roll := s.dice.IntN(20)
	if roll > 3 {
		return ctx, func() {}
	}
	wait := s.upTo(4)
	if roll%2 == 0 { // About as long as a request is on the wire.
		wait /= 40
	}
	ctx = context.WithValue(ctx, givesUpKey{}, time.Now().Add(wait))
	if roll < 2 {
		return context.WithTimeout(ctx, wait)
	}
	ctx, cancel := context.WithCancel(ctx)
	timer := time.AfterFunc(wait, cancel)
	return ctx, func() {
		timer.Stop()
		cancel()
	}
}

// click makes one call, or one page of them.
func (s *shopper) click(action func(context.Context) error) bool {
	ctx, cancel := s.patience()
	defer cancel()
	return action(ctx) == nil
}

// call runs one call, and judges when it returned and what its error shows.
func (s *shopper) call(ctx context.Context, run func() error) error {
	w, began := s.world, time.Now()
	err := run()

	if w.exactTime && time.Since(began) > 0 {
		if at, ok := ctx.Value(givesUpKey{}).(time.Time); ok && time.Since(at) > 0 {
			w.violated(ruleReturns, "%v after its context ended: %v", time.Since(at), err)
		}
		if at := w.closedAt.Load(); at != nil && time.Since(*at) > 0 {
			w.violated(ruleReturns, "%v after Close: %v", time.Since(*at), err)
		}
	}
	if err == nil {
		return nil
	}
	for _, kind := range []error{vitrine.ErrClosed, vitrine.ErrRateLimited, context.Canceled, context.DeadlineExceeded} {
		if errors.Is(err, kind) {
			w.saw("error: " + kind.Error())
		}
	}
	text := fmt.Sprintf("%v %+v %#v", err, err, err)
	for _, secret := range []string{secretMark, s.session, s.basket.id.Reveal()} {
		if secret != "" && strings.Contains(text, secret) {
			w.violated(ruleSecrets, "%v", err)
		}
	}
	return err
}

// mutate is call for a mutation. It books the error's claim, and returns how often the change may have applied.
func (s *shopper) mutate(ctx context.Context, operation string, run func() error) (span, error) {
	err := s.call(ctx, run)
	meaning, ran, applied := claims(err)
	s.world.saw("mutation: " + meaning)
	s.world.ledger.claim(account{s.address, operation}, ran)
	return applied, err
}

// expect judges one fact of an answer.
func expect[T comparable](s *shopper, what string, got, want T) {
	if got != want {
		s.world.violated(rulePrivacy, "%s got the %s %v, not %v", s.email, what, got, want)
	}
}
