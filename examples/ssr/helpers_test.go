package main

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
	"github.com/vitrine-go/vitrine/storefront"
)

const (
	origin      = "https://loja.example"
	lampPath    = "/produto/abajur-ipe-edicao-especial-1001"
	lampVariant = "100101"
)

// A site is the store and its mock, in memory and with default settings.
type site struct {
	t       *testing.T
	mock    *mockserver.Server
	client  *vitrine.Client
	handler http.Handler
}

// withSite runs test on a fake clock.
func withSite(t *testing.T, test func(*testing.T, *site), options ...mockserver.Option) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		mock := mockserver.Start(t, append(options, mockserver.InMemory())...)
		client, err := vitrine.New(vitrine.Config{Token: mockserver.DefaultToken, Endpoint: mock.Endpoint(), Transport: mock.Transport()})
		require.NoError(t, err)
		defer client.Close()
		test(t, &site{t, mock, client, (&store{shop: storefront.New(client)}).handler()})
	})
}

// RoundTrip stands for a proxy on the store's machine.
func (s *site) RoundTrip(r *http.Request) (*http.Response, error) {
	received := httptest.NewRequestWithContext(r.Context(), r.Method, r.URL.String(), r.Body)
	received.Header, received.RemoteAddr = r.Header, "127.0.0.1:4000"
	w := httptest.NewRecorder()
	s.handler.ServeHTTP(w, received)
	response := w.Result()
	response.Request = r
	return response, nil
}

func (s *site) inject(fault mockserver.Fault) { require.NoError(s.t, s.mock.AddFault(fault)) }

// requestsDuring counts the requests that reach the API.
func (s *site) requestsDuring(f func()) int {
	before := s.mock.Totals().Requests
	f()
	return s.mock.Totals().Requests - before
}

// A shopper keeps cookies and follows redirects, as a browser does.
type shopper struct {
	t      *testing.T
	base   string
	client *http.Client
	header http.Header
}

func newShopper(t *testing.T, base, address string, transport http.RoundTripper) *shopper {
	jar, _ := cookiejar.New(nil)
	return &shopper{t, base, &http.Client{Jar: jar, Transport: transport}, http.Header{"X-Forwarded-For": {address}}}
}

func (s *site) shopper() *shopper { return newShopper(s.t, origin, "203.0.113.7", s) }

type page struct {
	status     int
	path, body string
	header     http.Header
}

func (s *shopper) get(path string) page { return s.send(http.MethodGet, path, "") }

// post takes the form's names and values in turn.
func (s *shopper) post(path string, pairs ...string) page {
	form := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		form.Add(pairs[i], pairs[i+1])
	}
	return s.send(http.MethodPost, path, form.Encode())
}

// send does not stop the test, so that goroutines can call it.
func (s *shopper) send(method, path, form string) page {
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.base+path, strings.NewReader(form))
	if err != nil {
		s.t.Error(err)
		return page{}
	}
	request.Header = s.header.Clone()
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := s.client.Do(request)
	if err != nil {
		s.t.Error(err)
		return page{}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Error(err)
	}
	return page{response.StatusCode, response.Request.URL.RequestURI(), string(body), response.Header}
}

func (s *shopper) stopAtRedirects() *shopper {
	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return s
}

func (s *shopper) addLamp() page { return s.post("/carrinho/adicionar", "variante", lampVariant) }

func (s *shopper) logIn(more ...string) page {
	return s.post("/entrar", append(more, "email", shopdata.CustomerEmail, "senha", shopdata.CustomerPassword)...)
}

// reachPayment goes as far as the last button, and returns the total on that page.
func (s *shopper) reachPayment(method string) (total string) {
	s.addLamp()
	p := s.logIn("voltar", "/checkout/endereco")
	p = s.post(p.path, "endereco", p.field(s.t, "endereco"))
	p = s.post(p.path, "frete", p.field(s.t, "frete"))
	p = s.post(p.path, "forma", p.find(s.t, `name="forma" value="([^"]*)"[^>]*>`+method))
	return p.field(s.t, "total")
}

func (p page) field(t *testing.T, name string) string {
	t.Helper()
	return p.find(t, `name="`+name+`" value="([^"]*)"`)
}

func (p page) find(t *testing.T, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(p.body)
	require.NotNil(t, match, "%s has no %s:\n%s", p.path, pattern, p.body)
	return html.UnescapeString(match[1])
}

func (p page) shows(t *testing.T, status int, texts ...string) {
	t.Helper()
	assert.Equal(t, status, p.status, p.path)
	for _, text := range texts {
		assert.Contains(t, p.body, text, p.path)
	}
}
