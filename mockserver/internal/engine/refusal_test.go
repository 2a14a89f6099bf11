package engine_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
)

func TestRefusals(t *testing.T) {
	e := testEngine(t, false)
	for _, tc := range []struct {
		query, operationName, variables string
		status                          int
		says                            string
	}{
		{``, "", ``, 400, "exactly one operation"},
		{`{ a `, "", ``, 400, "HC0011"},
		{`{ nope }`, "", ``, 400, `"locations":[{"line":1,"column":3}]`},
		{`{ x: a x: b }`, "", ``, 400, "conflict"},
		{`{ ...F } fragment F on QueryRoot { ...F }`, "", ``, 400, "within itself"},
		{`{ ...F }`, "", ``, 400, "Unknown fragment"},
		{`{ a } fragment F on QueryRoot { a }`, "", ``, 400, "never used"},
		{`query A { a } query B { b }`, "", ``, 400, "exactly one operation"},
		{`query A { a }`, "B", ``, 400, "operationName"},
		{`subscription { a }`, "", ``, 400, "subscription"},
		{`{ echo(long: "secret") }`, "", ``, 400, "not a valid Long"},
		{`{ echo(longs: [1, 1.5]) }`, "", ``, 400, "not a valid Long"},
		{`{ echo(long: 9223372036854775808) }`, "", ``, 400, "not a valid Long"},
		{`query($n: Int!) { need(n: $n) }`, "", `{}`, 500, `"code":"HC0018","variable":"n"`},
		{`query($n: Int! = 1) { need(n: $n) }`, "", `{"n":null}`, 500, "is required"},
		{`query($n: Int) { need(n: $n) }`, "", `{"n":2147483648}`, 500, "not a valid Int"},
		{`query($n: Long) { echo(long: $n) }`, "", `{"n":"secret"}`, 500, `"code":"HC0016"`},
		{`query($f: Filter) { echo(filter: $f) }`, "", `{"f":{"and":{"sizes":["S","secret"]}}}`, 500, "$f: and: sizes: item 1: not a valid Size"},
		{`query($f: Filter) { echo(filter: $f) }`, "", `{"f":{"colour":"secret"}}`, 500, "Filter has no field"},
		{`query($f: Filter) { echo(filter: $f) }`, "", `{"f":"secret"}`, 500, "not a valid Filter"},
		{`{ a }`, "", `["secret"]`, 500, "JSON object"},
	} {
		t.Run(tc.query, func(t *testing.T) {
			status, body := run(e, tc.query, tc.operationName, tc.variables)
			assert.Equal(t, tc.status, status)
			assert.Contains(t, body, tc.says)
			assert.NotContains(t, body, "secret")
			assert.NotContains(t, body, `"data"`)
		})
	}
}

func nested(field string, depth int) string {
	return "{ dog " + strings.Repeat("{ "+field+" ", depth-2) + "{ name }" + strings.Repeat(" }", depth-1)
}

// doubling returns a document that has 2^n selections once written out.
func doubling(n int) string {
	var text strings.Builder
	text.WriteString("{ ...F0 }")
	for i := range n {
		fmt.Fprintf(&text, " fragment F%d on QueryRoot { ...F%d ...F%[2]d }", i, i+1)
	}
	return text.String() + fmt.Sprintf(" fragment F%d on QueryRoot { a }", n)
}

func aliased(n int, field string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, " k%d: %s", i, field)
	}
	return "{" + text.String() + " }"
}

func TestCeilings(t *testing.T) {
	e := testEngine(t, false)
	padded := func(size int) string { return "{ a }" + strings.Repeat(" ", size-len("{ a }")) }
	for _, tc := range []struct{ name, under, over, says string }{
		{"document size", padded(engine.MaxDocumentBytes), padded(engine.MaxDocumentBytes + 1), "document has more than 1048576 bytes"},
		{"nesting", nested("friend", engine.MaxDepth), nested("friend", engine.MaxDepth+1), "100 levels"},
		{"fragments", doubling(12), doubling(60), "100000 selections"},
		{"answer size", aliased(3, "repeat(n: 1000000)"), aliased(5000, "repeat(n: 1000000)"), "answer has more than 33554432 bytes"},
		{"errors", aliased(1, "dog { name }"), aliased(engine.MaxErrors+1, "dog { broken }"), "1000 errors"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, body := run(e, tc.under, "", "")
			assert.True(t, strings.HasPrefix(body, `{"data":`), "%.200s", body)
			_, body = run(e, tc.over, "", "")
			require.Less(t, len(body), 200)
			assert.Contains(t, body, tc.says)
			assert.Contains(t, body, engine.CodeCeiling)
		})
	}
}

func TestFarPastTheCeilings(t *testing.T) {
	e := testEngine(t, false)
	const recursive = `query($f: Filter) { echo(filter: $f) }`
	for name, request := range map[string][2]string{
		"deep selections":      {nested("friend", 90_000)},
		"deep values":          {"{ echo(any: " + strings.Repeat("[", 400_000) + strings.Repeat("]", 400_000) + ") }"},
		"deep variables":       {recursive, `{"f":` + strings.Repeat(`{"and":`, 5000) + `1` + strings.Repeat("}", 5001)},
		"values in a fragment": {aliased(10_000, "mustDog { name } ...F") + "fragment F on QueryRoot { echo(longs: [" + strings.Repeat("1 ", 100_000) + "]) }"},
		"lists of lists":       {nested("pack", 60)},
		"unused fragments":     {"query A { a }" + strings.TrimPrefix(doubling(60), "{ ...F0 }")},
	} {
		t.Run(name, func(t *testing.T) {
			_, body := run(e, request[0], "", request[1])
			require.Less(t, len(body), 300)
			assert.True(t, strings.HasPrefix(body, `{"errors":`), body)
		})
	}
}

func TestAVariableCountsAtEachUse(t *testing.T) {
	variables := `{"t":"` + strings.Repeat("x", 1<<20) + `"}`
	_, body := run(testEngine(t, false), "query($t: String)"+aliased(33, "need(note: $t)"), "", variables)
	assert.Contains(t, body, "bytes of arguments")
}

func FuzzRequest(f *testing.F) {
	f.Add(`query Q($f: Filter = {id: 1}, $on: Boolean!) { echo(filter: $f, any: {a: [$on]}) ...F @skip(if: $on) } fragment F on QueryRoot { dogs { tag } }`,
		"Q", `{"on":false,"f":{"sizes":"S"}}`)
	f.Add(`{ named { ... on Dog { strict } } things { __typename } unknown { grid named { name } } mustDog { broken } }`, "", `null`)
	f.Add(`mutation { a: next }`, "", ``)
	f.Add(`{ __type(name: "Dog") { fields { name type { ofType { kind } } } } }`, "", `{}`)
	e := testEngine(f, true)
	f.Fuzz(func(t *testing.T, query, operationName, variables string) {
		status, body := run(e, query, operationName, variables)
		var answer struct {
			Data   json.RawMessage
			Errors []struct{ Message string }
		}
		require.NoError(t, json.Unmarshal([]byte(body), &answer), body)
		if len(answer.Errors) == 0 {
			require.Equal(t, 200, status)
			require.True(t, strings.HasPrefix(string(answer.Data), "{"), body)
		}
		_, again := run(e, query, operationName, variables)
		require.Equal(t, body, again)
	})
}
