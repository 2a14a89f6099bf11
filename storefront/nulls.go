package storefront

import (
	"reflect"
	"sync"
)

// dropNulls removes the null items from every list under v. A null decodes to a
// zero value, so this spares each list a decoder of its own and a second parse.
func dropNulls(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		dropNulls(v.Elem())
	case reflect.Struct:
		for _, i := range listFields(v.Type()) {
			dropNulls(v.Field(i))
		}
	case reflect.Slice:
		kept := 0
		for i := range v.Len() {
			item := v.Index(i)
			if item.IsZero() {
				continue
			}
			dropNulls(item)
			if kept < i {
				v.Index(kept).Set(item)
			}
			kept++
		}
		v.SetLen(kept)
	}
}

// listFieldsByType has an entry for each of this package's answer types at most.
var listFieldsByType sync.Map

// listFields returns the indexes of the struct's fields that can hold a list.
func listFields(t reflect.Type) []int {
	if known, ok := listFieldsByType.Load(t); ok {
		return known.([]int)
	}
	var indexes []int
	for field := range t.Fields() {
		kind := field.Type.Kind()
		holdsList := kind == reflect.Slice || kind == reflect.Pointer || kind == reflect.Struct && len(listFields(field.Type)) > 0
		if holdsList && (field.IsExported() || field.Anonymous) {
			indexes = append(indexes, field.Index[0])
		}
	}
	listFieldsByType.Store(t, indexes)
	return indexes
}
