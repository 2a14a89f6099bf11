package vitrine

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/vitrine-go/vitrine/internal/answer"
)

// Errors to test for with [errors.Is]. A call can also fail with its context's error.
var (
	// ErrNoVisitor means that the context names neither a visitor nor the server.
	ErrNoVisitor = errors.New("vitrine: the context has no visitor; wrap the handler in vitrine.Middleware, " +
		"check that its source matches your proxy, or use vitrine.AsServer for a job")

	// ErrRateLimited means that the call did not run, because of the API's limit
	// or the client's. The error is also a [*RateLimitError].
	ErrRateLimited = errors.New("vitrine: rate limited")

	// ErrUnauthorized means that the API refused the store's token. It never means a customer's token.
	ErrUnauthorized = errors.New("vitrine: the API refused the store token; check Config.Token")

	// ErrOutcomeUnknown means that a mutation left and no verdict came back. It
	// may have been applied. The error also matches its cause.
	ErrOutcomeUnknown = errors.New("vitrine: the mutation may or may not have been applied; read the state before you repeat it")

	// ErrClosed means that [Client.Close] was called.
	ErrClosed = errors.New("vitrine: the client is closed")
)

// A RateLimitError is a call that a limit kept from running. It matches [ErrRateLimited].
type RateLimitError struct {
	// RetryAfter is the least time until the visitor's next request can leave.
	RetryAfter time.Duration

	reason string
}

func (e *RateLimitError) Error() string {
	reason := ""
	if e.reason != "" {
		reason = ": " + e.reason
	}
	return fmt.Sprintf("%v%s; try again in %v", ErrRateLimited, reason, e.RetryAfter.Round(time.Millisecond))
}

// Is reports whether target is [ErrRateLimited].
func (e *RateLimitError) Is(target error) bool { return target == ErrRateLimited }

// A StatusError is an HTTP response with a failing status, or with a body that
// is not GraphQL, such as a proxy's error page. It never holds the body.
type StatusError struct {
	StatusCode  int
	ContentType string // The media type alone, or "" if there was none.

	graphQL bool
}

func (e *StatusError) Error() string {
	status := strings.TrimSpace(fmt.Sprintf("vitrine: the API answered %d %s", e.StatusCode, http.StatusText(e.StatusCode)))
	switch {
	case e.graphQL:
		return status
	case e.StatusCode/100 == 3:
		return status + "; redirects are not followed, so set Config.Endpoint to the final URL"
	case e.ContentType == "":
		return status + " with no content type, not a GraphQL response"
	}
	return fmt.Sprintf("%s with %s, not a GraphQL response", status, e.ContentType)
}

// A GraphQLError is one entry in the "errors" of an answer. A call's error
// joins all of them: [errors.As] finds the first, and [GraphQLErrors] lists them.
type GraphQLError struct {
	Message string // With the request's secrets masked.
	Code    string // From extensions.code, such as "TKN100".
	Path    []any  // Keys (string) and list indexes (int) into the caller's own data.
}

func (e *GraphQLError) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "vitrine: %.1000s", e.Message)
	if e.Code != "" {
		fmt.Fprintf(&text, " (%.100s)", e.Code)
	}
	separator := " at "
	for _, step := range e.Path {
		fmt.Fprint(&text, separator, step)
		separator = "."
	}
	return text.String()
}

// GraphQLErrors returns every [*GraphQLError] in err's tree, in the order of the answer.
func GraphQLErrors(err error) []*GraphQLError {
	switch e := err.(type) { //nolint:errorlint // This walks the tree, which errors.As does only to its first match.
	case *GraphQLError:
		return []*GraphQLError{e}
	case interface{ Unwrap() error }:
		return GraphQLErrors(e.Unwrap())
	case interface{ Unwrap() []error }:
		var all []*GraphQLError
		for _, inner := range e.Unwrap() {
			all = append(all, GraphQLErrors(inner)...)
		}
		return all
	}
	return nil
}

// HasCode reports whether any [*GraphQLError] in err's tree has the code.
func HasCode(err error, code string) bool {
	return slices.ContainsFunc(GraphQLErrors(err), func(e *GraphQLError) bool { return e.Code == code })
}

func publicErrors(entries []answer.Error) error {
	errs := make([]error, len(entries))
	for i, e := range entries {
		errs[i] = &GraphQLError{Message: e.Message, Code: e.Code(), Path: slices.Clone(e.Path)}
	}
	return join(errs...)
}

// join is [errors.Join], except that a lone error stays as it is.
func join(errs ...error) error {
	var only error
	for _, err := range errs {
		if err != nil && only != nil {
			return errors.Join(errs...)
		} else if err != nil {
			only = err
		}
	}
	return only
}
