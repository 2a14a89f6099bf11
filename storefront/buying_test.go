package storefront_test

import (
	"math"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
	sf "github.com/vitrine-go/vitrine/storefront"
)

func errorOf[T any](_ T, err error) error { return err }

func TestEachCartChangeTakesOneRequest(t *testing.T) {
	withMock(t, func(t *testing.T, r *rig) {
		var cart sf.Cart
		assert.Zero(t, r.requests(func() { cart = must(r.Cart.Get(r.ctx, noCart)) }))
		assert.Equal(t, 1, r.requests(func() { cart = must(r.Cart.Add(r.ctx, cart.ID, sf.Item{VariantID: lampVariant})) }))
		assert.Equal(t, 1, cart.Count())
		for _, quantity := range []int{5, 2, 0} {
			assert.Equal(t, 1, r.requests(func() { cart = must(r.Cart.SetQuantity(r.ctx, cart.ID, lampVariant, quantity)) }))
			assert.Equal(t, sf.Money(quantity)*1299_90, cart.Subtotal)
		}
	})
}

func TestAddNoticesWhatDidNotGoIn(t *testing.T) {
	const soldOut sf.VariantID = 100212
	withMock(t, func(t *testing.T, r *rig) {
		cart, err := r.Cart.Add(r.ctx, noCart, sf.Item{VariantID: lampVariant}, sf.Item{VariantID: soldOut})
		var short *sf.ItemNotAddedError
		require.ErrorAs(t, err, &short)
		assert.Equal(t, []sf.VariantID{soldOut}, short.Variants)
		assert.Equal(t, 1, short.Cart.Count())
		assert.Equal(t, cart, short.Cart)

		for _, item := range []sf.Item{{VariantID: 42}, {VariantID: lampVariant, Quantity: 5000}} {
			_, err = r.Cart.Add(r.ctx, cart.ID, item)
			require.ErrorIs(t, err, sf.ErrItemNotAdded)
			require.NotErrorIs(t, err, sf.ErrNotFound, "the cart must not be forgotten")
		}
		require.ErrorIs(t, errorOf(r.Cart.SetQuantity(r.ctx, cart.ID, lampVariant, 5000)), sf.ErrItemNotAdded)

		require.NoError(t, r.mock.AddFault(mockserver.Fault{Kind: mockserver.SilentNonAdd}))
		require.ErrorIs(t, errorOf(r.Cart.Add(r.ctx, cart.ID, sf.Item{VariantID: lampVariant, InCart: 1})), sf.ErrItemNotAdded)
	})
}

func TestAnItemCanBeRetriedInANewCart(t *testing.T) {
	withMock(t, func(t *testing.T, r *rig) {
		item := sf.Item{VariantID: lampVariant, InCart: 2}
		require.ErrorIs(t, errorOf(r.Cart.Add(r.ctx, someCart, item)), sf.ErrCartNotFound)
		cart, err := r.Cart.Add(r.ctx, noCart, item)
		require.NoError(t, err)
		assert.Equal(t, 1, cart.Count())
	})
}

func TestAnOrdersStatusCanBeBranchedOn(t *testing.T) {
	withMock(t, func(t *testing.T, r *rig) {
		r.Shop = r.WithCustomer(customerToken)
		order := r.order()
		assert.Equal(t, int64(2), order.Status.ID)
		assert.Equal(t, order.Status, order.History[0])
		assert.Equal(t, sf.OrderAwaitingPayment, must(r.Checkout.Outcome(r.ctx, order.CartID)).Orders[0].Status)
	})
}

func TestSetQuantityIsRightHoweverTheAPIReadsIt(t *testing.T) {
	holding := func(quantity string) string {
		return `{"data":{"result":{"lines":[{"variantId":1,"quantity":` + quantity + `},{"variantId":1,"quantity":1,"gift":true}]}}}`
	}
	for name, c := range map[string]struct {
		quantity int
		answers  []string
	}{
		"as a delta":    {3, []string{holding("5"), holding("3")}},
		"ignoring zero": {0, []string{holding("2"), holding("0")}},
		"refusing zero": {0, []string{`{"data":{"result":null},"errors":[{"message":"não","path":["result"]}]}`, holding("2"), holding("0")}},
	} {
		t.Run(name, func(t *testing.T) {
			withAnswers(t, c.answers, func(t *testing.T, r *rig, api *tape) {
				assert.Equal(t, c.quantity, must(r.Cart.SetQuantity(r.ctx, someCart, 1, c.quantity)).Quantity(1))
				require.Len(t, api.exchanges, len(c.answers))
				last := api.exchanges[len(c.answers)-1]
				assert.Equal(t, "RemoveItems", last.OperationName)
				assert.Contains(t, string(last.Variables), `"quantity":2`)
			})
		})
	}
}

