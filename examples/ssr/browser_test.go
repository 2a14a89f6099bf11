package main

import (
	"context"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/internal/browsertest"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

type tab struct {
	t   *testing.T
	ctx context.Context
}

// open runs steps that end in a new page.
func (b tab) open(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, steps...)
	require.NoError(b.t, err)
}

func (b tab) eval(script string) string {
	b.t.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")"))
	require.NoError(b.t, err)
	return text
}

// sees checks the page's text and images, and that it fits a phone.
func (b tab) sees(name, text string) {
	b.t.Helper()
	require.Contains(b.t, b.eval("document.body.innerText"), text, name)
	assert.Empty(b.t, b.eval("[...document.images].filter((i) => !i.naturalWidth).map((i) => i.src)"), name)
	browsertest.Screenshot(b.ctx, b.t, "store-"+name)

	require.NoError(b.t, chromedp.Do(b.ctx, chromedp.EmulateViewport(360, 740)))
	assert.Equal(b.t, "true", b.eval("document.documentElement.scrollWidth <= innerWidth"), name+" is wider than a phone")
	browsertest.Screenshot(b.ctx, b.t, "store-"+name+"-phone")
	require.NoError(b.t, chromedp.Do(b.ctx, chromedp.EmulateViewport(1280, 900)))
}

func click(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.Click(chromedp.CSS(selector))
}

func fill(name, text string) chromedp.Action[chromedp.Void] {
	return chromedp.SendKeys(chromedp.CSS("input[name="+name+"]"), text)
}

func TestBuyingInChromium(t *testing.T) {
	t.Parallel()
	mock := mockserver.Start(t)
	base, _ := start(t, against(mock))
	b := tab{t, browsertest.Start(t)}

	b.open(chromedp.Navigate(base))
	b.sees("home", "R$ 1.299,90")
	b.open(click(`.menu a[href="/moda"]`))
	b.open(click(`input[value="Cor:Azul"]`))
	b.sees("listing", "Limpar filtros")
	b.open(fill("q", "algodão"), click(".search button"))
	b.sees("search", "Busca por “algodão”")

	b.open(chromedp.Navigate(base + "/produto/camiseta-basica-ipe-1002"))
	b.open(click(`.options a[href$="3AM"]:not([aria-current])`))
	b.open(fill("cep", "01310100"), click("#frete button"))
	b.sees("product", "dias úteis")
	b.open(click("#comprar"))
	b.open(chromedp.Reload()) // It must not add again.
	b.sees("cart", "Tamanho: M")

	b.open(click("#fechar"))
	b.sees("login", "Senha")
	b.open(fill("email", shopdata.CustomerEmail), fill("senha", shopdata.CustomerPassword), click("#entrar"))
	require.NoError(t, chromedp.Do(b.ctx, click("summary")))
	b.sees("address", "Quem recebe")
	assert.Empty(t, b.eval("document.cookie"))
	b.open(click("#continuar"))
	b.sees("shipping", "dias úteis")
	b.open(click("#continuar"))
	b.open(click(".methods button:last-child"))
	b.sees("payment", "Número do cartão")
	b.open(fill("number", "4111111111111111"), fill("expiry", "12/99"), fill("name", "Cliente Teste"), fill("cvc", "123"),
		chromedp.DoubleClick(chromedp.CSS("#finalizar")))
	b.sees("receipt", "Pedido 5001")
	b.open(click("#pedidos"))
	b.sees("orders", "Pedido 5001")

	orders := mock.Orders()
	require.Len(t, orders, 1)
	assert.True(t, orders[0].Paid)
	assert.Equal(t, shopdata.CustomerEmail, orders[0].Cart.Customer)
	require.Len(t, orders[0].Cart.Items, 1)
	assert.Equal(t, int64(100202), orders[0].Cart.Items[0].VariantID)
	assert.Equal(t, 1, orders[0].Cart.Items[0].Quantity)
	assert.Zero(t, mock.Totals().Refused)
	assert.Zero(t, mock.Totals().WithoutVisitor)

	require.NoError(t, mock.AddFault(mockserver.Fault{Kind: mockserver.TooManyRequests, RetryAfter: "30"}))
	b.open(chromedp.Reload())
	b.sees("limited", "Só um instante")
}
