package main

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

var complete = []string{"checkoutComplete"}

func (s *site) ordersSent() (n int) {
	for _, request := range s.mock.Requests() {
		if request.Mutation && request.Fields[0] == complete[0] {
			n++
		}
	}
	return n
}

func TestCart(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		shopper.get(lampPath)
		set := func(quantity string) page {
			return shopper.post("/carrinho/quantidade", "variante", lampVariant, "quantidade", quantity)
		}
		assert.Equal(t, 4, s.requestsDuring(func() {
			shopper.addLamp().shows(t, http.StatusOK, "1 item")
			set("2").shows(t, http.StatusOK, "R$ 2.599,80")
			shopper.post("/carrinho/cupom", "cupom", "bemvindo10").shows(t, http.StatusOK, "−R$ 259,98")
			assert.NotContains(t, shopper.post("/carrinho/cupom").body, "259,98")
		}), "each change is one request")

		shopper.post("/carrinho/cupom", "cupom", "nada").shows(t, http.StatusUnprocessableEntity, "Este cupom", "2 itens")
		s.inject(mockserver.Fault{Kind: mockserver.SilentNonAdd, Count: 1})
		shopper.post("/carrinho/adicionar", "variante", lampVariant, "no-carrinho", "2").
			shows(t, http.StatusUnprocessableEntity, "esgotado", "2 itens")
		set("-1").shows(t, http.StatusBadRequest)
		set("0").shows(t, http.StatusOK, "está vazio")

		s.mock.Reset()
		shopper.addLamp().shows(t, http.StatusOK, "1 item")
	})
}

func TestFormsWithNoCart(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		shopper.logIn()
		for _, path := range []string{"/carrinho/quantidade", "/carrinho/cupom", "/checkout/endereco", "/checkout/entrega", "/checkout/pagamento"} {
			assert.Contains(t, shopper.post(path, "variante", lampVariant, "quantidade", "1").body, "está vazio", path)
		}
	})
}

func TestCheckoutGoesInOrder(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		assert.Equal(t, "/entrar?voltar=%2Fcheckout%2Fpagamento", shopper.get("/checkout/pagamento").path)
		shopper.post("/entrar", "email", "cliente2@example.com", "senha", "errada").shows(t, http.StatusUnprocessableEntity, "incorretos")
		p := shopper.post("/entrar", "email", "cliente2@example.com", "senha", shopdata.CustomerPassword, "voltar", "/checkout/pagamento")
		assert.Equal(t, "/carrinho", p.path)
		shopper.addLamp()
		assert.Equal(t, "/checkout/endereco", shopper.get("/checkout/pagamento").path)

		address := func(cep string) page {
			return shopper.post("/checkout/endereco", "cep", cep, "destinatario", "Cliente Teste",
				"rua", "Rua de Teste", "numero", "1", "bairro", "Centro", "cidade", "Curitiba", "uf", "pr")
		}
		address("x").shows(t, http.StatusUnprocessableEntity, `value="Rua de Teste"`)
		address("80010-000").shows(t, http.StatusOK, "Como você quer receber?", "Curitiba/PR")
		assert.Equal(t, "/checkout/entrega", shopper.get("/checkout/pagamento").path)

		p = shopper.logIn("voltar", "/checkout/entrega")
		p.shows(t, http.StatusOK, "está vazio")
		assert.NotContains(t, p.body, "Curitiba", "the next customer must not get this cart")
	})
}

func TestCardPayment(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		total := shopper.reachPayment("Cartão")
		shopper.post("/checkout/pedido", "total", "1.00", "number", "4111").shows(t, http.StatusUnprocessableEntity, "carrinho mudou")
		declined := shopper.post("/checkout/pedido", "total", total, "number", "4000000000000002")
		declined.shows(t, http.StatusUnprocessableEntity, "não foi aprovado")
		assert.NotContains(t, declined.body, "4000000000000002")
		assert.Empty(t, s.mock.Orders())

		shopper.post("/checkout/pedido", "total", total, "number", "4111111111111111", "parcelas", "3").
			shows(t, http.StatusOK, "Pedido 5001", "Pago")
		shopper.get("/pedidos").shows(t, http.StatusOK, "Pedido 5001")
		shopper.get("/carrinho").shows(t, http.StatusOK, "está vazio")
		require.Len(t, s.mock.Orders(), 1)
		assert.True(t, s.mock.Orders()[0].Paid)
	})
}

func TestDoubleClickMakesOneOrder(t *testing.T) {
	for _, between := range []time.Duration{0, 100 * time.Millisecond, 2 * time.Second, time.Minute} {
		withSite(t, func(t *testing.T, s *site) {
			shopper := s.shopper()
			total := shopper.reachPayment("Pix")
			s.inject(mockserver.Fault{Kind: mockserver.Latency, Fields: complete, Delay: 5 * time.Second})

			// The second click makes the browser drop the first request, and its cookies with it.
			first, drop := context.WithCancel(t.Context())
			request, err := http.NewRequestWithContext(first, http.MethodPost, origin+"/checkout/pedido", strings.NewReader(url.Values{"total": {total}}.Encode()))
			require.NoError(t, err)
			request.Header = shopper.header.Clone()
			request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
			for _, cookie := range shopper.client.Jar.Cookies(request.URL) {
				request.AddCookie(cookie)
			}
			var clicks sync.WaitGroup
			clicks.Go(func() {
				response, _ := s.RoundTrip(request)
				response.Body.Close()
			})
			time.Sleep(between)
			drop()
			shopper.post("/checkout/pedido", "total", total).shows(t, http.StatusOK, "Pedido 5001")
			clicks.Wait()
			shopper.post("/checkout/pedido", "total", total).shows(t, http.StatusOK, "Pedido 5001")

			assert.Len(t, s.mock.Orders(), 1)
			assert.Equal(t, 1, s.ordersSent(), "the API must not be left to refuse the second")
		})
	}
}

func TestALinkPastTheLastOrderStillShowsOrders(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		shopper.post("/checkout/pedido", "total", shopper.reachPayment("Pix"))
		shopper.get("/pedidos?pagina=5").shows(t, http.StatusOK, "Aguardando pagamento")
	})
}
