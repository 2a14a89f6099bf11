package main

import (
	"encoding/xml"
	"fmt"
	"html"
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

var browsingPages = map[string]string{
	"/":     "R$ 1.299,90",
	"/moda": "Página 1 de",
	"/moda?filtro=Cor:Azul&ordem=price-asc&min=50&max=399,90": `value="Cor:Azul" checked`,
	"/moda?pagina=2":            "Página 2 de",
	"/busca?q=relogio":          "Relógio",
	lampPath:                    "R$ 1.299,90",
	lampPath + "?opcao=1:Verde": `name="variante" value="100102"`,
	lampPath + "?cep=01310100&variante=" + lampVariant: "dias úteis",
	"/carrinho": "Carrinho",
	"/entrar":   "Senha",
}

func TestEachPageIsOneRequestWithAColdCache(t *testing.T) {
	check := func(t *testing.T, s *site, shopper *shopper, path string, texts ...string) {
		s.client.PurgeCache()
		requests := s.requestsDuring(func() { shopper.get(path).shows(t, http.StatusOK, append(texts, "Departamentos")...) })
		assert.Equal(t, 1, requests, path)
	}
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		for path, text := range browsingPages {
			check(t, s, shopper, path, text)
		}
		shopper.reachPayment("Pix")
		const badge = `<span class="count">1</span>`
		for path, text := range browsingPages {
			check(t, s, shopper, path, text, badge)
		}
		for _, path := range []string{"/pedidos", "/checkout/endereco", "/checkout/entrega", "/checkout/pagamento"} {
			check(t, s, shopper, path, badge)
		}
		assert.Zero(t, s.mock.Totals().Refused)
	})
}

func TestWhatCostsNoRequest(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		shopper.get("/")
		assert.Zero(t, s.requestsDuring(func() {
			for _, path := range []string{"/", "/health", "/favicon.ico", "/static/base.css"} {
				shopper.get(path).shows(t, http.StatusOK)
			}
			shopper.get("/apple-touch-icon.png").shows(t, http.StatusNotFound)
		}))
	})
}

func TestManyVisitorsAtOnce(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		var visitors sync.WaitGroup
		for i := range 100 {
			visitors.Go(func() {
				// Two share each address, and each must see only their own cart.
				shopper := newShopper(t, origin, fmt.Sprintf("203.0.113.%d", i/2), s)
				shopper.get("/").shows(t, http.StatusOK)
				shopper.addLamp()
				shopper.post("/carrinho/quantidade", "variante", lampVariant, "quantidade", fmt.Sprint(i+1))
				shopper.get(lampPath).shows(t, http.StatusOK, fmt.Sprintf(`<span class="count">%d</span>`, i+1))
			})
		}
		visitors.Wait()
		assert.Zero(t, s.mock.Totals().Refused)
		assert.Zero(t, s.mock.Totals().WithoutVisitor)
	}, mockserver.WithFault(mockserver.Fault{Kind: mockserver.Jitter, Delay: 30 * time.Millisecond}))
}

func TestNamesAndSearchesStayText(t *testing.T) {
	const name = `<script>alert(1)</script> Pão "d'água" {{.}} <b>&amp;</b>`
	isText := func(t *testing.T, p page, text string) {
		p.shows(t, http.StatusOK)
		assert.Contains(t, html.UnescapeString(p.body), text, p.path)
		assert.NotRegexp(t, `<script>|<b>`, p.body, p.path)
	}
	product := shopdata.Product{ID: 1, Name: name, Brand: name, Category: "Casa", Price: 10_00, Variants: []shopdata.Variant{
		{ID: 7, Attributes: []shopdata.Attribute{{Name: "Cor", Value: name}}},
	}}
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		for _, path := range []string{"/", "/casa", "/busca?q=pao", shopper.get("/").find(t, `class="card" href="([^"]*)"`)} {
			isText(t, shopper.get(path), name)
		}
		isText(t, shopper.post("/carrinho/adicionar", "variante", "7"), name)

		for _, query := range []string{`"d'água"`, `") { id } shop { name } #`, `{{.}} $query \`, `"><b>Pão</b>`, "100% 🧡 a&b=c"} {
			p := shopper.get("/busca?q=" + url.QueryEscape(query))
			isText(t, p, "Busca por “"+query+"”")
			assert.Equal(t, query, p.field(t, "q"))
		}
	}, mockserver.WithShop(shopdata.Seed{Products: []shopdata.Product{product}}))
}

