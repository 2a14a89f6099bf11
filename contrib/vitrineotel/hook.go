// Package vitrineotel reports a client's calls and requests to OpenTelemetry.
//
// Each call is a span, with its time in the lane apart from its time on the
// wire. Each HTTP request is a span under a call, and a merged request is linked
// to all its callers. Histograms and counters cover the same ground, and
// [Hook.Observe] adds the number of lanes and of waiting calls.
//
// Nothing recorded holds an address, a document, a variable or an error's text,
// and every metric attribute has a bounded set of values.
package vitrineotel

import (
	"context"
	"fmt"
	"slices"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	semconv "go.opentelemetry.io/otel/semconv/v1.45.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/vitrine-go/vitrine"
)

const scope = "github.com/vitrine-go/vitrine/contrib/vitrineotel"

// Config sets up a [Hook]. The zero value uses OpenTelemetry's global providers.
type Config struct {
	// TracerProvider takes the spans. The default is [otel.GetTracerProvider].
	TracerProvider trace.TracerProvider

	// MeterProvider takes the metrics. The default is [otel.GetMeterProvider].
	MeterProvider metric.MeterProvider

	// Attributes go on every span and measurement, such as a name for the store.
	Attributes []attribute.KeyValue
}

// A Hook is a [vitrine.Hook] that records spans and metrics. Make one with [New].
// Several clients can share it.
type Hook struct {
	tracer  trace.Tracer
	metrics *metrics
	common  []attribute.KeyValue
	names   names
}

var _ vitrine.Hook = (*Hook)(nil)

// New returns a hook for [vitrine.Config.Hook]. It fails only if the meter provider refuses an instrument.
func New(config Config) (*Hook, error) {
	if config.TracerProvider == nil {
		config.TracerProvider = otel.GetTracerProvider()
	}
	if config.MeterProvider == nil {
		config.MeterProvider = otel.GetMeterProvider()
	}
	common := slices.Clone(config.Attributes)
	metrics, err := newMetrics(config.MeterProvider.Meter(scope, metric.WithSchemaURL(semconv.SchemaURL)), common)
	if err != nil {
		return nil, fmt.Errorf("vitrineotel: %w", err)
	}
	tracer := config.TracerProvider.Tracer(scope, trace.WithSchemaURL(semconv.SchemaURL))
	return &Hook{tracer: tracer, metrics: metrics, common: common}, nil
}

// spanKey finds the call's own span, even under one that another hook has added.
type spanKey struct{}

func callSpan(ctx context.Context) trace.Span {
	if span, ok := ctx.Value(spanKey{}).(trace.Span); ok {
		return span
	}
	return trace.SpanFromContext(context.Background())
}

// CallStarted starts the call's span.
func (h *Hook) CallStarted(ctx context.Context, operation vitrine.Operation) context.Context {
	op := h.names.describe(operation)
	ctx, span := h.tracer.Start(ctx, op.spanName(), trace.WithAttributes(withLabels(h.common, labels{operation: op})...))
	return context.WithValue(ctx, spanKey{}, span)
}

// CallEnded measures the call and ends its span.
func (h *Hook) CallEnded(ctx context.Context, call vitrine.CallInfo) {
	l := labels{operation: h.names.describe(call.Operation), origin: call.Origin, errorType: errorType(call.Err)}
	h.metrics.recordCall(ctx, call, l)

	span := callSpan(ctx)
	if span.IsRecording() {
		span.SetAttributes(withLabels(callDetails(call), labels{origin: l.origin, errorType: l.errorType})...)
		setStatus(span, l.errorType)
	}
	span.End()
}

// RequestEnded measures the request and records its span.
func (h *Hook) RequestEnded(request vitrine.RequestInfo) {
	l := requestLabels(request)
	// Merged calls can belong to several traces. The request goes in one that is kept.
	parent := context.Background()
	var links []trace.Link
	for _, caller := range request.Callers {
		span := callSpan(caller)
		if !trace.SpanContextFromContext(parent).IsSampled() {
			parent = trace.ContextWithSpan(caller, span)
		}
		if len(request.Callers) > 1 && span.SpanContext().IsValid() {
			links = append(links, trace.Link{SpanContext: span.SpanContext()})
		}
	}

	ctx, span := h.tracer.Start(parent, "POST",
		trace.WithSpanKind(trace.SpanKindClient),
		trace.WithTimestamp(request.Start),
		trace.WithLinks(links...),
		trace.WithAttributes(withLabels(h.common, l)...),
		trace.WithAttributes(semconv.HTTPRequestMethodPost, callsKey.Int(len(request.Callers))))
	setStatus(span, l.errorType)
	span.End(trace.WithTimestamp(request.Start.Add(request.Duration)))

	if links != nil {
		for _, caller := range request.Callers {
			callSpan(caller).AddLink(trace.Link{SpanContext: span.SpanContext()})
		}
	}
	h.metrics.recordRequest(ctx, request, l)
}

// setStatus gives no description, as an error's text can hold addresses. A shopper who leaves is no failure.
func setStatus(span trace.Span, errorType string) {
	if errorType != "" && errorType != canceled {
		span.SetStatus(codes.Error, "")
	}
}
