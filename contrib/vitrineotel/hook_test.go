package vitrineotel_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/contrib/vitrineotel"
	"github.com/vitrine-go/vitrine/mockserver"
)

const (
	first   = "query First { shop { name } }"
	second  = "query Second { shop { mainUrl } }"
	queries = "graphql.operation.type=query,store=loja"
)

var slowAPI = mockserver.Fault{Kind: mockserver.Latency, Delay: 125 * time.Millisecond}

func TestLaneTimeIsApartFromWireTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, slowAPI)
		ctx, page := r.tracer.Start(r.ctx, "page")
		require.NoError(t, r.client.Do(ctx, vitrine.Request{Query: first, Alone: true}, nil))
		require.NoError(t, r.do(ctx, second))
		assert.True(t, page.IsRecording())

		call, request := r.span("query Second"), r.spansNamed("POST")[1]
		assert.Equal(t, page.SpanContext(), call.Parent)
		assert.Equal(t, map[string]any{
			"store": "loja", "graphql.operation.type": "query", "graphql.operation.name": "Second",
			"vitrine.call.origin": "api", "vitrine.call.merged": false, "vitrine.call.retries": int64(0),
			"vitrine.call.lane.duration": 0.5, "vitrine.call.wire.duration": 0.125,
		}, attributesOf(call))

		assert.Equal(t, call.SpanContext, request.Parent)
		assert.Equal(t, trace.SpanKindClient, request.SpanKind)
		assert.Equal(t, 500*time.Millisecond, request.StartTime.Sub(call.StartTime))
		assert.Equal(t, 125*time.Millisecond, request.EndTime.Sub(request.StartTime))
		assert.Empty(t, request.Links)
		assert.Equal(t, map[string]any{
			"store": "loja", "graphql.operation.type": "query", "vitrine.lane.type": "visitor",
			"http.request.method": "POST", "http.response.status_code": int64(200), "vitrine.request.calls": int64(1),
		}, attributesOf(request))

		assert.Equal(t, map[string]float64{queries: 0.5}, r.series("vitrine.call.lane.duration"))
		assert.Equal(t, map[string]float64{queries: 0.25}, r.series("vitrine.call.wire.duration"))
		assert.Equal(t, map[string]float64{
			"graphql.operation.name=First," + queries + ",vitrine.call.origin=api":  0.125,
			"graphql.operation.name=Second," + queries + ",vitrine.call.origin=api": 0.625,
		}, r.series("vitrine.call.duration"))
	})
}

func TestMergedRequestIsLinkedToItsCallers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		unsampled := trace.ContextWithSpanContext(r.ctx, trace.NewSpanContext(trace.SpanContextConfig{TraceID: trace.TraceID{1}, SpanID: trace.SpanID{1}}))
		var wg sync.WaitGroup
		wg.Go(func() { assert.NoError(t, r.do(unsampled, "{ shop { name mainUrl } }")) })
		synctest.Wait()
		wg.Go(func() { assert.NoError(t, r.do(r.ctx, first)) })
		synctest.Wait()
		require.NoError(t, r.do(r.ctx, second))
		wg.Wait()

		request, a, b := r.span("POST"), r.span("query First"), r.span("query Second")
		assert.Equal(t, a.SpanContext, request.Parent, "the first caller that is sampled")
		assert.Len(t, request.Links, 3)
		assert.Subset(t, linksOf(request), []trace.SpanID{a.SpanContext.SpanID(), b.SpanContext.SpanID()})
		assert.Equal(t, []trace.SpanID{request.SpanContext.SpanID()}, linksOf(b))
		assert.Equal(t, true, attributesOf(b)["vitrine.call.merged"])
		assert.Equal(t, map[string]float64{queries: 3}, r.series("vitrine.request.calls"))
	})
}

func TestCacheHitHasNoRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		require.NoError(t, r.do(r.ctx, first))
		r.spans.Reset()
		require.NoError(t, r.do(r.ctx, first))
		assert.Len(t, r.spans.GetSpans(), 1)
		assert.Equal(t, "cache", attributesOf(r.span("query First"))["vitrine.call.origin"])
	})
}

