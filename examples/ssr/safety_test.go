package main

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCookiesAreSafe(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper().stopAtRedirects()
		for _, p := range []page{shopper.addLamp(), shopper.logIn(), shopper.post("/sair")} {
			require.NotEmpty(t, p.header["Set-Cookie"])
			for _, line := range p.header["Set-Cookie"] {
				assert.Regexp(t, `^__Host-.*; Path=/;.* HttpOnly; Secure; SameSite=Lax$`, line)
			}
		}
		home, _ := url.Parse(origin)
		assert.Empty(t, shopper.client.Jar.Cookies(home), "logging out leaves nothing behind")

		shopper.header.Set("Cookie", "__Host-carrinho=%zz; __Host-sessao=x")
		shopper.addLamp()
		shopper.get("/").shows(t, http.StatusOK)
	})
}

func TestPersonalPagesStayPrivate(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		shopper.reachPayment("Pix")
		home, _ := url.Parse(origin)
		secrets := shopper.client.Jar.Cookies(home)
		require.Len(t, secrets, 2)
		for _, path := range []string{"/", lampPath, "/carrinho", "/pedidos", "/checkout/pagamento", "/nada"} {
			p := shopper.get(path)
			assert.Equal(t, "private, no-store", p.header.Get("Cache-Control"), path)
			for _, secret := range secrets {
				assert.NotContains(t, p.body, secret.Value, path)
			}
		}
	})
}

func TestCrossSitePostsAreRefused(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		for name, value := range map[string]string{"Sec-Fetch-Site": "cross-site", "Origin": "https://outra.example"} {
			shopper := s.shopper()
			shopper.header.Set(name, value)
			for _, p := range []page{shopper.addLamp(), shopper.logIn(), shopper.post("/sair"), shopper.post("/checkout/pedido")} {
				p.shows(t, http.StatusForbidden)
			}
		}
		assert.Zero(t, s.mock.Totals().Requests)
	})
}

func TestLoginReturnsOnlyToThisSite(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper().stopAtRedirects()
		assert.Equal(t, "/moda?pagina=2", shopper.logIn("voltar", "/moda?pagina=2").header.Get("Location"))
		for _, target := range []string{
			"", "https://outra.example", "//outra.example", "///outra.example", `/\outra.example`, `/./\outra.example`,
			"/\t/outra.example", "/#/../\t/outra.example", "javascript:alert(1)", "outra.example",
		} {
			assert.Equal(t, "/", shopper.logIn("voltar", target).header.Get("Location"), target)
		}
	})
}

func TestHugeFormIsRefused(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		s.shopper().logIn("x", strings.Repeat("x", maxFormBytes)).shows(t, http.StatusBadRequest)
		assert.Zero(t, s.mock.Totals().Requests)
	})
}
