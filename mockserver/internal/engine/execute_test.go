package engine_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/internal/introspection"
	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
)

// Answers are compared as text, because the order of keys is part of them.
func TestExecution(t *testing.T) {
	e := testEngine(t, false)
	for _, tc := range []struct{ name, query, variables, data string }{
		{"aliases keep their order", `{ c z: a b y: a }`, ``, `{"c":"C","z":"A","b":"B","y":"A"}`},
		{"a repeated field keeps its first place", `{ b a b }`, `null`, `{"b":"B","a":"A"}`},
		{"selections merge", `{ dog { name } a dog { tag name } }`, ``, `{"dog":{"name":"Rex","tag":"r"},"a":"A"}`},
		{"fragments on the root", `{ ...F ... on QueryRoot { a } ... { c } ...F } fragment F on QueryRoot { b __typename }`, ``,
			`{"b":"B","__typename":"QueryRoot","a":"A","c":"C"}`},
		{"a skipped field gives up its place", `{ a @skip(if: true) b a }`, ``, `{"b":"B","a":"A"}`},
		{"a skipped spread does not use up its fragment", `{ ...F @skip(if: true) b ...F } fragment F on QueryRoot { a }`, ``, `{"b":"B","a":"A"}`},
		{"a skipped field adds no selections", `{ dog @include(if: false) { tag } dog { name } }`, ``, `{"dog":{"name":"Rex"}}`},
		{"skip beats include", `{ a @skip(if: true) @include(if: true) }`, ``, `{}`},
		{"a directive reads a default", `query($on: Boolean = true) { a @include(if: $on) ... @skip(if: $on) { b } }`, `{}`, `{"a":"A"}`},
		{"the same document with another value", `query($on: Boolean = true) { a @include(if: $on) ... @skip(if: $on) { b } }`, `{"on":false}`, `{"b":"B"}`},
		{"an interface", `{ named { __typename name ... on Box { size } ... on Thing { ... on Dog { tag } } } }`, ``,
			`{"named":[{"__typename":"Box","name":"Crate","size":"M"},{"__typename":"Dog","name":"Rex","tag":"r"}]}`},
		{"a union", `{ things { ... on Named { name } } dog { ... on Named { name } } }`, ``,
			`{"things":[{"name":"Crate"},{"name":"Rex"}],"dog":{"name":"Rex"}}`},
		{"a Long past 2^53 goes out whole", `{ big }`, ``, `{"big":9007199254740993}`},
		{"mutations run in order, once a key", `mutation { x: next y: next x: next __typename }`, ``, `{"x":1,"y":2,"__typename":"Mutation"}`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, body := run(e, tc.query, "", tc.variables)
			assert.Equal(t, `{"data":`+tc.data+`}`, body)
		})
	}
}

func TestArguments(t *testing.T) {
	e := testEngine(t, false)
	for _, tc := range []struct{ name, query, variables, args string }{
		{"absent takes the argument's default", `query($t: String) { echo(text: $t) }`, `{"other":1}`, `'text':'default'`},
		{"null is not absent", `query($t: String) { echo(text: $t) }`, `{"t":null}`, `'text':null`},
		{"the variable's default comes first", `query($t: String = "own") { echo(text: $t) }`, ``, `'text':'own'`},
		{"null beats the variable's default", `query($t: String = "own") { echo(text: $t) }`, `{"t":null}`, `'text':null`},
		{"a Long past 2^53", `query($n: Long) { echo(long: $n, longs: [9007199254740995], text: null) }`, `{"n":9007199254740993}`,
			`'long':9007199254740993,'longs':[9007199254740995],'text':null`},
		{"one value is a list", `query($n: [Long]) { echo(longs: $n, filter: {sizes: S}, text: null) }`, `{"n":4}`,
			`'filter':{'limit':7,'sizes':['S']},'longs':[4],'text':null`},
		{"absent in an object is absent, and in a list null", `query($n: Long, $l: Int) { echo(longs: [$n], filter: {id: $n, limit: $l}, text: null) }`, ``,
			`'filter':{'limit':7},'longs':[null],'text':null`},
		{"an object as a variable", `query($f: Filter) { echo(filter: $f, text: null) }`, `{"f":{"id":null,"and":{"limit":2}}}`,
			`'filter':{'and':{'limit':2},'id':null,'limit':7},'text':null`},
		{"numbers widen", `{ echo(float: 2, id: 12, text: """a""") }`, ``, `'float':2,'id':'12','text':'a'`},
		{"an unknown scalar takes anything", `query($n: Int) { echo(any: {k: [1.5, $n]}, text: null) }`, `{"n":2}`, `'any':{'k':[1.5,2]},'text':null`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, body := run(e, tc.query, "", tc.variables)
			assert.JSONEq(t, `{"data":{"echo":"{`+tc.args+`}"}}`, body)
		})
	}
}

