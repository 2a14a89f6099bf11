// Package merge joins queries into one request and splits its answer among
// them. Its functions are pure.
package merge

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/vitrine-go/vitrine/internal/answer"
	"github.com/vitrine-go/vitrine/internal/codec"
	"github.com/vitrine-go/vitrine/internal/document"
)

// A Query is a document that has a template, with its variables as a JSON object or nil.
type Query struct {
	Document  *document.Document
	Variables []byte
}

// stem begins every prefix: the names of query 3 begin with "vt3_".
const stem = "vt"

func prefix(i int) string { return stem + strconv.Itoa(i) + "_" }

// owner returns which of n queries a prefixed name belongs to, and the name as that query wrote it.
func owner(name []byte, n int) (i int, original []byte, ok bool) {
	rest, prefixed := bytes.CutPrefix(name, []byte(stem))
	digits, original, found := bytes.Cut(rest, []byte("_"))
	if !prefixed || !found {
		return 0, nil, false
	}
	i, err := strconv.Atoi(string(digits))
	return i, original, err == nil && 0 <= i && i < n && isName(original)
}

func isName(name []byte) bool {
	return len(name) > 0 && !slices.ContainsFunc(name, func(b byte) bool {
		return b != '_' && (b < '0' || b > '9') && (b|0x20 < 'a' || b|0x20 > 'z')
	})
}

// Join returns the body of one request that runs all the queries.
//
// The document has three sections: variables, selections and fragments. Each has
// an opening line and then a line for each query, so a line number names a query.
func Join(queries []Query) []byte {
	size, hasVariables := 64, false
	prefixes := make([]string, len(queries))
	for i, q := range queries {
		prefixes[i] = prefix(i)
		size += q.Document.Size() + len(q.Variables) + 128
		hasVariables = hasVariables || q.Document.Template.Variables != nil
	}
	body := append(make([]byte, 0, size), `{"query":"query Merged`...)
	section := func(opening string, part func(*document.Template) document.Text) {
		body = append(body, opening...)
		for i, q := range queries {
			body = part(q.Document.Template).Append(append(body, `\n`...), prefixes[i])
		}
		body = append(body, `\n`...)
	}
	openVariables, openSelections := "", "{"
	if hasVariables {
		openVariables, openSelections = "(", "){"
	}
	section(openVariables, func(t *document.Template) document.Text { return t.Variables })
	section(openSelections, func(t *document.Template) document.Text { return t.Selections })
	section("}", func(t *document.Template) document.Text { return t.Fragments })

	body = append(body, `","operationName":"Merged","variables":{`...)
	for i, q := range queries {
		if q.Variables == nil {
			continue
		}
		_ = codec.Members(q.Variables, func(name, value []byte) { // The client made this object.
			if q.Document.Template.Declared[string(name)] {
				body = appendMember(body, prefixes[i], name, value)
			}
		})
	}
	return append(body, "}}"...)
}

// lineOwner returns which of n joined queries wrote a line of the document.
func lineOwner(line, n int) (i int, ok bool) {
	i = (line-1)%(n+1) - 1
	return i, i >= 0
}

// appendMember appends to an open JSON object. The name must need no escaping.
func appendMember(object []byte, prefix string, name, value []byte) []byte {
	object = slices.Grow(object, len(prefix)+len(name)+len(value)+len(`{,"":}`))
	switch {
	case len(object) == 0:
		object = append(object, '{')
	case object[len(object)-1] != '{':
		object = append(object, ',')
	}
	object = append(append(append(object, '"'), prefix...), name...)
	return append(append(object, `":`...), value...)
}

// Split fills each empty part with the answer that its query would have got alone,
// in the spare capacity of its Data. It reports false if anything in the merged
// answer cannot be traced to one query.
func Split(queries []Query, merged answer.Answer, parts []answer.Answer) bool {
	for _, e := range merged.Errors {
		i, restored, ok := restore(queries, e)
		if !ok {
			return false
		}
		parts[i].Errors = append(parts[i].Errors, restored)
	}

	traced := true
	err := codec.Members(merged.Data, func(name, value []byte) {
		if i, original, ok := owner(name, len(queries)); ok {
			parts[i].Data = appendMember(parts[i].Data, "", original, value)
		} else {
			traced = false
		}
	})
	if err != nil || !traced {
		return false
	}
	for i := range parts {
		if len(parts[i].Data) == 0 { // Directives skipped every field.
			parts[i].Data = append(parts[i].Data, '{')
		}
		parts[i].Data = append(parts[i].Data, '}')
	}
	return true
}

// restore returns which query an error's path leads to, and the error in that query's own names.
func restore(queries []Query, e answer.Error) (i int, restored answer.Error, ok bool) {
	i, root, ok := pathOwner(e, len(queries))
	if !ok {
		return 0, e, false
	}
	own, q := prefix(i), queries[i]
	if mentions(e, own) {
		if q.Document.Mentions(own) || bytes.Contains(q.Variables, []byte(own)) {
			return 0, e, false // It may be the user's own text.
		}
		e = e.Rewrite(func(text string) string { return strings.ReplaceAll(text, own, "") })
	}
	e.Path = slices.Concat([]any{root}, e.Path[1:])
	e.Locations = nil // They point into the merged document.
	return i, e, true
}

func pathOwner(e answer.Error, n int) (i int, root string, ok bool) {
	if len(e.Path) == 0 {
		return 0, "", false
	}
	alias, _ := e.Path[0].(string)
	i, original, ok := owner([]byte(alias), n)
	return i, string(original), ok
}

func mentions(e answer.Error, text string) bool {
	return strings.Contains(e.Message, text) || bytes.Contains(e.Extensions, []byte(text))
}
