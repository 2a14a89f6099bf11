package mockserver

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vitrine-go/vitrine/mockserver/internal/limit"
)

// A Policy is a rate limit, kept for each IPv4 address and each IPv6 /64. The
// zero Policy is Wake's limit under its strict reading: 0.5 s between arrivals.
type Policy struct {
	// Name labels the policy's refusals in the record. The default is its kind.
	Name string
	// Kind is Gap by default, or SlidingLog when Limit is set.
	Kind PolicyKind
	// Limit and Window are set together. The default is Wake's 240 in 120 s.
	// Concurrency has no window, and its default limit is 1.
	Limit  int
	Window time.Duration
	// Block is how long Penalty blocks an address. The default is two windows.
	Block time.Duration
	// Queue is how many excess requests from one address wait, in order, instead of failing.
	Queue int
	// Fields binds the policy to root fields. Without any, it covers the fields
	// that no policy names. A request must pass every policy that covers part of it.
	Fields []string
	// RetryAfter is the form of a 429's header. The default is RoundedUp.
	RetryAfter RetryAfterForm
}

// A PolicyKind is a limiter's algorithm.
type PolicyKind string

// The kinds of policy, with N for Limit and D for Window.
const (
	Gap            PolicyKind = "gap"             // arrivals at least D/N apart, with no tolerance
	Cost           PolicyKind = "cost"            // run time, at least D/N, fills a bucket of D; bursts pass
	Fixed          PolicyKind = "fixed"           // N a window, counted from the server's start or reset
	SlidingLog     PolicyKind = "sliding-log"     // N in any D
	SlidingCounter PolicyKind = "sliding-counter" // the same, estimated from two counters
	TokenBucket    PolicyKind = "token"           // a bucket of N, refilled at N per D
	Leaky          PolicyKind = "leaky"           // a queue of N, released evenly at N per D
	Concurrency    PolicyKind = "concurrency"     // N in flight
	Penalty        PolicyKind = "penalty"         // N a window, then blocked for Block
	NoLimit        PolicyKind = "none"            // admits everything; with Fields, exempts them
)

var policyKinds = []PolicyKind{Gap, Cost, Fixed, SlidingLog, SlidingCounter, TokenBucket, Leaky, Concurrency, Penalty, NoLimit}

// A RetryAfterForm is how a 429 states the wait.
type RetryAfterForm string

// The forms of Retry-After.
const (
	RoundedUp RetryAfterForm = "round-up" // whole seconds, never too few
	Truncated RetryAfterForm = "truncate" // whole seconds rounded down, so often 0
	HTTPDate  RetryAfterForm = "date"     // a date, rounded up
	Omitted   RetryAfterForm = "omit"     // no header
)

const (
	maxDuration = 365 * 24 * time.Hour
	maxLimit    = 1_000_000_000
	maxLogLimit = 1_000_000 // a sliding log keeps a time for each request
	maxQueue    = 10_000
)

// complete fills in the defaults and checks the result.
func (p Policy) complete() (Policy, error) {
	if p.Kind == "" && p.Limit != 0 {
		p.Kind = SlidingLog
	}
	p.Kind = cmp.Or(p.Kind, Gap)
	p.Name = cmp.Or(p.Name, string(p.Kind))
	p.RetryAfter = cmp.Or(p.RetryAfter, RoundedUp)
	mostLimit := maxLimit
	if p.Kind == SlidingLog {
		mostLimit = maxLogLimit
	}
	if err := cmp.Or(
		oneOf("kind", p.Kind, policyKinds...),
		oneOf("retry-after", p.RetryAfter, RoundedUp, Truncated, HTTPDate, Omitted),
		within("limit", p.Limit, 0, mostLimit),
		within("window", p.Window, 0, maxDuration),
		within("block", p.Block, 0, maxDuration),
		within("queue", p.Queue, 0, maxQueue),
	); err != nil {
		return p, err
	}
	switch {
	case p.Block != 0 && p.Kind != Penalty:
		return p, fmt.Errorf("block: only the penalty policy has one, not %s", p.Kind)
	case p.Kind == Concurrency || p.Kind == NoLimit:
		p.Limit = cmp.Or(p.Limit, 1)
	case p.Limit == 0 && p.Window == 0:
		p.Limit, p.Window = 240, 120*time.Second
	case p.Window == 0:
		return p, errors.New("window: needed with limit, as in limit 5 and window 10s")
	case p.Limit == 0:
		return p, errors.New("limit: needed with window, and at least 1")
	}
	if p.Kind == Penalty {
		p.Block = cmp.Or(p.Block, 2*p.Window)
	}
	return p, nil
}

func (p Policy) rule() limit.Rule {
	perWindow := map[PolicyKind]func(int, time.Duration) limit.Meter{
		Gap: limit.Gap, Cost: limit.Cost, Fixed: limit.Fixed, SlidingLog: limit.SlidingLog,
		SlidingCounter: limit.SlidingCounter, TokenBucket: limit.Token, Leaky: limit.Leaky,
		Concurrency: func(n int, _ time.Duration) limit.Meter { return limit.Concurrency(n) },
		Penalty:     func(n int, d time.Duration) limit.Meter { return limit.Penalty(n, d, p.Block) },
	}
	rule := limit.Rule{Fields: p.Fields, Queue: p.Queue}
	if meter := perWindow[p.Kind]; meter != nil {
		rule.New = func() limit.Meter { return meter(p.Limit, p.Window) }
	}
	return rule
}

// summary describes a complete policy on the live page.
func (p Policy) summary() string {
	var text string
	switch p.Kind {
	case NoLimit:
		text = "no limit"
	case Gap:
		text = fmt.Sprintf("%.6g s between arrivals", p.Window.Seconds()/float64(p.Limit))
	case Concurrency:
		text = fmt.Sprintf("%d in flight", p.Limit)
	case Penalty:
		text = fmt.Sprintf("%d in %g s, then blocked for %g s", p.Limit, p.Window.Seconds(), p.Block.Seconds())
	default:
		text = fmt.Sprintf("%d in %g s", p.Limit, p.Window.Seconds())
	}
	if p.Queue > 0 {
		text += fmt.Sprintf(", queue of %d", p.Queue)
	}
	if len(p.Fields) > 0 {
		text += ", on " + strings.Join(p.Fields, ", ")
	}
	return p.Name + ": " + text
}

func (f RetryAfterForm) header(now time.Time, wait time.Duration) string {
	const roundUp = time.Second - 1
	switch f {
	case Omitted:
		return ""
	case HTTPDate:
		return now.Add(wait + roundUp).UTC().Format(http.TimeFormat)
	case RoundedUp:
		wait += roundUp
	}
	return strconv.FormatInt(int64(wait/time.Second), 10)
}

func oneOf[T ~string](key string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s: %.40q is not one of %v", key, value, allowed)
}

func within[T cmp.Ordered](key string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%s: %v is not between %v and %v", key, value, least, most)
}
