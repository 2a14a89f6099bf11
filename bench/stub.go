package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	"github.com/Khan/genqlient/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/vitrine-go/vitrine/mockserver"
)

// A stub is a transport that costs next to nothing. It asks its origin for the
// answer to each document once, and repeats it whatever the variables.
type stub struct {
	origin  func(request []byte) ([]byte, error)
	mu      sync.RWMutex
	answers map[string][]byte
}

// stubAPI returns an API with Wake's limit whose answers come from origin.
func stubAPI(origin func(request []byte) ([]byte, error)) api {
	return api{"http://127.0.0.1:0/graphql", &stub{origin: origin, answers: map[string][]byte{}}, 500 * time.Millisecond}
}

var requestBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (s *stub) RoundTrip(request *http.Request) (*http.Response, error) {
	defer request.Body.Close()
	body := requestBuffers.Get().(*bytes.Buffer)
	defer requestBuffers.Put(body)
	body.Reset()
	if _, err := body.ReadFrom(request.Body); err != nil {
		return nil, err
	}
	answer, err := s.answer(body.Bytes())
	if err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode:    http.StatusOK,
		Header:        http.Header{"Content-Type": {"application/json"}},
		ContentLength: int64(len(answer)),
		Body:          &stubBody{answer},
		Request:       request,
	}, nil
}

func (s *stub) answer(request []byte) ([]byte, error) {
	document, _, _ := bytes.Cut(request, []byte(`","`)) // Every client here puts the query first.
	s.mu.RLock()
	answer := s.answers[string(document)]
	s.mu.RUnlock()
	if answer != nil {
		return answer, nil
	}
	answer, err := s.origin(request)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers[string(document)] = answer
	return answer, err
}

// A stubBody can only be read, like a socket's.
type stubBody struct{ rest []byte }

func (b *stubBody) Read(p []byte) (int, error) {
	n := copy(p, b.rest)
	if b.rest = b.rest[n:]; len(b.rest) == 0 {
		return n, io.EOF
	}
	return n, nil
}

func (*stubBody) Close() error { return nil }

// answeredBy is an origin that asks a mock.
func answeredBy(mock *mockserver.Server) func([]byte) ([]byte, error) {
	return func(body []byte) ([]byte, error) {
		request := httptest.NewRequest(http.MethodPost, "/graphql", bytes.NewReader(body))
		request.Header.Set("Content-Type", "application/json")
		identify(request)
		response := httptest.NewRecorder()
		mock.ServeHTTP(response, request)
		return response.Body.Bytes(), expect("the mock's status", response.Code, http.StatusOK)
	}
}

// askDirectly runs a request on a mock, with no client of note in between.
func askDirectly(ctx context.Context, mock *mockserver.Server, request graphql.Request, data any) error {
	return newBare(stubAPI(answeredBy(mock))).MakeRequest(ctx, &request, &graphql.Response{Data: data})
}

// answeredWith is an origin that has a value for each root field, under any alias.
func answeredWith(values map[string]json.RawMessage) func([]byte) ([]byte, error) {
	return func(body []byte) ([]byte, error) {
		var request struct{ Query string }
		if err := json.Unmarshal(body, &request); err != nil {
			return nil, err
		}
		document, err := parser.ParseQuery(&ast.Source{Input: request.Query})
		if err != nil {
			return nil, err
		}
		data := map[string]json.RawMessage{}
		for _, selection := range document.Operations[0].SelectionSet {
			field, ok := selection.(*ast.Field)
			if !ok || values[field.Name] == nil {
				return nil, fmt.Errorf("the stub has no answer for %s", request.Query)
			}
			data[field.Alias] = values[field.Name]
		}
		return json.Marshal(map[string]any{"data": data})
	}
}
