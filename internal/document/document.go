// Package document parses a GraphQL document once, and keeps what the client
// needs to know to cache it, merge it and keep its secrets.
package document

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/vitrine-go/vitrine/internal/codec"
)

// Ceilings of one document.
const (
	MaxBytes   = 1 << 20
	MaxNesting = 100
	MaxFields  = 1 << 20 // With fragments expanded.
)

// A Document is one operation of a GraphQL document. It is safe for concurrent use.
type Document struct {
	Digest    [sha256.Size]byte // Covers the whole text and the operation name.
	Name      string
	Mutation  bool
	Fields    []string // The root fields' names, one for each key of the answer.
	Catalogue bool     // Its answer is the same for every shopper.

	SecretVariables map[string]bool // Variables passed to a secret argument.
	SecretLiterals  []string        // Secrets written in the text itself.
	CustomerToken   bool            // It passes a customerAccessToken.

	// Template is nil if merging could change the operation's result.
	Template *Template
	// Rejected is set while the API holds the document invalid.
	Rejected atomic.Bool

	opening []byte // The request body, up to its variables.
}

// catalogue holds the root fields whose answer depends on their arguments alone.
var catalogue = []string{
	"address", "autocomplete", "banners", "brands", "buyList", "calculatePrices", "categories", "contents",
	"eventListType", "hotsite", "hotsites", "informationGroupFields", "menuGroups", "partnerByRegion", "product",
	"productRecommendations", "products", "scripts", "search", "sellers", "shop", "shopSetting", "shopSettings", "uri",
}

// Parse reads the named operation of query. The name may be empty if there is only one.
func Parse(query, operationName string) (*Document, error) {
	if len(query) > MaxBytes {
		return nil, fmt.Errorf("the document has %d bytes, over the ceiling of 1 MiB; pass large values as variables", len(query))
	}
	tree, err := parser.ParseQuery(&ast.Source{Input: query})
	if err != nil {
		return nil, syntaxError(err)
	}
	operation, err := choose(tree.Operations, operationName)
	if err != nil {
		return nil, err
	}
	found, err := inspect(tree, operation)
	if err != nil {
		return nil, err
	}

	d := &Document{
		Name:            operation.Name,
		Mutation:        operation.Operation == ast.Mutation,
		Fields:          slices.Clip(found.rootNames),
		SecretVariables: found.secretVariables,
		SecretLiterals:  found.secretLiterals,
		CustomerToken:   found.customerToken,
		opening:         slices.Concat([]byte(`{"query":`), codec.Quote(query)),
	}
	if operationName != "" {
		d.opening = slices.Concat(d.opening, []byte(`,"operationName":`), codec.Quote(operationName))
	}
	d.Digest = sha256.Sum256(d.opening)
	if !d.Mutation {
		personal := func(field string) bool { return !slices.Contains(catalogue, field) }
		d.Catalogue = len(d.Fields) > 0 && !slices.ContainsFunc(d.Fields, personal)
		if !found.irregular {
			d.Template = newTemplate(operation, found)
		}
	}
	return d, nil
}

func syntaxError(err error) error {
	located, ok := errors.AsType[*gqlerror.Error](err)
	if !ok || len(located.Locations) == 0 {
		return fmt.Errorf("the document is not valid GraphQL: %w", err)
	}
	message := located.Message
	if before, _, quotesString := strings.Cut(message, `String "`); quotesString {
		message = before + "String" // The string may be a secret.
	}
	at := located.Locations[0]
	return fmt.Errorf("the document is not valid GraphQL at line %d, column %d: %.200s", at.Line, at.Column, message)
}

func choose(operations ast.OperationList, name string) (*ast.OperationDefinition, error) {
	if name != "" {
		operations = slices.DeleteFunc(slices.Clone(operations), func(o *ast.OperationDefinition) bool { return o.Name != name })
	}
	switch {
	case len(operations) == 0 && name == "":
		return nil, errors.New("the document has no operation; set Query")
	case len(operations) == 0:
		return nil, fmt.Errorf("the document has no operation named %.100q; check OperationName", name)
	case len(operations) > 1 && name == "":
		return nil, errors.New("the document has several operations; choose one with OperationName")
	case len(operations) > 1:
		return nil, fmt.Errorf("the document has several operations named %.100q", name)
	case operations[0].Operation == ast.Subscription:
		return nil, errors.New("the API has no subscriptions")
	}
	return operations[0], nil
}

// Size returns the length of the document in a request.
func (d *Document) Size() int { return len(d.opening) }

// Mentions reports whether the document's text holds word, which must need no escaping in JSON.
func (d *Document) Mentions(word string) bool {
	return bytes.Contains(d.opening[len(`{"query":`):], []byte(word))
}

// Body returns the request body that runs the document, as written, with a JSON object of variables or nil.
func (d *Document) Body(variables []byte) []byte {
	if variables == nil {
		return slices.Concat(d.opening, []byte("}"))
	}
	return slices.Concat(d.opening, []byte(`,"variables":`), variables, []byte("}"))
}
