package introspection_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/internal/introspection"
	"github.com/vitrine-go/vitrine/internal/testenv"
)

const sample = `{"__schema": {"queryType": {"name": "Root"}, "mutationType": null, "types": [
	{"kind": "SCALAR", "name": "String"},
	{"kind": "OBJECT", "name": "__Schema"},
	{"kind": "ENUM", "name": "Size", "enumValues": [{"name": "S"}, {"name": "OLD", "isDeprecated": true}]},
	{"kind": "UNION", "name": "Found", "possibleTypes": [{"kind": "OBJECT", "name": "Root"}]},
	{"kind": "OBJECT", "name": "Root", "fields": [{"name": "names",
		"args": [{"name": "size", "type": {"kind": "ENUM", "name": "Size"}, "defaultValue": "S"}],
		"type": {"kind": "NON_NULL", "ofType": {"kind": "LIST", "ofType": {"kind": "SCALAR", "name": "String"}}}}]}]}}`

func TestLoad(t *testing.T) {
	for _, text := range []string{sample, `{"data": ` + sample + `}`, "\ufeff" + sample} {
		schema, err := introspection.Load([]byte(text))
		require.NoError(t, err)
		names := schema.Query.Fields.ForName("names")
		assert.Equal(t, "[String]!", names.Type.String())
		assert.Equal(t, "S", names.Arguments.ForName("size").DefaultValue.String())
		assert.NotNil(t, schema.Types["Size"].EnumValues.ForName("OLD").Directives.ForName("deprecated"))
		assert.Equal(t, []string{"Root"}, schema.Types["Found"].Types)
		assert.Nil(t, schema.Mutation)
	}
}

func TestLoadNamesTheFault(t *testing.T) {
	for text, says := range map[string]string{
		`{"data": `:                     "reading introspection JSON",
		`{"errors": [{"message": ""}]}`: `no "__schema"`,
		`{"__schema": {}}`:              `no "queryType"`,
		`{"__schema": {"queryType": {"name": "Gone"}}}`: `at "schema { query: Gone }"`,
	} {
		_, err := introspection.Load([]byte(text))
		assert.ErrorContains(t, err, says, text)
	}
}

func TestLoadTheAPIsSchema(t *testing.T) {
	data, err := os.ReadFile(testenv.Schema(t))
	require.NoError(t, err)
	schema, err := introspection.Load(data)
	require.NoError(t, err)
	assert.Equal(t, "SingleProduct", schema.Query.Fields.ForName("product").Type.String())
	assert.NotNil(t, schema.Mutation.Fields.ForName("checkoutComplete"))
}
