// Package shop is the store behind the mock: a catalogue, and the customers,
// carts and orders that requests leave in it.
//
// The catalogue is read with no lock. Everything else is kept as values that
// never change once stored: a mutation edits a copy under the lock and stores
// that, so a failed one leaves no trace and answers are written unlocked.
package shop

import (
	"cmp"
	"encoding/json"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/sdl"
	"github.com/vitrine-go/vitrine/mockserver/shopdata"
)

// Seed is what a shop starts with. The zero Seed is the bundled shop.
type Seed = shopdata.Seed

// Sabotage is what goes wrong in one request.
type Sabotage struct {
	FieldErrors    map[string]engine.Error // by root field name; the field does not run
	ExpireSession  bool                    // every customer token is rejected
	SkipAdd        bool                    // adding to a cart answers success and adds nothing
	DeclinePayment bool                    // checkoutComplete places no order
}

// A Shop answers GraphQL requests. It is safe for concurrent use.
type Shop struct {
	engine  *engine.Engine
	seed    Seed
	catalog *catalog.Catalog

	mu    sync.RWMutex
	state *state
}

// New returns a shop. A nil schema is the bundled one; with any other, fields
// that the shop does not model get made-up values.
func New(seed Seed, schema *ast.Schema) (*Shop, error) {
	s := new(Shop)
	if err := s.plant(seed); err != nil {
		return nil, err
	}
	config := engine.Config{Schema: schema, Scalars: scalars, Invent: true}
	if schema == nil {
		config.Schema, config.Invent = sdl.Schema(), false
	}
	s.engine = engine.New(config)
	s.Reset()
	return s, nil
}

// Schema returns the schema that the shop serves, which must not be changed.
func (s *Shop) Schema() *ast.Schema { return s.engine.Schema() }

// Prepare validates a request without running it.
func (s *Shop) Prepare(query, operationName string, variables json.RawMessage) (*engine.Operation, *engine.Refusal) {
	return s.engine.Prepare(query, operationName, variables)
}

// Execute runs an operation and returns the whole answer.
func (s *Shop) Execute(op *engine.Operation, sabotage Sabotage) []byte {
	return op.Execute(&request{Shop: s, sabotage: sabotage, mutation: op.Mutation()})
}

// Reset forgets everything that requests have changed.
func (s *Shop) Reset() {
	fresh := s.newState()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state = fresh
}

// Short names for what every resolver uses.
type (
	args   = engine.Args
	object = engine.Map
)

// A request is the root object of one operation.
type request struct {
	*Shop
	sabotage Sabotage
	mutation bool
	listed   int // how many listings it has run
}

// A call is one root field of a request.
type call struct {
	*request
	field    string
	args     args
	partner  *catalog.Partner // of partnerAccessToken, or nil
	session  *session         // of customerAccessToken, or nil
	customer *customer        // of session, or nil
}

// A resolver answers a root field, with any value that [engine.Object] allows.
type resolver func(*call) any

// Field implements [engine.Object].
func (r *request) Field(name string, a args) any {
	if err, ok := r.sabotage.FieldErrors[name]; ok {
		return engine.Error{Message: cmp.Or(err.Message, "Unexpected Execution Error"), Code: err.Code}
	}
	c := &call{request: r, field: name, args: a, partner: r.partnerIn(a)}
	var resolve resolver
	if r.mutation {
		if !textFits(a) {
			return errLongText
		}
		resolve = mutations[name]
		r.mu.Lock()
		defer r.mu.Unlock()
	} else if resolve = catalogueQueries[name]; resolve != nil {
		return resolve(c)
	} else {
		resolve = personalQueries[name]
		r.mu.RLock()
		defer r.mu.RUnlock()
	}
	if resolve == nil {
		return engine.Unmodelled
	}
	if err := c.identify(); err != nil {
		return err
	}
	return resolve(c)
}

// partnerIn treats an unknown token as none.
func (s *Shop) partnerIn(a args) *catalog.Partner {
	return s.catalog.Partner(a.String("partnerAccessToken"))
}
