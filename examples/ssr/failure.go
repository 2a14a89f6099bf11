package main

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"strconv"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/storefront"
)

// A problem is a page that says what went wrong, and where to go from there.
type problem struct {
	Title, Text    string
	Link, LinkText string
}

// fail answers with the truth about err. It makes no call to the API.
func (v *visit) fail(err error) {
	if v.r.Context().Err() != nil {
		return // The shopper has left.
	}
	p := problem{Link: v.returnPath(), LinkText: "Tentar de novo"}
	var limited *vitrine.RateLimitError
	switch {
	case errors.Is(err, vitrine.ErrOutcomeUnknown): // First, since it also matches its cause.
		v.status = http.StatusBadGateway
		p.Title, p.Text = "Não sabemos se deu certo", "A resposta da loja se perdeu no caminho. Confira antes de repetir, para não fazer duas vezes."
		p.LinkText = "Conferir"
	case errors.As(err, &limited):
		seconds := max(1, int(math.Ceil(limited.RetryAfter.Seconds())))
		v.w.Header().Set("Retry-After", strconv.Itoa(seconds))
		v.status = http.StatusTooManyRequests
		p.Title, p.Text = "Só um instante", fmt.Sprintf("Recebemos acessos demais da sua rede. Tente de novo em %d s.", seconds)
	case errors.Is(err, storefront.ErrSessionExpired):
		v.forgetSession()
		_ = v.askToLogIn()
		return
	case cartIsGone(err):
		v.forgetCart()
		_ = v.redirect("/carrinho")
		return
	case errors.Is(err, storefront.ErrNotFound):
		v.status = http.StatusNotFound
		p = problem{"Página não encontrada", "O endereço pode ter mudado, ou o produto saiu de linha.", "/", "Ir para a loja"}
	case errors.Is(err, storefront.ErrInvalidInput):
		v.status = http.StatusBadRequest
		p = problem{"Não entendemos", "Há algo errado no endereço da página ou no formulário.", "/", "Ir para a loja"}
	default:
		v.status = http.StatusServiceUnavailable
		p.Title, p.Text = "A loja está fora do ar", "O problema é do nosso lado. Tente de novo em alguns minutos."
	}
	if v.status >= http.StatusInternalServerError {
		slog.Error("page failed", "path", v.r.URL.Path, "error", err) // The SDK's errors hold no secret.
	}
	if err := v.render("problem.html", p); err != nil {
		http.Error(v.w, p.Title, v.status)
	}
}

// cartIsGone reports whether the cart is missing, paid for, or another customer's.
func cartIsGone(err error) bool {
	return errors.Is(err, storefront.ErrCartNotFound) || errors.Is(err, storefront.ErrCartClosed) || errors.Is(err, storefront.ErrCartTaken)
}

// refused reports whether the shopper's input was turned down, so that nothing
// changed and the form is worth showing again.
func refused(err error) bool {
	if errors.Is(err, vitrine.ErrOutcomeUnknown) || errors.Is(err, vitrine.ErrUnauthorized) ||
		errors.Is(err, storefront.ErrSessionExpired) || cartIsGone(err) {
		return false
	}
	return len(vitrine.GraphQLErrors(err)) > 0 || errors.Is(err, storefront.ErrRefused) || errors.Is(err, storefront.ErrInvalidInput)
}
