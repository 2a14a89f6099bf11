package storefront

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"
)

//go:embed graphql/*.graphql
var documentFiles embed.FS

// operation is one named operation, ready to send.
type operation struct {
	name      string
	text      string // with the fragments it uses, on one line
	variables ast.VariableDefinitionList
}

// library holds every operation and fragment of the embedded files.
var library = sync.OnceValue(func() *ast.QueryDocument {
	var source strings.Builder
	for _, name := range must(fs.Glob(documentFiles, "graphql/*.graphql")) {
		source.Write(must(documentFiles.ReadFile(name)))
	}
	return must(parser.ParseQuery(&ast.Source{Input: source.String()}))
})

// operations holds the library's operations by name.
var operations = sync.OnceValue(func() map[string]*operation {
	byName := make(map[string]*operation)
	for _, definition := range library().Operations {
		text := must(withFragments(&ast.QueryDocument{Operations: ast.OperationList{definition}}))
		byName[definition.Name] = &operation{
			name:      definition.Name,
			text:      strings.Join(strings.Fields(text), " "),
			variables: definition.VariableDefinitions,
		}
	}
	return byName
})

// must is for the embedded files, which the tests have read.
func must[T any](v T, err error) T {
	if err != nil {
		panic("storefront: embedded documents: " + err.Error())
	}
	return v
}

// Document returns query followed by this package's fragments that it spreads,
// for use with [vitrine.Client.Do]. A fragment named after a type, such as
// ProductSummary, Product, Cart or Order, decodes into that type. Call Document
// once and keep its result.
func Document(query string) (string, error) {
	document, err := parser.ParseQuery(&ast.Source{Input: query})
	if err != nil {
		return "", fmt.Errorf("storefront: %w", err)
	}
	return withFragments(document)
}

// withFragments adds the library fragments that document needs, and prints it.
func withFragments(document *ast.QueryDocument) (string, error) {
	var pending ast.SelectionSet
	for _, operation := range document.Operations {
		pending = append(pending, operation.SelectionSet...)
	}
	for _, fragment := range document.Fragments {
		pending = append(pending, fragment.SelectionSet...)
	}
	for i := 0; i < len(pending); i++ {
		switch selection := pending[i].(type) {
		case *ast.Field:
			pending = append(pending, selection.SelectionSet...)
		case *ast.InlineFragment:
			pending = append(pending, selection.SelectionSet...)
		case *ast.FragmentSpread:
			if document.Fragments.ForName(selection.Name) != nil {
				continue
			}
			fragment := library().Fragments.ForName(selection.Name)
			if fragment == nil {
				return "", fmt.Errorf("storefront: there is no fragment named %s", selection.Name)
			}
			document.Fragments = append(document.Fragments, fragment)
			pending = append(pending, fragment.SelectionSet...)
		}
	}
	var text strings.Builder
	formatter.NewFormatter(&text).FormatQueryDocument(document)
	return text.String(), nil
}

var resultOpening = regexp.MustCompile(`result: \w+ ?(\([^)]*\))? ?\{`)

// textWith returns the operation's text with more fields in its result.
func (o *operation) textWith(fields string) string {
	end := resultOpening.FindStringIndex(o.text)[1]
	return o.text[:end] + fields + "\n" + o.text[end:] // the line break ends a comment
}
