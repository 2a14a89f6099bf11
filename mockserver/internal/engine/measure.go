package engine

import (
	"github.com/vektah/gqlparser/v2/ast"
)

// measure counts a document's selections with every fragment written out, and
// refuses one that passes a ceiling. It stops there, so it is cheap for any
// document, and it runs before validation, which is not.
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
	return m.selections, m.refusal
}

type measurer struct {
	fragments  map[string]*ast.FragmentDefinition
	entered    map[*ast.FragmentDefinition]bool // true while inside it
	selections int
	refusal    *Refusal
}

func (m *measurer) walk(set ast.SelectionSet, depth int) {
	for _, selection := range set {
		m.selections++
		switch {
		case m.refusal != nil:
			return
		case depth > MaxDepth:
			m.refusal = overCeiling("The document nests more than %d levels deep.", MaxDepth)
			return
		case m.selections > MaxSelections:
			m.refusal = overCeiling("The document has more than %d selections once its fragments are written out.", MaxSelections)
			return
		}
		switch s := selection.(type) {
		case *ast.Field:
			m.walk(s.SelectionSet, depth+1)
		case *ast.InlineFragment:
			m.walk(s.SelectionSet, depth+1)
		case *ast.FragmentSpread:
			m.enter(m.fragments[s.Name], depth+1)
		}
	}
}

// enter leaves unknown fragments and cycles for validation to report.
func (m *measurer) enter(fragment *ast.FragmentDefinition, depth int) {
	if fragment == nil || m.entered[fragment] {
		return
	}
	m.entered[fragment] = true
	m.walk(fragment.SelectionSet, depth)
	m.entered[fragment] = false
}
