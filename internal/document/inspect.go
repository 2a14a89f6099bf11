package document

import (
	"errors"
	"fmt"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/vitrine-go/vitrine/internal/redact"
)

var (
	errTooDeep = fmt.Errorf("the document nests deeper than the ceiling of %d levels", MaxNesting)
	errTooWide = fmt.Errorf("the document's fragments expand past the ceiling of %d fields", MaxFields)
	errCycle   = errors.New("the document's fragments spread each other in a cycle")
)

// An inspection is what one walk over an operation finds. It enters each
// fragment once, so its time is linear however the fragments would expand.
type inspection struct {
	rootNames       []string
	secretVariables map[string]bool
	secretLiterals  []string
	customerToken   bool
	// irregular marks a document that the server may judge differently once merged.
	irregular bool

	fragments ast.FragmentDefinitionList // Those the operation reaches.
	names     []*string                  // Every root alias, variable and fragment name in the tree.
	declared  map[string]bool

	defined  map[string]*fragment
	rootSeen map[[2]string]bool
	err      error
}

type fragment struct {
	definition *ast.FragmentDefinition
	extent
	entered, finished bool
	atRoot, nested    bool // Where it is spread.
}

type extent struct{ depth, fields int }

func inspect(tree *ast.QueryDocument, operation *ast.OperationDefinition) (*inspection, error) {
	in := newInspection(tree)
	in.operation(operation)
	in.otherOperations(tree)
	return in, in.err
}

// otherOperations matters because the server judges the whole document, and a
// merged one has only this operation's part of it.
func (in *inspection) otherOperations(tree *ast.QueryDocument) {
	whole := in
	if len(tree.Operations) > 1 {
		whole = newInspection(tree)
		names := map[string]bool{"": true}
		for _, other := range tree.Operations {
			whole.selections(other.SelectionSet, false)
			in.irregular = in.irregular || names[other.Name]
			names[other.Name] = true
		}
		in.secretLiterals = append(in.secretLiterals, whole.secretLiterals...)
	}
	in.irregular = in.irregular || whole.err != nil || len(whole.fragments) != len(tree.Fragments)
}

func newInspection(tree *ast.QueryDocument) *inspection {
	in := &inspection{
		secretVariables: map[string]bool{},
		declared:        map[string]bool{},
		defined:         map[string]*fragment{},
		rootSeen:        map[[2]string]bool{},
	}
	for _, definition := range tree.Fragments {
		in.defined[definition.Name] = &fragment{definition: definition}
	}
	return in
}

func (in *inspection) operation(operation *ast.OperationDefinition) {
	for _, variable := range operation.VariableDefinitions {
		in.declared[variable.Variable] = true
		in.names = append(in.names, &variable.Variable)
		in.irregular = in.irregular || len(variable.Directives) > 0
	}
	in.irregular = in.irregular || len(operation.Directives) > 0
	in.selections(operation.SelectionSet, true)

	for _, variable := range operation.VariableDefinitions {
		if variable.DefaultValue != nil {
			in.value(variable.DefaultValue, in.secretVariables[variable.Variable] || redact.IsSecret(variable.Variable), 0)
		}
	}
}

func (in *inspection) selections(set ast.SelectionSet, root bool) (total extent) {
	for _, selection := range set {
		var part extent
		switch s := selection.(type) {
		case *ast.Field:
			part = in.field(s, root)
		case *ast.InlineFragment:
			in.directives(s.Directives)
			part = in.selections(s.SelectionSet, root)
		case *ast.FragmentSpread:
			part = in.spread(s, root)
		}
		total = extent{max(total.depth, part.depth), total.fields + part.fields}
		switch {
		case in.err != nil:
			return extent{}
		case total.depth > MaxNesting:
			in.err = errTooDeep
		case total.fields > MaxFields:
			in.err = errTooWide
		}
	}
	return total
}

func (in *inspection) field(field *ast.Field, root bool) extent {
	if root {
		in.names = append(in.names, &field.Alias)
		if key := [2]string{field.Alias, field.Name}; !in.rootSeen[key] {
			in.rootSeen[key] = true
			in.rootNames = append(in.rootNames, field.Name)
		}
	}
	in.arguments(field.Arguments)
	in.directives(field.Directives)
	inner := in.selections(field.SelectionSet, false)
	return extent{inner.depth + 1, inner.fields + 1}
}

func (in *inspection) spread(spread *ast.FragmentSpread, root bool) extent {
	in.directives(spread.Directives)
	in.names = append(in.names, &spread.Name)
	f := in.defined[spread.Name]
	switch {
	case f == nil:
		in.irregular = true
		return extent{}
	case f.entered && !f.finished:
		in.err = errCycle
		return extent{}
	case !f.entered:
		in.fragments = append(in.fragments, f.definition)
		in.names = append(in.names, &f.definition.Name)
		in.irregular = in.irregular || len(f.definition.Directives)+len(f.definition.VariableDefinition) > 0
	}

	// A fragment met below the root is entered again at the root, where its fields decide the class.
	if !f.entered || root && !f.atRoot {
		f.entered, f.finished = true, false
		f.extent = in.selections(f.definition.SelectionSet, root)
		f.finished = true
	}
	f.atRoot, f.nested = f.atRoot || root, f.nested || !root
	// Its fields need an alias in one place and must not have one in the other.
	in.irregular = in.irregular || f.atRoot && f.nested
	return f.extent
}

func (in *inspection) directives(directives ast.DirectiveList) {
	for _, directive := range directives {
		in.irregular = in.irregular || directive.Name != "skip" && directive.Name != "include"
		in.arguments(directive.Arguments)
	}
}

func (in *inspection) arguments(arguments ast.ArgumentList) {
	for _, argument := range arguments {
		in.namedValue(argument.Name, argument.Value, false, 0)
	}
}

func (in *inspection) namedValue(name string, value *ast.Value, secret bool, depth int) {
	in.customerToken = in.customerToken || name == "customerAccessToken"
	in.value(value, secret || redact.IsSecret(name), depth)
}

func (in *inspection) value(value *ast.Value, secret bool, depth int) {
	if depth > MaxNesting {
		in.err = errTooDeep
		return
	}
	switch value.Kind {
	case ast.Variable:
		in.names = append(in.names, &value.Raw)
		in.irregular = in.irregular || !in.declared[value.Raw]
		if secret {
			in.secretVariables[value.Raw] = true
		}
	case ast.StringValue, ast.BlockValue:
		if secret || redact.IsUUID(value.Raw) {
			in.secretLiterals = append(in.secretLiterals, value.Raw)
		}
	default:
		for _, child := range value.Children {
			in.namedValue(child.Name, child.Value, secret, depth+1)
		}
	}
}
