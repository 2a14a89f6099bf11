package vitrine

import (
	"bytes"
	"context"
	"errors"
	"math"
	"time"

	"github.com/vitrine-go/vitrine/internal/answer"
	"github.com/vitrine-go/vitrine/internal/cache"
)

// maxFollows keeps a crowd on a failing product from failing in single file.
const maxFollows = 2

type lifetimeKey struct{}

// CacheFor returns a context whose catalogue calls accept a cached answer up to
// ttl old, and keep theirs for that long, in place of [Cache].TTL. Personal data
// is still never cached. A ttl of zero or less is [SkipCache].
func CacheFor(ctx context.Context, ttl time.Duration) context.Context {
	return context.WithValue(ctx, lifetimeKey{}, ttl)
}

// SkipCache returns a context whose calls neither read nor fill the cache, and
// do not share another call's request.
func SkipCache(ctx context.Context) context.Context { return CacheFor(ctx, 0) }

// PurgeCache forgets every cached answer of this client. A request that began
// before it is neither joined nor cached afterwards.
func (c *Client) PurgeCache() { c.cache.Purge() }

// caching is a call's standing with the cache. The zero value stays out of it.
type caching struct {
	key   cache.Key
	fresh time.Duration // The age up to which an answer serves it.
	kept  time.Duration // The same after a failure.
}

func (c *call) prepareCaching(ctx context.Context) {
	config := &c.client.config
	if !c.document.Catalogue || config.Cache.Disabled && config.DisableSharing {
		return
	}
	ttl, chosen := ctx.Value(lifetimeKey{}).(time.Duration)
	if !chosen {
		ttl = config.Cache.TTL
	}
	if ttl <= 0 {
		return
	}
	c.key = cache.NewKey(&c.document.Digest, c.variables)
	if !config.Cache.Disabled {
		c.fresh, c.kept = ttl, ttl+min(config.Cache.StaleIfError, math.MaxInt64-ttl)
	}
}

// look seeks the call's answer in the cache and on the wire. With lead set, a
// call that finds neither is the one that others will follow.
func (c *call) look(lead bool) cache.Find {
	if c.key == "" {
		return cache.Find{}
	}
	follow := !c.client.config.DisableSharing && c.follows < maxFollows
	return c.client.cache.Look(c.key, cache.Wish{MaxAge: c.fresh, Follow: follow, Lead: lead})
}

// lookAround tries to settle a call that has just arrived without entering its lane.
func (c *call) lookAround() (result outcome, found bool) {
	switch find := c.look(false); {
	case find.Data != nil:
		return served(find.Data, OriginCache), true
	case find.Follow != nil:
		return c.follow(find.Follow)
	}
	return outcome{}, false
}

// follow waits for another call's attempt, and reports false if that had any error.
func (c *call) follow(flight *cache.Flight) (result outcome, settled bool) {
	c.follows++
	began := time.Now()
	c.member.block(c, nil)
	err := c.wait(flight.Done())
	c.member.unblock(c)
	c.info.OnWire += time.Since(began)
	if err != nil {
		return outcome{verdict: withdrawn, err: err}, true
	}
	return served(flight.Data(), OriginShared), flight.Data() != nil
}

// dismissFollowersIfSlow bounds the wait of those who follow a part of a merged
// request, which may be slow on account of its other parts. It returns nil if none can.
func (c *Client) dismissFollowersIfSlow(calls []*call) *time.Timer {
	var flights []*cache.Flight
	for _, call := range calls {
		if call.leading != nil {
			flights = append(flights, call.leading)
		}
	}
	if flights == nil {
		return nil
	}
	return time.AfterFunc(patience, func() { c.cache.Dismiss(flights...) })
}

// land gives the result of a call's request to its followers and the cache.
func (c *call) land() {
	if c.leading == nil {
		return
	}
	var data []byte
	if r := &c.result; r.verdict == answered && r.err == nil && len(r.answer.Errors) == 0 {
		data = bytes.Clone(r.answer.Data)
	}
	c.client.cache.Land(c.leading, data, c.kept)
}

// orStale replaces the failure of an outage, a limit or a deadline with an old answer, if the config allows one.
func (c *call) orStale(result outcome) outcome {
	failing := result.outage() || result.verdict == throttled || result.verdict == withdrawn ||
		errors.Is(result.err, context.DeadlineExceeded)
	if failing && c.kept > c.fresh && !errors.Is(result.err, context.Canceled) && !errors.Is(result.err, ErrClosed) {
		if data := c.client.cache.Get(c.key, c.kept); data != nil {
			return served(data, OriginStale)
		}
	}
	return result
}

func served(data []byte, origin Origin) outcome {
	return outcome{answer: answer.Answer{Data: data}, origin: origin}
}
