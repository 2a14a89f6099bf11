package vitrineotel_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/codes"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/internal/testenv"
	"github.com/vitrine-go/vitrine/mockserver"
)

const (
	customerToken = "customer-secret-4711"
	password      = "senha-secreta"
	personal      = `query Me { customer(customerAccessToken: "` + customerToken + `") { email } }`
	login         = `mutation Login { customerAuthenticatedLogin(input: {input: "cliente@example.com", password: "` + password + `"}) { token } }`
)

// assertNothingLeaked searches everything that an exporter would be given.
func (r *rig) assertNothingLeaked() {
	r.Helper()
	recorded, err := json.Marshal([]any{r.spans.GetSpans(), r.collect().ScopeMetrics})
	require.NoError(r, err)
	require.Contains(r, string(recorded), "loja")
	for _, secret := range []string{shopper, "127.0.0.1", mockserver.DefaultToken, customerToken, password, "cliente@"} {
		assert.NotContains(r, string(recorded), secret)
	}
}

func (r *rig) assertErrorTypes(call, request any) {
	r.Helper()
	spans := r.spans.GetSpans()
	last := spans[len(spans)-1]
	assert.Equal(r, call, attributesOf(last)["error.type"])
	assert.Equal(r, codes.Error, last.Status.Code)
	for _, span := range spans[:len(spans)-1] {
		assert.Equal(r, request, attributesOf(span)["error.type"])
	}
	r.assertNothingLeaked()
}

func TestFailuresAreNamedAndNeverQuoted(t *testing.T) {
	const echo = "bad request from " + shopper + " with " + customerToken
	for name, test := range map[string]struct {
		fault         mockserver.Fault
		query         string
		call, request any
	}{
		"429":            {mockserver.Fault{Kind: mockserver.TooManyRequests, RetryAfter: "1800"}, personal, "rate_limited", "429"},
		"503":            {mockserver.Fault{Kind: mockserver.ServerError, Status: 503}, personal, "503", "503"},
		"HTML":           {mockserver.Fault{Kind: mockserver.HTMLPage, Status: 200}, personal, "invalid_response", "invalid_response"},
		"cut body":       {mockserver.Fault{Kind: mockserver.CutBody}, personal, "transport", "transport"},
		"reset":          {mockserver.Fault{Kind: mockserver.ResetBefore}, personal, "transport", "transport"},
		"hang":           {mockserver.Fault{Kind: mockserver.Hang}, personal, "timeout", "timeout"},
		"reset mutation": {mockserver.Fault{Kind: mockserver.ResetAfter}, login, "outcome_unknown", "transport"},
		"echo":           {mockserver.Fault{Kind: mockserver.RequestError, Message: echo, Code: echo}, personal, "graphql", nil},
		"store token":    {mockserver.Fault{Kind: mockserver.RequestError, Code: "AUTH_NOT_AUTHENTICATED"}, personal, "unauthorized", "unauthorized"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRig(t, test.fault)
				require.Error(t, r.do(r.ctx, test.query))
				require.NotEmpty(t, r.spansNamed("POST"))
				r.assertErrorTypes(test.call, test.request)
			})
		})
	}
}

func TestLocalFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		require.Error(t, r.do(t.Context(), personal))
		r.assertErrorTypes("no_visitor", nil)

		r.spans.Reset()
		require.Error(t, r.do(r.ctx, `{ "`+customerToken+`"`))
		assert.NotContains(t, attributesOf(r.span("GraphQL Operation")), "graphql.operation.type")
		r.assertErrorTypes("_OTHER", nil)

		r.spans.Reset()
		require.NoError(t, r.client.Close())
		require.Error(t, r.do(r.ctx, personal))
		r.assertErrorTypes("closed", nil)
	})
}

func TestErrorCodeIsOnTheSpan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		require.True(t, vitrine.HasCode(r.do(r.ctx, personal), "TKN100"))
		assert.Equal(t, "TKN100", attributesOf(r.span("query Me"))["vitrine.error.code"])
		r.assertNothingLeaked()
	})
}

type failingTransport struct{}

func (failingTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	return nil, errors.New("proxy 127.0.0.1 refused " + request.Header.Get("X-Forwarded-For"))
}

func TestCustomTransportErrorIsNotQuoted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.connect(r.api.Endpoint(), failingTransport{})
		require.ErrorContains(t, r.do(r.ctx, personal), "127.0.0.1")
		r.assertErrorTypes("_OTHER", "transport")
	})
}

func TestDialErrorIsNotQuoted(t *testing.T) {
	r := newRig(t)
	r.connect("http://"+testenv.FreeAddr(t)+"/graphql", nil)
	require.ErrorContains(t, r.do(r.ctx, personal), "127.0.0.1")
	r.assertErrorTypes("transport", "transport")
}
