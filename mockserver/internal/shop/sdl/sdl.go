// Package sdl holds the schema that the mock serves by default: the part of
// the Storefront API that the shop models.
package sdl

import (
	"embed"
	"fmt"
	"strings"
	"sync"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

//go:embed *.graphql
var files embed.FS

// Schema returns the bundled schema. It is shared, and must not be changed.
var Schema = sync.OnceValue(func() *ast.Schema {
	var sources []*ast.Source
	entries, _ := files.ReadDir(".") // embedded, so it cannot fail
	for _, entry := range entries {
		text, _ := files.ReadFile(entry.Name())
		sources = append(sources, &ast.Source{Name: entry.Name(), Input: expand(string(text))})
	}
	for plural, node := range connections {
		sources = append(sources, &ast.Source{Name: plural, Input: fmt.Sprintf(connection, plural, node)})
	}
	return gqlparser.MustLoadSchema(sources...)
})

// expand repeats a file that describes ANY_PRODUCT for each type that has those fields.
func expand(text string) string {
	if !strings.Contains(text, "ANY_PRODUCT") {
		return text
	}
	var all strings.Builder
	for _, name := range []string{"Product", "SingleProduct", "BuyList"} {
		all.WriteString(strings.ReplaceAll(text, "ANY_PRODUCT", name))
	}
	return all.String()
}

var connections = map[string]string{
	"Banners": "Banner", "Brands": "Brand", "Categories": "Category", "Contents": "Content",
	"Hotsites": "Hotsite", "Partners": "Partner", "Products": "Product", "Sellers": "ResellerNode",
}

const connection = `
type %[1]sConnection { nodes: [%[2]s] edges: [%[1]sEdge!] pageInfo: PageInfo! }
type %[1]sEdge { node: %[2]s cursor: String! }`
