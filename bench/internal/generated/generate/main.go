// Command generate runs genqlient against the mock's schema. Run it with go generate.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"github.com/Khan/genqlient/generate"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/internal/introspection"
	"github.com/vitrine-go/vitrine/mockserver"
	"github.com/vitrine-go/vitrine/storefront"
)

const introspectionQuery = `{ __schema {
  queryType { name } mutationType { name }
  types {
    kind name
    fields(includeDeprecated: true) { name args { ...Input } type { ...Type } }
    inputFields { ...Input }
    interfaces { ...Type }
    possibleTypes { ...Type }
    enumValues(includeDeprecated: true) { name }
  }
} }
fragment Input on __InputValue { name defaultValue type { ...Type } }
fragment Type on __Type { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name } } } } }`

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	dir, err := os.MkdirTemp("", "generate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	schema, schemaErr := mockSchema()
	typed, typedErr := storefrontDocuments("Product", "Products")
	schemaPath, typedPath := filepath.Join(dir, "schema.graphql"), filepath.Join(dir, "storefront.graphql")
	if err := errors.Join(schemaErr, typedErr, os.WriteFile(schemaPath, schema, 0o600), os.WriteFile(typedPath, typed, 0o600)); err != nil {
		return err
	}

	config := &generate.Config{
		Schema:     []string{schemaPath},
		Operations: []string{"queries.graphql", typedPath},
		Generated:  "generated.go",
		Package:    "generated",
		Bindings: map[string]*generate.TypeBinding{
			"Long":     {Type: "int64"},
			"Decimal":  {Type: "float64"},
			"DateTime": {Type: "time.Time"},
			// The full input type would send every filter's zero value.
			"ProductExplicitFiltersInput": {Type: "map[string]bool"},
		},
	}
	if err := config.ValidateAndFillDefaults("."); err != nil {
		return err
	}
	files, err := generate.Generate(config)
	if err != nil {
		return err
	}
	return os.WriteFile(config.Generated, files[config.Generated], 0o600)
}

func mockSchema() ([]byte, error) {
	mock, err := mockserver.New()
	if err != nil {
		return nil, err
	}
	defer mock.Close()
	client, err := vitrine.New(vitrine.Config{Token: mockserver.DefaultToken, Endpoint: mock.Endpoint(), Transport: mock.Transport()})
	if err != nil {
		return nil, err
	}
	defer client.Close()

	var data json.RawMessage
	if err := client.Do(vitrine.AsServer(context.Background()), vitrine.Request{Query: introspectionQuery}, &data); err != nil {
		return nil, err
	}
	schema, err := introspection.Load(data)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	formatter.NewFormatter(&text).FormatSchema(schema)
	return text.Bytes(), nil
}

// storefrontDocuments returns the named operations and their fragments, with
// genqlient's flatten option, which spares it a second decoding where it can apply.
func storefrontDocuments(names ...string) ([]byte, error) {
	source, err := os.ReadFile("../../../storefront/graphql/products.graphql")
	if err != nil {
		return nil, err
	}
	all, err := parser.ParseQuery(&ast.Source{Input: string(source)})
	if err != nil {
		return nil, err
	}
	var chosen ast.QueryDocument
	for _, name := range names {
		chosen.Operations = append(chosen.Operations, all.Operations.ForName(name))
	}
	var text bytes.Buffer
	formatter.NewFormatter(&text).FormatQueryDocument(&chosen)
	whole, err := storefront.Document(text.String())
	if err != nil {
		return nil, err
	}
	// genqlient names a function after each operation and a type after each fragment.
	whole = regexp.MustCompile(`(?m)^query (\w+) ?\(`).ReplaceAllString(whole, "query Get$1(\n")
	whole = regexp.MustCompile(`(?m)^(query|fragment) `).ReplaceAllString(whole, "# @genqlient(flatten: true)\n$1 ")
	return []byte(whole), nil
}
