package mockserver

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop"
)

// configure builds the shop, checks the settings and fills in their defaults.
func (s *Server) configure(set *settings) (err error) {
	if set.token = strings.TrimSpace(set.token); set.token == "" {
		return errors.New("token: must not be empty")
	}
	if set.inMemory && set.http2 {
		return errors.New("HTTP2 needs a socket, and InMemory has none")
	}
	if err := cmp.Or(
		within("record-size", set.recordSize, 1, maxRecordSize),
		within("the number of faults", len(set.faults), 0, maxFaults),
	); err != nil {
		return err
	}
	var schema *ast.Schema
	if set.schema != nil {
		if schema, err = engine.LoadSchema(set.schema); err != nil {
			return fmt.Errorf("schema: %w", err)
		}
	}
	if s.shop, err = shop.New(set.seed, schema); err != nil {
		return err
	}
	if !slices.ContainsFunc(set.policies, func(p Policy) bool { return len(p.Fields) == 0 }) {
		set.policies = append(set.policies, Policy{})
	}
	for i, p := range set.policies {
		set.policies[i], err = p.complete()
		if err = cmp.Or(err, s.checkFields(p.Fields)); err != nil {
			return fmt.Errorf("policies[%d].%w", i, err)
		}
	}
	for i, f := range set.faults {
		if set.faults[i], err = s.completeFault(f); err != nil {
			return fmt.Errorf("faults[%d].%w", i, err)
		}
	}
	return nil
}

func (s *Server) completeFault(f Fault) (Fault, error) {
	complete, err := f.complete()
	return complete, cmp.Or(err, s.checkFields(f.Fields))
}

// checkFields catches a misspelt name, which would silently match nothing.
func (s *Server) checkFields(names []string) error {
	schema := s.shop.Schema()
	for _, name := range names {
		has := func(root *ast.Definition) bool { return root != nil && root.Fields.ForName(name) != nil }
		if !has(schema.Query) && !has(schema.Mutation) && name != "__typename" {
			return fmt.Errorf("fields: %.60q is not a root field of the schema", name)
		}
	}
	return nil
}