func TestFieldErrors(t *testing.T) {
	e := testEngine(t, false)
	const nonNull = `"message":"Cannot return null for non-nullable field."`
	for _, tc := range []struct{ name, query, variables, errors, data string }{
		{"by alias, with every location", "{ d: dog { x: broken\n x: broken name } }", ``,
			`{"message":"broke","locations":[{"line":1,"column":12},{"line":2,"column":2}],"path":["d","x"],"extensions":{"code":"X1"}}`,
			`{"d":{"x":null,"name":"Rex"}}`},
		{"null stops at a list item", `{ dogs { tag } }`, ``,
			`{` + nonNull + `,"locations":[{"line":1,"column":10}],"path":["dogs",1,"tag"],"extensions":{"code":"HC0018"}}`,
			`{"dogs":[{"tag":"r"},null,null]}`},
		{"null takes a list of non-nulls", `{ strictDogs { tag } a }`, ``,
			`{` + nonNull + `,"locations":[{"line":1,"column":16}],"path":["strictDogs",1,"tag"],"extensions":{"code":"HC0018"}}`,
			`{"strictDogs":null,"a":"A"}`},
		{"null reaches data, with one error", `{ a mustDog { strict } }`, ``,
			`{"message":"plain","locations":[{"line":1,"column":15}],"path":["mustDog","strict"]}`, `null`},
		{"a null variable for a required argument", `query($n: Int) { need(n: $n) a }`, `{"n":null}`,
			`{"message":"argument n: a value is required","locations":[{"line":1,"column":18}],"path":["need"]}`, `{"need":null,"a":"A"}`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, body := run(e, tc.query, "", tc.variables)
			assert.Equal(t, `{"errors":[`+tc.errors+`],"data":`+tc.data+`}`, body)
		})
	}
}

func TestTextStaysText(t *testing.T) {
	op, _ := testEngine(t, false).Prepare(`{ a }`, "", nil)
	for text, want := range map[string]string{"ação <b>": "ação <b>", "\"\\\n\x00": "\"\\\n\x00", "\xff": "\ufffd"} {
		var answer struct{ Data struct{ A string } }
		require.NoError(t, json.Unmarshal(op.Execute(engine.Map{"a": text}), &answer))
		assert.Equal(t, want, answer.Data.A)
	}
}

func TestOperationDescribesItself(t *testing.T) {
	const document = `query Q { x: a ...F c @skip(if: true) } mutation M { next } fragment F on QueryRoot { dog { name } y: a }`
	e := testEngine(t, false)
	query, _ := e.Prepare(document, "Q", nil)
	assert.Equal(t, "Q", query.Name())
	assert.False(t, query.Mutation())
	assert.Equal(t, []string{"a", "dog", "a"}, query.Fields())
	mutation, _ := e.Prepare(document, "M", nil)
	assert.True(t, mutation.Mutation())
	assert.Equal(t, []string{"next"}, mutation.Fields())
}

func TestUnmodelledFields(t *testing.T) {
	const query = `{ mistyped unknown { text n long ratio flag size at grid named { __typename name } } }`
	_, strict := run(testEngine(t, false), query, "", "")
	assert.Contains(t, strict, `"data":{"mistyped":null,"unknown":null}`)
	assert.Contains(t, strict, "MOCK_UNMODELLED")

	_, body := run(testEngine(t, true), query, "", "")
	assert.Regexp(t, `^{"data":{"mistyped":\d+,"unknown":{"text":"[\w-]+","n":\d+,"long":\d+,"ratio":[\d.]+,"flag":(true|false),`+
		`"size":"(S|M|OLD)","at":"2024-[\d-]+T12:00:00.000\+00:00","grid":\[\[\d+]],"named":{"__typename":"Dog","name":"[\w-]+"}}}}$`, body)
	_, again := run(testEngine(t, true), query, "", "")
	assert.Equal(t, body, again)
}

func TestEverySettingOfManySwitchesAtOnce(t *testing.T) {
	const query = `query($a: Boolean!, $b: Boolean!, $c: Boolean!, $d: Boolean!) { a @include(if: $a) b @include(if: $b) c @include(if: $c) d: a @include(if: $d) }`
	e := testEngine(t, false)
	var wg sync.WaitGroup
	for n := range 64 {
		wg.Go(func() {
			on := []any{n&1 > 0, n&2 > 0, n&4 > 0, n&8 > 0}
			_, body := run(e, query, "", fmt.Sprintf(`{"a":%t,"b":%t,"c":%t,"d":%t}`, on...))
			for i, key := range []string{`"a":`, `"b":`, `"c":`, `"d":`} {
				assert.Equal(t, on[i], strings.Contains(body, key), body)
			}
		})
	}
	wg.Wait()
}

const introspectionQuery = `{ __schema { queryType { name } mutationType { name } subscriptionType { name } description
  directives { name locations isRepeatable args { ...Input } }
  types { kind name description specifiedByURL inputFields { ...Input } interfaces { ...Ref } possibleTypes { ...Ref }
    fields(includeDeprecated: true) { name args { ...Input } type { ...Ref } isDeprecated deprecationReason }
    enumValues(includeDeprecated: true) { name isDeprecated deprecationReason } } } }
fragment Input on __InputValue { name description type { ...Ref } defaultValue }
fragment Ref on __Type { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name } } } } } }`

func TestIntrospectionDescribesTheSchema(t *testing.T) {
	e := testEngine(t, false)
	_, body := run(e, introspectionQuery, "", "")
	require.NotContains(t, body, `"errors"`)
	described, err := introspection.Load([]byte(body))
	require.NoError(t, err)
	for name, def := range e.Schema().Types {
		require.Contains(t, described.Types, name)
		for _, f := range def.Fields {
			assert.Equal(t, f.Type.String(), described.Types[name].Fields.ForName(f.Name).Type.String())
		}
	}

	_, body = run(e, `{ size: __type(name: "Size") { kind enumValues { name } } none: __type(name: "None") { name } }`, "", "")
	assert.JSONEq(t, `{"data":{"size":{"kind":"ENUM","enumValues":[{"name":"S"},{"name":"M"}]},"none":null}}`, body)
}
