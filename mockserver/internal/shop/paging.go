package shop

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"

	"github.com/vitrine-go/vitrine/mockserver/internal/engine"
	"github.com/vitrine-go/vitrine/mockserver/internal/shop/catalog"
)

const (
	maxPageSize     = 50
	defaultPageSize = 10
	maxOffset       = 10_000
)

func cursor(index int) string { return base64.StdEncoding.EncodeToString([]byte(strconv.Itoa(index))) }

// cursorIn returns the index that a cursor argument points at, or fallback without one.
func cursorIn(a args, name string, fallback int) (int, error) {
	if a.String(name) == "" {
		return fallback, nil
	}
	text, _ := base64.StdEncoding.DecodeString(a.String(name)) // what it cannot decode is no number either
	index, err := strconv.ParseUint(string(text), 10, 30)
	if err != nil {
		return 0, badInput("The cursor in " + name + " is not one that this API returned.")
	}
	return int(index), nil
}

func checkPageSize(size int) error {
	switch {
	case size > maxPageSize:
		return errPageSize
	case size < 0:
		return badInput("A page size or an offset cannot be negative.")
	}
	return nil
}

// connection returns the page of items that first, after, last and before ask for.
func connection[T, V any](items []T, a args, node func(T) V) any {
	after, badAfter := cursorIn(a, "after", -1)
	before, badBefore := cursorIn(a, "before", len(items))
	if err := cmp.Or(badAfter, badBefore, checkPageSize(a.Int("first")), checkPageSize(a.Int("last"))); err != nil {
		return err
	}
	end := min(before, len(items))
	start := min(after+1, end)
	switch {
	case a.Has("first"):
		end = min(end, start+a.Int("first"))
	case !a.Has("last"):
		end = min(end, start+defaultPageSize)
	}
	if a.Has("last") {
		start = max(start, end-a.Int("last"))
	}
	nodes := engine.List(items[start:end], node)
	return object{
		"totalCount": len(items),
		"nodes":      nodes,
		"edges": func(args) any {
			edges := make([]any, len(nodes))
			for i := range edges {
				edges[i] = object{"node": nodes[i], "cursor": cursor(start + i)}
			}
			return edges
		},
		"pageInfo": func(args) any {
			info := object{"hasPreviousPage": start > 0, "hasNextPage": end < len(items), "startCursor": nil, "endCursor": nil}
			if start < end {
				info["startCursor"], info["endCursor"] = cursor(start), cursor(end-1)
			}
			return info
		},
	}
}

// segment returns size items from offset on. Nothing past maxOffset is served.
func segment[T, V any](items []T, offset, size int, item func(T) V) any {
	if err := cmp.Or(checkPageSize(size), checkPageSize(min(offset, 0))); err != nil {
		return err
	}
	reach := min(len(items), maxOffset)
	start := min(offset, reach)
	return object{
		"totalCount": len(items), "pageSize": size, "page": offset/max(size, 1) + 1,
		"items": engine.List(items[start:min(start+size, reach)], item),
	}
}

// sorted orders items, which come by id, by sortKey and sortDirection.
func sorted[T any](items []T, a args, text func(item T, sortKey string) string) []T {
	items = slices.Clone(items)
	if key := a.String("sortKey"); key == "NAME" || key == "URL" {
		slices.SortStableFunc(items, func(x, y T) int {
			return cmp.Compare(catalog.Fold(text(x, key)), catalog.Fold(text(y, key)))
		})
	}
	if a.String("sortDirection") == "DESC" {
		slices.Reverse(items)
	}
	return items
}

// listed reports whether a list argument is absent or empty, or holds value.
func listed[T comparable](a args, name string, value T) bool {
	items, _ := a[name].([]any)
	return len(items) == 0 || slices.Contains(items, any(value))
}

// asked reports whether an argument is absent, or equals value.
func asked(a args, name string, value any) bool { return !a.Has(name) || a[name] == value }
