package storefront_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/vitrine-go/vitrine/internal/introspection"
	"github.com/vitrine-go/vitrine/internal/testenv"
	"github.com/vitrine-go/vitrine/storefront"
)

func realSchema(t *testing.T) *ast.Schema {
	t.Helper()
	return must(introspection.Load(must(os.ReadFile(testenv.Schema(t)))))
}

func validOperation(t *testing.T, schema *ast.Schema, query string) *ast.OperationDefinition {
	t.Helper()
	document, errs := gqlparser.LoadQueryWithRules(schema, query, nil)
	require.Empty(t, errs, query)
	require.Len(t, document.Operations, 1)
	return document.Operations[0]
}

func decodeNumbers(t *testing.T, data []byte) (value map[string]any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&value))
	return value
}

func TestWhatIsSentFitsTheRealSchema(t *testing.T) {
	schema := realSchema(t)
	sent := map[string]bool{} // root fields, operations and Operation.$variable
	for _, s := range samples {
		t.Run(s.method, func(t *testing.T) {
			for _, request := range s.perform(t).exchanges {
				operation := validOperation(t, schema, request.Query)
				sent[operation.Name] = true
				for _, root := range operation.SelectionSet {
					sent[root.(*ast.Field).Name] = true
				}
				variables := map[string]any{}
				if len(request.Variables) > 0 {
					variables = decodeNumbers(t, request.Variables)
				}
				for _, variable := range operation.VariableDefinitions {
					value, ok := variables[variable.Variable]
					delete(variables, variable.Variable)
					if ok {
						sent[operation.Name+".$"+variable.Variable] = true
					}
					if ok || variable.DefaultValue == nil {
						checkInput(t, schema, variable.Variable, variable.Type, value)
					}
				}
				assert.Empty(t, variables, "undeclared variables")
			}
		})
	}

	for root, want := range map[*ast.Definition]int{schema.Query: 37, schema.Mutation: 60} {
		current := 0
		for _, field := range root.Fields {
			if deprecated(field) || field.Name == "node" || field.Name == "nodes" || strings.HasPrefix(field.Name, "__") {
				continue
			}
			current++
			assert.True(t, sent[field.Name], "no method sends %s", field.Name)
		}
		assert.Equal(t, want, current)
	}
	// A misspelt optional variable would be dropped in silence, and shows here.
	for _, operation := range storefront.Library().Operations {
		assert.True(t, sent[operation.Name], "no method sends %s", operation.Name)
		for _, variable := range operation.VariableDefinitions {
			name := operation.Name + ".$" + variable.Variable
			assert.True(t, sent[name] || variable.Variable == "after", "no method sends %s", name)
		}
	}
}

func deprecated(field *ast.FieldDefinition) bool {
	return field.Directives.ForName("deprecated") != nil
}

// scalarForms holds what each scalar looks like in JSON.
var scalarForms = map[string]*regexp.Regexp{
	"Int":         regexp.MustCompile(`^-?\d{1,9}$`),
	"Long":        regexp.MustCompile(`^-?\d+$`),
	"Decimal":     regexp.MustCompile(`^-?\d+\.\d\d$`),
	"Boolean":     regexp.MustCompile(`^(true|false)$`),
	"String":      regexp.MustCompile(`^"`),
	"ID":          regexp.MustCompile(`^".+"$`),
	"Uuid":        regexp.MustCompile(`^"[0-9a-f-]{36}"$`),
	"CEP":         regexp.MustCompile(`^"\d{5}-\d{3}"$`),
	"CountryCode": regexp.MustCompile(`^"[A-Z]{2}"$`),
	"DateTime":    regexp.MustCompile(`^"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}(Z|[-+]\d\d:\d\d)"$`),
	"Any":         regexp.MustCompile(``),
}

// checkInput is stricter than gqlparser's coercion, which passes any custom scalar.
func checkInput(t *testing.T, schema *ast.Schema, path string, want *ast.Type, value any) {
	t.Helper()
	definition := schema.Types[want.Name()]
	switch {
	case value == nil:
		assert.False(t, want.NonNull, "%s is required", path)
	case want.Elem != nil:
		require.IsType(t, []any{}, value, path)
		for _, item := range value.([]any) {
			checkInput(t, schema, path+"[]", want.Elem, item)
		}
	case definition.Kind == ast.InputObject:
		require.IsType(t, map[string]any{}, value, path)
		fields := value.(map[string]any)
		for name := range fields {
			assert.NotNil(t, definition.Fields.ForName(name), "%s has no field %s", path, name)
		}
		for _, field := range definition.Fields {
			checkInput(t, schema, path+"."+field.Name, field.Type, fields[field.Name])
		}
	case definition.Kind == ast.Enum:
		assert.NotNil(t, definition.EnumValues.ForName(value.(string)), "%s is %v", path, value)
	default:
		assert.Regexp(t, scalarForms[definition.Name], string(must(json.Marshal(value))), path)
	}
}

