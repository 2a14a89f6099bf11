// Package config reads YAML or JSON into structs. Unlike a plain
// yaml.Unmarshal, every mistake names its line and key, and no value is rounded.
package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// maxAliased is how many values aliases may add to those that are written out.
const maxAliased = 100_000

// Decode fills the struct that out points to, and leaves absent or null keys as
// they were. A key is a field's name, in any letter case and with or without -
// and _. A list of one may be written bare. A field whose zero means "always"
// is tagged `config:"nonzero"`, so that writing 0 for "never" is an error.
func Decode(data []byte, out any) error {
	if json.Valid(data) {
		data = jsonString.ReplaceAllFunc(data, requote)
	}
	documents := yaml.NewDecoder(bytes.NewReader(data))
	var root, extra yaml.Node
	if err := documents.Decode(&root); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	if err := documents.Decode(&extra); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if len(extra.Content) > 0 && !isNull(extra.Content[0]) {
		return fmt.Errorf("line %d: a second document begins here; keep one", extra.Line)
	}
	d := decoder{budget: len(data) + maxAliased}
	return d.value(root.Content[0], "", reflect.ValueOf(out).Elem())
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// requote rewrites a JSON string without the escapes that the YAML parser
// refuses, such as the surrogate pairs that Python writes.
func requote(quoted []byte) []byte {
	var text string
	_ = json.Unmarshal(quoted, &text)
	return strconv.AppendQuote(nil, text)
}

type decoder struct{ budget int }

func (d *decoder) value(node *yaml.Node, path string, out reflect.Value) error {
	if d.budget--; d.budget < 0 {
		return mistake(node, path, "aliases expand to over %d values", maxAliased)
	}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	switch {
	case isNull(node):
		return nil
	case out.Kind() == reflect.Struct:
		return d.object(node, path, out)
	case out.Kind() == reflect.Slice:
		return d.list(node, path, out)
	case out.Kind() == reflect.Map:
		return d.table(node, path, out)
	case node.Kind != yaml.ScalarNode:
		return mistake(node, path, "want a single value")
	}
	if want, err := setScalar(strings.TrimSpace(node.Value), out); err != nil {
		return mistake(node, path, "want %s, not %.40q", want, node.Value)
	}
	return nil
}

func (d *decoder) object(node *yaml.Node, path string, out reflect.Value) error {
	if node.Kind != yaml.MappingNode {
		return mistake(node, path, `want "key: value" pairs, with the keys %s`, keysOf(out.Type()))
	}
	if path != "" {
		path += "."
	}
	var seen []string
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		at, name := fmt.Sprintf("%s%.40s", path, key.Value), separators.Replace(key.Value)
		field, ok := out.Type().FieldByNameFunc(func(field string) bool { return strings.EqualFold(field, name) })
		switch {
		case !ok || !field.IsExported():
			return mistake(key, at, "unknown key; the keys here are %s", keysOf(out.Type()))
		case slices.Contains(seen, field.Name):
			return mistake(key, at, "given twice")
		}
		seen = append(seen, field.Name)
		value := out.FieldByIndex(field.Index)
		if err := d.value(pair[1], at, value); err != nil {
			return err
		}
		if field.Tag.Get("config") == "nonzero" && value.IsZero() {
			return mistake(key, at, "must be above 0, or left out")
		}
	}
	return nil
}

func (d *decoder) table(node *yaml.Node, path string, out reflect.Value) error {
	if node.Kind != yaml.MappingNode {
		return mistake(node, path, `want "key: value" pairs`)
	}
	out.Set(reflect.MakeMap(out.Type()))
	for pair := range slices.Chunk(node.Content, 2) {
		at := fmt.Sprintf("%s.%.40s", path, pair[0].Value)
		key, value := reflect.New(out.Type().Key()).Elem(), reflect.New(out.Type().Elem()).Elem()
		if err := cmp.Or(d.value(pair[0], at, key), d.value(pair[1], at, value)); err != nil {
			return err
		}
		if out.MapIndex(key).IsValid() {
			return mistake(pair[0], at, "given twice")
		}
		out.SetMapIndex(key, value)
	}
	return nil
}

func (d *decoder) list(node *yaml.Node, path string, out reflect.Value) error {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	out.Set(reflect.MakeSlice(out.Type(), len(items), len(items)))
	for i, item := range items {
		if err := d.value(item, fmt.Sprintf("%s[%d]", path, i), out.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func setScalar(text string, out reflect.Value) (want string, err error) {
	switch {
	case out.Type() == reflect.TypeFor[time.Duration]():
		d, err := time.ParseDuration(text)
		out.SetInt(int64(d))
		return "a duration such as 500ms or 10s", err
	case out.CanInt():
		n, err := strconv.ParseInt(text, 10, out.Type().Bits())
		out.SetInt(n)
		return "a whole number", err
	case out.CanUint():
		n, err := strconv.ParseUint(text, 10, out.Type().Bits())
		out.SetUint(n)
		return "a whole number, 0 or more", err
	case out.CanFloat():
		n, err := strconv.ParseFloat(text, 64)
		out.SetFloat(n)
		return "a number such as 0.25", err
	case out.Kind() == reflect.Bool:
		return "true or false", (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).Decode(out.Addr().Interface())
	default:
		out.SetString(text)
		return "", nil
	}
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

var (
	separators = strings.NewReplacer("-", "", "_", "")
	word       = regexp.MustCompile(`(.)([A-Z][a-z])`)
)

func keysOf(object reflect.Type) string {
	var keys []string
	for field := range object.Fields() {
		if field.IsExported() {
			keys = append(keys, strings.ToLower(word.ReplaceAllString(field.Name, "$1-$2")))
		}
	}
	return strings.Join(keys, ", ")
}

func mistake(node *yaml.Node, path, format string, args ...any) error {
	if path != "" {
		path += ": "
	}
	return fmt.Errorf("line %d: %s%s", node.Line, path, fmt.Sprintf(format, args...))
}
