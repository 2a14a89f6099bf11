package engine

import (
	"bytes"
	"errors"
	"slices"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"
)

// Execute runs the operation against root and returns the whole answer. Fields
// run one at a time, in order, as mutations must.
func (op *Operation) Execute(root Object) []byte {
	x := executions.Get().(*execution)
	defer x.release()
	x.op = op
	x.args = slices.Grow(x.args, op.plan.withArgs)[:op.plan.withArgs]

	x.out = append(x.out, `{"data":`...)
	if start := len(x.out); !x.object(op.plan.root, root) {
		x.null(start)
	}
	x.out = append(x.out, '}')

	if message, ceiling := x.passed(); ceiling > 0 {
		return errorsBody(ceilingProblem(message, ceiling))
	}
	if len(x.problems) == 0 {
		return bytes.Clone(x.out)
	}
	body := errorsBody(x.problems...)
	body[len(body)-1] = ','
	return append(body, x.out[1:]...)
}

type execution struct {
	op        *Operation
	args      []Args // by field.argsSlot, so that a field in a list coerces once
	out       []byte
	discarded int // bytes written and then replaced by null
	handed    int // bytes of arguments given to resolvers
	path      []step
	problems  []problem
}

// A step is a key of the answer, or an index when key is empty.
type step struct {
	key   string
	index int
}

var executions = sync.Pool{New: func() any { return new(execution) }}

func (x *execution) release() {
	const maxPooledBytes = 1 << 20
	if cap(x.out) <= maxPooledBytes {
		clear(x.args)
		*x = execution{args: x.args[:0], out: x.out[:0], path: x.path[:0]}
		executions.Put(x)
	}
}

// passed returns the ceiling that the execution has passed, or 0.
func (x *execution) passed() (message string, ceiling int) {
	switch {
	case len(x.out)+x.discarded > MaxAnswerBytes:
		return "The answer has more than %d bytes.", MaxAnswerBytes
	case x.handed > MaxArgumentBytes:
		return "The fields take more than %d bytes of arguments in all.", MaxArgumentBytes
	case len(x.problems) > MaxErrors:
		return "The answer has more than %d errors.", MaxErrors
	}
	return "", 0
}

// object and the methods below it return false when a null must replace what
// they wrote, and must go on up to the nearest place that allows one.
func (x *execution) object(s *shape, source Object) bool {
	x.out = append(x.out, '{')
	for i, f := range s.fields {
		if _, ceiling := x.passed(); ceiling > 0 {
			return true // Execute drops the answer
		}
		if i > 0 {
			x.out = append(x.out, ',')
		}
		x.out = append(append(append(x.out, '"'), f.alias...), '"', ':')
		if f.def == nil {
			x.out = appendString(x.out, s.typeName)
		} else if !x.value(step{key: f.alias}, f, f.def.Type, x.resolve(f, source)) {
			return false
		}
	}
	x.out = append(x.out, '}')
	return true
}

func (x *execution) resolve(f *field, source Object) any {
	if f.name == "__schema" {
		return describer{x.op.engine.schema}.schemaObject()
	}
	if len(f.def.Arguments) == 0 {
		return source.Field(f.name, nil)
	}
	args := x.args[f.argsSlot]
	if args == nil {
		var err error
		if args, err = x.op.engine.coerceArguments(f, x.op.variables); err != nil {
			return err
		}
		x.args[f.argsSlot] = args
	}
	size, _ := sizeOf(args)
	x.handed += size
	if f.name == "__type" {
		return describer{x.op.engine.schema}.named(args.String("name"))
	}
	return source.Field(f.name, args)
}

func (x *execution) value(at step, f *field, t *ast.Type, value any) bool {
	x.path = append(x.path, at)
	start := len(x.out)
	ok := x.complete(f, t, value)
	x.path = x.path[:len(x.path)-1]
	if !ok && !t.NonNull {
		x.null(start)
		return true
	}
	return ok
}

func (x *execution) null(start int) {
	x.discarded += len(x.out) - start
	x.out = append(x.out[:start], "null"...)
}

func (x *execution) complete(f *field, t *ast.Type, value any) bool {
	switch v := value.(type) {
	case nil:
		if t.NonNull {
			x.fail(f, Error{Message: "Cannot return null for non-nullable field.", Code: codeNonNull})
		}
		return false
	case string, bool, int, int64: // the usual leaves skip the slower test for an interface
	case error:
		failure, ok := errors.AsType[Error](v)
		if !ok {
			failure.Message = v.Error()
		}
		x.fail(f, failure)
		return false
	}
	switch {
	case t.Elem != nil:
		return x.list(f, t.Elem, value)
	case f.leaf == notLeaf:
		return x.composite(f, t, value)
	}
	out, fits := appendLeaf(x.out, f, value)
	if !fits {
		if !x.mayInvent(f) {
			return false
		}
		out, _ = appendLeaf(x.out, f, placeholder(f))
	}
	x.out = out
	return true
}

func (x *execution) list(f *field, elem *ast.Type, value any) bool {
	var items []any
	switch v := value.(type) {
	case []any:
		items = v
	case []string:
		items = List(v, func(s string) string { return s })
	default:
		if !x.mayInvent(f) {
			return false
		}
		items = []any{Unmodelled}
	}
	x.out = append(x.out, '[')
	for i, item := range items {
		if len(x.problems) > MaxErrors {
			break
		}
		if i > 0 {
			x.out = append(x.out, ',')
		}
		if !x.value(step{index: i}, f, elem, item) {
			return false
		}
	}
	x.out = append(x.out, ']')
	return true
}

func (x *execution) composite(f *field, t *ast.Type, value any) bool {
	if len(f.shapes) == 0 { // an interface that no type implements
		return x.complete(f, t, nil)
	}
	source, ok := value.(Object)
	if !ok {
		if !x.mayInvent(f) {
			return false
		}
		source = Map(nil)
	}
	which := 0
	if typed, ok := value.(Typed); ok {
		which = max(0, slices.IndexFunc(f.shapes, func(s *shape) bool { return s.typeName == typed.Name }))
	}
	return x.object(f.shapes[which], source)
}

func (x *execution) mayInvent(f *field) bool {
	if !x.op.engine.invent {
		x.fail(f, Error{Message: "The mock has no value of the right type for " + f.name + ".", Code: "MOCK_UNMODELLED"})
	}
	return x.op.engine.invent
}

func (x *execution) fail(f *field, err Error) {
	at := make([]*ast.Position, min(len(f.nodes), maxReported))
	for i := range at {
		at[i] = f.nodes[i].Position
	}
	p := newProblem(err, at...)
	p.Path = List(x.path, func(s step) any {
		if s.key == "" {
			return s.index
		}
		return s.key
	})
	x.problems = append(x.problems, p)
}