func TestALostAnswerDoublesNothing(t *testing.T) {
	withMock(t, func(t *testing.T, r *rig) {
		r.Shop = r.WithCustomer(customerToken)
		open, ready := r.fill(), r.payBy("Pix").ID
		require.NoError(t, r.mock.AddFault(mockserver.Fault{Kind: mockserver.ResetAfter, Fields: []string{"checkoutAddProduct", "checkoutComplete"}}))

		_, err := r.Cart.Add(r.ctx, open, sf.Item{VariantID: lampVariant})
		require.ErrorIs(t, err, vitrine.ErrOutcomeUnknown)
		require.NotErrorIs(t, err, sf.ErrItemNotAdded)
		assert.Equal(t, 3, must(r.Cart.Get(r.ctx, open)).Count())

		require.ErrorIs(t, errorOf(r.Checkout.Complete(r.ctx, ready, sf.PaymentData{}, "")), vitrine.ErrOutcomeUnknown)
		receipt := must(r.Checkout.Outcome(r.ctx, ready))
		require.Len(t, r.mock.Orders(), 1)
		assert.True(t, receipt.Completed)
		assert.EqualValues(t, r.mock.Orders()[0].ID, receipt.Orders[0].ID)
		assert.NotEmpty(t, receipt.Orders[0].Payment.Pix.Code)
	})
}

func TestCompleteTellsTheTruth(t *testing.T) {
	const detailFailed = `"errors":[{"message":"falhou","path":["result","orders"]}]`
	for answer, want := range map[string]error{
		`{"data":{"result":{"completed":true}},` + detailFailed + `}`:                              nil,
		`{"data":{"result":{"completed":true,"orders":[{"status":"CANCELLED_DENIED_CARD"}]}}}`:     sf.ErrPaymentDeclined,
		`{"data":{"result":{"completed":false}}}`:                                                  sf.ErrRefused,
		`{"data":{"result":{"completed":false,"orders":[{"id":1}]}}}`:                              vitrine.ErrOutcomeUnknown,
		`{"data":{"result":{"orders":"ilegível"}}}`:                                                vitrine.ErrOutcomeUnknown,
		`{"data":{"result":true}}`:                                                                 vitrine.ErrOutcomeUnknown,
		`{"data":{"result":null}}`:                                                                 vitrine.ErrOutcomeUnknown,
		`{"data":{"result":null},` + detailFailed + `}`:                                            vitrine.ErrOutcomeUnknown,
		`{"errors":[{"message":"sem código"}]}`:                                                    vitrine.ErrOutcomeUnknown,
		`{"errors":[{"message":"de outro","extensions":{"code":"CKT111"}}]}`:                       sf.ErrCartTaken,
		`{"data":{"result":null},"errors":[{"message":"fechado","extensions":{"code":"CKT117"}}]}`: sf.ErrCartClosed,
	} {
		withAnswers(t, []string{answer}, func(t *testing.T, r *rig, api *tape) {
			require.ErrorIs(t, errorOf(r.Checkout.Complete(r.ctx, someCart, card, "")), want, answer)
			assert.Len(t, api.exchanges, 1)
		})
	}
}

func TestErrorsToBranchOn(t *testing.T) {
	withMock(t, func(t *testing.T, r *rig) {
		stranger := r.Shop
		r.Shop = r.WithCustomer(customerToken)
		closed := r.order().CartID
		session := must(r.Customers.Login(r.ctx, shopdata.CustomerEmail, shopdata.CustomerPassword))
		time.Sleep(time.Until(session.ValidUntil) + time.Second)

		for i, c := range []struct{ got, want error }{
			{errorOf(r.Products.Get(r.ctx, 42)), sf.ErrNotFound},
			{errorOf(r.Orders.Get(r.ctx, 42)), sf.ErrNotFound},
			{errorOf(r.Partners.ByCEP(r.ctx, paulista)), sf.ErrNotFound},
			{errorOf(r.Cart.Get(r.ctx, someCart)), sf.ErrCartNotFound},
			{errorOf(r.Cart.Add(r.ctx, someCart, sf.Item{VariantID: lampVariant})), sf.ErrCartNotFound},
			{errorOf(r.Cart.Get(r.ctx, closed)), sf.ErrCartClosed},
			{errorOf(r.Cart.Add(r.ctx, closed, sf.Item{VariantID: lampVariant})), sf.ErrCartClosed},
			{errorOf(r.Customers.Login(r.ctx, shopdata.CustomerEmail, "senha-errada")), sf.ErrLoginFailed},
			{errorOf(r.WithCustomer(session.Token).Customers.Get(r.ctx)), sf.ErrSessionExpired},
			{errorOf(stranger.Wishlist.Get(r.ctx)), sf.ErrSessionExpired},
		} {
			require.ErrorIs(t, c.got, c.want, i)
			require.NotErrorIs(t, c.got, vitrine.ErrUnauthorized, i)
		}
	})
}

func TestABadStoreTokenIsNotAFailedLogin(t *testing.T) {
	withMock(t, func(t *testing.T, r *rig) {
		_, err := r.Customers.Login(r.ctx, shopdata.CustomerEmail, shopdata.CustomerPassword)
		require.ErrorIs(t, err, vitrine.ErrUnauthorized)
		require.NotErrorIs(t, err, sf.ErrLoginFailed)
	}, mockserver.WithToken("outro"))
}

