package storefront

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
)

const (
	// maxPageSize is the most items that the API puts in a page.
	maxPageSize = 50
	// maxCollected is the most items that a call gathers into one slice.
	maxCollected = 10_000
)

// Cursor marks a place in a list. The zero value is the start.
type Cursor string

// connection is one page of a list that is paged by cursors.
type connection[T any] struct {
	Items    []T `json:"items"`
	Total    int `json:"total"`
	PageInfo struct {
		HasNext bool   `json:"hasNextPage"`
		End     Cursor `json:"endCursor"`
	} `json:"pageInfo"`
}

// walk yields the items of every page of c, and ends with the first error.
func walk[T any](ctx context.Context, s *scope, c call) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var (
			none  T
			after Cursor
		)
		for {
			var data answer[connection[T]]
			err := s.do(ctx, c.after(after), &data)
			page, err := data.value(c.operation, err, nil)
			for _, item := range page.Items {
				if !yield(item, nil) {
					return
				}
			}
			next := page.PageInfo.End
			if err == nil && (page.PageInfo.HasNext && (next == "" || next == after) || data.Result == nil && after != "") {
				err = failed(c.operation, errors.New("the API promised another page and did not lead to it"))
			}
			if err != nil {
				yield(none, err)
				return
			}
			if !page.PageInfo.HasNext {
				return
			}
			after = next
		}
	}
}

// after returns c for the page that follows cursor.
func (c call) after(cursor Cursor) call {
	variables := object{"after": cursor}
	maps.Copy(variables, c.variables)
	c.variables = variables
	return c
}

// collect returns the items of every page of an operation.
func collect[T any](ctx context.Context, s *scope, operation string, variables object) ([]T, error) {
	var all []T
	for item, err := range walk[T](ctx, s, call{operation: operation, variables: variables}) {
		if err != nil {
			return all, err
		}
		if len(all) == maxCollected {
			return all, failed(operation, fmt.Errorf("the list has more than %d items", maxCollected))
		}
		all = append(all, item)
	}
	return all, nil
}
