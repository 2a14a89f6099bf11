package vitrine

import (
	"context"
	"errors"
	"time"

	"github.com/vitrine-go/vitrine/internal/answer"
	"github.com/vitrine-go/vitrine/internal/cache"
	"github.com/vitrine-go/vitrine/internal/document"
)

// linger is how long a query outside a group waits in an idle lane for company.
const linger = 2 * time.Millisecond

// A call is one operation on its way: cache → retry(lane → merge → send → split).
// It is the pacer's rider.
type call struct {
	// Fixed once prepared.
	client    *Client
	ctx       context.Context
	caller    caller
	document  *document.Document
	variables []byte
	member    *member
	caching

	// The caller's goroutine writes these, and only while the call is out of its lane.
	claim     ticket
	alone     bool // As asked, or after it spoiled a merged request.
	mergeable bool
	cohort    uint64 // Only calls of one cohort merge. It is zero until a merged request fails.
	follows   int
	info      CallInfo

	// The lane or the sender writes these, and then signals woken.
	leading *cache.Flight
	result  outcome
	woken   chan struct{}

	blocked bool // Guarded by the group's lock.
}

// A verdict is what an outcome means for the call.
type verdict uint8

const (
	answered    verdict = iota // A GraphQL answer, with or without errors.
	rejected                   // It did not run, and trying again would not help.
	throttled                  // A 429.
	unsent                     // It provably never reached the server.
	interrupted                // It may have run, and the failure may pass.
	unreadable                 // It may have run, and trying again would not help.
	withdrawn                  // It ended in its lane.

	// These two do not end an attempt.
	regrouped // Its merged request failed as a whole.
	following // It left its lane to wait for an identical call's request.
)

// An outcome is how one passage through the lane ended.
type outcome struct {
	verdict verdict
	answer  answer.Answer
	buffer  *buffer // Holds the answer's data, unless that is the cache's.
	err     error   // Beside an answer, it is the failing status.
	origin  Origin
	merged  bool

	cohort   uint64
	flight   *cache.Flight
	panicked any
}

// outage reports a failure that may pass by itself.
func (o *outcome) outage() bool { return o.verdict == unsent || o.verdict == interrupted }

// failure returns all that went wrong, or nil.
func (o *outcome) failure() error {
	if len(o.answer.Errors) == 0 {
		return o.err
	}
	return join(publicErrors(o.answer.Errors), o.err)
}

// resolve returns the call's final outcome.
func (c *call) resolve() outcome {
	result, found := c.lookAround()
	if !found {
		result = c.orStale(c.client.retrier.run(c))
	}
	if c.document.Mutation && (result.verdict == interrupted || result.verdict == unreadable) {
		result = outcome{verdict: result.verdict, origin: result.origin, err: errors.Join(ErrOutcomeUnknown, result.failure())}
	}
	if result.origin != "" {
		c.info.Origin, c.info.Merged = result.origin, result.merged
	}
	return result
}

// attempt takes the call through its lane until it has an outcome of its own.
func (c *call) attempt(afterOutage bool) outcome {
	for {
		switch result := c.ride(afterOutage); result.verdict {
		case regrouped:
			c.cohort, c.alone = result.cohort, result.cohort == 0
		case following:
			if shared, ok := c.follow(result.flight); ok {
				return shared
			}
		default:
			return result
		}
	}
}

// ride enters the lane once, and waits to be woken.
func (c *call) ride(afterOutage bool) outcome {
	entered := time.Now()
	c.issueTicket(entered, afterOutage)
	l, err := c.client.pacer.enqueue(c, entered)
	if err != nil {
		return outcome{verdict: withdrawn, err: err}
	}
	c.member.block(c, l)
	defer c.member.unblock(c)

	var result outcome
	if err := c.wait(c.woken); err == nil {
		result = c.result
	} else {
		result = c.abandon(l, err)
	}
	if c.claim.left.IsZero() {
		c.info.InLane += time.Since(entered)
	} else {
		c.info.Origin = OriginAPI
		c.info.InLane += c.claim.left.Sub(entered)
		c.info.OnWire += time.Since(c.claim.left)
	}
	if result.panicked != nil {
		panic(result.panicked)
	}
	return result
}

func (c *call) issueTicket(now time.Time, afterOutage bool) {
	config := &c.client.config
	c.mergeable = !config.DisableMerging && !c.alone && c.document.Template != nil && !c.document.Rejected.Load()
	c.claim = ticket{
		key:    laneOf(c.caller.addr),
		urgent: c.document.Mutation,
		size:   c.document.Size() + len(c.variables),
		ready:  now,
		place:  c.claim.place,
	}
	c.claim.deadline, _ = c.ctx.Deadline()
	switch {
	case config.Limit.AllowBursts && afterOutage:
		c.claim.ready = now.Add(config.Limit.Interval) // No gap is there to space the retries.
	case c.mergeable && c.member != nil:
		c.claim.hold = c.member.gather()
	case c.mergeable:
		c.claim.ready = now.Add(linger)
	}
	if c.woken == nil {
		c.woken = make(chan struct{}, 1)
	}
}

// wait returns nil on a signal, or why the call cannot wait for it.
func (c *call) wait(signal <-chan struct{}) error {
	select {
	case <-signal:
		return nil
	case <-c.ctx.Done():
		return c.ctx.Err()
	case <-c.client.ctx.Done():
		return ErrClosed
	}
}

// abandon stops waiting. A request that has left runs on, as cancelling it would hide when it arrived.
func (c *call) abandon(l *lane[*call], cause error) outcome {
	l.withdraw(c)
	if c.claim.left.IsZero() {
		return outcome{verdict: withdrawn, err: cause}
	}
	select {
	case <-c.woken:
		switch c.result.verdict {
		case answered, rejected:
			return c.result
		case throttled, unsent, regrouped:
			return outcome{verdict: withdrawn, err: cause}
		}
	default:
	}
	return outcome{verdict: unreadable, err: cause}
}

func (c *call) wake(result outcome) {
	c.result = result
	c.member.unblock(c)
	c.woken <- struct{}{}
}

func (c *call) ticket() *ticket { return &c.claim }

func (c *call) refuse(err error) { c.wake(outcome{verdict: withdrawn, err: err}) }

func (c *call) fits(aboard []*call) bool {
	head := aboard[0]
	if !c.mergeable || !head.mergeable || c.caller != head.caller || c.cohort != head.cohort {
		return false
	}
	fields, size := len(c.document.Fields), c.claim.size
	for _, other := range aboard {
		fields += len(other.document.Fields)
		size += other.claim.size
	}
	return fields <= c.client.config.MaxMergedFields && size <= document.MaxBytes/2 // Prefixes lengthen a document.
}

func (c *call) excused(boarding bool) bool {
	if err := c.ctx.Err(); err != nil {
		c.refuse(err)
		return true
	}
	switch find := c.look(boarding); {
	case find.Data != nil:
		c.wake(served(find.Data, OriginCache))
	case find.Follow != nil:
		c.wake(outcome{verdict: following, flight: find.Follow})
	default:
		c.leading = find.Lead
		return false
	}
	return true
}
