package codec_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vitrine-go/vitrine/internal/codec"
)

// verbatim keeps what its unmarshaler was given.
type verbatim struct {
	Text string
	kept []byte // Against the rules, but it works with encoding/json.
}

func (v *verbatim) UnmarshalJSON(data []byte) error {
	v.kept = data
	if v.Text = string(data); v.Text == `"refuse"` {
		return errors.New("refused")
	}
	return nil
}

type (
	Base  struct{ ID, Shadowed int64 }
	Extra struct{ Note string }

	// sample has the things that users' types have.
	sample struct {
		Base
		*Extra
		Shadowed    string
		ProductName string  `json:"productName"`
		Preço       float64 `json:",omitempty"`
		Snake       int     `json:"snake_case,omitempty"`
		Ignored     string  `json:"-"`
		Quoted      int64   `json:"quoted,string"`
		Small       int8
		Unsigned    uint64
		Single      float32
		Flag        *bool `json:"flag,omitempty"`
		Bytes       []byte
		Pair        [2]int
		List        []*sample `json:"list,omitempty"`
		ByName      map[string]int
		ByID        map[int64]string `json:",omitempty"`
		Any         any
		Number      json.Number `json:",omitempty"`
		Raw         json.RawMessage
		Big         *big.Int
		When        time.Time `json:",omitzero"`
		Addr        netip.Addr
		Custom      verbatim
		Optional    *verbatim
	}
)

var inputs = []string{
	`{}`, `null`, `[]`, `"text"`, ` { "id" : 1 } `,
	`{"PRODUCTNAME":"a","productname":"b","PREÇO":1.5,"iD":7,"snakecase":1,"SNAKE_CASE":2,"ſnake_case":3}`,
	`{"product\u004eame":"\ud83d\udc5f \ud83d \u0000 \/ <é>","note":"` + "\xff" + `","Ignored":"x","-":"y","shadowed":"s"}`,
	`{"id":9007199254740993,"unsigned":18446744073709551615,"big":123456789012345678901234567890,"number":1.10,"any":9007199254740993}`,
	`{"id":9223372036854775808}`, `{"id":-9223372036854775808}`, `{"small":128}`, `{"unsigned":-1}`, `{"id":1.0}`, `{"id":1e2}`, `{"id":-0}`,
	`{"single":1e39}`, `{"single":0.1,"preço":299.90000000000003}`, `{"preço":1e999}`, `{"quoted":"12"}`, `{"quoted":12}`, `{"number":"x"}`,
	`{"id":null,"flag":null,"list":[null,{"list":[]}],"byName":null,"raw":null,"custom":null,"optional":null,"when":null,"pair":null,"any":null}`,
	`{"pair":[1],"bytes":"YQ==","byName":{"a":1,"a":2},"byID":{"-5":"x"},"any":{"a":[1,true,null]},"raw": [ 1 , {"a" : 2} ] }`,
	`{"pair":[1,2,3],"bytes":[1,2]}`, `{"bytes":"!"}`, `{"byID":{"x":"y"}}`, `{"byName":{"a":1},"byName":{"b":2},"list":[{"id":1}],"list":[{"small":2}]}`,
	`{"when":"2024-03-09T08:15:02.410-03:00","addr":"203.0.113.7","custom": { "a" : 1 },"optional":"é\n"}`,
	`{"when":"yesterday"}`, `{"addr":7}`, `{"custom":"refuse"}`, `{"id":"7","productName":"still read"}`, `{"list":{},"small":3}`,
	`{"unknown":{"a":[{"b":"}\""}]},"id":2}`,
	``, `{`, `{"id":1,}`, `{"id":01}`, `{"id":1}x`, `{"id":+1}`, `{"unknown":tru}`, `{"unknown":[1,]}`, `{"unknown":"\x"}`, `{"unknown":"` + "\n" + `"}`, `{'id':1}`, `{"id":1}` + "\x00",
}

func filled() any {
	return &sample{Base: Base{ID: 5}, Flag: new(true), ByName: map[string]int{"kept": 1}, Pair: [2]int{8, 9}, Any: &Base{ID: 1}}
}

func FuzzSameAsEncodingJSON(f *testing.F) {
	for _, input := range inputs {
		f.Add([]byte(input))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		require.Equal(t, json.Valid(input), codec.Valid(input))
		for _, target := range []func() any{func() any { return new(sample) }, filled, func() any { return new(any) }} {
			want, got := target(), target()
			scratch := bytes.Clone(input)
			wantErr, gotErr := json.Unmarshal(input, want), codec.Unmarshal(scratch, got)
			clear(scratch)                                                       // Nothing decoded may refer to the input.
			_ = codec.Unmarshal(bytes.Repeat([]byte(" "), len(input)), new(any)) // Nor to a buffer that is used again.
			require.Equal(t, wantErr == nil, gotErr == nil, "want %v, got %v", wantErr, gotErr)
			if wantErr == nil {
				require.Equal(t, want, got)
			}
		}
	})
}

func TestAMismatchIsTheStandardErrorAndTheRestIsFilled(t *testing.T) {
	var got sample
	err := codec.Unmarshal([]byte(`{"small":"7","productName":"still read"}`), &got)
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	require.True(t, ok)
	assert.Equal(t, reflect.TypeFor[int8](), mismatch.Type)
	assert.Equal(t, "still read", got.ProductName)
}

// The library compiles each type on first use, which must be safe under the race detector.
func TestFirstUseFromManyGoroutines(t *testing.T) {
	var wg sync.WaitGroup
	for i := range 64 {
		wg.Go(func() {
			value := reflect.New(reflect.ArrayOf(1+i%8, reflect.TypeFor[Extra]())).Interface()
			if assert.NoError(t, codec.Unmarshal([]byte(`[{"note":"a"}]`), value)) {
				assert.Equal(t, Extra{Note: "a"}, reflect.ValueOf(value).Elem().Index(0).Interface())
			}
		})
	}
	wg.Wait()
}

func FuzzMembersAndMapStrings(f *testing.F) {
	for _, input := range inputs {
		f.Add([]byte(input))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		var want map[string]json.RawMessage
		isObject := json.Unmarshal(input, &want) == nil && want != nil
		got := map[string]json.RawMessage{}
		err := codec.Members(input, func(name, value []byte) { got[string([]rune(string(name)))] = value })
		require.Equal(t, isObject, err == nil)
		if !isObject {
			return
		}
		require.Equal(t, want, got)

		var before, after any
		if json.Unmarshal(input, &before) == nil {
			require.NoError(t, json.Unmarshal(codec.MapStrings(input, func(_ []string, text string) string { return text }), &after))
			require.Equal(t, before, after)
		}
	})
}

func TestMapStringsKnowsThePath(t *testing.T) {
	got := codec.MapStrings([]byte(`{"a":["x",{"b":"y"},"z"],"n":1.10}`), func(path []string, text string) string {
		return strings.Join(path, ".") + "=" + text
	})
	assert.Equal(t, []byte(`{"a":["a=x",{"b":"a.b=y"},"a=z"],"n":1.10}`), got) //nolint:testifylint // The number must keep its spelling.
}
