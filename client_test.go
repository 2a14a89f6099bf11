package vitrine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"os/exec"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/internal/testenv"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestNewNamesTheWrongField(t *testing.T) {
	for _, c := range []struct {
		field  string
		change func(*vitrine.Config)
	}{
		{"Token", func(c *vitrine.Config) { c.Token = " \n" }},
		{"Token", func(c *vitrine.Config) { c.Token = testToken + "\r\nX-Other: 1" }},
		{"Endpoint", func(c *vitrine.Config) { c.Endpoint = "api.test/graphql" }},
		{"Endpoint", func(c *vitrine.Config) { c.Endpoint = "localhost:8080" }},
		{"Endpoint", func(c *vitrine.Config) { c.Endpoint = testToken }},
		{"Endpoint", func(c *vitrine.Config) { c.Endpoint = "https://user:" + testToken + "@api.test" }},
		{"Limit.Interval", func(c *vitrine.Config) { c.Limit.Interval = -1 }},
		{"Limit.Window", func(c *vitrine.Config) { c.Limit.Window = 120 }},
		{"QueryTimeout", func(c *vitrine.Config) { c.QueryTimeout = -1 }},
		{"Cache.TTL", func(c *vitrine.Config) { c.Cache.TTL = -1 }},
		{"Cache", func(c *vitrine.Config) { c.Cache = vitrine.Cache{Disabled: true, TTL: time.Minute} }},
		{"MaxMergedFields", func(c *vitrine.Config) { c.DisableMerging, c.MaxMergedFields = true, 5 }},
	} {
		config := vitrine.Config{Token: testToken, Endpoint: testEndpoint}
		c.change(&config)
		_, err := vitrine.New(config)
		require.ErrorContains(t, err, "Config."+c.field+" ")
		assert.NotContains(t, err.Error(), testToken)
	}
}

func TestTheRequestOnTheWire(t *testing.T) {
	client, api := onStubWith(t, vitrine.Config{Token: testToken + "\n"}, succeed)
	request := vitrine.Request{
		Query:         `query A($id: Long) { customer(id: $id) { name } } query B { shop { name } }`,
		OperationName: "A",
		Variables:     json.RawMessage(`{"id": 9007199254740993}`),
	}
	require.NoError(t, client.Do(visitorAt("203.0.113.7"), request, nil))

	sent := api.seen()[0]
	assert.Equal(t, "POST "+testEndpoint, sent.Method+" "+sent.URL.String())
	assert.Equal(t, testToken, sent.Header.Get("TCS-Access-Token"))
	assert.Equal(t, "application/json", sent.Header.Get("Content-Type"))
	assert.Equal(t, request.Query, sent.Query)
	assert.Equal(t, "A", sent.OperationName)
	assert.Contains(t, string(sent.Variables), "9007199254740993")
	assert.Nil(t, sent.GetBody, "net/http would resend it")
	assert.Empty(t, sent.Header.Values("Idempotency-Key"), "net/http would resend it")
}

func TestTheAddressSent(t *testing.T) {
	zoned := netip.MustParseAddr("2001:DB8::7").WithZone("a, 198.51.100.9")
	for _, c := range []struct {
		ctx  context.Context
		want []string
	}{
		{visitorAt("::ffff:203.0.113.7"), []string{"203.0.113.7"}},
		{vitrine.WithVisitor(t.Context(), zoned), []string{"2001:db8::7"}},
		{vitrine.AsServer(visitor(1)), nil},
		{vitrine.WithVisitor(vitrine.AsServer(t.Context()), netip.MustParseAddr("203.0.113.8")), []string{"203.0.113.8"}},
	} {
		client, api := onStub(t, succeed)
		require.NoError(t, client.Do(c.ctx, personal, nil))
		assert.Equal(t, c.want, api.seen()[0].Header.Values("X-Forwarded-For"))
	}
}

func TestACallNeedsAVisitorEvenWhenCached(t *testing.T) {
	client, api := onStub(t, succeed)
	require.NoError(t, client.Do(visitor(1), shopName, nil))

	nobody := vitrine.WithVisitor(visitor(1), netip.Addr{})
	_, ok := vitrine.VisitorFromContext(nobody)
	assert.False(t, ok)
	require.ErrorIs(t, client.Do(nobody, shopName, nil), vitrine.ErrNoVisitor)
	require.ErrorIs(t, client.Do(t.Context(), shopName, nil), vitrine.ErrNoVisitor)
	assert.Len(t, api.seen(), 1)
}

