package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/storefront"
)

const (
	// pageTimeout also decides how long a pause a shopper waits out: a longer one is a 429 page at once.
	pageTimeout = 10 * time.Second
	// layoutTTL keeps the menus past the default 30 s, so that a page drawn from
	// a mutation's answer seldom needs a second request for them.
	layoutTTL = 10 * time.Minute
)

// A visit is one request of one shopper.
type visit struct {
	w       http.ResponseWriter
	r       *http.Request
	cookies cookies
	shop    *storefront.Shop // It acts for the shopper, once logged in.
	cartID  storefront.CartID
	status  int
	layout  layout
}

// layout is what surrounds every page.
type layout struct {
	Shop     storefront.ShopInfo
	Menus    []storefront.Menu
	Cart     storefront.Cart
	LoggedIn bool
	Demo     bool
	Query    string // for the search box
	Notice   string // why the last form was refused
}

// A pageFunc answers a visit, or returns an error for [visit.fail] to explain.
type pageFunc func(context.Context, *visit) error

func (s *store) page(answer pageFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		jar := cookies{w: w, r: r, secure: !s.dev && !s.demo || r.Header.Get("X-Forwarded-Proto") == "https"}
		token := storefront.CustomerTokenFrom(jar.get(sessionCookie))
		v := &visit{
			w: w, r: r, cookies: jar, status: http.StatusOK,
			shop:   s.shop.WithCustomer(token),
			cartID: storefront.CartIDFrom(jar.get(cartCookie)),
			layout: layout{LoggedIn: !token.IsZero(), Demo: s.demo},
		}
		ctx, cancel := context.WithTimeout(r.Context(), pageTimeout)
		defer cancel()
		// A link with a mangled query still opens, but half a form must not be acted on.
		if err := r.ParseForm(); err != nil && r.Method == http.MethodPost {
			v.fail(fmt.Errorf("%w: unreadable form", storefront.ErrInvalidInput))
		} else if err := answer(ctx, v); err != nil {
			v.fail(err)
		}
	})
}

// load makes a page's calls and the layout's, all as one request to the API.
// The page is shown even if the menus or the cart's badge fail.
func (v *visit) load(ctx context.Context, calls ...func(context.Context) error) error {
	return vitrine.Together(ctx, append(calls, optional(v.loadMenus), optional(v.loadCart))...)
}

func (v *visit) loadMenus(ctx context.Context) error {
	return vitrine.Together(vitrine.CacheFor(ctx, layoutTTL),
		func(ctx context.Context) (err error) {
			v.layout.Shop, err = v.shop.Content.Shop(ctx)
			return err
		},
		func(ctx context.Context) (err error) {
			v.layout.Menus, err = v.shop.Content.Menus(ctx, "/")
			return err
		})
}

// loadCart leaves the cart empty if it is gone or has become an order.
func (v *visit) loadCart(ctx context.Context) error {
	cart, err := v.shop.Cart.Get(ctx, v.cartID)
	switch {
	case cartIsGone(err):
		v.forgetCart()
		return nil
	case errors.Is(err, storefront.ErrSessionExpired):
		v.forgetSession()
	}
	v.layout.Cart = cart
	return err
}

// optional marks a call that a page can do without.
func optional(call func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		if err := call(ctx); err != nil {
			slog.DebugContext(ctx, "a part of the page was left out", "error", err)
		}
		return nil
	}
}

// refuse sets why a form was refused, for the page that is shown next.
func (v *visit) refuse(notice string) {
	v.status, v.layout.Notice = http.StatusUnprocessableEntity, notice
}

func (v *visit) redirect(path string) error {
	http.Redirect(v.w, v.r, path, http.StatusSeeOther)
	return nil
}

// number reads a form's field as a whole number from least to most.
func (v *visit) number(field string, least, most int64) (int64, error) {
	n, err := strconv.ParseInt(v.r.FormValue(field), 10, 64)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%w: %s must be from %d to %d", storefront.ErrInvalidInput, field, least, most)
	}
	return n, nil
}
