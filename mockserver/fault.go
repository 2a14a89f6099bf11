package mockserver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
)

// A Fault is a misbehaviour of the API, and the requests that meet it. With only
// its Kind set it strikes every request that it can.
//
// Jitter acts before the limiter, and the rest only on requests that the limiter
// admits. Delays add up. Of the other kinds, a request meets the first that strikes.
type Fault struct {
	Kind FaultKind
	// Fields restricts the fault to requests with one of these root fields.
	Fields []string
	// Skip spares so many matching requests first.
	Skip int
	// Count ends the fault after so many strikes. Zero sets no end.
	Count int `config:"nonzero"`
	// Probability is the chance that a matching request is struck. Zero means always.
	Probability float64 `config:"nonzero"`

	// Delay is the length of Latency, the most of Jitter, and how long Hang waits
	// before it resets the connection (ten minutes by default).
	Delay time.Duration
	// Status is that of ServerError (503 by default) or HTMLPage (502).
	Status int
	// RetryAfter is sent as written with TooManyRequests, ServerError or HTMLPage.
	RetryAfter string
	// Code and Message are those of RequestError or FieldError.
	Code    string
	Message string
	// AfterRun makes ServerError, HTMLPage, Hang or RequestError hide the answer
	// of a request that did run, so that a mutation applies.
	AfterRun bool
}

// A FaultKind is what a Fault does.
type FaultKind string

// The kinds of fault.
const (
	Latency         FaultKind = "latency"           // the answer comes Delay later
	Jitter          FaultKind = "jitter"            // the request arrives up to Delay later
	TooManyRequests FaultKind = "too-many-requests" // a 429, whatever the limiter says
	ServerError     FaultKind = "server-error"      // a 5xx in plain text
	HTMLPage        FaultKind = "html-page"         // a proxy's error page, with any status
	CutBody         FaultKind = "cut-body"          // the request runs, and its answer stops halfway
	Hang            FaultKind = "hang"              // no answer
	ResetBefore     FaultKind = "reset-before"      // the connection is reset, and the request has not run
	ResetAfter      FaultKind = "reset-after"       // the request runs, and then the connection is reset
	RequestError    FaultKind = "request-error"     // a GraphQL error with no path and no data
	FieldError      FaultKind = "field-error"       // a GraphQL error with a path, on Fields or else the first root field
	ExpiredSession  FaultKind = "expired-session"   // TKN100, for a request that passes a customerAccessToken
	SilentNonAdd    FaultKind = "silent-non-add"    // an add to cart succeeds and adds nothing
	DeclinedPayment FaultKind = "declined-payment"  // checkoutComplete fails, and the cart stays open
)

var faultKinds = []FaultKind{
	Latency, Jitter, TooManyRequests, ServerError, HTMLPage, CutBody, Hang, ResetBefore, ResetAfter,
	RequestError, FieldError, ExpiredSession, SilentNonAdd, DeclinedPayment,
}

// complete checks the fault and fills in its defaults.
func (f Fault) complete() (Fault, error) {
	// A setting that the kind ignores would make a test pass for the wrong reason.
	onlyFor := func(key string, set bool, kinds ...FaultKind) error {
		if set && !slices.Contains(kinds, f.Kind) {
			return fmt.Errorf("%s: means nothing to %s, only to %v", key, f.Kind, kinds)
		}
		return nil
	}
	err := cmp.Or(
		oneOf("kind", f.Kind, faultKinds...),
		within("skip", f.Skip, 0, maxLimit),
		within("count", f.Count, 0, maxLimit),
		within("probability", f.Probability, 0, 1),
		within("delay", f.Delay, 0, maxDuration),
		onlyFor("delay", f.Delay != 0, Latency, Jitter, Hang),
		onlyFor("status", f.Status != 0, ServerError, HTMLPage),
		onlyFor("retry-after", f.RetryAfter != "", TooManyRequests, ServerError, HTMLPage),
		onlyFor("code", f.Code != "", RequestError, FieldError),
		onlyFor("message", f.Message != "", RequestError, FieldError),
		onlyFor("after-run", f.AfterRun, ServerError, HTMLPage, Hang, RequestError),
	)
	if err != nil {
		return f, err
	}
	if len(f.RetryAfter) > maxRecordedText || strings.ContainsFunc(f.RetryAfter, unicode.IsControl) {
		return f, fmt.Errorf("retry-after: must be one line of at most %d bytes", maxRecordedText)
	}
	f.Fields = slices.Clone(f.Fields)
	switch f.Kind {
	case Latency, Jitter:
		if f.Delay == 0 {
			err = fmt.Errorf("delay: %s needs one, such as 200ms", f.Kind)
		}
	case Hang:
		f.Delay = cmp.Or(f.Delay, 10*time.Minute)
	case ServerError:
		f.Status = cmp.Or(f.Status, 503)
		err = within("status", f.Status, 500, 599)
	case HTMLPage:
		f.Status = cmp.Or(f.Status, 502)
		err = within("status", f.Status, 200, 599)
	case RequestError, FieldError:
		f.Code = cmp.Or(f.Code, "MOCK_FAULT")
		f.Message = cmp.Or(f.Message, "Unexpected Execution Error")
	case SilentNonAdd:
		f.defaultFields("createCheckout", "checkoutAddProduct")
	case DeclinedPayment:
		f.defaultFields("checkoutComplete")
	}
	return f, err
}

func (f *Fault) defaultFields(fields ...string) {
	if len(f.Fields) == 0 {
		f.Fields = fields
	}
}

// matches keeps a fault's count from being spent on a request that it cannot affect.
func (f *Fault) matches(c *call) bool {
	switch f.Kind {
	case FieldError:
		return slices.ContainsFunc(c.fields, f.covers)
	case ExpiredSession:
		return f.coversOne(c, func(_ string, args engine.Args) bool { return args.String("customerAccessToken") != "" })
	case SilentNonAdd:
		return f.coversOne(c, func(field string, args engine.Args) bool {
			return field != "createCheckout" || len(engine.Items[engine.Args](args, "products")) > 0
		})
	default:
		return len(f.Fields) == 0 || slices.ContainsFunc(c.fields, f.covers)
	}
}

func (f *Fault) covers(field string) bool {
	return len(f.Fields) == 0 || slices.Contains(f.Fields, field)
}

// coversOne reports whether the fault covers a root field of c that it would affect.
func (f *Fault) coversOne(c *call, affected func(field string, args engine.Args) bool) bool {
	if c.op == nil {
		return false
	}
	for field, args := range c.op.Arguments() {
		if f.covers(field) && affected(field, args) {
			return true
		}
	}
	return false
}

// runs reports whether a request that meets the fault is executed.
func (f *Fault) runs() bool {
	switch f.Kind {
	case TooManyRequests, ResetBefore, ServerError, HTMLPage, Hang, RequestError:
		return f.AfterRun
	default:
		return true
	}
}
