package storefront_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
	"github.com/vitrine-go/vitrine/storefront"
)

// Things in the mock's bundled shop.
const (
	lamp         storefront.ProductID = 1001
	lampVariant  storefront.VariantID = 100101
	lampPath                          = "/produto/abajur-ipe-edicao-especial-1001"
	shirt        storefront.ProductID = 1002
	shirtVariant storefront.VariantID = 100201
	paulista     storefront.CEP       = "01310-100"
)

var (
	customerToken = storefront.CustomerTokenFrom(shopdata.CustomerToken)
	partnerToken  = storefront.PartnerTokenFrom(shopdata.PartnerToken)
	someCart      = storefront.CartIDFrom("7f0c1c1e-5b0a-4c57-9a51-0d1f6f1f0a01")
	noCart        storefront.CartID
)

// rig is one visitor's way to a shop, on a fake clock.
type rig struct {
	*storefront.Shop
	t      *testing.T
	ctx    context.Context
	client *vitrine.Client
	mock   *mockserver.Server
}

func newRig(t *testing.T, config vitrine.Config) *rig {
	t.Helper()
	config.Token = mockserver.DefaultToken
	client, err := vitrine.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { client.Close() })
	ctx := vitrine.WithVisitor(t.Context(), netip.MustParseAddr("203.0.113.7"))
	return &rig{Shop: storefront.New(client), t: t, ctx: ctx, client: client}
}

// withMock runs test against the mock with default settings, and fails on a 429.
func withMock(t *testing.T, test func(*testing.T, *rig), options ...mockserver.Option) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		mock := mockserver.Start(t, append(options, mockserver.InMemory())...)
		r := newRig(t, vitrine.Config{Endpoint: mock.Endpoint(), Transport: mock.Transport()})
		r.mock = mock
		test(t, r)
		require.Zero(t, mock.Totals().Refused)
	})
}

// withAnswers runs test against an API that gives these bodies in turn.
func withAnswers(t *testing.T, bodies []string, test func(*testing.T, *rig, *tape)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		api := &tape{}
		api.next = transport(func(*http.Request) (*http.Response, error) {
			return jsonResponse(bodies[min(len(api.exchanges), len(bodies)-1)]), nil
		})
		test(t, newRig(t, separately(api)), api)
	})
}

// separately configures a client to send each call as it is.
func separately(api http.RoundTripper) vitrine.Config {
	return vitrine.Config{Endpoint: "http://127.0.0.1/graphql", Transport: api, DisableMerging: true}
}

// requests returns how many requests the mock got while do ran.
func (r *rig) requests(do func()) int {
	before := len(r.mock.Requests())
	do()
	return len(r.mock.Requests()) - before
}

// fill makes a cart with two lamps.
func (r *rig) fill() storefront.CartID {
	return must(r.Cart.Add(r.ctx, noCart, storefront.Item{VariantID: lampVariant, Quantity: 2})).ID
}

// address makes a cart of the customer's, with an address.
func (r *rig) address() storefront.CartID {
	id := must(r.Checkout.SetCustomer(r.ctx, r.fill())).ID
	return must(r.Checkout.SetAddress(r.ctx, id, must(r.Customers.Addresses(r.ctx))[0].ID)).ID
}

// ship makes a cart that lacks only a way to pay.
func (r *rig) ship() storefront.CartID {
	id := r.address()
	quote := must(r.Shipping.QuoteCart(r.ctx, id, ""))[0]
	return must(r.Checkout.SelectShipping(r.ctx, id, storefront.ShippingChoice{QuoteID: quote.ID})).ID
}

// payBy makes a cart that is ready to complete.
func (r *rig) payBy(name string) storefront.Cart {
	id := r.ship()
	return must(r.Checkout.SelectPayment(r.ctx, id, r.method(id, name)))
}

func (r *rig) method(id storefront.CartID, name string) storefront.PaymentMethodID {
	for _, method := range must(r.Checkout.PaymentMethods(r.ctx, id)) {
		if strings.HasPrefix(method.Name, name) {
			return method.ID
		}
	}
	require.FailNow(r.t, "no such payment method", name)
	return ""
}

// order places an unpaid order.
func (r *rig) order() storefront.Order {
	receipt := must(r.Checkout.Complete(r.ctx, r.payBy("Pix").ID, storefront.PaymentData{}, ""))
	return must(r.Orders.Get(r.ctx, receipt.Orders[0].ID))
}

// must is for the steps that lead to what a test is about.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func jsonResponse(body string) *http.Response {
	return &http.Response{
		StatusCode: http.StatusOK,
		Header:     http.Header{"Content-Type": {"application/json"}},
		Body:       io.NopCloser(strings.NewReader(body)),
	}
}

// exchange is a request as it was sent, with its answer.
type exchange struct {
	Query         string
	OperationName string
	Variables     json.RawMessage
	answer        []byte
}

// tape records what passes through it.
type tape struct {
	next      http.RoundTripper
	mu        sync.Mutex
	exchanges []exchange
}

func (t *tape) RoundTrip(request *http.Request) (*http.Response, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var sent exchange
	body := must(io.ReadAll(request.Body))
	if err := json.Unmarshal(body, &sent); err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.Body = io.NopCloser(bytes.NewReader(body))
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	sent.answer = must(io.ReadAll(response.Body))
	t.exchanges = append(t.exchanges, sent)
	return jsonResponse(string(sent.answer)), nil
}
