package vitrine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/vitrine-go/vitrine/internal/codec"
	"github.com/vitrine-go/vitrine/internal/document"
)

// maxPostBytes leaves room for a document in which every byte is escaped.
const maxPostBytes = 6*document.MaxBytes + maxVariablesBytes + 1024

// Endpoint returns the API's URL, which a client built on [Client.HTTPClient] must post to.
func (c *Client) Endpoint() string { return c.config.Endpoint }

// HTTPClient returns an HTTP client for genqlient and the like, whose requests
// take the same path as [Client.Do], for the visitor in their context.
//
// It accepts only GraphQL POSTs to the endpoint, so the token goes nowhere else,
// and it drops the caller's headers. GraphQL errors come back in a body with
// status 200. The SDK's own errors, [ErrUnauthorized] among them, come back as errors.
//
// Bound a call with its context. net/http reports an expired Timeout with an
// error of its own, which would hide [ErrOutcomeUnknown].
func (c *Client) HTTPClient() *http.Client {
	return &http.Client{Transport: clientTransport{c}}
}

type clientTransport struct{ client *Client }

func (t clientTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	request, err := t.read(r)
	if err != nil {
		return nil, err
	}
	var body []byte
	err = t.client.run(r.Context(), request, func(_ *call, result outcome) error {
		if result.verdict == answered {
			body = result.answer.Body()
		}
		return result.failure()
	})
	if body == nil {
		return nil, err
	}
	return &http.Response{
		Status:        "200 OK",
		StatusCode:    http.StatusOK,
		Proto:         "HTTP/1.1",
		ProtoMajor:    1,
		ProtoMinor:    1,
		Header:        http.Header{"Content-Type": {"application/json"}},
		Body:          io.NopCloser(bytes.NewReader(body)),
		ContentLength: int64(len(body)),
		Request:       r,
	}, nil
}

func (t clientTransport) read(r *http.Request) (Request, error) {
	if r.Body != nil {
		defer r.Body.Close()
	}
	if r.Method != http.MethodPost || r.Body == nil || !sameEndpoint(r.URL, &t.client.wire.endpoint) {
		return Request{}, errors.New("vitrine: HTTPClient sends only GraphQL POSTs to Client.Endpoint")
	}
	body := newBuffer()
	defer body.release()
	if err := body.readFrom(r.Body, maxPostBytes); err != nil {
		return Request{}, fmt.Errorf("vitrine: reading the request's body: %w", err)
	}
	var posted struct {
		Query         string          `json:"query"`
		OperationName string          `json:"operationName"`
		Variables     json.RawMessage `json:"variables"`
	}
	if codec.Unmarshal(body.bytes, &posted) != nil {
		return Request{}, errors.New(`vitrine: the request's body must be one JSON object with a "query"`)
	}
	return Request{Query: posted.Query, OperationName: posted.OperationName, Variables: posted.Variables}, nil
}

func sameEndpoint(a, b *url.URL) bool {
	port := func(u *url.URL) string {
		if u.Scheme == "https" {
			return cmp.Or(u.Port(), "443")
		}
		return cmp.Or(u.Port(), "80")
	}
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b) &&
		strings.TrimSuffix(a.Path, "/") == strings.TrimSuffix(b.Path, "/") && a.RawQuery == b.RawQuery
}
