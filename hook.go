package vitrine

import (
	"context"
	"time"
)

// A Hook is told of a client's calls and requests. [Client.Stats], the warnings,
// [ServerTiming] and package contrib/vitrineotel are all built on it.
//
// Its methods run on the path of the call, so they must be quick and safe for
// concurrent use. Their arguments hold no secret, and must not be changed.
type Hook interface {
	// CallStarted returns the context, ctx or a child of it, that the other methods get for this call.
	CallStarted(ctx context.Context, operation Operation) context.Context
	// CallEnded runs once for each call, before it returns.
	CallEnded(ctx context.Context, call CallInfo)
	// RequestEnded runs once for each HTTP request, before its calls are woken.
	RequestEnded(request RequestInfo)
}

// An Operation describes a call's document. It is zero if the document could not be read.
type Operation struct {
	Name     string   // "" if it is anonymous.
	Fields   []string // The root fields.
	Mutation bool
}

// An Origin says where a call's result came from.
type Origin string

// The origins of a result.
const (
	OriginAPI    Origin = "api"    // A request that carried this call.
	OriginShared Origin = "shared" // An identical call's request.
	OriginCache  Origin = "cache"
	OriginStale  Origin = "stale" // The cache, past its TTL, after a failure.
	OriginLocal  Origin = "local" // Nowhere: the call failed before any request left.
)

// CallInfo describes a call that has ended.
type CallInfo struct {
	Operation Operation
	Origin    Origin
	Start     time.Time
	Duration  time.Duration
	InLane    time.Duration // Waiting for slots.
	OnWire    time.Duration // Waiting for answers, its own or shared.
	Retries   int
	Merged    bool // Its last request carried other calls too.
	Refused   bool // The client gave it [ErrRateLimited] without asking the API.
	Err       error
}

// RequestInfo describes one HTTP request.
type RequestInfo struct {
	Callers    []context.Context // Of the calls it carried; several if it was merged.
	Mutation   bool
	AsServer   bool // It had no X-Forwarded-For.
	Start      time.Time
	Duration   time.Duration
	StatusCode int   // Zero if no response came.
	Err        error // nil if it got a GraphQL answer, even one with errors.
}

// hooks tells several hooks.
type hooks []Hook

func (hs hooks) CallStarted(ctx context.Context, operation Operation) context.Context {
	for _, h := range hs {
		ctx = h.CallStarted(ctx, operation)
	}
	return ctx
}

func (hs hooks) CallEnded(ctx context.Context, call CallInfo) {
	for _, h := range hs {
		h.CallEnded(ctx, call)
	}
}

func (hs hooks) RequestEnded(request RequestInfo) {
	for _, h := range hs {
		h.RequestEnded(request)
	}
}

// idleHook is embedded by hooks that need only some of the methods.
type idleHook struct{}

func (idleHook) CallStarted(ctx context.Context, _ Operation) context.Context { return ctx }
func (idleHook) CallEnded(context.Context, CallInfo)                          {}
func (idleHook) RequestEnded(RequestInfo)                                     {}
