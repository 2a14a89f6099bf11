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

// A retrier runs a call's retries in a go-retryablehttp loop. The lane is that loop's
// transport and owns all waiting, so a retry keeps its place and merges afresh.
//
// The loop never sees the real request, response or connection pool, which puts
// its habits of replaying, redirecting and closing idle connections out of reach.
type retrier struct {
	loop   retryablehttp.Client
	budget atomic.Int64
}

func newRetrier() *retrier {
	r := new(retrier)
	r.budget.Store(retryReserve)
	r.loop = retryablehttp.Client{
		HTTPClient: &http.Client{Transport: laneTransport{}},
		RetryMax:   maxAttempts - 2, // The loop begins with the first retry.
		Backoff:    func(_, _ time.Duration, _ int, _ *http.Response) time.Duration { return 0 },
		CheckRetry: func(ctx context.Context, _ *http.Response, _ error) (bool, error) {
			return r.shouldRetry(attemptsIn(ctx)), nil
		},
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	return r
}

// attempts are those that a call has made.
type attempts struct {
	call  *call
	count int
	last  outcome
}

type attemptsKey struct{}

func attemptsIn(ctx context.Context) *attempts { return ctx.Value(attemptsKey{}).(*attempts) }

// run makes the first attempt outside the loop, which nearly no call needs and each would pay for.
func (r *retrier) run(c *call) outcome {
	r.adjustBudget(retryEarning)
	first := attempts{call: c}
	if first.next(); !r.shouldRetry(&first) {
		return first.last
	}
	return r.retry(first)
}

func (r *retrier) retry(a attempts) outcome {
	// The lane watches the caller's context. If the loop did too, it would drop the last outcome.
	ctx := context.WithValue(context.Background(), attemptsKey{}, &a)
	standIn := &http.Request{Method: http.MethodPost, URL: &url.URL{Scheme: "lane"}}
	_, _ = r.loop.Do(&retryablehttp.Request{Request: standIn.WithContext(ctx)}) //nolint:bodyclose // It has no body.
	return a.last
}

// shouldRetry is the one place that decides a retry.
func (r *retrier) shouldRetry(a *attempts) bool {
	if a.count == maxAttempts {
		return false
	}
	switch a.last.verdict {
	case throttled: // Free: the lane's pause already bounds these.
		return true
	case unsent:
		return r.adjustBudget(-retryCost)
	case interrupted:
		return !a.call.document.Mutation && r.adjustBudget(-retryCost)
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

// laneTransport makes the next attempt of its request's call, which keeps the outcome.
type laneTransport struct{}

func (laneTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	attemptsIn(request.Context()).next()
	return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody}, nil
}

func (a *attempts) next() {
	result := a.call.attempt(a.last.outage())
	if result.verdict == withdrawn {
		result.err = a.explainWithdrawal(result.err)
	} else if a.count > 0 && result.origin == OriginAPI {
		a.call.info.Retries++
	}
	a.count++
	a.last = result
}

// explainWithdrawal keeps the failure that the call was waiting to retry.
func (a *attempts) explainWithdrawal(cause error) error {
	limited, failure := errors.Is(cause, ErrRateLimited), a.last.failure()
	if limited && failure != nil { // An outage must not read as a limit.
		return failure
	}
	a.call.info.Refused = limited
	return join(cause, failure)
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
