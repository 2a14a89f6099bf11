package sdl_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/vitrine-go/vitrine/internal/introspection"
	"github.com/vitrine-go/vitrine/internal/testenv"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/sdl"
)

func apiSchema(t *testing.T) *ast.Schema {
	t.Helper()
	data, err := os.ReadFile(testenv.Schema(t))
	require.NoError(t, err)
	schema, err := introspection.Load(data)
	require.NoError(t, err)
	return schema
}

// Whatever the mock accepts, the API accepts with the same meaning and answers in the same types.
func TestSchemaIsASubsetOfTheAPIs(t *testing.T) {
	api, own := apiSchema(t), sdl.Schema()
	assert.Equal(t, api.Query.Name, own.Query.Name)
	assert.Equal(t, api.Mutation.Name, own.Mutation.Name)
	for name, def := range own.Types {
		theirs := api.Types[name]
		if !assert.NotNil(t, theirs, "the API has no type %s", name) {
			continue
		}
		assert.Equal(t, theirs.Kind, def.Kind, name)
		assert.Subset(t, theirs.Interfaces, def.Interfaces, name)
		for _, value := range def.EnumValues {
			assert.NotNil(t, theirs.EnumValues.ForName(value.Name), "%s.%s", name, value.Name)
		}
		assertSubset(t, name, theirs.Fields, def.Fields, def.Kind == ast.InputObject)
	}
}

func assertSubset(t *testing.T, parent string, api, own ast.FieldList, inputs bool) {
	t.Helper()
	for _, field := range own {
		name, theirs := parent+"."+field.Name, api.ForName(field.Name)
		if assert.NotNil(t, theirs, "the API has no %s", name) {
			assert.Equal(t, theirs.Type.String(), field.Type.String(), name)
			assert.Equal(t, theirs.DefaultValue.String(), field.DefaultValue.String(), name)
			assertSubset(t, name, asFields(theirs.Arguments), asFields(field.Arguments), true)
		}
	}
	for _, theirs := range api {
		if inputs && theirs.Type.NonNull && theirs.DefaultValue == nil {
			assert.NotNil(t, own.ForName(theirs.Name), "the API requires %s.%s", parent, theirs.Name)
		}
	}
}

func asFields(arguments ast.ArgumentDefinitionList) (fields ast.FieldList) {
	for _, a := range arguments {
		fields = append(fields, &ast.FieldDefinition{Name: a.Name, Type: a.Type, DefaultValue: a.DefaultValue})
	}
	return fields
}

func TestSchemaHasEveryCurrentRootField(t *testing.T) {
	api, own := apiSchema(t), sdl.Schema()
	for _, root := range []*ast.Definition{api.Query, api.Mutation} {
		for _, field := range root.Fields {
			if field.Directives.ForName("deprecated") == nil {
				assert.NotNil(t, own.Types[root.Name].Fields.ForName(field.Name), field.Name)
			}
		}
	}
}

func TestSchemaTakesEveryStorefrontDocument(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Root(), "storefront", "graphql", "*.graphql"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	var all strings.Builder
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		all.Write(text)
	}
	_, faults := gqlparser.LoadQueryWithRules(sdl.Schema(), all.String(), nil)
	for _, fault := range faults {
		if fault.Rule != "NoUnusedFragments" {
			t.Error(fault)
		}
	}
}
