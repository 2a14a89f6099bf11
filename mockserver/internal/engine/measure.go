package engine

import (
	"github.com/vektah/gqlparser/v2/ast"
)

// measure counts a document's selections, directives and values with every
// fragment written out, and refuses one that passes a ceiling. It stops there,
// so it is cheap for any document, and it runs before validation, which is not.
func measure(doc *ast.QueryDocument) (int, *Refusal) {
	m := measurer{
		fragments: make(map[string]*ast.FragmentDefinition, len(doc.Fragments)),
		entered:   map[*ast.FragmentDefinition]bool{},
	}
	for _, fragment := range doc.Fragments {
		if m.fragments[fragment.Name] == nil { // as the validator resolves a repeated name
			m.fragments[fragment.Name] = fragment
		}
	}
	for _, operation := range doc.Operations {
		m.walk(operation.SelectionSet, 1)
	}
	for _, fragment := range doc.Fragments {
		if _, used := m.entered[fragment]; !used {
			m.enter(fragment, 1)
		}
	}
	return m.parts, m.refusal
}

type measurer struct {
	fragments map[string]*ast.FragmentDefinition
	entered   map[*ast.FragmentDefinition]bool // true while inside it
	parts     int
	refusal   *Refusal
}

// count takes one more part, and reports whether to go on.
func (m *measurer) count(depth int) bool {
	m.parts++
	switch {
	case m.refusal != nil:
	case depth > MaxDepth:
		m.refusal = overCeiling("The document nests more than %d levels deep.", MaxDepth)
	case m.parts > MaxSelections:
		m.refusal = overCeiling("The document has more than %d selections and values once its fragments are written out.", MaxSelections)
	}
	return m.refusal == nil
}

func (m *measurer) walk(set ast.SelectionSet, depth int) {
	for _, selection := range set {
		if !m.count(depth) {
			return
		}
		switch s := selection.(type) {
		case *ast.Field:
			m.arguments(s.Arguments)
			m.directives(s.Directives)
			m.walk(s.SelectionSet, depth+1)
		case *ast.InlineFragment:
			m.directives(s.Directives)
			m.walk(s.SelectionSet, depth+1)
		case *ast.FragmentSpread:
			m.directives(s.Directives)
			m.enter(m.fragments[s.Name], depth+1)
		}
	}
}

func (m *measurer) directives(directives ast.DirectiveList) {
	for _, directive := range directives {
		m.count(0)
		m.arguments(directive.Arguments)
	}
}

func (m *measurer) arguments(arguments ast.ArgumentList) {
	for _, argument := range arguments {
		m.value(argument.Value, 1)
	}
}

func (m *measurer) value(value *ast.Value, depth int) {
	if m.count(depth) {
		for _, child := range value.Children {
			m.value(child.Value, depth+1)
		}
	}
}

// enter leaves unknown fragments and cycles for validation to report.
func (m *measurer) enter(fragment *ast.FragmentDefinition, depth int) {
	if fragment == nil || m.entered[fragment] {
		return
	}
	m.entered[fragment] = true
	m.directives(fragment.Directives)
	m.walk(fragment.SelectionSet, depth)
	m.entered[fragment] = false
}
