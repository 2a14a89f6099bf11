package storefront

import (
	"maps"
	"math"
	"reflect"
	"time"

	"github.com/google/uuid"
	"github.com/vektah/gqlparser/v2/ast"
)

// object is an operation's variables, or an input object among them.
type object map[string]any

// given drops the fields that hold a zero value, so the API sees them as absent.
func (o object) given() object {
	maps.DeleteFunc(o, func(_ string, value any) bool { return isEmpty(value) })
	return o
}

func isEmpty(value any) bool {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Invalid:
		return true
	case reflect.Slice, reflect.Map:
		return v.Len() == 0
	default:
		return v.IsZero()
	}
}

// mapped returns the result of convert for each value.
func mapped[From, To any](values []From, convert func(From) To) []To {
	results := make([]To, len(values))
	for i, value := range values {
		results[i] = convert(value)
	}
	return results
}

// bind returns the variables to send: those the operation declares, from own or
// else from the scope, without the optional ones that are empty.
func (s *scope) bind(op *operation, own object) (map[string]any, error) {
	bound := make(map[string]any, len(op.variables))
	for _, variable := range op.variables {
		value, ok := own[variable.Variable]
		if !ok {
			value = s.token(variable.Variable)
		}
		if optional := !variable.Type.NonNull || variable.DefaultValue != nil; optional && isEmpty(value) {
			continue
		}
		var err error
		if bound[variable.Variable], err = wireValue(variable, value); err != nil {
			return nil, err
		}
	}
	return bound, nil
}

func (s *scope) token(variable string) any {
	switch variable {
	case "partnerAccessToken":
		return s.partner
	case "customerAccessToken":
		return s.customer
	case "recaptchaToken":
		return s.recaptcha.Reveal()
	}
	return nil
}

// wireValue refuses a value that the API would refuse, which saves the visitor a
// slot and keeps a bad cookie or form field from failing a merged request.
func wireValue(variable *ast.VariableDefinition, value any) (any, error) {
	switch v := value.(type) {
	case CartID:
		if !isUUID(v.Reveal()) {
			return nil, ErrCartNotFound
		}
		return v.Reveal(), nil
	case CustomerToken:
		if v.IsZero() {
			return nil, errNoToken
		}
		return v.Reveal(), nil
	case PartnerToken:
		if v.IsZero() {
			return nil, invalid("there is no partner token")
		}
		return v.Reveal(), nil
	case CEP:
		return ParseCEP(string(v))
	case []Units:
		if err := checkUnits(v); err != nil {
			return nil, err
		}
	case int:
		if v < 0 || v > math.MaxInt32 {
			return nil, invalid("%s is out of range: %d", variable.Variable, v)
		}
	}
	switch {
	case variable.Type.Elem != nil && isEmpty(value):
		return nil, invalid("the list of %s is empty", variable.Variable)
	case variable.Type.NamedType == "ID" && isEmpty(value):
		return nil, invalid("%s is empty", variable.Variable)
	case variable.Type.NamedType == "Uuid" && !isUUID(reflect.ValueOf(value).String()):
		return nil, invalid("%s is not a UUID", variable.Variable)
	}
	return value, nil
}

// isUUID leaves out the longer forms, in braces or as a URN, which the API never gives.
func isUUID(text string) bool { return len(text) <= 36 && uuid.Validate(text) == nil }

// dateTime writes t as the API's DateTime, and the zero time as nothing.
func dateTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format("2006-01-02T15:04:05.000Z07:00")
}
