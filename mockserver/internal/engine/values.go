package engine

import "encoding/json"

// An Object answers for the fields of one GraphQL object. Field returns one of:
//
//   - nil, for null
//   - a string, bool, int, int64, float64, time.Time or [Number], for a leaf
//   - an Object
//   - a []any of these or a []string, for a list
//   - an error, which fails the field; an [Error] carries a code
//   - [Unmodelled]
//
// A value that does not fit the field's type in the schema counts as Unmodelled.
type Object interface {
	Field(name string, args Args) any
}

// Unmodelled is the value of a field that an Object does not know. See [Config.Invent].
var Unmodelled any = unmodelled{}

type unmodelled struct{}

// A Number is a leaf that writes itself as a JSON number.
type Number interface {
	AppendNumber(dst []byte) []byte
}

// Map is an Object whose values are ready, or are a [Resolver]. A missing key is [Unmodelled].
type Map map[string]any

// A Resolver computes a value of a [Map] when its field is selected.
type Resolver = func(Args) any

// Field implements Object.
func (m Map) Field(name string, args Args) any {
	value, ok := m[name]
	if !ok {
		return Unmodelled
	}
	if resolve, ok := value.(Resolver); ok {
		return resolve(args)
	}
	return value
}

// Typed names the concrete type of an object that is returned for an interface or a union.
type Typed struct {
	Name string
	Object
}

// List converts each item for a list field.
func List[T, V any](items []T, convert func(T) V) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	return list
}

// Args holds coerced arguments or an input object, and must not be changed. An
// absent value has no key, and a null one is nil. Int is int64, Float is
// float64, ID and enums are strings, a list is []any and an input object is Args.
// The getters return the zero value for anything absent, null or of another type.
type Args map[string]any

// Has reports whether the value is present and not null.
func (a Args) Has(name string) bool { return a[name] != nil }

// String returns a string, an ID or an enum value.
func (a Args) String(name string) string { return get[string](a, name) }

// Bool returns a Boolean.
func (a Args) Bool(name string) bool { return get[bool](a, name) }

// Int64 returns an integer.
func (a Args) Int64(name string) int64 { return get[int64](a, name) }

// Int returns an Int, which has 32 bits.
func (a Args) Int(name string) int { return int(a.Int64(name)) }

// Input returns an input object.
func (a Args) Input(name string) Args { return get[Args](a, name) }

func get[T any](a Args, name string) T {
	value, _ := a[name].(T)
	return value
}

// Items returns the items of a list argument, without its nulls.
func Items[T any](a Args, name string) []T {
	var items []T
	for _, item := range get[[]any](a, name) {
		if typed, ok := item.(T); ok {
			items = append(items, typed)
		}
	}
	return items
}

// Scalars holds the input rules of custom scalars, by name. A rule gets a
// string, bool, [json.Number], []any or map[string]any, and returns what
// resolvers will see, or false to refuse it.
type Scalars map[string]func(input any) (any, bool)

// Integer is the input rule for whole numbers of 64 bits.
func Integer(input any) (any, bool) {
	number, _ := input.(json.Number)
	n, err := number.Int64()
	return n, err == nil
}

// OrNull returns value, or nil in place of its type's zero value.
func OrNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}
