package vitrineotel_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/attribute"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/contrib/vitrineotel"
	"github.com/vitrine-go/vitrine/mockserver"
)

const shopper = "203.0.113.7"

// A rig is a client, its mock, and all that the hook has recorded.
type rig struct {
	*testing.T
	ctx    context.Context
	api    *mockserver.Server
	client *vitrine.Client
	hook   *vitrineotel.Hook
	tracer trace.Tracer
	spans  *tracetest.InMemoryExporter
	reader *sdkmetric.ManualReader
}

func newRig(t *testing.T, faults ...mockserver.Fault) *rig {
	t.Helper()
	r := &rig{
		T:      t,
		ctx:    vitrine.WithVisitor(t.Context(), netip.MustParseAddr(shopper)),
		api:    mockserver.Start(t, mockserver.InMemory()),
		spans:  tracetest.NewInMemoryExporter(),
		reader: sdkmetric.NewManualReader(),
	}
	for _, fault := range faults {
		require.NoError(t, r.api.AddFault(fault))
	}
	tracers := sdktrace.NewTracerProvider(sdktrace.WithSyncer(r.spans))
	r.tracer = tracers.Tracer("shop")
	var err error
	r.hook, err = vitrineotel.New(vitrineotel.Config{
		TracerProvider: tracers,
		MeterProvider:  sdkmetric.NewMeterProvider(sdkmetric.WithReader(r.reader)),
		Attributes:     []attribute.KeyValue{attribute.String("store", "loja")},
	})
	require.NoError(t, err)
	r.connect(r.api.Endpoint(), r.api.Transport())
	return r
}

func (r *rig) connect(endpoint string, transport http.RoundTripper) {
	client, err := vitrine.New(vitrine.Config{
		Token:     mockserver.DefaultToken,
		Endpoint:  endpoint,
		Transport: transport,
		Hook:      r.hook,
		Logger:    slog.New(slog.DiscardHandler),
	})
	require.NoError(r, err)
	r.Cleanup(func() { _ = client.Close() })
	r.client = client
}

func (r *rig) do(ctx context.Context, query string) error {
	return r.client.Do(ctx, vitrine.Request{Query: query}, nil)
}

func (r *rig) spansNamed(name string) (found tracetest.SpanStubs) {
	for _, span := range r.spans.GetSpans() {
		if span.Name == name {
			found = append(found, span)
		}
	}
	return found
}

func (r *rig) span(name string) tracetest.SpanStub {
	r.Helper()
	found := r.spansNamed(name)
	require.Len(r, found, 1, name)
	return found[0]
}

func (r *rig) collect() (all metricdata.ResourceMetrics) {
	require.NoError(r, r.reader.Collect(r.Context(), &all))
	return all
}

// series returns a metric's sums by their attributes, written as "key=value,key=value".
func (r *rig) series(name string) map[string]float64 {
	sums := map[string]float64{}
	encoder := attribute.DefaultEncoder()
	for _, scope := range r.collect().ScopeMetrics {
		for _, m := range scope.Metrics {
			if m.Name != name {
				continue
			}
			switch data := m.Data.(type) {
			case metricdata.Histogram[float64]:
				for _, point := range data.DataPoints {
					sums[point.Attributes.Encoded(encoder)] = point.Sum
				}
			case metricdata.Histogram[int64]:
				for _, point := range data.DataPoints {
					sums[point.Attributes.Encoded(encoder)] = float64(point.Sum)
				}
			case metricdata.Sum[int64]:
				for _, point := range data.DataPoints {
					sums[point.Attributes.Encoded(encoder)] = float64(point.Value)
				}
			}
		}
	}
	return sums
}

func attributesOf(span tracetest.SpanStub) map[string]any {
	all := map[string]any{}
	for _, kv := range span.Attributes {
		all[string(kv.Key)] = kv.Value.AsInterface()
	}
	return all
}

func linksOf(span tracetest.SpanStub) (ids []trace.SpanID) {
	for _, link := range span.Links {
		ids = append(ids, link.SpanContext.SpanID())
	}
	return ids
}
