// Package engine validates and executes GraphQL documents. It knows nothing of
// HTTP or of the shop.
//
// A document is parsed and validated once, and compiled to a plan in which
// fragments, directives and repeated fields are already resolved. Running a
// plan asks an [Object] for each field and writes JSON as it goes.
package engine

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"

	"github.com/maypok86/otter/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

// Ceilings on one request.
const (
	MaxDocumentBytes = 1 << 20
	MaxDepth         = 100      // of selections, through fragments, and of variables
	MaxSelections    = 100_000  // and values, in a document with every fragment written out
	MaxArgumentBytes = 32 << 20 // handed to resolvers, counting a variable at each use
	MaxAnswerBytes   = 32 << 20
	MaxErrors        = 1000
)

// cacheBytes bounds the memory that prepared documents hold, by estimate.
const cacheBytes = 128 << 20

// Config describes an engine.
type Config struct {
	Schema  *ast.Schema
	Scalars Scalars // a custom scalar that is not here accepts any value
	// Invent makes up a value for an [Unmodelled] field, which otherwise fails.
	Invent bool
}

// An Engine prepares operations against one schema. It is safe for concurrent use.
type Engine struct {
	schema    *ast.Schema
	scalars   Scalars
	invent    bool
	documents *otter.Cache[source, *document]
}

type source struct{ query, operationName string }

// New returns an engine.
func New(config Config) *Engine {
	return &Engine{
		schema:  config.Schema,
		scalars: config.Scalars,
		invent:  config.Invent,
		documents: otter.Must(&otter.Options[source, *document]{
			MaximumWeight: cacheBytes,
			Weigher:       func(_ source, d *document) uint32 { return d.weight },
			// Upkeep runs on the caller, so an engine has no goroutine and needs no closing.
			Executor: func(upkeep func()) { upkeep() },
		}),
	}
}

// Schema returns the engine's schema.
func (e *Engine) Schema() *ast.Schema { return e.schema }

// An Operation is a valid operation with its variables, ready to execute.
type Operation struct {
	engine    *Engine
	document  *document
	plan      *plan
	variables Args
}

// Name returns the operation's name, which is empty when it has none.
func (op *Operation) Name() string { return op.document.operation.Name }

// Mutation reports whether the operation is a mutation.
func (op *Operation) Mutation() bool { return op.document.operation.Operation == ast.Mutation }

// Fields returns the names, not the aliases, of the root fields that will run, in order.
// The slice is shared and must not be changed.
func (op *Operation) Fields() []string { return op.plan.rootFields }

// Arguments yields the name and arguments of each root field that will run.
// Arguments that cannot be coerced are nil.
func (op *Operation) Arguments() iter.Seq2[string, Args] {
	return func(yield func(string, Args) bool) {
		for _, f := range op.plan.root.fields {
			var args Args
			if f.def != nil { // __typename has no definition
				args, _ = op.engine.coerceArguments(f, op.variables)
			}
			if !yield(f.name, args) {
				return
			}
		}
	}
}

// Prepare validates a request. An invalid document is refused with status 400,
// and variables that do not fit it with 500.
func (e *Engine) Prepare(query, operationName string, variables json.RawMessage) (*Operation, *Refusal) {
	if len(query) > MaxDocumentBytes {
		return nil, overCeiling("The document has more than %d bytes.", MaxDocumentBytes)
	}
	doc := e.document(source{query, operationName})
	if doc.refusal != nil {
		return nil, doc.refusal
	}
	values, problem := e.coerceVariables(doc.operation, variables)
	if problem != nil {
		return nil, refuse(http.StatusInternalServerError, *problem)
	}
	compiled, refusal := e.planFor(doc, values)
	if refusal != nil {
		return nil, refusal
	}
	return &Operation{engine: e, document: doc, plan: compiled, variables: values}, nil
}

func (e *Engine) document(src source) *document {
	if doc, ok := e.documents.GetIfPresent(src); ok {
		return doc
	}
	// Through the loader, a crowd with the same new document validates it once.
	doc, _ := e.documents.Get(context.Background(), src, otter.LoaderFunc[source, *document](
		func(_ context.Context, src source) (*document, error) { return e.load(src), nil }))
	return doc
}
