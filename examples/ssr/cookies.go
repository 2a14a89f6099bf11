package main

import (
	"net/http"
	"net/url"
	"time"

	"github.com/vitrine-go/vitrine/storefront"
)

// The cookies hold all of a shopper's state, so any replica can answer.
const (
	sessionCookie = "sessao"   // the customer's token
	cartCookie    = "carrinho" // the open cart's id
	receiptCookie = "pedido"   // the id of the last cart sent to be paid

	cartLifetime = 30 * 24 * time.Hour
)

// cookies reads and writes secrets that scripts and other sites must not get.
type cookies struct {
	w      http.ResponseWriter
	r      *http.Request
	secure bool // false only in development, where there is no TLS
}

func (c cookies) fullName(name string) string {
	if c.secure {
		return "__Host-" + name // Browsers let no subdomain set such a cookie.
	}
	return name
}

func (c cookies) get(name string) string {
	cookie, err := c.r.Cookie(c.fullName(name))
	if err != nil {
		return ""
	}
	value, _ := url.QueryUnescape(cookie.Value) // A damaged value is an empty one.
	return value
}

// set keeps a secret until expires, or until the browser closes if that is zero.
func (c cookies) set(name string, value storefront.Secret, expires time.Time) {
	http.SetCookie(c.w, &http.Cookie{
		Name: c.fullName(name), Value: url.QueryEscape(value.Reveal()), Path: "/", Expires: expires,
		HttpOnly: true, Secure: c.secure, SameSite: http.SameSiteLaxMode,
	})
}

func (c cookies) drop(name string) { c.set(name, storefront.Secret{}, time.Unix(0, 0)) }

// keepCart remembers the cart that a mutation returned, which can be a new one.
func (v *visit) keepCart(cart storefront.Cart) {
	if !cart.ID.IsZero() {
		v.cartID, v.layout.Cart = cart.ID, cart
		v.cookies.set(cartCookie, cart.ID.Secret, time.Now().Add(cartLifetime))
	}
}

func (v *visit) forgetCart() {
	v.layout.Cart = storefront.Cart{}
	v.cookies.drop(cartCookie)
}

func (v *visit) forgetSession() {
	v.layout.LoggedIn = false
	v.cookies.drop(sessionCookie)
	v.cookies.drop(receiptCookie)
}