func TestOddLinks(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		assert.Equal(t, "/ofertas", shopper.get("/promocao").path)
		assert.Equal(t, "/", shopper.get("/busca?q=+").path)
		shopper.get("/nada").shows(t, http.StatusNotFound, "Página não encontrada", "Departamentos")
		shopper.get("/produto/nada-9").shows(t, http.StatusNotFound)
		shopper.get("/moda?ordem=x&pagina=-3&min=x&filtro=y&utm_source=100%").shows(t, http.StatusOK, "Página 1 de")
		shopper.get("/moda?pagina=99999").shows(t, http.StatusBadRequest)
		assert.Equal(t, "/ofertas?utm_source=x", shopper.get("/promocao?utm_source=x").path)
		assert.Equal(t, "/moda?ordem=name&pagina=3", shopper.get("/moda?ordem=name&pagina=99").path)
		shopper.get("/busca?q=nada-assim&pagina=2").shows(t, http.StatusOK, "Nada por aqui")
		shopper.get("/busca?q=%ff%00").shows(t, http.StatusOK, "“\ufffd")
		var words, filters strings.Builder
		for i := range 4000 {
			fmt.Fprint(&words, "+a", i)
			fmt.Fprint(&filters, "&filtro=Cor:", i)
		}
		shopper.get("/busca?q="+words.String()+filters.String()).shows(t, http.StatusOK, "Nada por aqui")
		shopper.get(lampPath+"?opcao=1:Roxo").shows(t, http.StatusOK, "disabled>Esgotado")
		shopper.get(lampPath+"?cep=x&variante="+lampVariant).shows(t, http.StatusOK, "Digite um CEP")
		assert.Equal(t, "?ordem=name&pagina=2", shopper.get("/moda?ordem=name").find(t, `rel="next" href="([^"]*)"`))
	})
}

func TestAQuoteIsForTheVariantShown(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		for _, query := range []string{"?cep=01310100", "?cep=01310100&variante=9"} {
			s.shopper().get(lampPath+query).shows(t, http.StatusOK, "dias úteis")
		}
	})
}

func TestAFilteredListingShowsNoCountsOfTheWhole(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		const count = `Camisetas<small>12</small>`
		s.shopper().get("/moda").shows(t, http.StatusOK, count)
		assert.NotContains(t, s.shopper().get("/moda?filtro=Cor:Azul").body, count)
	})
}

func TestADamagedCartCookieIsReplaced(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		home, _ := url.Parse(origin)
		for _, visit := range []func(){
			func() { shopper.get("/carrinho").shows(t, http.StatusOK, "vazio") },
			func() { shopper.addLamp().shows(t, http.StatusOK, "1 item") },
		} {
			shopper.client.Jar.SetCookies(home, []*http.Cookie{{Name: "__Host-" + cartCookie, Value: "x", Path: "/", Secure: true}})
			visit()
			assert.NotContains(t, fmt.Sprint(shopper.client.Jar.Cookies(home)), cartCookie+"=x")
		}
	})
}

func TestEveryImageIsDrawn(t *testing.T) {
	withSite(t, func(t *testing.T, s *site) {
		shopper := s.shopper()
		images := []string{"/images/banner/verde/novidades-1.svg", "/images/banner/vermelho/ofertas-1.svg", "/images/produto/cinza/1-1.svg"}
		for _, product := range shopdata.Bundled().Products {
			images = append(images, product.Variants[0].Images...)
		}
		for _, image := range images {
			p := shopper.get(image)
			require.True(t, strings.HasSuffix(p.body, "</svg>"), image)
			require.NoError(t, xml.Unmarshal([]byte(p.body), new(struct{})), image)
		}
		shopper.get("/images/nada/azul/1-1.svg").shows(t, http.StatusNotFound)
	})
}
