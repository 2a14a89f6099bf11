package soak

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A rule is one promise of the client.
type rule string

const (
	ruleInterval  rule = "no address breaks the interval"
	ruleMutations rule = "a mutation applies as its error says"
	rulePrivacy   rule = "each shopper gets their own answer"
	ruleSecrets   rule = "no error or log holds a secret"
	ruleReturns   rule = "every call returns in time"
	ruleFairness  rule = "a flood slows no other address"
	ruleBooks     rule = "the simulation sees every request"
)

const examplesKept = 5

// findings counts what happened, so that a run can show that it tested
// something, and keeps the first few violations of each rule.
type findings struct {
	mu         sync.Mutex
	events     map[string]int
	violations map[rule]int
	examples   map[rule][]string
}

func newFindings() *findings {
	return &findings{events: map[string]int{}, violations: map[rule]int{}, examples: map[rule][]string{}}
}

func (f *findings) saw(event string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.events[event]++
}

func (f *findings) count(event string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.events[event]
}

func (f *findings) violated(r rule, format string, args ...any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.violations[r]++; f.violations[r] <= examplesKept {
		f.examples[r] = append(f.examples[r], fmt.Sprintf(format, args...))
	}
}

func (f *findings) report(t *testing.T) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var table strings.Builder
	for _, event := range slices.Sorted(maps.Keys(f.events)) {
		fmt.Fprintf(&table, "\n%9d %s", f.events[event], event)
	}
	t.Log(table.String())
	for r, n := range f.violations {
		t.Errorf("%q was violated %d times:\n%s", r, n, strings.Join(f.examples[r], "\n"))
	}
}

// A logReader takes the client's log.
type logReader struct{ *findings }

func (l logReader) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte(secretMark)) {
		l.violated(ruleSecrets, "logged: %s", line)
	}
	return len(line), nil
}
