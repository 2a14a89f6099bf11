package document

import (
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"

	"github.com/vitrine-go/vitrine/internal/codec"
)

// A Template is a query in three parts, ready to stand beside other queries in
// one document once its root aliases, variables and fragments get a prefix.
type Template struct {
	Variables, Selections, Fragments Text
	Declared                         map[string]bool // The variables' names.
}

// Text is one line of GraphQL, escaped for a JSON string and cut before every name that takes the prefix.
type Text []string

// Append appends the text to dst with the prefix filled in.
func (t Text) Append(dst []byte, prefix string) []byte {
	for i, piece := range t {
		if i > 0 {
			dst = append(dst, prefix...)
		}
		dst = append(dst, piece...)
	}
	return dst
}

// mark stands for the prefix. The formatter escapes control characters in
// strings, so no text of the user's can pass for it.
const mark = "\x00"

// newTemplate renames within the tree, which is of no other use afterwards.
func newTemplate(operation *ast.OperationDefinition, found *inspection) *Template {
	for _, name := range found.names {
		*name = mark + *name
	}
	for _, variable := range operation.VariableDefinitions {
		variable.Description = ""
	}
	for _, fragment := range found.fragments {
		fragment.Description = ""
	}
	return &Template{
		Variables:  cut(inside(ast.OperationDefinition{VariableDefinitions: operation.VariableDefinitions})),
		Selections: cut(inside(ast.OperationDefinition{SelectionSet: operation.SelectionSet})),
		Fragments:  cut(format(&ast.QueryDocument{Fragments: found.fragments})),
		Declared:   found.declared,
	}
}

// inside formats an operation that has one part, and returns what is between that part's brackets.
func inside(operation ast.OperationDefinition) string {
	operation.Operation = ast.Query
	text := format(&ast.QueryDocument{Operations: ast.OperationList{&operation}})
	open := strings.IndexAny(text, "({")
	if open < 0 {
		return ""
	}
	return text[open+1 : len(text)-1]
}

func format(tree *ast.QueryDocument) string {
	var text strings.Builder
	formatter.NewFormatter(&text, formatter.WithIndent("")).FormatQueryDocument(tree)
	return strings.TrimSpace(strings.ReplaceAll(text.String(), "\n", " "))
}

func cut(text string) Text {
	if text == "" {
		return nil
	}
	pieces := strings.Split(text, mark)
	for i, piece := range pieces {
		pieces[i] = codec.Escape(piece)
	}
	return pieces
}
