// Package shop is the store behind the mock: a catalogue, and the customers,
// carts and orders that requests leave in it.
package shop

import (
	"encoding/json"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
)

// Seed is what a shop starts with. The zero Seed is the bundled shop.
type Seed struct{}

// Sabotage is what goes wrong in one request.
type Sabotage struct {
	FieldErrors    map[string]engine.Error // by root field name; the field does not run
	ExpireSession  bool                    // every customer token is rejected
	SkipAdd        bool                    // adding to a cart answers success and adds nothing
	DeclinePayment bool                    // checkoutComplete places no order
}

// A Shop answers GraphQL requests. It is safe for concurrent use.
type Shop struct{ engine *engine.Engine }

// New returns a shop. A nil schema is the bundled one.
func New(_ Seed, schema *ast.Schema) (*Shop, error) {
	if schema == nil {
		var err error
		schema, err = engine.LoadSchema([]byte(`schema { query: QueryRoot } type QueryRoot { shop: Shop } type Shop { name: String mainUrl: String }`))
		if err != nil {
			return nil, err
		}
	}
	return &Shop{engine: engine.New(schema, nil)}, nil
}

// Prepare validates a request without running it.
func (s *Shop) Prepare(query, operationName string, variables json.RawMessage) (*engine.Operation, *engine.Refusal) {
	return s.engine.Prepare(query, operationName, variables)
}

// Execute runs an operation and returns the whole answer.
func (s *Shop) Execute(op *engine.Operation, sabotage Sabotage) []byte {
	root := engine.Map{"shop": engine.Map{"name": "Loja Vitrine", "mainUrl": "https://loja.example"}}
	for name, err := range sabotage.FieldErrors {
		root[name] = err
	}
	return op.Execute(root)
}

// Reset forgets what requests have changed.
func (s *Shop) Reset() {}