func TestRetriesAndRefusals(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, mockserver.Fault{Kind: mockserver.TooManyRequests, Count: 1, RetryAfter: "1"})
		job := vitrine.AsServer(t.Context())
		require.NoError(t, r.do(job, first))
		hurried, cancel := context.WithTimeout(job, time.Millisecond)
		defer cancel()
		require.ErrorIs(t, r.do(hurried, second), vitrine.ErrRateLimited)

		assert.Equal(t, codes.Error, r.spansNamed("POST")[0].Status.Code)
		assert.Equal(t, codes.Unset, r.span("query First").Status.Code)
		assert.Equal(t, map[string]float64{queries: 1}, r.series("vitrine.call.retries"))
		assert.Equal(t, map[string]float64{queries: 1}, r.series("vitrine.call.refusals"))
		assert.Equal(t, map[string]float64{
			"error.type=429,graphql.operation.type=query,http.response.status_code=429,store=loja,vitrine.lane.type=server": 0,
			"graphql.operation.type=query,http.response.status_code=200,store=loja,vitrine.lane.type=server":                0,
		}, r.series("vitrine.request.duration"))
	})
}

func TestRequestOutlivesItsCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, slowAPI)
		ctx, cancel := context.WithCancel(r.ctx)
		time.AfterFunc(50*time.Millisecond, cancel)
		require.ErrorIs(t, r.do(ctx, first), context.Canceled)
		time.Sleep(time.Second)

		call := r.span("query First")
		assert.Equal(t, "canceled", attributesOf(call)["error.type"])
		assert.Equal(t, codes.Unset, call.Status.Code)
		assert.Equal(t, call.SpanContext, r.span("POST").Parent)
		assert.Len(t, r.series("vitrine.request.duration"), 1)
	})
}

func TestObserve(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		_, err := r.hook.Observe(nil)
		require.ErrorContains(t, err, "needs a client")
		registration, err := r.hook.Observe(r.client)
		require.NoError(t, err)

		require.NoError(t, r.do(r.ctx, first))
		var wg sync.WaitGroup
		for range 3 {
			wg.Go(func() { assert.NoError(t, r.do(r.ctx, second)) })
		}
		synctest.Wait()
		assert.Equal(t, map[string]float64{"store=loja": 1}, r.series("vitrine.lane.active"))
		assert.Equal(t, map[string]float64{"store=loja": 3}, r.series("vitrine.call.waiting"))
		wg.Wait()

		r.connect(r.api.Endpoint(), r.api.Transport())
		another, err := r.hook.Observe(r.client)
		require.NoError(t, err)
		require.NoError(t, r.do(vitrine.AsServer(t.Context()), first))
		assert.Equal(t, map[string]float64{"store=loja": 2}, r.series("vitrine.lane.active"))
		assert.Equal(t, map[string]float64{"store=loja": 0}, r.series("vitrine.call.waiting"))
		assert.Equal(t, map[string]float64{"store=loja": 0}, r.series("vitrine.coordinator.down"))

		require.NoError(t, registration.Unregister())
		require.NoError(t, another.Unregister())
		assert.Empty(t, r.series("vitrine.lane.active"))
	})
}

func TestOperationNamesAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		require.NoError(t, r.do(r.ctx, "query "+strings.Repeat("Long", 100)+" { shop { name } }"))
		for n := range 300 {
			require.NoError(t, r.do(r.ctx, fmt.Sprintf("query Product%d { shop { name } }", n)))
		}
		series := r.series("vitrine.call.duration")
		assert.Len(t, series, 256+1)
		assert.Contains(t, series, "graphql.operation.name=_OTHER,"+queries+",vitrine.call.origin=api")
		assert.Len(t, r.spansNamed("query"), 1+300-256)
	})
}

func TestZeroConfigNeedsNoProviders(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		var err error
		r.hook, err = vitrineotel.New(vitrineotel.Config{})
		require.NoError(t, err)
		r.connect(r.api.Endpoint(), r.api.Transport())
		ctx, page := r.tracer.Start(r.ctx, "page")
		require.NoError(t, r.do(ctx, first))
		assert.True(t, page.IsRecording(), "the hook ends only its own spans")
	})
}
