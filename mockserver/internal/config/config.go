// Package config reads YAML or JSON into tagged structs. Unlike a plain
// yaml.Unmarshal, every mistake names its line and key, and no value is rounded.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// maxValues bounds the work that aliases can multiply.
const maxValues = 100_000

// Decode fills the struct that out points to, and leaves absent or null keys as
// they were. Keys match in any letter case, with or without - and _. A list of
// one may be written bare.
func Decode(data []byte, out any) error {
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
	return new(decoder).value(root.Content[0], "", reflect.ValueOf(out).Elem())
}

type decoder struct{ values int }

func (d *decoder) value(node *yaml.Node, path string, out reflect.Value) error {
	if d.values++; d.values > maxValues {
		return mistake(node, path, "over %d values", maxValues)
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
	case node.Kind != yaml.ScalarNode:
		return mistake(node, path, "want a single value")
	}
	if want, err := setScalar(strings.TrimSpace(node.Value), out); err != nil {
		return mistake(node, path, "want %s, not %.40q", want, node.Value)
	}
	return nil
}

func (d *decoder) object(node *yaml.Node, path string, out reflect.Value) error {
	names, fields := map[string]string{}, map[string]reflect.Value{}
	for field, value := range out.Fields() {
		if name := field.Tag.Get("yaml"); name != "" {
			names[fold(name)], fields[name] = name, value
		}
	}
	known := strings.Join(slices.Sorted(maps.Keys(fields)), ", ")
	if node.Kind != yaml.MappingNode {
		return mistake(node, path, `want "key: value" pairs, with the keys %s`, known)
	}
	if path != "" {
		path += "."
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		name, ok := names[fold(key.Value)]
		if !ok {
			return mistake(key, fmt.Sprintf("%s%.40s", path, key.Value), "unknown key; the keys here are %s", known)
		}
		field, ok := fields[name]
		if !ok {
			return mistake(key, path+name, "given twice")
		}
		delete(fields, name)
		if err := d.value(pair[1], path+name, field); err != nil {
			return err
		}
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
	switch target := out.Addr().Interface().(type) {
	case *time.Duration:
		*target, err = time.ParseDuration(text)
		return "a duration such as 500ms or 10s", err
	case *int:
		*target, err = strconv.Atoi(text)
		return "a whole number", err
	case *uint64:
		*target, err = strconv.ParseUint(text, 10, 64)
		return "a whole number, 0 or more", err
	case *float64:
		*target, err = strconv.ParseFloat(text, 64)
		return "a number such as 0.25", err
	case *bool:
		return "true or false", (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).Decode(target)
	default:
		out.SetString(text)
		return "", nil
	}
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

var separators = strings.NewReplacer("-", "", "_", "")

func fold(key string) string { return separators.Replace(strings.ToLower(key)) }

func mistake(node *yaml.Node, path, format string, args ...any) error {
	if path != "" {
		path += ": "
	}
	return fmt.Errorf("line %d: %s%s", node.Line, path, fmt.Sprintf(format, args...))
}
