package vitrine_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/Khan/genqlient/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
)

func post(ctx context.Context, client *vitrine.Client, method, url, body string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header = http.Header{"Cookie": {"a=b"}, "X-Forwarded-For": {"1.2.3.4"}, "Idempotency-Key": {"1"}}
	response, err := client.HTTPClient().Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return string(text), err
}

const postedQuery = `{"query":"{ customer { name } }","variables":null}`

func TestHTTPClientDropsTheCallersHeaders(t *testing.T) {
	client, api := onStub(t, succeed)
	body, err := post(visitorAt("203.0.113.7"), client, http.MethodPost, "http://API.test:80/graphql", postedQuery)
	require.NoError(t, err)
	assert.JSONEq(t, okBody, body)
	header := api.seen()[0].Header
	assert.Equal(t, []string{"203.0.113.7"}, header.Values("X-Forwarded-For"))
	assert.Empty(t, header.Get("Cookie")+header.Get("Idempotency-Key"))
}

func TestHTTPClientAcceptsOnlyGraphQLPostsToTheEndpoint(t *testing.T) {
	client, api := onStub(t, succeed)
	for _, c := range [][3]string{
		{http.MethodGet, testEndpoint, postedQuery},
		{http.MethodPost, "http://other.test/graphql", postedQuery},
		{http.MethodPost, "http://api.test:81/graphql", postedQuery},
		{http.MethodPost, "http://api.test/admin", postedQuery},
		{http.MethodPost, testEndpoint, ""},
		{http.MethodPost, testEndpoint, "[" + postedQuery + "]"},
		{http.MethodPost, testEndpoint, `{"variables":{}}`},
		{http.MethodPost, testEndpoint, strings.Repeat(" ", 11<<20) + postedQuery},
	} {
		_, err := post(visitor(1), client, c[0], c[1], c[2])
		require.ErrorContains(t, err, "vitrine: ")
	}
	assert.Empty(t, api.seen())
}

func TestHTTPClientGivesGraphQLErrorsAsABodyAndItsOwnAsErrors(t *testing.T) {
	for _, body := range []string{
		`{"errors":[{"message":"gone","locations":[{"line":1,"column":3}],"path":["a",0],"extensions":{"code":"CKT102","id":9007199254740993}}],"data":{"a":[null]}}`,
		`{"errors":[{"message":"null"}],"data":null}`,
		`{"errors":[{"message":"invalid"}]}`,
	} {
		client, _ := onStub(t, respond(400, body))
		got, err := post(visitor(1), client, http.MethodPost, testEndpoint, postedQuery)
		require.NoError(t, err)
		assert.Equal(t, body, got)
	}
	for want, reply := range map[error]reply{
		vitrine.ErrUnauthorized:   respond(200, `{"errors":[{"message":"no","extensions":{"code":"AUTH_NOT_AUTHENTICATED"}}]}`),
		vitrine.ErrRateLimited:    throttle("1800"),
		vitrine.ErrOutcomeUnknown: respond(500, `{"errors":[{"message":"crashed"}]}`),
	} {
		client, _ := onStub(t, reply)
		_, err := post(visitor(1), client, http.MethodPost, testEndpoint, `{"query":"mutation { a }"}`)
		require.ErrorIs(t, err, want)
	}
}

func TestGenqlientIsMergedAndCached(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, srv := onMock(t)
		generated := graphql.NewClient(client.Endpoint(), client.HTTPClient())
		fetch := func(id int) func(context.Context) error {
			return func(ctx context.Context) error {
				var data struct{ Product struct{ ProductID int } }
				request := &graphql.Request{OpName: "Product", Query: product(id).Query, Variables: product(id).Variables}
				err := generated.MakeRequest(ctx, request, &graphql.Response{Data: &data})
				assert.Equal(t, id, data.Product.ProductID)
				return err
			}
		}
		for i := range 2 {
			require.NoError(t, vitrine.Together(visitor(i), fetch(1001), fetch(1002)))
		}
		assert.Len(t, srv.Requests(), 1)
	})
}
