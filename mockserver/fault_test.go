package mockserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver"
)

func TestWhatEachFaultShowsAndWhetherTheMutationRan(t *testing.T) {
	type fault = mockserver.Fault
	cases := []struct {
		fault  fault
		status int // zero for a lost connection
		body   string
		ran    bool
	}{
		{fault{Kind: mockserver.TooManyRequests, RetryAfter: "1.5"}, 429, "TOO_MANY_REQUESTS", false},
		{fault{Kind: mockserver.ServerError}, 503, "Service Unavailable", false},
		{fault{Kind: mockserver.ServerError, Status: 504, AfterRun: true}, 504, "Gateway Timeout", true},
		{fault{Kind: mockserver.HTMLPage}, 502, "<h1>", false},
		{fault{Kind: mockserver.HTMLPage, Status: 200, AfterRun: true}, 200, "<h1>", true},
		{fault{Kind: mockserver.CutBody}, 200, `{"data":`, true},
		{fault{Kind: mockserver.Hang, Delay: time.Millisecond}, 0, "", false},
		{fault{Kind: mockserver.ResetBefore}, 0, "", false},
		{fault{Kind: mockserver.ResetAfter}, 0, "", true},
		{fault{Kind: mockserver.RequestError, Code: "X1", Message: `a "b"`}, 200, `{"errors":[{"message":"a \"b\"","extensions":{"code":"X1"}}]}`, false},
		{fault{Kind: mockserver.FieldError}, 200, `"path":["createCheckout"]`, true},
		{fault{Kind: mockserver.SilentNonAdd}, 200, `"products":[]`, true},
	}
	onEveryTransport(t, func(t *testing.T, c caller) {
		for _, tc := range cases {
			c.Reset()
			tc.fault.Count = 1
			c.inject(tc.fault)
			got, kind := c.query(newCart), tc.fault.Kind
			assert.Equal(t, tc.status, got.status, kind)
			assert.Contains(t, got.body, tc.body, kind)
			assert.Equal(t, tc.status == 0 || kind == mockserver.CutBody, got.err != nil, "%s: %v", kind, got.err)
			assert.Equal(t, tc.fault.RetryAfter, got.header.Get("Retry-After"), kind)

			require.Len(t, c.Requests(), 1, kind)
			seen := c.Requests()[0]
			assert.Equal(t, []any{kind, tc.status, tc.ran}, []any{seen.Fault, seen.Status, seen.Executed})
			assert.Contains(t, c.query(newCart).body, `"quantity":1`, "after %s is spent", kind)
		}
	}, mockserver.Unlimited())
}

func TestInMemoryErrorsAreThoseOfANetwork(t *testing.T) {
	onFakeClock(t, "errors", func(t *testing.T, c caller) {
		c.inject(mockserver.Fault{Kind: mockserver.CutBody, Count: 1})
		c.inject(mockserver.Fault{Kind: mockserver.ResetAfter, Count: 1})
		require.ErrorIs(t, c.query(shopQuery).err, io.ErrUnexpectedEOF)
		require.ErrorContains(t, c.query(shopQuery).err, "read tcp: connection reset")
		c.Close()
		require.ErrorContains(t, c.query(shopQuery).err, "dial tcp: connection refused")
	}, mockserver.Unlimited())
}

func TestAHangEndsWithItsCallerOrTheServer(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, c caller) {
		hang := func(ctx context.Context, end func()) error {
			c.Reset()
			failed := make(chan error)
			go func(c caller) {
				c.ctx = ctx
				failed <- c.query(newCart).err
			}(c)
			require.Eventually(t, func() bool { return c.Totals().Mutations == 1 }, time.Minute, time.Millisecond)
			assert.False(t, c.Requests()[0].Done)
			end()
			return <-failed
		}
		require.ErrorIs(t, hang(context.WithCancel(t.Context())), context.Canceled)
		require.Error(t, hang(t.Context(), c.Reset))
		require.Error(t, hang(t.Context(), c.Close))
	}, mockserver.WithFault(mockserver.Fault{Kind: mockserver.Hang, AfterRun: true}))
}

