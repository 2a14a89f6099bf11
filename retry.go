package vitrine

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	maxAttempts = 4

	// The retry budget, in hundredths of a retry. It keeps an outage from multiplying the load.
	retryCost    = 100
	retryEarning = 15
	retryReserve = 100 * retryCost
)

// A retrier runs each call's go-retryablehttp loop. The lane is that loop's
// transport and owns all waiting, so a retry keeps its place and merges afresh.
//
// The loop never sees the real request, response or connection pool, which puts
// its habits of replaying, redirecting and closing idle connections out of reach.
type retrier struct {
	client retryablehttp.Client
	budget atomic.Int64
}

func newRetrier() *retrier {
	r := new(retrier)
	r.budget.Store(retryReserve)
	r.client = retryablehttp.Client{
		HTTPClient: &http.Client{Transport: laneTransport{}},
		RetryMax:   maxAttempts - 1,
		Backoff:    func(_, _ time.Duration, _ int, _ *http.Response) time.Duration { return 0 },
		CheckRetry: func(ctx context.Context, _ *http.Response, _ error) (bool, error) {
			return r.shouldRetry(ctx.(*loop)), nil
		},
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	return r
}

// A loop is one call's run of attempts, and the context of the request that stands
// for it. It is never done: the lane watches the caller's context, and
// go-retryablehttp would drop the last outcome.
type loop struct {
	context.Context
	request  *http.Request
	response http.Response

	call     *call
	attempts int
	last     outcome
}

var loops = sync.Pool{New: func() any {
	l := &loop{Context: context.Background(), response: http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody}}
	l.request = (&http.Request{Method: http.MethodPost, URL: &url.URL{Scheme: "lane"}, Header: http.Header{}}).WithContext(l)
	return l
}}

func (r *retrier) run(c *call) outcome {
	r.adjustBudget(retryEarning)
	l := loops.Get().(*loop)
	l.call = c
	_, _ = r.client.Do(&retryablehttp.Request{Request: l.request}) //nolint:bodyclose // The response is a stand-in.
	result := l.last
	l.call, l.attempts, l.last = nil, 0, outcome{}
	loops.Put(l)
	return result
}

// shouldRetry is the one place that decides a retry.
func (r *retrier) shouldRetry(l *loop) bool {
	if l.attempts == maxAttempts {
		return false
	}
	switch l.last.verdict {
	case throttled: // Free: the lane's pause already bounds these.
		return true
	case unsent:
		return r.adjustBudget(-retryCost)
	case interrupted:
		return !l.call.document.Mutation && r.adjustBudget(-retryCost)
	default:
		return false
	}
}

// adjustBudget reports false, and changes nothing, if the budget cannot pay.
func (r *retrier) adjustBudget(change int64) bool {
	for {
		before := r.budget.Load()
		after := min(before+change, retryReserve)
		if after < 0 {
			return false
		}
		if after == before || r.budget.CompareAndSwap(before, after) {
			return true
		}
	}
}

// laneTransport makes one attempt. Its outcome stays with the loop.
type laneTransport struct{}

func (laneTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	l := request.Context().(*loop)
	result := l.call.attempt(l.last.outage())
	if result.verdict == withdrawn {
		result.err = l.explainWithdrawal(result.err)
	} else if l.attempts > 0 && result.origin == OriginAPI {
		l.call.info.Retries++
	}
	l.attempts++
	l.last = result
	return &l.response, nil
}

// explainWithdrawal keeps the failure that the call was waiting to retry.
func (l *loop) explainWithdrawal(cause error) error {
	limited := errors.Is(cause, ErrRateLimited)
	if failure := l.last.failure(); limited && failure != nil { // An outage must not read as a limit.
		return failure
	}
	l.call.info.Refused = limited
	return join(cause, l.last.failure())
}

// neverSent reports whether a transport's error proves that no connection was made.
func neverSent(err error) bool {
	operation, _ := errors.AsType[*net.OpError](err)
	return operation != nil && (operation.Op == "dial" || operation.Op == "proxyconnect") ||
		isA[*net.DNSError](err) || isA[*tls.CertificateVerificationError](err) ||
		isA[x509.UnknownAuthorityError](err) || isA[x509.HostnameError](err) || isA[x509.CertificateInvalidError](err)
}

func isA[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

var decimalSeconds = regexp.MustCompile(`^\+?(\d+\.?\d*|\.\d+)$`)

// retryAfter returns the longest wait that a response asks for, at most
// maxPause, or zero if it asks for none that can be used.
func retryAfter(header http.Header, now time.Time) (wait time.Duration) {
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent // The server's clock may differ from ours.
	}
	for _, value := range header.Values("Retry-After") {
		value = strings.TrimSpace(value)
		if decimalSeconds.MatchString(value) {
			seconds, _ := strconv.ParseFloat(value, 64) // Too large is +Inf.
			wait = max(wait, time.Duration(min(seconds, maxPause.Seconds())*float64(time.Second)))
		} else if date, err := http.ParseTime(strings.Replace(value, " UTC", " GMT", 1)); err == nil {
			wait = max(wait, min(date.Sub(now), maxPause))
		}
	}
	return wait
}
