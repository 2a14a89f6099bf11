package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// The errors here name types and fields but never quote a value, which may be a secret.

// absent stands for a variable that was not given and has no default.
type absent struct{}

// coerced wraps a variable's value inside a literal, so that it is not coerced twice.
type coerced struct{ value any }

var errNull = errors.New("a value is required")

var builtInScalars = Scalars{
	"String":  is[string],
	"Boolean": is[bool],
	"Int": func(input any) (any, bool) {
		n, ok := Integer(input)
		return n, ok && n.(int64) >= math.MinInt32 && n.(int64) <= math.MaxInt32
	},
	"Float": func(input any) (any, bool) {
		number, _ := input.(json.Number)
		f, err := number.Float64()
		return f, err == nil
	},
	"ID": func(input any) (any, bool) {
		if _, ok := Integer(input); ok {
			return fmt.Sprint(input), true
		}
		return is[string](input)
	},
}

func is[T any](input any) (any, bool) {
	_, ok := input.(T)
	return input, ok
}

func (e *Engine) coerceVariables(operation *ast.OperationDefinition, raw json.RawMessage) (Args, *problem) {
	var given map[string]any
	if len(raw) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.UseNumber()
		if err := decoder.Decode(&given); err != nil {
			return nil, new(newProblem(Error{Message: "The variables must be a JSON object.", Code: codeInvalidVariable}))
		}
	}
	if _, depth := sizeOf(given); depth > MaxDepth {
		return nil, new(ceilingProblem("The variables nest more than %d levels deep.", MaxDepth))
	}
	if len(operation.VariableDefinitions) == 0 {
		return nil, nil
	}
	values := make(Args, len(operation.VariableDefinitions))
	for _, def := range operation.VariableDefinitions {
		if err := e.assign(values, def.Variable, def.Type, def.DefaultValue, lookUp(given, def.Variable)); err != nil {
			failure := Error{Message: fmt.Sprintf("Variable $%s.", err), Code: codeInvalidVariable}
			if errors.Is(err, errNull) {
				failure.Code = codeNonNull
			}
			p := newProblem(failure, def.Position)
			p.Extensions.Variable = def.Variable
			return nil, &p
		}
	}
	return values, nil
}

func (e *Engine) coerceArguments(f *field, variables Args) (Args, error) {
	args := make(Args, len(f.def.Arguments))
	for _, def := range f.def.Arguments {
		var input any = absent{}
		if arg := f.nodes[0].Arguments.ForName(def.Name); arg != nil {
			input = literal(arg.Value, variables)
		}
		if err := e.assign(args, def.Name, def.Type, def.DefaultValue, input); err != nil {
			return nil, fmt.Errorf("argument %w", err)
		}
	}
	return args, nil
}

// checkLiteral applies a custom scalar's rule to a value written in the document.
func (e *Engine) checkLiteral(value *ast.Value) error {
	if value.Definition == nil || e.scalars[value.Definition.Name] == nil || value.Kind == ast.Variable || value.Kind == ast.NullValue {
		return nil
	}
	if value.Kind == ast.ListValue && value.ExpectedType.Elem != nil {
		return nil // its items are visited in turn
	}
	_, err := e.coerce(ast.NamedType(value.Definition.Name, nil), literal(value, nil))
	return err
}

func lookUp(values map[string]any, name string) any {
	if value, ok := values[name]; ok {
		return value
	}
	return absent{}
}

// literal returns a value of the document as decoding it from JSON would.
func literal(value *ast.Value, variables Args) any {
	switch value.Kind {
	case ast.Variable:
		if given, ok := variables[value.Raw]; ok {
			return coerced{given}
		}
		return absent{}
	case ast.IntValue, ast.FloatValue:
		return json.Number(value.Raw)
	case ast.BooleanValue:
		return value.Raw == "true"
	case ast.NullValue:
		return nil
	case ast.ListValue:
		return List(value.Children, func(child *ast.ChildValue) any { return literal(child.Value, variables) })
	case ast.ObjectValue:
		object := make(map[string]any, len(value.Children))
		for _, child := range value.Children {
			object[child.Name] = literal(child.Value, variables)
		}
		return object
	default:
		return value.Raw
	}
}

// assign sets one variable, argument or input field. It stays unset when it is absent and may be.
func (e *Engine) assign(into Args, name string, t *ast.Type, fallback *ast.Value, input any) (err error) {
	if _, missing := input.(absent); missing {
		if fallback != nil {
			input = literal(fallback, nil)
		} else if !t.NonNull {
			return nil
		}
	}
	if into[name], err = e.coerce(t, input); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (e *Engine) coerce(t *ast.Type, input any) (any, error) {
	switch v := input.(type) {
	case nil, absent:
		if t.NonNull {
			return nil, errNull
		}
		return nil, nil
	case coerced:
		if v.value == nil && t.NonNull {
			return nil, errNull
		}
		return v.value, nil
	}
	if t.Elem != nil {
		return e.coerceList(t.Elem, input)
	}
	value, ok := input, true
	switch def := e.schema.Types[t.NamedType]; {
	case def.Kind == ast.InputObject:
		return e.coerceObject(def, input)
	case def.Kind == ast.Enum:
		name, _ := input.(string)
		ok = def.EnumValues.ForName(name) != nil
	case def.BuiltIn:
		value, ok = builtInScalars[def.Name](input)
	case e.scalars[def.Name] != nil:
		value, ok = e.scalars[def.Name](input)
	default:
		value = unwrapped(input)
	}
	if !ok {
		return nil, fmt.Errorf("not a valid %s", t.NamedType)
	}
	return value, nil
}

// unwrapped puts the values of variables into a literal of a scalar that takes anything.
func unwrapped(input any) any {
	switch v := input.(type) {
	case absent:
		return nil
	case coerced:
		return v.value
	case []any:
		return List(v, unwrapped)
	case map[string]any:
		for key, item := range v {
			v[key] = unwrapped(item)
		}
	}
	return input
}

// sizeOf returns roughly the bytes in an input value, and how deep it nests.
func sizeOf(value any) (size, depth int) {
	add := func(item any) {
		itemSize, itemDepth := sizeOf(item)
		size, depth = size+itemSize, max(depth, itemDepth+1)
	}
	switch v := value.(type) {
	case string:
		size = len(v)
	case []any:
		for _, item := range v {
			add(item)
		}
	case Args:
		return sizeOf(map[string]any(v))
	case map[string]any:
		for _, item := range v {
			add(item)
		}
	}
	return size + 8, depth
}

func (e *Engine) coerceList(elem *ast.Type, input any) (_ any, err error) {
	items, ok := input.([]any)
	if !ok {
		items = []any{input}
	}
	list := make([]any, len(items))
	for i, item := range items {
		if list[i], err = e.coerce(elem, item); err != nil {
			return nil, fmt.Errorf("item %d: %w", i, err)
		}
	}
	return list, nil
}

func (e *Engine) coerceObject(def *ast.Definition, input any) (any, error) {
	given, ok := input.(map[string]any)
	if !ok {
		return nil, fmt.Errorf("not a valid %s", def.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if def.Fields.ForName(name) == nil {
			return nil, fmt.Errorf("%s has no field %.64q", def.Name, name)
		}
	}
	object := make(Args, len(given))
	for _, f := range def.Fields {
		if err := e.assign(object, f.Name, f.Type, f.DefaultValue, lookUp(given, f.Name)); err != nil {
			return nil, err
		}
	}
	return object, nil
}
