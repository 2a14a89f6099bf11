// Package introspection turns a GraphQL introspection result into a gqlparser schema.
package introspection

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// Load reads an introspection result, with or without its "data" wrapper.
// Descriptions are dropped.
func Load(data []byte) (*ast.Schema, error) {
	var result struct {
		Schema *schema `json:"__schema"`
		Data   struct {
			Schema *schema `json:"__schema"`
		}
	}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &result); err != nil {
		return nil, fmt.Errorf("reading introspection JSON: %w", err)
	}
	found := cmp.Or(result.Schema, result.Data.Schema)
	if found == nil {
		return nil, errors.New(`introspection JSON has no "__schema", at the top or under "data"`)
	}
	if found.QueryType == nil {
		return nil, errors.New(`introspection JSON has no "queryType"`)
	}
	sdl := found.sdl()
	loaded, err := gqlparser.LoadSchema(&ast.Source{Input: sdl})
	// Line numbers would be those of text that the user never sees, so quote the line.
	if located, ok := errors.AsType[*gqlerror.Error](err); ok && len(located.Locations) > 0 {
		if lines, n := strings.Split(sdl, "\n"), located.Locations[0].Line; n >= 1 && n <= len(lines) {
			err = fmt.Errorf("at %.200q: %s", lines[n-1], located.Message)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("introspection JSON describes an invalid schema: %w", err)
	}
	return loaded, nil
}

type schema struct {
	QueryType, MutationType, SubscriptionType *typeRef

	Types      []definition
	Directives []directive
}

type definition struct {
	Kind                            ast.DefinitionKind
	Name                            string
	Fields, InputFields, EnumValues []member
	Interfaces, PossibleTypes       []typeRef
}

type directive struct {
	Name         string
	Args         []member
	Locations    []string
	IsRepeatable bool
}

// A member is a field, an argument, an input field or an enum value.
type member struct {
	Name         string
	Args         []member
	Type         *typeRef
	DefaultValue string
	IsDeprecated bool
}

type typeRef struct {
	Kind, Name string
	OfType     *typeRef
}

func (s *schema) sdl() string {
	roots := "query: " + s.QueryType.Name
	if s.MutationType != nil {
		roots += " mutation: " + s.MutationType.Name
	}
	if s.SubscriptionType != nil {
		roots += " subscription: " + s.SubscriptionType.Name
	}
	lines := []string{"schema { " + roots + " }"}
	for _, def := range s.Types {
		if !def.builtIn() {
			lines = append(lines, def.String())
		}
	}
	for _, d := range s.Directives {
		// Early servers list no locations, and gqlparser's own @deprecated has every location that it is written on here.
		if len(d.Locations) > 0 && d.Name != "deprecated" {
			lines = append(lines, d.String())
		}
	}
	return strings.Join(lines, "\n")
}

func (d definition) builtIn() bool {
	switch d.Name {
	case "String", "Int", "Float", "Boolean", "ID":
		return true
	}
	return strings.HasPrefix(d.Name, "__")
}

func (d definition) String() string {
	fields := join(" implements ", d.Interfaces, " & ", "") + join(" {\n", d.Fields, "\n", "\n}")
	switch d.Kind {
	case ast.Object:
		return "type " + d.Name + fields
	case ast.Interface:
		return "interface " + d.Name + fields
	case ast.Union:
		return "union " + d.Name + join(" = ", d.PossibleTypes, " | ", "")
	case ast.Enum:
		return "enum " + d.Name + join(" { ", d.EnumValues, " ", " }")
	case ast.InputObject:
		return "input " + d.Name + join(" {\n", d.InputFields, "\n", "\n}")
	default:
		return "scalar " + d.Name
	}
}

func (d directive) String() string {
	text := "directive @" + d.Name + join("(", d.Args, ", ", ")")
	if d.IsRepeatable {
		text += " repeatable"
	}
	return text + " on " + strings.Join(d.Locations, " | ")
}

func (m member) String() string {
	text := m.Name + join("(", m.Args, ", ", ")")
	if m.Type != nil {
		text += ": " + m.Type.String()
	}
	if m.DefaultValue != "" {
		text += " = " + m.DefaultValue
	}
	if m.IsDeprecated {
		text += " @deprecated"
	}
	return text
}

func (t typeRef) String() string {
	switch {
	case t.OfType == nil:
		return t.Name
	case t.Kind == "LIST":
		return "[" + t.OfType.String() + "]"
	default:
		return t.OfType.String() + "!"
	}
}

// join writes items between before and after, or nothing when there are none.
func join[T fmt.Stringer](before string, items []T, separator, after string) string {
	if len(items) == 0 {
		return ""
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	return before + strings.Join(texts, separator) + after
}
