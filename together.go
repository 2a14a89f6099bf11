package vitrine

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

var errExited = errors.New("vitrine: a goroutine exited without returning")

// Together runs the functions at the same time, and makes their queries leave
// as one request. Each must use the context that it is given.
//
// The request leaves as soon as every function is inside a call or has returned,
// or 20 ms after the first call. This repeats for later calls. A nested Together
// joins the outer one.
//
// Every function runs to its end, and their errors are joined, so one that can
// fail harmlessly should return nil. A panic is raised again on the caller's goroutine.
func Together(ctx context.Context, functions ...func(context.Context) error) error {
	if len(functions) == 0 {
		return nil
	}
	members := enrol(memberFrom(ctx), len(functions))
	var wg sync.WaitGroup
	for i, function := range functions {
		wg.Go(func() { members[i].run(ctx, function) })
	}
	wg.Wait()

	errs := make([]error, len(members))
	for i := range members {
		if members[i].panicked != nil {
			panic(members[i].panicked)
		}
		errs[i] = members[i].err
	}
	return join(errs...)
}

// A group holds its members' queries back while any member may still add one.
type group struct {
	unstarted atomic.Int64 // Members whose goroutines have not been scheduled yet.

	mu      sync.Mutex
	running int // Members that are neither inside a call nor done.
	hold    *hold
	expiry  *time.Timer    // Of the hold.
	lanes   []*lane[*call] // Where the hold is.
}

// A member is one function of a group.
type member struct {
	group    *group
	parent   *member // The function that called the nested Together, or nil.
	blocks   int     // Its calls that are waiting, and its children that are not done.
	done     bool
	err      error
	panicked any
}

type memberKey struct{}

// memberFrom returns nil outside a group, and once the context's function has returned.
func memberFrom(ctx context.Context) *member {
	m, _ := ctx.Value(memberKey{}).(*member)
	if m == nil {
		return nil
	}
	m.group.mu.Lock()
	defer m.group.mu.Unlock()
	if m.done {
		return nil
	}
	return m
}

func enrol(parent *member, n int) []member {
	g := new(group)
	if parent != nil {
		g = parent.group
	}
	members := slices.Repeat([]member{{group: g, parent: parent, err: errExited}}, n)
	g.unstarted.Add(int64(n))
	g.change(func() {
		g.running += n
		if parent != nil {
			parent.set(parent.blocks+n, parent.done)
		}
	})
	return members
}

func (m *member) run(ctx context.Context, function func(context.Context) error) {
	m.group.unstarted.Add(-1)
	growStack()
	defer m.group.change(func() {
		if m.parent != nil {
			m.parent.set(m.parent.blocks-1, m.parent.done)
		}
		m.set(m.blocks, true)
	})
	defer func() {
		if m.panicked = recover(); m.panicked != nil {
			warnOfPanic(ctx, nil)
		}
	}()
	m.err = function(context.WithValue(ctx, memberKey{}, m))
}

// set changes the member's state and keeps the group's count true. The caller holds the group's lock.
func (m *member) set(blocks int, done bool) {
	was := m.blocks == 0 && !m.done
	m.blocks, m.done = blocks, done
	m.group.running += int(oneIf(blocks == 0 && !done) - oneIf(was))
}

// change applies a change under the group's lock, and lets the held queries go if nobody
// is left running or their time is up.
func (g *group) change(apply func()) {
	g.mu.Lock()
	apply()
	var lanes []*lane[*call]
	if g.hold != nil && (g.running == 0 || !g.hold.holding()) {
		g.hold.released.Store(true)
		g.expiry.Stop()
		lanes, g.hold, g.lanes = g.lanes, nil, nil
	}
	g.mu.Unlock()
	for _, l := range lanes {
		l.poke()
	}
}

// expire ends a hold whose time is up, though not before every member has had a chance to call.
func (g *group) expire(h *hold) {
	for g.unstarted.Load() > 0 {
		runtime.Gosched()
	}
	runtime.Gosched()
	g.change(func() { h.released.Store(true) })
}

// gather returns the hold for a query that is about to enter its lane.
func (m *member) gather() *hold {
	g := m.group
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.hold == nil {
		h := new(hold)
		g.hold, g.expiry = h, fairTimeout(maxHold, func() { g.expire(h) })
	}
	return g.hold
}

// block says that c is waiting, in the lane l or, if that is nil, for another call's request.
func (m *member) block(c *call, l *lane[*call]) {
	if m == nil {
		return
	}
	g, missed := m.group, false
	g.change(func() {
		c.blocked = true
		m.set(m.blocks+1, m.done)
		held := l != nil && c.claim.hold != nil
		missed = held && c.claim.hold != g.hold
		if held && !missed && !slices.Contains(g.lanes, l) {
			g.lanes = append(g.lanes, l)
		}
	})
	if missed { // Its hold ended before the group knew of its lane.
		l.poke()
	}
}

// unblock undoes block, once. It releases nothing, so it is safe under a lane's lock.
func (m *member) unblock(c *call) {
	if m == nil {
		return
	}
	m.group.mu.Lock()
	defer m.group.mu.Unlock()
	if c.blocked {
		c.blocked = false
		m.set(m.blocks-1, m.done)
	}
}