func TestBadCallsFailBeforeSending(t *testing.T) {
	client, api := onStub(t, succeed)
	for want, request := range map[string]vitrine.Request{
		"no operation; set Query":  {},
		"line 2, column 3":         {Query: "{ shop {\n  ! } }"},
		"choose one":               {Query: "query A { a } mutation B { b }"},
		`no operation named "C"`:   {Query: "query A { a }", OperationName: "C"},
		`several operations named`: {Query: "query A { a } mutation A { b }", OperationName: "A"},
		"no subscriptions":         {Query: "subscription { a }"},
		"cycle":                    {Query: "{ ...A } fragment A on QueryRoot { ...A }"},
		"JSON object":              {Query: "{ a }", Variables: []int{1}},
		"does not marshal":         {Query: "{ a }", Variables: map[string]any{"f": func() {}}},
	} {
		require.ErrorContains(t, client.Do(visitor(1), request, nil), want)
	}
	require.ErrorContains(t, client.Do(visitor(1), mutation, struct{}{}), "non-nil pointer")
	require.ErrorContains(t, client.Do(visitor(1), mutation, (*int)(nil)), "non-nil pointer")

	cancelled, cancel := context.WithCancel(visitor(1))
	cancel()
	require.Equal(t, context.Canceled, client.Do(cancelled, mutation, nil))
	assert.Empty(t, api.seen())
}

func TestPartialDataComesWithEveryError(t *testing.T) {
	client, _ := onStub(t, respond(200, `{"errors":[
		{"message":"gone","path":["items",1,"name"],"extensions":{"code":"CKT102"}},
		{"message":"expired","path":["customer"],"extensions":{"code":"TKN100"}}],
		"data":{"items":[{"name":"a"},null],"id":9007199254740993}}`))
	var out struct {
		Items []*struct{ Name string }
		ID    int64
	}
	err := client.Do(visitor(1), personal, &out)

	assert.Equal(t, "a", out.Items[0].Name)
	assert.EqualValues(t, 9007199254740993, out.ID)
	assert.Equal(t, []*vitrine.GraphQLError{
		{Message: "gone", Code: "CKT102", Path: []any{"items", 1, "name"}},
		{Message: "expired", Code: "TKN100", Path: []any{"customer"}},
	}, vitrine.GraphQLErrors(fmt.Errorf("wrapped: %w", err)))
	assert.Equal(t, "vitrine: gone (CKT102) at items.1.name", as[*vitrine.GraphQLError](t, err).Error())
	assert.True(t, vitrine.HasCode(err, "TKN100"))
	assert.False(t, vitrine.HasCode(err, "CKT113"))
	assert.NotErrorIs(t, err, vitrine.ErrUnauthorized)
}

func TestDataOfTheWrongShapeIsAKnownOutcome(t *testing.T) {
	client, _ := onStub(t, succeed)
	var out struct{ OK string }
	err := client.Do(visitor(1), mutation, &out)
	assert.Equal(t, "bool", as[*json.UnmarshalTypeError](t, err).Value)
	assert.NotErrorIs(t, err, vitrine.ErrOutcomeUnknown)
}

type panicky struct{}

func (*panicky) UnmarshalJSON([]byte) error { panic("decoding") }

func TestPanicsReachTheirCallerAndTheLaneWorksOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, api := onStub(t, func(arrival) (*http.Response, error) { panic("sending") }, succeed)
		assert.PanicsWithValue(t, "sending", func() { _ = client.Do(visitor(1), personal, nil) })
		assert.PanicsWithValue(t, "decoding", func() { _ = client.Do(visitor(1), personal, new(panicky)) })
		require.NoError(t, client.Do(visitor(1), personal, nil))
		assert.Equal(t, []time.Duration{0, 500 * ms, 1000 * ms}, api.times())
	})
}

// The bubble itself fails the test if a goroutine is left.
func TestCloseEndsEveryCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, api := onStub(t, hang)
		sent := start(visitor(1), client, mutation)
		leader := start(visitor(2), client, vitrine.Request{Query: shopName.Query, Alone: true})
		waiting := append(startMany(visitor(1), client, mutation, 3), leader, start(visitor(3), client, shopName), start(visitor(1), client, personal))

		require.NoError(t, client.Close())
		require.ErrorIs(t, sent.wait(), vitrine.ErrClosed)
		require.ErrorIs(t, sent.err, vitrine.ErrOutcomeUnknown)
		for _, call := range waiting {
			require.ErrorIs(t, call.wait(), vitrine.ErrClosed)
			require.NotErrorIs(t, call.err, vitrine.ErrOutcomeUnknown)
		}
		require.ErrorIs(t, client.Do(visitor(9), shopName, nil), vitrine.ErrClosed)
		assert.Zero(t, api.elapsed())
		assert.Len(t, api.seen(), 2)
		assert.Zero(t, client.Stats().Lanes+client.Stats().Waiting)
	})
}

func TestTheRootPackageImportsNoIntegration(t *testing.T) {
	imports, err := exec.CommandContext(t.Context(), testenv.Program(t, "go"), "list", "-deps", ".", "./storefront").Output()
	require.NoError(t, err)
	assert.Contains(t, string(imports), "go-retryablehttp")
	assert.NotRegexp(t, `redis|opentelemetry|testify|chromedp|mockserver`, string(imports))
}
