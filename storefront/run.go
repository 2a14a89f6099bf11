package storefront

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/internal/codec"
)

// call names an operation and gives its variables.
type call struct {
	operation string
	variables object
	alone     bool
}

// extraFields is what Shop.WithFields adds to a call.
type extraFields struct {
	selection string
	out       any
}

// answer is the data of an operation. Result is nil when the API answered null.
type answer[T any] struct {
	Result *T `json:"result"`
}

// items is a list inside a result.
type items[T any] struct {
	Items []T `json:"items"`
}

// do runs a call and fills out, which points to a struct shaped like its data.
// Every method of the package ends here.
func (s *scope) do(ctx context.Context, c call, out any) error {
	op := operations()[c.operation]
	variables, err := s.bind(op, c.variables)
	if err != nil {
		return failed(op.name, err)
	}
	if s.extra != nil && !isPointer(s.extra.out) { // found only by decoding, it would come after a mutation ran
		return failed(op.name, invalid("WithFields needs a pointer to decode into, not %T", s.extra.out))
	}
	request := vitrine.Request{Query: op.text, OperationName: op.name, Variables: variables, Alone: c.alone}
	if s.extra == nil {
		err = s.client.Do(ctx, request, out)
	} else {
		request.Query = op.textWith(s.extra.selection)
		err = s.client.Do(ctx, request, &tee{out, s.extra.out})
	}
	dropNulls(reflect.ValueOf(out))
	return failed(op.name, classify(err))
}

func isPointer(out any) bool {
	v := reflect.ValueOf(out)
	return v.Kind() == reflect.Pointer && !v.IsNil()
}

// tee decodes data into a call's own type, and its result into the caller's too.
type tee struct{ data, result any }

func (t *tee) UnmarshalJSON(data []byte) error {
	var raw answer[json.RawMessage]
	if err := errors.Join(codec.Unmarshal(data, t.data), codec.Unmarshal(data, &raw)); err != nil || raw.Result == nil {
		return err
	}
	return codec.Unmarshal(*raw.Result, t.result)
}

// value returns the result, or ifNull when the API gave neither it nor an error.
func (a answer[T]) value(operation string, err, ifNull error) (T, error) {
	if a.Result != nil {
		return *a.Result, err
	}
	if err == nil {
		err = failed(operation, ifNull)
	}
	var zero T
	return zero, err
}

// run runs an operation and returns its result, or ifNull for a null.
func run[T any](ctx context.Context, s *scope, operation string, variables object, ifNull error) (T, error) {
	var data answer[T]
	err := s.do(ctx, call{operation: operation, variables: variables}, &data)
	return data.value(operation, err, ifNull)
}

// get runs an operation whose result is one thing.
func get[T any](ctx context.Context, s *scope, operation string, variables object) (T, error) {
	return run[T](ctx, s, operation, variables, ErrNotFound)
}

// list runs an operation whose result is a list, which is empty when null.
func list[T any](ctx context.Context, s *scope, operation string, variables object) ([]T, error) {
	return run[[]T](ctx, s, operation, variables, nil)
}

// ofCustomer runs an operation whose result is the logged-in customer.
func ofCustomer[T any](ctx context.Context, s *scope, operation string, variables object) (T, error) {
	return run[T](ctx, s, operation, variables, errNoCustomer)
}

// perform runs a mutation whose result only says whether it worked.
func perform(ctx context.Context, s *scope, operation string, variables object) error {
	type verdict struct {
		Success *bool `json:"isSuccess"` // some results are a record, with no such field
	}
	result, err := run[verdict](ctx, s, operation, variables, ErrRefused)
	if err == nil && result.Success != nil && !*result.Success {
		return failed(operation, ErrRefused)
	}
	return err
}

// failed names the operation in an error.
func failed(operation string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("storefront: %s: %w", operation, err)
}