func TestASilentNoIsAnError(t *testing.T) {
	withAnswers(t, []string{`{"data":{"result":{"isSuccess":false,"coupon":null}}}`}, func(t *testing.T, r *rig, _ *tape) {
		require.ErrorIs(t, r.Customers.RecoverPassword(r.ctx, shopdata.CustomerEmail), sf.ErrRefused)
		require.ErrorIs(t, errorOf(r.Cart.ApplyCoupon(r.ctx, someCart, "MENOS50")), sf.ErrRefused)
	})
}

func TestErrorsHoldNoSecretThatTheAPIEchoes(t *testing.T) {
	const password, number = "senha-secreta", "4111111111111111"
	const echo = `{"errors":[{"message":"recusado:`
	for secret, call := range map[string]func(*rig) error{
		password:               func(r *rig) error { return r.Customers.ChangePassword(r.ctx, password, password) },
		password + "-cadastro": func(r *rig) error { return errorOf(r.Customers.Create(r.ctx, sf.Registration{}, password+"-cadastro")) },
		someCart.Reveal():      func(r *rig) error { return errorOf(r.Cart.Add(r.ctx, someCart, sf.Item{VariantID: 1})) },
		shopdata.CustomerToken: func(r *rig) error { return errorOf(r.Customers.Get(r.ctx)) },
		number: func(r *rig) error {
			return errorOf(r.Checkout.Complete(r.ctx, someCart, sf.PaymentDataFrom(url.Values{"number": {number}, "cvc": {"123"}}), ""))
		},
	} {
		withAnswers(t, []string{echo + " " + secret + `"}]}`}, func(t *testing.T, r *rig, _ *tape) {
			r.Shop = r.WithCustomer(customerToken)
			err := call(r)
			require.ErrorContains(t, err, "recusado")
			assert.NotContains(t, err.Error(), secret)
		})
	}
}

func TestBadInputSendsNothing(t *testing.T) {
	withAnswers(t, []string{`{}`}, func(t *testing.T, r *rig, api *tape) {
		r.Shop = r.WithCustomer(customerToken)
		search := func(opts sf.ListingOptions) error { return errorOf(r.Search.Products(r.ctx, "boné", opts)) }
		for cause, err := range map[string]error{
			`"0131" is not a CEP`:          errorOf(r.Shipping.Address(r.ctx, "0131")),
			`"" is not a CEP`:              errorOf(r.Customers.AddAddress(r.ctx, sf.Address{})),
			`"barato" is not a sort order`: search(sf.ListingOptions{Sort: "barato"}),
			"page size 51":                 search(sf.ListingOptions{PageSize: 51}),
			"where paging stops":           search(sf.ListingOptions{Page: math.MaxInt}),
			"page size -1":                 errorOf(r.Products.List(r.ctx, sf.ProductFilter{}, sf.ListOptions{PageSize: -1})),
			`"x" is not a sort order`:      errorOf(r.call("Products.All", args{sf.ProductFilter{Sort: "x"}})),
			"quantity -1":                  errorOf(r.Cart.SetQuantity(r.ctx, someCart, 1, -1)),
			"no variant id":                errorOf(r.Cart.Add(r.ctx, noCart, sf.Item{})),
			"list of products is empty":    errorOf(r.Cart.Remove(r.ctx, someCart)),
			"shippingQuoteId is not":       errorOf(r.Checkout.SelectShipping(r.ctx, someCart, sf.ShippingChoice{QuoteID: "sedex"})),
			"addressId is empty":           errorOf(r.Checkout.SetAddress(r.ctx, someCart, "")),
			"rating 6":                     errorOf(r.Products.AddReview(r.ctx, 1, contact, 6, "")),
			"has no quantity":              errorOf(r.Products.Price(r.ctx, sf.Units{VariantID: 1})),
			"quantity -2":                  r.EventLists.Add(r.ctx, "lista", sf.Units{VariantID: 1, Quantity: -2}),
			"two-letter country":           errorOf(r.Customers.AddAddress(r.ctx, sf.Address{CEP: paulista, Country: "Portugal"})),
			"WithFields needs a pointer":   errorOf(r.WithFields("cep", struct{}{}).Cart.Add(r.ctx, noCart)),
			"no partner token":             errorOf(r.Partners.Get(r.ctx, sf.PartnerToken{})),
		} {
			require.ErrorIs(t, err, sf.ErrInvalidInput, cause)
			require.ErrorContains(t, err, cause)
		}
		for _, cookie := range []string{"cookie estragado", "urn:uuid:" + someCart.Reveal(), "{" + someCart.Reveal() + "}"} {
			require.ErrorIs(t, errorOf(r.Cart.Get(r.ctx, sf.CartIDFrom(cookie))), sf.ErrCartNotFound)
		}
		assert.Empty(t, api.exchanges)
	})
}
