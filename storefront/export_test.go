package storefront

import "github.com/vektah/gqlparser/v2/ast"

// Library returns every embedded operation and fragment.
func Library() *ast.QueryDocument { return library() }

// TextWith returns what an operation sends under Shop.WithFields.
func TextWith(operation, fields string) string { return operations()[operation].textWith(fields) }
