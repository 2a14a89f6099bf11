package vitrine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/vitrine-go/vitrine"
)

// A fieldSpec is a field of the mock's schema, with an argument's type and some values for it.
type fieldSpec struct {
	name, typ         string
	argument, argType string
	values            []any
}

// Some values make field errors: an unknown cart or token, or a page over 50.
var fieldsOf = map[string][]fieldSpec{
	"QueryRoot": {
		{name: "shop", typ: "Shop"}, {name: "__typename"},
		{"product", "SingleProduct", "productId", "Long!", []any{1001, 1002, 1003, 9007199254740993}},
		{"hotsite", "SingleHotsite", "url", "String", []any{"moda", "ofertas", `"} {$a} é`, nil}},
		{"checkout", "Checkout", "checkoutId", "String!", []any{"unknown-cart"}},
		{"customer", "Customer", "customerAccessToken", "String", []any{"token-cliente-teste", "expired-token"}},
	},
	"Shop":               {{name: "name"}, {name: "mainUrl"}, {name: "__typename"}},
	"SingleProduct":      {{name: "productId"}, {name: "productName"}, {name: "prices", typ: "Prices"}},
	"Prices":             {{name: "price"}, {name: "listPrice"}},
	"SingleHotsite":      {{name: "name"}, {"products", "ProductsConnection", "first", "Int", []any{1, 2, 51, nil}}},
	"ProductsConnection": {{name: "totalCount"}, {name: "nodes", typ: "Product"}},
	"Product":            {{name: "productId"}, {name: "prices", typ: "Prices"}},
	"Checkout":           {{name: "total"}},
	"Customer":           {{name: "email"}},
}

// An author writes one random, valid document. All authors draw on the same names, so they clash.
type author struct {
	*rand.Rand
	declarations, fragments []string
	values                  variables
	aliases                 int
}

func writeRequest(random *rand.Rand) vitrine.Request {
	a := &author{Rand: random, values: variables{}}
	selections := a.selections("QueryRoot", 0)
	head := "query Page"
	if a.declarations != nil {
		head += "(" + strings.Join(a.declarations, ", ") + ")"
	}
	return vitrine.Request{Query: head + " " + selections + "\n" + strings.Join(a.fragments, "\n"), Variables: a.values}
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func (a *author) selections(typ string, depth int) string {
	var parts []string
	for range 1 + a.IntN(2) {
		switch kind := a.IntN(8); {
		case kind == 0 && depth < 4:
			parts = append(parts, "..."+pick(a.Rand, "", " on "+typ)+a.directive()+a.selections(typ, depth+1))
		case kind == 1 && depth < 4:
			body := a.selections(typ, depth+1)
			name := fmt.Sprint("F", len(a.fragments))
			a.fragments = append(a.fragments, "fragment "+name+" on "+typ+body)
			parts = append(parts, slices.Repeat([]string{"..." + name + a.directive()}, 1+a.IntN(2))...)
		default:
			parts = append(parts, a.field(pick(a.Rand, fieldsOf[typ]...), depth))
		}
	}
	return " { " + strings.Join(parts, pick(a.Rand, " ", ", ", " # note\n")) + " }"
}

func (a *author) field(spec fieldSpec, depth int) string {
	text := spec.name
	if spec.argument != "" || a.IntN(3) == 0 { // Fields with different arguments must not share a key.
		a.aliases++
		text = fmt.Sprint(pick(a.Rand, "a", "vt0_a", "vt1_"), a.aliases, ": ", text)
	}
	if spec.argument != "" {
		text += "(" + spec.argument + ": " + a.value(spec.argType, spec.values...) + ")"
	}
	text += a.directive()
	if spec.typ != "" {
		text += a.selections(spec.typ, depth+1)
	}
	return text
}

func (a *author) directive() string {
	if a.IntN(5) > 0 {
		return ""
	}
	return pick(a.Rand, " @skip", " @include") + "(if: " + a.value("Boolean!", true, false) + ")"
}

// value returns a literal, or a variable that is passed, defaulted, both, or left out.
func (a *author) value(typ string, values ...any) string {
	literal := strings.Replace(fmt.Sprintf("%#v", pick(a.Rand, values...)), "<nil>", "null", 1)
	form := a.IntN(5)
	if form == 0 {
		return literal
	}
	name := fmt.Sprint("v", len(a.declarations))
	declaration := "$" + name + ": " + typ
	if form <= 2 {
		declaration += " = " + literal
	}
	if form == 2 || form == 3 || form == 4 && strings.HasSuffix(typ, "!") {
		a.values[name] = pick(a.Rand, values...)
	}
	a.declarations = append(a.declarations, declaration)
	return "$" + name
}

func TestRandomDocumentsGetTheSameAnswersMergedAsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, srv := onMock(t)
		const sets = 400
		var sent int64
		for seed := range uint64(sets) {
			random := rand.New(rand.NewPCG(seed, 0))
			requests := make([]vitrine.Request, 2+random.IntN(5))
			for i := range requests {
				requests[i] = writeRequest(random)
			}
			sent += requireSameAsAlone(t, client, requests...)
		}
		assert.Less(t, sent, int64(sets*1.05), "nearly every set is one request")
		assert.Equal(t, srv.Totals().Requests, srv.Totals().Executed, "every document is valid")
	})
}
