package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// A describer answers __schema and __type, which code generators and editors ask for.
type describer struct{ schema *ast.Schema }

func (d describer) schemaObject() Map {
	return Map{
		"description":      OrNull(d.schema.Description),
		"queryType":        d.definition(d.schema.Query),
		"mutationType":     d.definition(d.schema.Mutation),
		"subscriptionType": d.definition(d.schema.Subscription),
		"types":            func(Args) any { return List(slices.Sorted(maps.Keys(d.schema.Types)), d.named) },
		"directives":       func(Args) any { return List(slices.Sorted(maps.Keys(d.schema.Directives)), d.directive) },
	}
}

func (d describer) named(name string) any { return d.definition(d.schema.Types[name]) }

func blankType(kind string) Map {
	return Map{
		"kind": kind, "name": nil, "description": nil, "specifiedByURL": nil, "isOneOf": nil, "ofType": nil,
		"fields": nil, "interfaces": nil, "possibleTypes": nil, "enumValues": nil, "inputFields": nil,
	}
}

func (d describer) definition(def *ast.Definition) any {
	if def == nil {
		return nil
	}
	t := blankType(string(def.Kind))
	t["name"], t["description"] = def.Name, OrNull(def.Description)
	switch def.Kind {
	case ast.Object, ast.Interface:
		t["fields"] = members(def.Fields, d.field)
		t["interfaces"] = func(Args) any { return List(def.Interfaces, d.named) }
	case ast.InputObject:
		t["inputFields"] = members(def.Fields, d.field)
		t["isOneOf"] = def.Directives.ForName("oneOf") != nil
	case ast.Enum:
		t["enumValues"] = members(def.EnumValues, func(v *ast.EnumValueDefinition) Map {
			return member(v.Name, v.Description, v.Directives)
		})
	}
	if def.IsAbstractType() {
		t["possibleTypes"] = func(Args) any { return List(d.schema.GetPossibleTypes(def), d.definition) }
	}
	return t
}

func (d describer) reference(t *ast.Type) any {
	var wrapper Map
	switch {
	case t.NonNull:
		wrapper = blankType("NON_NULL")
		wrapper["ofType"] = d.reference(&ast.Type{NamedType: t.NamedType, Elem: t.Elem})
	case t.Elem != nil:
		wrapper = blankType("LIST")
		wrapper["ofType"] = d.reference(t.Elem)
	default:
		return d.named(t.NamedType)
	}
	return wrapper
}

// field describes a field or an input field.
func (d describer) field(f *ast.FieldDefinition) Map {
	m := member(f.Name, f.Description, f.Directives)
	m["type"], m["args"], m["defaultValue"] = d.reference(f.Type), members(f.Arguments, d.argument), nil
	if f.DefaultValue != nil {
		m["defaultValue"] = f.DefaultValue.String()
	}
	return m
}

func (d describer) argument(a *ast.ArgumentDefinition) Map {
	return d.field(&ast.FieldDefinition{
		Name: a.Name, Description: a.Description, Type: a.Type, DefaultValue: a.DefaultValue, Directives: a.Directives,
	})
}

func (d describer) directive(name string) Map {
	def := d.schema.Directives[name]
	m := member(name, def.Description, def.Directives)
	m["isRepeatable"], m["args"] = def.IsRepeatable, members(def.Arguments, d.argument)
	m["locations"] = List(def.Locations, func(l ast.DirectiveLocation) string { return string(l) })
	return m
}

func member(name, description string, directives ast.DirectiveList) Map {
	m := Map{"name": name, "description": OrNull(description), "isDeprecated": false, "deprecationReason": nil}
	if deprecated := directives.ForName("deprecated"); deprecated != nil {
		m["isDeprecated"], m["deprecationReason"] = true, "No longer supported"
		if reason := deprecated.Arguments.ForName("reason"); reason != nil {
			m["deprecationReason"] = reason.Value.Raw
		}
	}
	return m
}

func members[T any](all []T, describe func(T) Map) Resolver {
	return func(args Args) any {
		return slices.DeleteFunc(List(all, describe), func(item any) bool {
			m := Args(item.(Map))
			return strings.HasPrefix(m.String("name"), "__") || m.Bool("isDeprecated") && !args.Bool("includeDeprecated")
		})
	}
}
