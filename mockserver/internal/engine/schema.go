package engine

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vitrine-go/vitrine/internal/introspection"
)

// LoadSchema reads a schema file: an introspection result, wrapped in "data" or not, or SDL.
func LoadSchema(data []byte) (*ast.Schema, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("reading the schema's text: %w", err)
	}
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return introspection.Load(text)
	}
	schema, err := gqlparser.LoadSchema(&ast.Source{Name: "schema", Input: string(text)})
	if err != nil {
		return nil, fmt.Errorf("neither introspection JSON nor valid SDL: %w", err)
	}
	if schema.Query == nil {
		return nil, errors.New("the schema has no query type: declare `schema { query: ... }` or a type named Query")
	}
	return schema, nil
}
