// Package answer reads and writes the envelope of a GraphQL response. It
// validates the data but leaves it undecoded, for the caller's own types.
package answer

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/vitrine-go/vitrine/internal/codec"
)

// Codes of the API that the client acts on.
const (
	CodeBadStoreToken    = "AUTH_NOT_AUTHENTICATED"
	CodeBadCustomerToken = "TKN100"
)

// An Answer has data, errors or both.
type Answer struct {
	Data     []byte // A JSON object, or nil.
	NullData bool   // "data" was null, not absent: execution began and failed.
	Errors   []Error
}

// An Error is one entry of "errors".
type Error struct {
	Message    string          `json:"message"`
	Locations  []Location      `json:"locations,omitempty"`
	Path       []any           `json:"path,omitempty"` // Strings and ints.
	Extensions json.RawMessage `json:"extensions,omitempty"`
}

// A Location is a place in the document that was sent.
type Location struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// Parse reports false if body is not a GraphQL response. Data is a slice of body.
func Parse(body []byte) (a Answer, ok bool) {
	// Nearly every answer is data alone, which the faster validator can confirm.
	if rest, found := bytes.CutPrefix(bytes.TrimSpace(body), []byte(`{"data":`)); found && bytes.HasSuffix(rest, []byte("}}")) {
		if data := rest[:len(rest)-1]; data[0] == '{' && codec.Valid(data) {
			return Answer{Data: data}, true
		}
	}

	var data, errs []byte
	err := codec.Members(body, func(name, value []byte) {
		switch string(name) {
		case "data":
			data = value
		case "errors":
			errs = value
		}
	})
	switch {
	case err != nil:
		return Answer{}, false
	case data == nil:
	case data[0] == '{':
		a.Data = data
	case data[0] == 'n':
		a.NullData = true
	default:
		return Answer{}, false
	}
	if errs != nil {
		if a.Errors, ok = parseErrors(errs); !ok {
			return Answer{}, false
		}
	}
	return a, a.Data != nil || len(a.Errors) > 0
}

func parseErrors(list []byte) (errs []Error, ok bool) {
	if codec.Unmarshal(list, &errs) != nil {
		return nil, false
	}
	for _, e := range errs {
		if e.Message == "" && e.Code() == "" {
			return nil, false
		}
		for i, step := range e.Path {
			if index, isNumber := step.(float64); isNumber {
				e.Path[i] = int(index)
			}
		}
	}
	return errs, true
}

// Body returns the answer as a response body.
func (a Answer) Body() []byte {
	var errs []byte
	if len(a.Errors) > 0 {
		list, _ := json.Marshal(a.Errors) // Every part came from valid JSON.
		errs = slices.Concat([]byte(`"errors":`), list)
	}
	data := a.Data
	if a.NullData {
		data = []byte("null")
	}
	switch {
	case data == nil:
		return slices.Concat([]byte("{"), errs, []byte("}"))
	case errs == nil:
		return slices.Concat([]byte(`{"data":`), data, []byte("}"))
	}
	return slices.Concat([]byte("{"), errs, []byte(`,"data":`), data, []byte("}"))
}

// Find returns the first error with the code.
func (a Answer) Find(code string) (Error, bool) {
	for _, e := range a.Errors {
		if e.Code() == code {
			return e, true
		}
	}
	return Error{}, false
}

// Rejected reports whether the errors show that the server turned the request
// down before it ran anything. Absent data is not enough: HotChocolate also
// leaves it out after a crash or a timeout in mid-execution.
func (a Answer) Rejected() bool {
	if a.Data != nil || a.NullData {
		return false
	}
	return !slices.ContainsFunc(a.Errors, func(e Error) bool { return !e.blamesRequest() })
}

// Crashed reports whether HotChocolate gave up, on an exception or its own
// timeout, before a root field had its result.
func (a Answer) Crashed() bool {
	return slices.ContainsFunc(a.Errors, func(e Error) bool {
		return len(e.Path) <= 1 && (e.Code() == "HC0045" || strings.HasPrefix(e.Message, "Unexpected Execution Error"))
	})
}

// requestErrorCodes are the codes for bad syntax, documents and variables.
var requestErrorCodes = []string{
	"HC0011", "HC0014", "HC0016", "HC0017", "HC0018",
	"EXEC_INVALID_TYPE", "EXEC_NON_NULL_VIOLATION", "GRAPHQL_PARSE_FAILED", "GRAPHQL_VALIDATION_FAILED",
}

func (e Error) blamesRequest() bool {
	return slices.Contains(requestErrorCodes, e.Code()) ||
		e.extension("variable") != "" || e.extension("specifiedBy") != "" ||
		len(e.Path) == 0 && (len(e.Locations) > 0 || strings.HasPrefix(e.Message, "Variable "))
}

// Code returns extensions.code, or "".
func (e Error) Code() string { return e.extension("code") }

func (e Error) extension(key string) (text string) {
	_ = codec.Members(e.Extensions, func(name, value []byte) { // Extensions are optional.
		if string(name) == key && codec.Unmarshal(value, &text) != nil {
			text = string(value)
		}
	})
	return text
}

var apiCode = regexp.MustCompile(`^([A-Z]{2,4}\d{3,4}|` + CodeBadStoreToken + `)$`)

// Rewrite returns the error with change applied to its message and to every
// string in its extensions, except for a code of the API, which callers act on.
func (e Error) Rewrite(change func(string) string) Error {
	e.Message = change(e.Message)
	if e.Extensions != nil {
		e.Extensions = codec.MapStrings(e.Extensions, func(path []string, text string) string {
			if len(path) == 1 && path[0] == "code" && apiCode.MatchString(text) {
				return text
			}
			return change(text)
		})
	}
	return e
}
