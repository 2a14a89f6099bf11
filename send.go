package vitrine

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/vitrine-go/vitrine/internal/answer"
	"github.com/vitrine-go/vitrine/internal/merge"
)

// send makes a slot's request, and wakes each of its calls with its own outcome.
func (c *Client) send(s *slot[*call]) {
	growStack()
	calls := s.riders
	returned := false
	defer func() {
		if panicked := recover(); !returned {
			tellAll(calls, outcome{verdict: unreadable, err: errExited, panicked: panicked})
			if panicked != nil {
				warnOfPanic(calls[0].ctx, c.config.Logger)
			}
		}
		s.finished()
		s.riders = nil // A transport may keep the request, whose trace leads here.
		// The whole group counts as running again before any of it can make its next call.
		for _, call := range calls {
			call.result.origin, call.result.merged = OriginAPI, len(calls) > 1
			call.land()
			call.member.unblock(call)
		}
		for _, call := range calls {
			call.woken <- struct{}{}
		}
	}()

	if len(calls) == 1 {
		c.sendAlone(s)
	} else {
		c.sendMerged(s)
	}
	returned = true
}

func (c *Client) sendAlone(s *slot[*call]) {
	call := s.riders[0]
	result, status := c.exchange(s, call.document.Body(call.variables))
	if result.verdict == answered {
		if invalid := blamesDocument(result.answer, status); invalid != call.document.Rejected.Load() {
			call.document.Rejected.Store(invalid)
		}
	}
	call.result = result
}

// blamesDocument reports an answer that the document would get again, spoiling each request that
// it joined. One shopper's bad variables, which get a 500, or their expired token say nothing of it.
func blamesDocument(a answer.Answer, status int) bool {
	if _, expired := a.Find(answer.CodeBadCustomerToken); expired {
		return false
	}
	return status == http.StatusBadRequest || status == http.StatusOK && a.Rejected()
}

func (c *Client) sendMerged(s *slot[*call]) {
	calls := s.riders
	queries := make([]merge.Query, len(calls))
	for i, call := range calls {
		queries[i] = merge.Query{Document: call.document, Variables: call.variables}
	}
	if timer := c.dismissFollowersIfSlow(calls); timer != nil {
		defer timer.Stop()
	}
	result, status := c.exchange(s, merge.Join(queries))
	defer result.buffer.release()

	switch {
	case result.verdict == answered && result.err == nil && split(calls, queries, result.answer):
	case result.verdict == answered || oneCallMayBeToBlame(result, status):
		c.regroup(calls, merge.Regroup(queries, result.answer.Errors))
	default: // Without the answer, whose errors may speak of another caller's query.
		tellAll(calls, outcome{verdict: result.verdict, err: result.err})
	}
}

// split gives each call its part of a merged answer, in a buffer of its own.
func split(calls []*call, queries []merge.Query, merged answer.Answer) bool {
	parts := make([]answer.Answer, len(calls))
	for i, call := range calls {
		call.result = outcome{buffer: newBuffer()}
		parts[i].Data = call.result.buffer.bytes
	}
	if !merge.Split(queries, merged, parts) {
		return false
	}
	for i, call := range calls {
		call.result.answer, call.result.buffer.bytes = parts[i], parts[i].Data
	}
	return true
}

func oneCallMayBeToBlame(result outcome, status int) bool {
	if errors.Is(result.err, ErrUnauthorized) {
		return false
	}
	return errors.Is(result.err, errAnswerTooLarge) || status == http.StatusBadRequest ||
		status == http.StatusRequestEntityTooLarge || status == http.StatusUnprocessableEntity
}

// regroup gives each group a new cohort, so that no newcomer can spoil it again. A group of one goes alone.
func (c *Client) regroup(calls []*call, groups []int) {
	span := uint64(len(calls) + 1)
	first := c.cohorts.Add(span) - span + 1
	for i, call := range calls {
		call.result = outcome{verdict: regrouped}
		if slices.Contains(groups[:i], groups[i]) || slices.Contains(groups[i+1:], groups[i]) {
			call.result.cohort = first + uint64(groups[i])
		}
	}
}

func tellAll(calls []*call, result outcome) {
	for _, call := range calls {
		call.result = result
	}
}

// exchange posts a body for the slot's calls, and tells the hooks. The status is zero if no response came.
func (c *Client) exchange(s *slot[*call], body []byte) (result outcome, status int) {
	head := s.riders[0]
	timeout := c.config.QueryTimeout
	if head.document.Mutation {
		timeout = c.config.MutationTimeout
	}
	received := newBuffer()
	result, status = c.wire.post(s, body, timeout, received)
	result.buffer = received

	info := RequestInfo{
		Callers:    make([]context.Context, len(s.riders)),
		Mutation:   head.document.Mutation,
		AsServer:   head.caller.server,
		Start:      s.left,
		Duration:   time.Since(s.left),
		StatusCode: status,
	}
	for i, call := range s.riders {
		info.Callers[i] = call.ctx
	}
	if result.verdict != answered {
		info.Err = result.err
	}
	c.hooks.RequestEnded(info)
	return result, status
}
