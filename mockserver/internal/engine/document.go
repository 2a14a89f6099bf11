package engine

import (
	"errors"
	"net/http"
	"slices"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/core"
	"github.com/vektah/gqlparser/v2/validator/rules"
)

// maxReported is how many of a document's faults a refusal lists.
const maxReported = 20

// A document is one operation of a valid document, or the reason why there is none.
type document struct {
	refusal   *Refusal
	operation *ast.OperationDefinition
	switches  []string // the variables that @skip and @include read
	weight    uint32   // an estimate of the bytes held, plans included

	mu    sync.RWMutex
	plans map[string]*plan // by the values of switches
}

func (e *Engine) load(src source) *document {
	doc := &document{plans: map[string]*plan{}}
	var selections int
	selections, doc.refusal = e.analyse(src, doc)
	weight := 1024 + 32*len(src.query) + len(src.operationName)
	if doc.refusal != nil {
		weight += len(doc.refusal.Body)
	} else {
		weight += 256 * selections * min(1+len(doc.switches), maxPlans)
	}
	doc.weight = uint32(min(weight, cacheBytes+1))
	return doc
}

// analyse fills doc, and returns the number of selections with fragments written out.
func (e *Engine) analyse(src source, doc *document) (int, *Refusal) {
	parsed, err := parser.ParseQuery(&ast.Source{Input: src.query})
	if err != nil {
		syntax := newProblem(Error{Message: err.Error(), Code: codeSyntax})
		if located, ok := errors.AsType[*gqlerror.Error](err); ok {
			syntax.Message, syntax.Locations = located.Message, located.Locations
		}
		return 0, refuse(http.StatusBadRequest, syntax)
	}
	selections, refusal := measure(parsed)
	if refusal != nil {
		return 0, refusal
	}
	if refusal := e.validate(parsed, doc); refusal != nil {
		return 0, refusal
	}
	switch {
	case src.operationName != "":
		if doc.operation = parsed.Operations.ForName(src.operationName); doc.operation == nil {
			return 0, invalid("The document has no operation with the given operationName.")
		}
	case len(parsed.Operations) == 1:
		doc.operation = parsed.Operations[0]
	default:
		return 0, invalid("Without an operationName, the document must hold exactly one operation.")
	}
	if doc.operation.Operation == ast.Subscription {
		return 0, invalid("Subscriptions are not served.")
	}
	return selections, nil
}

// validate applies the specification's rules, and notes doc's switches on the same walk.
func (e *Engine) validate(parsed *ast.QueryDocument, doc *document) *Refusal {
	all := rules.NewDefaultRules()
	all.AddRule("CustomScalars", func(on *validator.Events, report validator.AddErrFunc) {
		on.OnValue(func(_ *validator.Walker, value *ast.Value) {
			if err := e.checkLiteral(value); err != nil {
				report(validator.Message("Invalid value: %s.", err), core.At(value.Position))
			}
		})
	})
	all.AddRule("Switches", func(on *validator.Events, _ validator.AddErrFunc) {
		on.OnDirective(func(_ *validator.Walker, directive *ast.Directive) {
			if value := condition(directive); value != nil && value.Kind == ast.Variable {
				doc.switches = append(doc.switches, value.Raw)
			}
		})
	})
	faults := validator.ValidateWithRules(e.schema, parsed, all)
	slices.Sort(doc.switches)
	doc.switches = slices.Compact(doc.switches)
	if len(faults) == 0 {
		return nil
	}
	problems := make([]problem, min(len(faults), maxReported))
	for i := range problems {
		problems[i] = problem{Message: faults[i].Message, Locations: faults[i].Locations}
	}
	return refuse(http.StatusBadRequest, problems...)
}

// condition returns the "if" of a @skip or @include, and nil for other directives.
func condition(directive *ast.Directive) *ast.Value {
	if directive.Name != "skip" && directive.Name != "include" {
		return nil
	}
	if arg := directive.Arguments.ForName("if"); arg != nil {
		return arg.Value
	}
	return nil
}
