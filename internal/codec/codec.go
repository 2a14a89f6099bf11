// Package codec is the project's JSON decoder. Its tests hold it to the results
// of encoding/json, so the library behind it can be replaced here.
//
// Encoding is left to encoding/json: requests are small, and the library's
// encoder has a stack frame that costs each new goroutine more than it saves.
package codec

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"strings"
	"sync"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
)

// Unmarshal fills v from data, and keeps no reference to data.
func Unmarshal(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok { // Users look for the standard type.
		kind, _, _ := strings.Cut(e.Value, " ") // The rest quotes the value, which may be a secret.
		return &stdjson.UnmarshalTypeError{Value: kind, Type: e.Type, Offset: e.Offset, Struct: e.Struct, Field: e.Field}
	}
	return err
}

// Valid reports whether data is exactly one JSON value.
func Valid(data []byte) bool { return json.Valid(data) }

// Quote returns text as a JSON string.
func Quote(text string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text) // Invalid UTF-8 is replaced, as in encoding/json.
	return quoted
}

// Escape returns text as it stands between the quotes of a JSON string.
func Escape(text string) string {
	quoted := Quote(text)
	return string(quoted[1 : len(quoted)-1])
}

var errNotObject = errors.New("not one JSON object")

type scanner struct {
	input   bytes.Buffer
	decoder jsontext.Decoder
}

var (
	scanners = sync.Pool{New: func() any { return new(scanner) }}
	lenient  = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
)

// Members validates a JSON object and visits its members in order, without
// decoding them. Each value is a slice of object.
func Members(object []byte, visit func(name, value []byte)) error {
	s := scanners.Get().(*scanner)
	defer func() {
		s.reset(nil)
		scanners.Put(s)
	}()
	s.reset(object)

	if open, err := s.decoder.ReadToken(); err != nil || open.Kind() != '{' {
		return errNotObject
	}
	for s.decoder.PeekKind() != '}' {
		name, value := s.next(object), s.next(object)
		if name == nil || value == nil {
			return errNotObject
		}
		visit(unquote(name), value)
	}
	if _, err := s.decoder.ReadToken(); err != nil || len(bytes.TrimLeft(object[s.decoder.InputOffset():], " \t\r\n")) > 0 {
		return errNotObject
	}
	return nil
}

func (s *scanner) reset(input []byte) {
	s.input = *bytes.NewBuffer(input) // The decoder reads a bytes.Buffer in place.
	s.decoder.Reset(&s.input, lenient...)
}

// next returns the next name or value as a slice of input, or nil if it is malformed.
func (s *scanner) next(input []byte) []byte {
	value, err := s.decoder.ReadValue()
	if err != nil {
		return nil
	}
	end := int(s.decoder.InputOffset())
	return input[end-len(value) : end : end]
}

func unquote(name []byte) []byte {
	if bytes.IndexByte(name, '\\') < 0 {
		return name[1 : len(name)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, name) // The decoder has validated it.
	return text
}

// MapStrings returns a valid JSON value with every string in it, other than
// member names, replaced by change. path holds the names that lead to the string.
func MapStrings(value []byte, change func(path []string, text string) string) []byte {
	decoder := jsontext.NewDecoder(bytes.NewReader(value), lenient...)
	var out bytes.Buffer
	encoder := jsontext.NewEncoder(&out, lenient...)
	var path []string
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return bytes.TrimSpace(out.Bytes())
		}
		switch token.Kind() {
		case '{':
			path = append(path, "")
		case '}':
			path = path[:len(path)-1]
		case '"':
			if parent, read := decoder.StackIndex(decoder.StackDepth()); parent == '{' && read%2 == 1 {
				path[len(path)-1] = token.String()
			} else {
				token = jsontext.String(change(path, token.String()))
			}
		}
		_ = encoder.WriteToken(token) // It mirrors tokens that the decoder accepted.
	}
}