func TestFaultsGoByFieldAndCount(t *testing.T) {
	onFakeClock(t, "skip and count", func(t *testing.T, c caller) {
		c.inject(mockserver.Fault{Kind: mockserver.ServerError, Fields: []string{"createCheckout"}, Skip: 1, Count: 2})
		assert.Equal(t, []int{200, 200}, c.statuses(2, `{ createCheckout: shop { name } }`))
		assert.Equal(t, []int{200, 503, 503, 200}, c.statuses(4, newCart))
	}, mockserver.Unlimited())

	onFakeClock(t, "not spent on a refused request", func(t *testing.T, c caller) {
		c.query(shopQuery)
		c.inject(mockserver.Fault{Kind: mockserver.ServerError, Count: 1})
		assert.Equal(t, 429, c.query(shopQuery).status)
		time.Sleep(time.Second)
		assert.Equal(t, 503, c.query(shopQuery).status)
	})

	onFakeClock(t, "a field error spares its neighbours", func(t *testing.T, c caller) {
		c.inject(mockserver.Fault{Kind: mockserver.FieldError, Fields: []string{"product"}})
		body := c.query(`{ shop { name } p: product(productId: 1001) { productName } }`).body
		assert.Contains(t, body, `"path":["p"]`)
		assert.Contains(t, body, `"shop":{"name":`)
	})
}

func TestShopFaultsWaitForARequestThatTheyAffect(t *testing.T) {
	const customer = `{ customer(customerAccessToken: "token-cliente-teste") { email } }`
	onFakeClock(t, "expired session", func(t *testing.T, c caller) {
		c.inject(mockserver.Fault{Kind: mockserver.ExpiredSession, Count: 1})
		assert.NotContains(t, c.query(shopQuery).body, "errors")
		guest := `query($customerAccessToken: String) { __typename checkout(checkoutId: "x", customerAccessToken: $customerAccessToken) { total } }`
		assert.Equal(t, 200, c.query(guest).status)
		assert.Zero(t, c.Totals().Faults)
		assert.Contains(t, c.query(customer).body, "TKN100")
		assert.Contains(t, c.query(customer).body, "cliente@example.com")
	}, mockserver.Unlimited())

	onFakeClock(t, "silent non-add", func(t *testing.T, c caller) {
		c.inject(mockserver.Fault{Kind: mockserver.SilentNonAdd, Count: 1})
		assert.NotContains(t, c.query(`mutation { createCheckout(products: []) { total } }`).body, "errors")
		assert.Contains(t, c.query(newCart).body, `"products":[]`)
		assert.Contains(t, c.query(newCart).body, `"quantity":1`)
	}, mockserver.Unlimited())

	onFakeClock(t, "declined payment", func(t *testing.T, c caller) {
		c.inject(mockserver.Fault{Kind: mockserver.DeclinedPayment, Count: 1})
		complete := c.readyToPay()
		assert.Contains(t, c.query(complete).body, "CKT118")
		assert.Contains(t, c.query(complete).body, `"completed":true`)
	}, mockserver.Unlimited())
}

