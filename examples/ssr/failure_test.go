package main

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/vitrine-go/vitrine/mockserver"
)

func TestRateLimit(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		s.inject(mockserver.Fault{Kind: mockserver.TooManyRequests, RetryAfter: "2", Count: 1})
		shopper.get("/").shows(t, http.StatusOK, "R$ 1.299,90")

		s.inject(mockserver.Fault{Kind: mockserver.TooManyRequests, RetryAfter: "30", Count: 1})
		p := shopper.get("/moda")
		p.shows(t, http.StatusTooManyRequests, "Tente de novo em 30 s")
		assert.Equal(t, "30", p.header.Get("Retry-After"))
		assert.Zero(t, s.requestsDuring(func() { shopper.addLamp().shows(t, http.StatusTooManyRequests) }))
		newShopper(t, origin, "203.0.113.8", s).get("/casa").shows(t, http.StatusOK)

		time.Sleep(30 * time.Second)
		shopper.get("/moda").shows(t, http.StatusOK)
	})
}

func TestOutage(t *testing.T) {
	for _, kind := range []mockserver.FaultKind{
		mockserver.ServerError, mockserver.HTMLPage, mockserver.Hang, mockserver.ResetBefore, mockserver.RequestError,
	} {
		t.Run(string(kind), func(t *testing.T) {
			withSite(t, func(t *testing.T, s *site) {
				shopper := s.shopper()
				shopper.addLamp()
				s.inject(mockserver.Fault{Kind: kind})
				for _, path := range []string{"/", lampPath, "/carrinho"} {
					shopper.get(path).shows(t, http.StatusServiceUnavailable, "fora do ar")
				}
				s.mock.ClearFaults()
				shopper.get("/carrinho").shows(t, http.StatusOK, "1 item")
			})
		})
	}
}

func TestPageOutlivesItsBanners(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		s.shopper().get("/").shows(t, http.StatusOK, "R$ 1.299,90")
	}, mockserver.WithFault(mockserver.Fault{Kind: mockserver.FieldError, Fields: []string{"banners", "menuGroups"}}))
}

func TestLostAddToCart(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		shopper.addLamp()
		s.inject(mockserver.Fault{Kind: mockserver.ResetAfter, Count: 1})
		shopper.addLamp().shows(t, http.StatusBadGateway, "Não sabemos se deu certo")
		shopper.get("/carrinho").shows(t, http.StatusOK, "2 itens")
	})
}

func TestLostAnswerToAPlacedOrder(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		total := shopper.reachPayment("Pix")
		s.inject(mockserver.Fault{Kind: mockserver.ResetAfter, Fields: complete})
		// The API then stays down for the question of what happened.
		s.inject(mockserver.Fault{Kind: mockserver.ServerError, Fields: []string{"checkout"}, Skip: 1})
		shopper.post("/checkout/pedido", "total", total).shows(t, http.StatusAccepted, "Não pague de novo")

		s.mock.ClearFaults()
		shopper.get("/checkout/pedido").shows(t, http.StatusOK, "Pedido 5001", "PIX-DE-TESTE")
		assert.Equal(t, 1, s.ordersSent())
	})
}

func TestLostOrder(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		total := shopper.reachPayment("Pix")
		s.inject(mockserver.Fault{Kind: mockserver.ResetBefore, Fields: complete, Count: 1})
		for range 2 {
			shopper.post("/checkout/pedido", "total", total).shows(t, http.StatusAccepted, "Não pague de novo")
		}
		assert.Equal(t, 1, s.ordersSent(), "for all the store knows, the first is still running")

		time.Sleep(settleTime)
		shopper.get("/checkout/pedido").shows(t, http.StatusOK, "Até agora, não há pedido")
		shopper.post("/checkout/pedido", "total", total).shows(t, http.StatusOK, "Pedido 5001")
		assert.Len(t, s.mock.Orders(), 1)
	})
}

func TestExpiredSession(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		shopper.addLamp()
		for path, want := range map[string]string{"/pedidos": "Senha", "/moda": "Página 1 de", "/carrinho": "Senha"} {
			shopper.logIn()
			s.inject(mockserver.Fault{Kind: mockserver.ExpiredSession})
			shopper.get(path).shows(t, http.StatusOK, want, `href="/entrar"`)
			s.mock.ClearFaults()
		}
	})
}

func TestAPlacedOrderIsShownWhateverHidesItsAnswer(t *testing.T) {
	for _, fault := range []mockserver.Fault{
		{Kind: mockserver.ResetAfter},
		{Kind: mockserver.CutBody},
		{Kind: mockserver.ServerError, AfterRun: true},
		{Kind: mockserver.HTMLPage, Status: http.StatusOK, AfterRun: true},
		{Kind: mockserver.Hang, AfterRun: true},
		{Kind: mockserver.RequestError, AfterRun: true},
	} {
		t.Run(string(fault.Kind), func(t *testing.T) {
			withSite(t, func(t *testing.T, s *site) {
				shopper := s.shopper()
				total := shopper.reachPayment("Boleto")
				fault.Fields = complete
				s.inject(fault)
				shopper.post("/checkout/pedido", "total", total).shows(t, http.StatusOK, "Pedido 5001", "linha digitável")
				assert.Equal(t, 1, s.ordersSent())
			})
		})
	}
}
