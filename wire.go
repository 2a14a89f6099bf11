package vitrine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/vitrine-go/vitrine/internal/redact"
)

const (
	maxAnswerBytes = 32 << 20
	// drainTimeout bounds the wait for the body of a 429, whose verdict is already known.
	drainTimeout = 100 * time.Millisecond
)

var errAnswerTooLarge = errors.New("vitrine: the answer is over the ceiling of 32 MiB; ask for fewer items or fields")

// A wire speaks HTTP to the API.
type wire struct {
	client    context.Context // Done once the client is closed.
	endpoint  url.URL
	token     string
	transport http.RoundTripper
	close     func()
}

func newWire(client context.Context, config Config) *wire {
	endpoint, _ := url.Parse(config.Endpoint) // The config has been checked.
	w := &wire{client: client, endpoint: *endpoint, token: config.Token, transport: config.Transport, close: func() {}}
	if w.transport == nil {
		pool := newTransport(client)
		w.transport, w.close = pool, pool.CloseIdleConnections
	}
	return w
}

// A passage is the parts of one request, in one allocation.
type passage struct {
	slot   *slot[*call]
	url    url.URL
	body   bytes.Reader
	values [5]string
	trace  httptrace.ClientTrace

	sought, connected atomic.Bool
}

// post sends one request, once, and reads its whole answer into received, to which the outcome may refer.
func (w *wire) post(s *slot[*call], body []byte, timeout time.Duration, received *buffer) (result outcome, status int) {
	ctx, cancel := context.WithTimeout(w.client, timeout)
	defer cancel()
	p := &passage{slot: s}
	response, err := w.transport.RoundTrip(w.request(ctx, p, body))
	if err != nil {
		result = w.failed(ctx, s, timeout, err)
		// The trace has the last word: a dial error may follow a try that did send.
		if !p.connected.Load() && (p.sought.Load() || neverSent(err)) {
			result.verdict = unsent
		}
		s.failed(result.verdict != unsent && ctx.Err() != nil)
		return result, 0
	}
	if response.Body == nil { // As http.Client allows of a custom transport.
		response.Body = http.NoBody
	}
	defer response.Body.Close()

	if status = response.StatusCode; status == http.StatusTooManyRequests {
		pause := s.throttled(retryAfter(response.Header, time.Now()))
		defer time.AfterFunc(drainTimeout, cancel).Stop()
		_ = readAnswer(response, received) // Only so that the connection can be used again.
		return outcome{verdict: throttled, err: &RateLimitError{pause, "the API answered 429"}}, status
	}
	s.answered()
	if err := readAnswer(response, received); err != nil && (status < 300 || status >= 500) { // Other statuses are a verdict by themselves.
		return w.failed(ctx, s, timeout, err), status
	}
	return judge(response, received.bytes, s.riders[0].document.Mutation, func() *redact.Secrets { return w.secrets(s.riders...) }), status
}

// request has no GetBody and no Idempotency-Key: with either, net/http would resend it by itself, unpaced.
func (w *wire) request(ctx context.Context, p *passage, body []byte) *http.Request {
	p.url = w.endpoint
	p.body.Reset(body)
	p.values = [...]string{"application/json", "application/json", "vitrine-go", w.token, ""}
	header := http.Header{
		"Content-Type":     p.values[0:1:1],
		"Accept":           p.values[1:2:2],
		"User-Agent":       p.values[2:3:3],
		"Tcs-Access-Token": p.values[3:4:4],
	}
	if addr := p.slot.riders[0].caller.addr; addr.IsValid() {
		p.values[4] = addr.String()
		header[forwardedFor] = p.values[4:5:5]
	}
	p.trace.GetConn = func(string) {
		p.sought.Store(true)
		p.slot.connecting()
	}
	p.trace.GotConn = func(httptrace.GotConnInfo) { p.connected.Store(true) }
	p.trace.WroteRequest = func(httptrace.WroteRequestInfo) {
		p.connected.Store(true)
		p.slot.written()
	}
	request := http.Request{
		Method:        http.MethodPost,
		URL:           &p.url,
		Host:          p.url.Host,
		Proto:         "HTTP/1.1",
		ProtoMajor:    1,
		ProtoMinor:    1,
		Header:        header,
		Body:          io.NopCloser(&p.body),
		ContentLength: int64(len(body)),
	}
	return request.WithContext(httptrace.WithClientTrace(ctx, &p.trace))
}

// failed describes a request that got no whole response.
func (w *wire) failed(ctx context.Context, s *slot[*call], timeout time.Duration, cause error) outcome {
	switch {
	case w.client.Err() != nil:
		return outcome{verdict: unreadable, err: ErrClosed}
	case errors.Is(cause, errAnswerTooLarge):
		return outcome{verdict: unreadable, err: cause}
	case ctx.Err() != nil:
		cause = fmt.Errorf("no answer within %v: %w", timeout, ctx.Err())
	case strings.Contains(cause.Error(), "malformed"): // net/http quotes what it could not read.
		cause = errors.New("the response is not valid HTTP")
	}
	return outcome{verdict: interrupted, err: w.secrets(s.riders...).Error(fmt.Errorf("vitrine: the request failed: %w", cause))}
}

// secrets returns all that the calls' request must not leak.
func (w *wire) secrets(calls ...*call) *redact.Secrets {
	secrets := new(redact.Secrets)
	secrets.Add(w.token)
	for _, c := range calls {
		secrets.AddVariables(c.variables, c.document.SecretVariables)
		for _, literal := range c.document.SecretLiterals {
			secrets.Add(literal)
		}
	}
	return secrets
}

func readAnswer(response *http.Response, into *buffer) error {
	if response.ContentLength > maxAnswerBytes {
		return errAnswerTooLarge
	}
	err := into.readFrom(response.Body, maxAnswerBytes)
	if isA[*http.MaxBytesError](err) {
		return errAnswerTooLarge
	}
	return err
}