// readyToPay takes a cart through checkout and returns the mutation that completes it.
func (c caller) readyToPay() string {
	var got struct {
		Data struct {
			CreateCheckout struct{ CheckoutID string }
			Customer       struct{ Addresses []struct{ ID string } }
			ShippingQuotes []struct{ ShippingQuoteID string }
			PaymentMethods []struct{ ID string }
		}
	}
	step := func(format string, args ...any) {
		body := c.query(fmt.Sprintf(format, args...)).body
		require.NotContains(c.t, body, `"errors"`)
		require.NoError(c.t, json.Unmarshal([]byte(body), &got))
	}
	const token = `customerAccessToken: "token-cliente-teste"`
	step(newCart)
	cart := fmt.Sprintf("checkoutId: %q", got.Data.CreateCheckout.CheckoutID)
	step(`{ customer(%s) { addresses { id } } }`, token)
	step(`mutation { checkoutCustomerAssociate(%[1]s, %[2]s) { cep } checkoutAddressAssociate(%[1]s, %[2]s, addressId: %[3]q) { cep } }`,
		cart, token, got.Data.Customer.Addresses[0].ID)
	step(`{ shippingQuotes(%s, useSelectedAddress: true) { shippingQuoteId } }`, cart)
	step(`mutation { checkoutSelectShippingQuote(%s, shippingQuoteId: %q) { cep } }`, cart, got.Data.ShippingQuotes[0].ShippingQuoteID)
	step(`{ paymentMethods(%s) { id } }`, cart)
	step(`mutation { checkoutSelectPaymentMethod(%s, paymentMethodId: %q) { cep } }`, cart, got.Data.PaymentMethods[0].ID)
	return fmt.Sprintf(`mutation { checkoutComplete(%s, %s, paymentData: "") { completed } }`, cart, token)
}

func TestChanceFollowsTheSeed(t *testing.T) {
	run := func(seed uint64) []int {
		c := dial(t, mockserver.InMemory(), mockserver.Unlimited(), mockserver.WithRandomSeed(seed),
			mockserver.WithFault(mockserver.Fault{Kind: mockserver.ServerError, Probability: 0.25}))
		statuses := c.statuses(1000, shopQuery)
		assert.InDelta(t, 250, c.Totals().Faults, 50)
		c.Reset()
		assert.Equal(t, statuses, c.statuses(1000, shopQuery), "a reset replays the run")
		return statuses
	}
	first := run(1)
	assert.Equal(t, first, run(1))
	assert.NotEqual(t, first, run(2))
}

func TestJitterMovesTheArrivalThatIsJudged(t *testing.T) {
	jitter := mockserver.WithFault(mockserver.Fault{Kind: mockserver.Jitter, Delay: 30 * time.Millisecond})
	onFakeClock(t, "pacing departures is not enough", func(t *testing.T, c caller) {
		start := time.Now()
		for range 200 {
			next := time.After(500 * time.Millisecond)
			c.query(shopQuery)
			<-next
		}
		var accepted time.Time
		for i, r := range c.Requests() {
			sent := start.Add(time.Duration(i) * 500 * time.Millisecond)
			assert.WithinRange(t, r.Time, sent, sent.Add(30*time.Millisecond))
			assert.Equal(t, r.Time.Sub(accepted) < 500*time.Millisecond, r.Status == 429)
			if r.Status == 200 {
				accepted = r.Time
			}
		}
		assert.Greater(t, c.Totals().Refused, 40)
	}, jitter)

	onFakeClock(t, "a request that was given up still arrives", func(t *testing.T, c caller) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Nanosecond)
		defer cancel()
		c.ctx = ctx
		require.ErrorIs(t, c.query(newCart).err, context.DeadlineExceeded)
		assert.Zero(t, c.Totals().Requests)
		time.Sleep(time.Second)
		assert.Equal(t, 1, c.Totals().Mutations)
	}, jitter)
}

func TestLatenciesAddUp(t *testing.T) {
	latency := mockserver.WithFault(mockserver.Fault{Kind: mockserver.Latency, Delay: 20 * time.Millisecond})
	onFakeClock(t, "two", func(t *testing.T, c caller) {
		start := time.Now()
		c.query(shopQuery)
		assert.Equal(t, 40*time.Millisecond, time.Since(start))
		assert.Equal(t, 40*time.Millisecond, c.Requests()[0].Duration)
	}, slices.Repeat([]mockserver.Option{latency}, 2)...)
}

func TestActiveFaultsHaveACeiling(t *testing.T) {
	c := dial(t, mockserver.InMemory(), mockserver.Unlimited())
	once := mockserver.Fault{Kind: mockserver.ServerError, Count: 1}
	for range 1000 {
		c.inject(once)
	}
	require.ErrorContains(t, c.AddFault(once), "1000 faults are active")
	c.query(shopQuery)
	require.NoError(t, c.AddFault(once), "a spent fault makes room")
}
