package merge

import (
	"regexp"
	"slices"

	"github.com/vitrine-go/vitrine/internal/answer"
)

// maxClues bounds the errors searched for a cause.
const maxClues = 100

// Regroup divides two or more queries whose merged request failed as a whole.
// It returns a group number below len(queries)+1 for each. The likely causes get
// a group each and the rest share one; with no clue it halves them. Every group
// is smaller than the whole, so regrouping always ends.
func Regroup(queries []Query, errs []answer.Error) []int {
	groups := make([]int, len(queries))
	for _, e := range errs[:min(len(errs), maxClues)] {
		for _, i := range suspects(queries, e) {
			groups[i] = i + 1
		}
	}
	if slices.Max(groups) == 0 {
		for i := range len(groups) / 2 {
			groups[i] = 1
		}
	}
	return groups
}

var quotedName = regexp.MustCompile("[`'\"]([_A-Za-z][_0-9A-Za-z]*)[`'\"]")

// suspects tries the surest clue first.
func suspects(queries []Query, e answer.Error) []int {
	where := func(match func(i int) bool) (found []int) {
		for i := range queries {
			if match(i) {
				found = append(found, i)
			}
		}
		return found
	}
	if i, _, ok := pathOwner(e, len(queries)); ok {
		return []int{i}
	}
	if found := where(func(i int) bool { return mentions(e, prefix(i)) }); found != nil {
		return found
	}
	if e.Code() == answer.CodeBadCustomerToken {
		return where(func(i int) bool { return queries[i].Document.CustomerToken })
	}
	for _, at := range e.Locations {
		if i, ok := lineOwner(at.Line, len(queries)); ok {
			return []int{i}
		}
	}
	if name := quotedName.FindStringSubmatch(e.Message); name != nil {
		if found := where(func(i int) bool { return queries[i].Document.Mentions(name[1]) }); len(found) <= len(queries)/2 {
			return found
		}
	}
	return nil
}
