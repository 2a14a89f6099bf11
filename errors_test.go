package vitrine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
)

func TestAProxyPageIsNamedAndNeverQuoted(t *testing.T) {
	for _, status := range []int{200, 502} {
		synctest.Test(t, func(t *testing.T) {
			client, _ := onStub(t, respond(status, "<html>private</html>", "Content-Type", "text/html; charset=utf-8"))
			err := client.Do(visitor(1), personal, new(any))
			assert.Equal(t, &vitrine.StatusError{StatusCode: status, ContentType: "text/html"}, err)
			assert.Regexp(t, fmt.Sprintf("%d .* text/html", status), err.Error())
			assert.NotContains(t, err.Error(), "private")
		})
	}
}

func TestUnauthorizedMeansTheStoreToken(t *testing.T) {
	coded := func(status int, code string) reply {
		return respond(status, `{"errors":[{"message":"no","extensions":{"code":"`+code+`"}}]}`)
	}
	for name, c := range map[string]struct {
		reply reply
		want  bool
	}{
		"a bare 401":              {respond(401, ""), true},
		"a bare 403":              {respond(403, "<html>"), true},
		"its code with 200":       {coded(200, "AUTH_NOT_AUTHENTICATED"), true},
		"its code with 503":       {coded(503, "AUTH_NOT_AUTHENTICATED"), true},
		"a customer's token":      {coded(200, "TKN100"), false},
		"a customer's token, 401": {coded(401, "TKN100"), false},
	} {
		client, api := onStub(t, c.reply)
		err := client.Do(visitor(1), personal, nil)
		require.Error(t, err)
		assert.Equal(t, c.want, errors.Is(err, vitrine.ErrUnauthorized), name)
		assert.Len(t, api.seen(), 1, name)
	}
}

func TestNoErrorOrLogHoldsASecret(t *testing.T) {
	secrets := []string{testToken, "cust-token-1", `pa"ss<wörd>`, "7c9e6679-7425-40de-944b-e07fc1f90ae7", "4111111111111111", "737", "inline-token"}
	request := vitrine.Request{
		Query: `mutation($t: String, $input: In, $id: Uuid!, $paymentData: String, $q: String) {
			a(customerAccessToken: $t, input: $input, id: $id, paymentData: $paymentData, query: $q, partnerAccessToken: "inline-token") }`,
		Variables: map[string]any{
			"t": secrets[1], "input": map[string]string{"password": secrets[2]}, "id": secrets[3],
			"paymentData": "number=4111+1111+1111+1111&cvc=737", "q": "tênis",
		},
	}
	echo := "tênis " + strings.Join(secrets, " ") + " 7C9E6679742540DE944BE07FC1F90AE7"
	errorBody, _ := json.Marshal(map[string]any{"errors": []any{map[string]any{"message": echo, "extensions": map[string]any{"value": []string{echo}}}}})
	dataBody, _ := json.Marshal(map[string]any{"data": map[string]string{"when": secrets[1]}})

	for name, reply := range map[string]reply{
		"a GraphQL error":   respond(200, string(errorBody)),
		"one with a 500":    respond(500, string(errorBody)),
		"a page":            respond(502, echo, "Content-Type", "text/"+testToken),
		"a 429":             respond(429, echo, "Retry-After", echo),
		"a redirect":        respond(302, echo, "Location", "/?"+testToken),
		"a transport error": failWith(errors.New(echo)),
		"a decoding error":  respond(200, string(dataBody)),
	} {
		onFakeClock(t, name, func(t *testing.T) {
			var log logBook
			client, _ := onStubWith(t, vitrine.Config{Logger: log.logger()}, reply)
			err := client.Do(visitor(1), request, new(struct{ When time.Time }))
			require.Error(t, err)
			shown := fmt.Sprintf("%v %+v %q %+v", err, vitrine.GraphQLErrors(err), log.lines(), client)
			if name != "a decoding error" { // That body is the caller's own data.
				shown += postedText(t, client, request)
			}
			for _, secret := range append(secrets, "7C9E6679", "ss<w", `ss\u003cw`) {
				assert.NotRegexp(t, `(^|[^0-9a-fx])`+regexp.QuoteMeta(secret), shown)
			}
		})
	}

	client, _ := onStub(t, respond(200, string(errorBody)))
	require.ErrorContains(t, client.Do(visitor(1), request, nil), "tênis [redacted]", "other text is kept")

	err := client.Do(visitor(1), vitrine.Request{Query: `{ a(customerAccessToken "inline-token") }`}, nil)
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "inline-token")
}

func TestMaskingSparesCodesAndOtherWords(t *testing.T) {
	client, _ := onStub(t, respond(200, `{"errors":[{"message":"a bad password: a","extensions":{"code":"TKN100"}}]}`))
	err := client.Do(visitor(1), vitrine.Request{Query: mutation.Query, Variables: map[string]string{"password": "a", "token": "tkn100"}}, nil)
	assert.Equal(t, &vitrine.GraphQLError{Message: "[redacted] bad password: [redacted]", Code: "TKN100"}, err)
}

// postedText returns the body or the error that HTTPClient gives.
func postedText(t *testing.T, client *vitrine.Client, request vitrine.Request) string {
	t.Helper()
	body, err := json.Marshal(map[string]any{"query": request.Query, "variables": request.Variables})
	require.NoError(t, err)
	text, err := post(visitor(2), client, http.MethodPost, client.Endpoint(), string(body))
	return fmt.Sprint(text, err)
}

// Whatever comes back, a call ends with data or an error, and a mutation is sent again only after a 429.
func FuzzResponse(f *testing.F) {
	f.Add(uint16(0), okBody, "")
	f.Add(uint16(229), "", "1.5")
	f.Add(uint16(229), "", "Sat, 01 Jan 2000 00:00:07 GMT")
	f.Add(uint16(300), `{"errors":[{"message":"x","path":["vt0_a",1.5,{}],"locations":[{"line":-3}],"extensions":{"code":7}}],"data":{"vt1_b":1}}`, "")
	f.Add(uint16(0), `{"data":{"vt0_a":1},"x":{}}`, "")
	f.Fuzz(func(t *testing.T, code uint16, body, retryAfter string) {
		synctest.Test(t, func(t *testing.T) {
			status := 200 + int(code)%400
			client, api := onStub(t, respond(status, body, "Retry-After", retryAfter))
			err := client.Do(visitor(1), mutation, new(any))
			if status == http.StatusTooManyRequests {
				assert.InDelta(t, 30*time.Minute+250*ms, as[*vitrine.RateLimitError](t, err).RetryAfter, float64(30*time.Minute-250*ms))
			} else {
				assert.Len(t, api.seen(), 1)
			}
			for _, result := range together(visitor(2), client, products(3)...) {
				assert.True(t, result.err != nil || json.Valid(result.data))
			}
		})
	})
}
