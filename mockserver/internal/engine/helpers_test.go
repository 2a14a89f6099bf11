package engine_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
)

const testSDL = `
schema { query: QueryRoot mutation: Mutation }
scalar Long
scalar Any
scalar DateTime
enum Size { S M OLD @deprecated(reason: "gone") }
interface Named { name: String }
union Thing = Dog | Box
type Dog implements Named { name: String tag: String! broken: String strict: String! friend: Dog pack: [Dog!] }
type Box implements Named { name: String size: Size }
input Filter { id: Long text: String limit: Int! = 7 sizes: [Size!] and: Filter }
type QueryRoot {
  a: String b: String c: String
  big: Long
  dog: Dog
  dogs: [Dog]
  strictDogs: [Dog!]
  mustDog: Dog!
  named: [Named]
  things: [Thing]
  echo(long: Long, int: Int, float: Float, id: ID, text: String = "default", longs: [Long], filter: Filter, any: Any): String
  need(n: Int! = 1, note: String): String
  repeat(n: Int!): String
  mistyped: Int
  unknown: Unknown
}
type Unknown { text: String! n: Int! long: Long! ratio: Float! flag: Boolean! size: Size! at: DateTime! grid: [[Int!]!]! named: Named! }
type Mutation { next: Int }
`

func testEngine(t testing.TB, invent bool) *engine.Engine {
	t.Helper()
	schema, err := engine.LoadSchema([]byte(testSDL))
	require.NoError(t, err)
	return engine.New(engine.Config{Schema: schema, Scalars: engine.Scalars{"Long": engine.Integer}, Invent: invent})
}

func testRoot() engine.Map {
	rex := engine.Map{"name": "Rex", "tag": "r", "broken": engine.Error{Message: "broke", Code: "X1"}, "strict": errors.New("plain")}
	stray := engine.Map{"name": "Stray", "tag": nil, "broken": nil, "strict": "s", "friend": nil, "pack": nil}
	rex["friend"], rex["pack"] = rex, []any{rex, rex, rex, rex}
	mixed := []any{engine.Typed{Name: "Box", Object: engine.Map{"name": "Crate", "size": "M"}}, engine.Typed{Name: "Dog", Object: rex}}
	counter := 0
	return engine.Map{
		"a": "A", "b": "B", "c": "C", "big": int64(1<<53 + 1), "mistyped": "seven",
		"dog": rex, "mustDog": rex, "dogs": []any{rex, stray, nil}, "strictDogs": []any{rex, stray}, "named": mixed, "things": mixed,
		"need":   "ok",
		"repeat": func(a engine.Args) any { return string(bytes.Repeat([]byte("x"), max(0, min(a.Int("n"), 1<<20)))) },
		"next":   func(engine.Args) any { counter++; return counter },
		"echo": func(a engine.Args) any {
			text, _ := json.Marshal(a)
			return strings.ReplaceAll(string(text), `"`, "'")
		},
	}
}

// run returns the status and the body that a server would send.
func run(e *engine.Engine, query, operationName, variables string) (int, string) {
	op, refusal := e.Prepare(query, operationName, json.RawMessage(variables))
	if refusal != nil {
		return refusal.Status, string(refusal.Body)
	}
	return 200, string(op.Execute(testRoot()))
}
