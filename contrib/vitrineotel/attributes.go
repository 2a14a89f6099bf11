package vitrineotel

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.opentelemetry.io/otel/attribute"
	semconv "go.opentelemetry.io/otel/semconv/v1.45.0"

	"github.com/vitrine-go/vitrine"
)

const (
	originKey    = attribute.Key("vitrine.call.origin")
	laneTimeKey  = attribute.Key("vitrine.call.lane.duration")
	wireTimeKey  = attribute.Key("vitrine.call.wire.duration")
	retriesKey   = attribute.Key("vitrine.call.retries")
	mergedKey    = attribute.Key("vitrine.call.merged")
	errorCodeKey = attribute.Key("vitrine.error.code")
	callsKey     = attribute.Key("vitrine.request.calls")
	laneKey      = attribute.Key("vitrine.lane.type")
)

const (
	// other is OpenTelemetry's value for what is outside a known set.
	other = "_OTHER"

	canceled  = "canceled"
	transport = "transport"

	maxNames, maxNameLength = 256, 100
)

// labels are the attributes that metrics may carry. A zero field is left out.
type labels struct {
	operation
	origin    vitrine.Origin
	errorType string
	lane      string
	status    int
}

// withLabels returns a copy of base with the labels added.
func withLabels(base []attribute.KeyValue, l labels) []attribute.KeyValue {
	all := append(make([]attribute.KeyValue, 0, len(base)+4), base...)
	add := func(key attribute.Key, value string) {
		if value != "" {
			all = append(all, key.String(value))
		}
	}
	add(semconv.GraphQLOperationTypeKey, l.kind)
	add(semconv.GraphQLOperationNameKey, l.name)
	add(originKey, string(l.origin))
	add(semconv.ErrorTypeKey, l.errorType)
	add(laneKey, l.lane)
	if l.status != 0 {
		all = append(all, semconv.HTTPResponseStatusCode(l.status))
	}
	return all
}

// An operation is zero if its document could not be read.
type operation struct{ kind, name string }

func kindOf(mutation bool) string {
	if mutation {
		return "mutation"
	}
	return "query"
}

func (o operation) spanName() string {
	if o.name == "" || o.name == other {
		return cmp.Or(o.kind, "GraphQL Operation")
	}
	return o.kind + " " + o.name
}

// names admits the first operation names that it sees, since a program can make up any number.
type names struct {
	mu       sync.Mutex
	admitted map[string]string
}

func (n *names) describe(op vitrine.Operation) operation {
	if len(op.Fields) == 0 {
		return operation{}
	}
	return operation{kind: kindOf(op.Mutation), name: n.admit(op.Name)}
}

func (n *names) admit(name string) string {
	if name == "" {
		return ""
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if kept, ok := n.admitted[name]; ok {
		return kept
	}
	if len(n.admitted) == maxNames || len(name) > maxNameLength {
		return other
	}
	if n.admitted == nil {
		n.admitted = map[string]string{}
	}
	name = strings.Clone(name) // Or it would keep its whole document alive.
	n.admitted[name] = name
	return name
}

// errorCode matches the shape of the API's codes, such as TKN100, and not what else a server may put there.
var errorCode = regexp.MustCompile(`^[A-Z][A-Z_]{0,39}[0-9]{0,4}$`)

// callDetails returns the attributes that only a call's span has.
func callDetails(call vitrine.CallInfo) []attribute.KeyValue {
	details := []attribute.KeyValue{
		laneTimeKey.Float64(call.InLane.Seconds()),
		wireTimeKey.Float64(call.OnWire.Seconds()),
		retriesKey.Int(call.Retries),
		mergedKey.Bool(call.Merged),
	}
	if first, ok := errors.AsType[*vitrine.GraphQLError](call.Err); ok && errorCode.MatchString(first.Code) {
		details = append(details, errorCodeKey.String(first.Code))
	}
	return details
}

func requestLabels(request vitrine.RequestInfo) labels {
	l := labels{operation: operation{kind: kindOf(request.Mutation)}, lane: "visitor", status: request.StatusCode}
	if request.AsServer {
		l.lane = "server"
	}
	switch l.errorType = errorType(request.Err); {
	case l.status >= http.StatusBadRequest:
		l.errorType = strconv.Itoa(l.status)
	case l.status == 0 && l.errorType == other:
		l.errorType = transport
	}
	return l
}

type knownError struct {
	err  error
	name string
}

// knownErrors are in order of precedence, as one error can match several.
var knownErrors = []knownError{
	{vitrine.ErrOutcomeUnknown, "outcome_unknown"},
	{vitrine.ErrRateLimited, "rate_limited"},
	{vitrine.ErrUnauthorized, "unauthorized"},
	{vitrine.ErrNoVisitor, "no_visitor"},
	{vitrine.ErrClosed, "closed"},
	{context.Canceled, canceled},
	{context.DeadlineExceeded, "timeout"},
	{io.ErrUnexpectedEOF, transport},
	{io.EOF, transport},
}

// errorType returns the value of error.type, or "" for no error.
func errorType(err error) string {
	if err == nil {
		return ""
	}
	if i := slices.IndexFunc(knownErrors, func(known knownError) bool { return errors.Is(err, known.err) }); i >= 0 {
		return knownErrors[i].name
	}
	status, hasStatus := errors.AsType[*vitrine.StatusError](err)
	_, isNetwork := errors.AsType[net.Error](err)
	switch {
	case hasStatus && status.StatusCode >= http.StatusMultipleChoices:
		return strconv.Itoa(status.StatusCode)
	case hasStatus:
		return "invalid_response"
	case vitrine.GraphQLErrors(err) != nil:
		return "graphql"
	case isNetwork:
		return transport
	}
	return other
}
