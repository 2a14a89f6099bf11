package engine

import (
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// An Error fails one field. The engine adds its path and locations.
type Error struct {
	Message string
	Code    string // extensions.code, left out when empty
}

func (e Error) Error() string { return e.Message }

// A Refusal is the whole answer to a request that did not run.
// Its Body may be shared and must not be changed.
type Refusal struct {
	Status int
	Body   []byte
}

// CodeCeiling marks a request that passed one of the mock's own ceilings.
const CodeCeiling = "MOCK_CEILING"

// HotChocolate's codes.
const (
	codeSyntax          = "HC0011"
	codeInvalidVariable = "HC0016"
	codeNonNull         = "HC0018"
)

// A problem is one entry of an answer's "errors".
type problem struct {
	Message    string              `json:"message"`
	Locations  []gqlerror.Location `json:"locations,omitempty"`
	Path       []any               `json:"path,omitempty"`
	Extensions extensions          `json:"extensions,omitzero"`
}

type extensions struct {
	Code     string `json:"code,omitempty"`
	Variable string `json:"variable,omitempty"`
}

func newProblem(err Error, at ...*ast.Position) problem {
	p := problem{Message: err.Message, Extensions: extensions{Code: err.Code}}
	for _, position := range at {
		p.Locations = append(p.Locations, gqlerror.Location{Line: position.Line, Column: position.Column})
	}
	return p
}

// errorsBody returns an answer that has errors and no data.
func errorsBody(problems ...problem) []byte {
	body, _ := json.Marshal(map[string][]problem{"errors": problems}) // strings and ints cannot fail
	return body
}

func refuse(status int, problems ...problem) *Refusal {
	return &Refusal{Status: status, Body: errorsBody(problems...)}
}

func invalid(message string) *Refusal {
	return refuse(http.StatusBadRequest, problem{Message: message})
}

func ceilingProblem(format string, ceiling int) problem {
	return newProblem(Error{Message: fmt.Sprintf(format, ceiling), Code: CodeCeiling})
}

func overCeiling(format string, ceiling int) *Refusal {
	return refuse(http.StatusBadRequest, ceilingProblem(format, ceiling))
}
