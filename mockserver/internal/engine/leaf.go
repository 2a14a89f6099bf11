package engine

import (
	"encoding/json"
	"hash/crc32"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/vektah/gqlparser/v2/ast"
)

// A leafKind is the kind of JSON value that a scalar or an enum takes.
type leafKind uint8

const (
	notLeaf leafKind = iota
	textLeaf
	enumLeaf
	boolLeaf
	integerLeaf
	numberLeaf
)

func leafKindOf(def *ast.Definition) leafKind {
	if def.Kind == ast.Enum {
		return enumLeaf
	}
	switch def.Name {
	case "Boolean":
		return boolLeaf
	case "Int", "Long", "Short", "Byte":
		return integerLeaf
	case "Float", "Decimal":
		return numberLeaf
	default:
		return textLeaf
	}
}

// appendLeaf writes value, or reports that it does not fit the field's type.
func appendLeaf(dst []byte, f *field, value any) (_ []byte, fits bool) {
	switch v := value.(type) {
	case string:
		return appendString(dst, v), f.leaf == textLeaf || f.leaf == enumLeaf && f.named.EnumValues.ForName(v) != nil
	case bool:
		return strconv.AppendBool(dst, v), f.leaf == boolLeaf
	case int:
		return strconv.AppendInt(dst, int64(v), 10), f.leaf >= integerLeaf
	case int64:
		return strconv.AppendInt(dst, v, 10), f.leaf >= integerLeaf
	case float64:
		return strconv.AppendFloat(dst, v, 'f', -1, 64), f.leaf == numberLeaf
	case time.Time:
		return v.AppendFormat(dst, `"2006-01-02T15:04:05.000-07:00"`), f.leaf == textLeaf
	case Number:
		return v.AppendNumber(dst), f.leaf == numberLeaf
	default:
		return dst, false
	}
}

func appendString(dst []byte, s string) []byte {
	plain := utf8.ValidString(s)
	for i := 0; plain && i < len(s); i++ {
		plain = s[i] >= ' ' && s[i] != '"' && s[i] != '\\'
	}
	if !plain {
		quoted, _ := json.Marshal(s) // a string cannot fail
		return append(dst, quoted...)
	}
	return append(append(append(dst, '"'), s...), '"')
}

// placeholder makes up a leaf from the field's name alone, so that aliases,
// merging and earlier requests cannot change it.
func placeholder(f *field) any {
	n := int(crc32.ChecksumIEEE([]byte(f.name))%97) + 1
	switch f.leaf {
	case enumLeaf:
		return f.named.EnumValues[n%len(f.named.EnumValues)].Name
	case boolLeaf:
		return n%2 == 0
	case integerLeaf:
		return n
	case numberLeaf:
		return float64(n) + 0.5
	}
	switch f.named.Name {
	case "DateTime":
		return time.Date(2024, time.January, n, 12, 0, 0, 0, time.UTC)
	case "Date":
		return "2024-01-15"
	case "Uuid", "UUID":
		return uuid.NewSHA1(uuid.Nil, []byte(f.name)).String()
	case "CEP":
		return "01310-100"
	case "CountryCode":
		return "BR"
	case "EmailAddress":
		return "cliente@example.com"
	default:
		return f.name + "-" + strconv.Itoa(n)
	}
}
