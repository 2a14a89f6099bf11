package merge_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/vitrine-go/vitrine/internal/answer"
	"github.com/vitrine-go/vitrine/internal/document"
	"github.com/vitrine-go/vitrine/internal/merge"
)

func queries(t *testing.T, texts ...string) (all []merge.Query) {
	t.Helper()
	for _, text := range texts {
		parsed, err := document.Parse(text, "")
		require.NoError(t, err)
		all = append(all, merge.Query{Document: parsed})
	}
	return all
}

func joined(t *testing.T, all []merge.Query) (query, variables string) {
	t.Helper()
	var body struct {
		Query     string
		Variables json.RawMessage
	}
	require.NoError(t, json.Unmarshal(merge.Join(all), &body))
	return body.Query, string(body.Variables)
}

func parsed(t *testing.T, body string) answer.Answer {
	t.Helper()
	a, ok := answer.Parse([]byte(body))
	require.True(t, ok)
	return a
}

func split(all []merge.Query, merged answer.Answer) ([]answer.Answer, bool) {
	parts := make([]answer.Answer, len(all))
	if !merge.Split(all, merged, parts) {
		return nil, false
	}
	return parts, true
}

func TestJoin(t *testing.T) {
	all := queries(t, `query($id: Long = 1) { a(id: $id) { ...F } } fragment F on A { b }`, `{ x: a }`)
	all[0].Variables = []byte(`{"\u0069d":9007199254740993,"other\"":1}`)
	query, variables := joined(t, all)
	assert.Equal(t, "query Merged( $vt0_id: Long = 1 ){ vt0_a: a(id: $vt0_id) { ... vt0_F } vt1_x: a } fragment vt0_F on A { b }",
		strings.Join(strings.Fields(query), " "))
	assert.Equal(t, `{"vt0_id":9007199254740993}`, variables)
}

func TestEveryLineNamesItsQuery(t *testing.T) {
	const text = "query($v: Int) {\n a(v: $v, s: \"\"\"x\ny\"\"\") { ...F }\n}\nfragment F on A { b }"
	all := queries(t, text, "{ c }", text)
	query, _ := joined(t, all)
	for number, line := range strings.Split(query, "\n") {
		for i := range all {
			if strings.Contains(line, fmt.Sprintf("vt%d_", i)) {
				want := make([]int, len(all))
				want[i] = i + 1
				assert.Equal(t, want, merge.Regroup(all, []answer.Error{{Locations: []answer.Location{{Line: number + 1}}}}), line)
			}
		}
	}
}

func TestSplitRestoresNames(t *testing.T) {
	parts, ok := split(queries(t, "{ a }", "{ b c }", "{ d @skip(if: true) }"), parsed(t, `{"data":{"vt0_a":1,"vt1_b":null,"vt1_c":{"vt0_x":2}},
		"errors":[{"message":"$vt1_n is wrong","path":["vt1_b",0],"locations":[{"line":6}],"extensions":{"variable":"vt1_n"}}]}`))
	require.True(t, ok)
	var bodies []string
	for _, part := range parts {
		bodies = append(bodies, string(part.Body()))
	}
	assert.Equal(t, []string{
		`{"data":{"a":1}}`,
		`{"errors":[{"message":"$n is wrong","path":["b",0],"extensions":{"variable":"n"}}],"data":{"b":null,"c":{"vt0_x":2}}}`,
		`{"data":{}}`,
	}, bodies)
}

var untraceable = []string{
	`{"data":{"vt0_a":1},"errors":[{"message":"no path"}]}`,
	`{"data":null,"errors":[{"message":"null data","path":["vt0_a"]}]}`,
	`{"data":{"vt2_a":1}}`, `{"data":{"vt-1_a":1}}`, `{"data":{"a":1}}`, `{"data":{"vt0_\"":1}}`,
	`{"data":{},"errors":[{"message":"a path from nowhere","path":[0]}]}`,
	`{"data":{},"errors":[{"message":"no vt1_shoes","path":["vt1_b"]}]}`,
}

const searchForOurPrefix = `{ b(text: "vt1_shoes") }`

func TestSplitRefusesWhatItCannotTrace(t *testing.T) {
	for _, body := range untraceable {
		_, ok := split(queries(t, "{ a }", searchForOurPrefix), parsed(t, body))
		assert.False(t, ok, body)
	}
}

func FuzzSplit(f *testing.F) {
	for _, body := range append(untraceable, `{"data":{"vt0_a":[1],"vt1_b":null},"errors":[{"message":"x","path":["vt1_b"]}]}`) {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		merged, ok := answer.Parse(body)
		if !ok {
			return
		}
		require.True(t, json.Valid(body))
		all := queries(t, "{ a }", searchForOurPrefix)
		parts, _ := split(all, merged)
		for _, part := range append(parts, merged) {
			require.True(t, json.Valid(part.Body()), string(part.Body()))
		}
		groups := merge.Regroup(all, merged.Errors)
		require.NotEqual(t, groups[0], groups[1], "regrouping must make progress")
	})
}

// With the prefixes taken off again, a merged document says what the original said.
func FuzzJoin(f *testing.F) {
	f.Add(`query Q($a: [In!] = [{b: "\u0000\"", c: -1.5e3}]) { x: f(a: $a) @skip(if: false) { ...F } ...R } fragment F on T { ... on U { g } } fragment R on Q { h }`)
	f.Add("{ a(s: \"\"\" b \\\"\"\" \n c\"\"\", t: \"\\ud83d\\udc5f\") # note\n }")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := document.Parse(text, "")
		if err != nil || d.Template == nil || strings.Contains(text, "vt0_") || !utf8.ValidString(text) {
			return
		}
		query, _ := joined(t, []merge.Query{{Document: d}})
		require.Equal(t, canonical(t, text), canonical(t, strings.ReplaceAll(query, "vt0_", "")))
	})
}

func canonical(t *testing.T, text string) string {
	t.Helper()
	tree, err := parser.ParseQuery(&ast.Source{Input: text})
	require.NoError(t, err, text)
	tree.Operations[0].Name = ""
	slices.SortFunc(tree.Fragments, func(a, b *ast.FragmentDefinition) int { return strings.Compare(a.Name, b.Name) })
	var out strings.Builder
	formatter.NewFormatter(&out, formatter.WithoutDescription()).FormatQueryDocument(tree)
	return out.String()
}