func TestSelectionsAreCurrentAndPassThePartner(t *testing.T) {
	schema := realSchema(t)
	for _, operation := range storefront.Library().Operations {
		extended := validOperation(t, schema, storefront.TextWith(operation.Name, "extra: __typename # note"))
		result := extended.SelectionSet[0].(*ast.Field)
		assert.Equal(t, "result", result.Alias)
		assert.Equal(t, "extra", result.SelectionSet[0].(*ast.Field).Alias)

		var check func(ast.SelectionSet)
		check = func(set ast.SelectionSet) {
			for _, field := range fieldsOf(set) {
				where := operation.Name + ": " + field.ObjectDefinition.Name + "." + field.Name
				assert.False(t, deprecated(field.Definition), where)
				assert.NotContains(t, where, "Review.email")
				for _, token := range []string{"partnerAccessToken", "customerAccessToken", "recaptchaToken"} {
					assert.Equal(t, field.Definition.Arguments.ForName(token) != nil, field.Arguments.ForName(token) != nil, "%s(%s)", where, token)
				}
				check(field.SelectionSet)
			}
		}
		check(extended.SelectionSet)
	}
}

// fieldsOf returns the fields of a selection set, with those of its fragments.
func fieldsOf(set ast.SelectionSet) (fields []*ast.Field) {
	for _, selection := range set {
		switch selection := selection.(type) {
		case *ast.Field:
			fields = append(fields, selection)
		case *ast.FragmentSpread:
			fragment := selection.Definition
			if fragment == nil {
				fragment = storefront.Library().Fragments.ForName(selection.Name)
			}
			fields = append(fields, fieldsOf(fragment.SelectionSet)...)
		}
	}
	return fields
}

// An alias that no Go field answers to would lose its data in silence.
func TestEverySelectedFieldHasAGoField(t *testing.T) {
	for path, value := range map[string]any{
		"Product": storefront.Product{}, "Cart": storefront.Cart{}, "Outcome": storefront.Receipt{},
		"Product.variants.items": storefront.Variant{}, "Order.order": storefront.Order{}, "Orders.orders": storefront.OrderList{},
		"BuyList": storefront.BuyList{}, "Autocomplete": storefront.Suggestions{}, "Listing.aggregations.facets": storefront.Facet{},
		"Hotsites.items": storefront.Hotsite{}, "Shop": storefront.ShopInfo{}, "Stores.items": storefront.Store{},
		"Menus": storefront.Menu{}, "Banners.items": storefront.Banner{}, "Blocks.items": storefront.Block{},
		"Categories.items": storefront.Category{}, "Brands.items": storefront.Brand{}, "Sellers.items": storefront.Seller{},
		"Scripts": storefront.Script{}, "FormFields": storefront.FormField{}, "Partner": storefront.Partner{},
		"PartnerLogin": storefront.PartnerSession{}, "Address": storefront.Address{}, "QuoteCart": storefront.Quote{},
		"CartStatus": storefront.CartStatus{}, "PaymentMethods": storefront.PaymentMethod{}, "Customer": storefront.Customer{},
		"StartSimpleLogin": storefront.SimpleLogin{}, "TokenDetails": storefront.TokenDetails{},
		"Subscriptions.items": storefront.Subscription{}, "EventList": storefront.EventList{},
		"EventLists": storefront.EventList{}, "EventTypes": storefront.EventType{},
	} {
		steps := strings.Split(path, ".")
		roots := storefront.Library().Operations.ForName(steps[0]).SelectionSet
		set := roots[0].(*ast.Field).SelectionSet
		for _, step := range steps[1:] {
			for _, field := range fieldsOf(slices.Concat(set, roots)) {
				if field.Alias == step {
					set = field.SelectionSet
				}
			}
		}
		checkHolds(t, path, reflect.TypeOf(value), set)
	}
}

func checkHolds(t *testing.T, path string, holder reflect.Type, set ast.SelectionSet) {
	t.Helper()
	if holder.Kind() == reflect.Slice {
		holder = holder.Elem()
	}
	for _, selected := range fieldsOf(set) {
		fields := reflect.VisibleFields(holder)
		i := slices.IndexFunc(fields, func(f reflect.StructField) bool { return f.Tag.Get("json") == selected.Alias })
		if assert.GreaterOrEqual(t, i, 0, "%s.%s has no field in %s", path, selected.Alias, holder) {
			checkHolds(t, path+"."+selected.Alias, fields[i].Type, selected.SelectionSet)
		}
	}
}
