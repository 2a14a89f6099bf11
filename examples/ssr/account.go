package main

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/vitrine-go/vitrine/storefront"
)

// loggedIn sends a shopper with no session to log in first. The API judges the token.
func loggedIn(next pageFunc) pageFunc {
	return func(ctx context.Context, v *visit) error {
		if !v.layout.LoggedIn {
			return v.askToLogIn()
		}
		return next(ctx, v)
	}
}

func (v *visit) askToLogIn() error {
	return v.redirect("/entrar?voltar=" + url.QueryEscape(v.returnPath()))
}

func showLogin(ctx context.Context, v *visit) error {
	if err := v.load(ctx); err != nil {
		return err
	}
	return v.render("login.html", struct{ Email, Back string }{v.r.PostFormValue("email"), localPath(v.r.FormValue("voltar"))})
}

func logIn(ctx context.Context, v *visit) error {
	session, err := v.shop.Customers.Login(ctx, strings.TrimSpace(v.r.PostFormValue("email")), v.r.PostFormValue("senha"))
	if errors.Is(err, storefront.ErrLoginFailed) || refused(err) {
		v.refuse("E-mail ou senha incorretos.")
		return showLogin(ctx, v)
	}
	if err != nil {
		return err
	}
	v.cookies.drop(receiptCookie) // It may be the previous customer's.
	v.cookies.set(sessionCookie, session.Token.Secret, session.ValidUntil)
	return v.redirect(localPath(v.r.FormValue("voltar")))
}

func logOut(_ context.Context, v *visit) error {
	v.forgetSession()
	v.forgetCart() // Its id opens the customer's name and address.
	return v.redirect("/")
}

func showOrders(ctx context.Context, v *visit) error {
	var page struct {
		Customer storefront.Customer
		List     storefront.OrderList
		Pager    pager
	}
	err := v.load(ctx,
		func(ctx context.Context) (err error) {
			page.Customer, err = v.shop.Customers.Get(ctx)
			return err
		},
		func(ctx context.Context) (err error) {
			page.List, err = v.shop.Orders.List(ctx, storefront.OrderListOptions{Page: v.pageNumber()})
			return err
		})
	if err != nil {
		return err
	}
	page.Pager = pager{Page: page.List.Page, Pages: page.List.Pages}
	return v.renderPaged("orders.html", page, page.Pager)
}

// returnPath is where a shopper resumes after an interruption: this page, or the
// one that shows what this form changes.
func (v *visit) returnPath() string {
	switch path := v.r.URL.Path; {
	case v.r.Method != http.MethodPost:
		return localPath(v.r.URL.RequestURI())
	case strings.HasPrefix(path, "/carrinho/"):
		return "/carrinho"
	case path == "/checkout/pedido":
		return "/checkout/pagamento"
	default:
		return localPath(path)
	}
}

// localPath returns target if it stays on this site, or else the front page.
// Browsers read a backslash as a slash, and skip tabs and line breaks.
func localPath(target string) string {
	misread := func(r rune) bool { return r == '\\' || unicode.IsControl(r) }
	if !strings.HasPrefix(target, "/") || strings.HasPrefix(target, "//") || strings.ContainsFunc(target, misread) {
		return "/"
	}
	return target
}
