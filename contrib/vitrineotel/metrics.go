package vitrineotel

import (
	"context"
	"errors"
	"fmt"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/vitrine-go/vitrine"
)

// secondBuckets are those that the conventions advise for HTTP, and three for the long waits that a lane allows.
var secondBuckets = []float64{0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5, 10, 30, 60, 120}

type metrics struct {
	meter  metric.Meter
	common []attribute.KeyValue

	callTime, laneTime, wireTime, requestTime metric.Float64Histogram
	requestCalls                              metric.Int64Histogram
	retries, refusals                         metric.Int64Counter
	lanes, waiting, alone                     metric.Int64ObservableUpDownCounter
}

func newMetrics(meter metric.Meter, common []attribute.KeyValue) (*metrics, error) {
	var failures error
	seconds := func(name, description string) metric.Float64Histogram {
		histogram, err := meter.Float64Histogram(name, metric.WithDescription(description), metric.WithUnit("s"),
			metric.WithExplicitBucketBoundaries(secondBuckets...))
		failures = errors.Join(failures, err)
		return histogram
	}
	counter := func(name, unit, description string) metric.Int64Counter {
		counter, err := meter.Int64Counter(name, metric.WithDescription(description), metric.WithUnit(unit))
		failures = errors.Join(failures, err)
		return counter
	}
	level := func(name, unit, description string) metric.Int64ObservableUpDownCounter {
		level, err := meter.Int64ObservableUpDownCounter(name, metric.WithDescription(description), metric.WithUnit(unit))
		failures = errors.Join(failures, err)
		return level
	}
	requestCalls, err := meter.Int64Histogram("vitrine.request.calls", metric.WithDescription("Calls that a request carried."),
		metric.WithUnit("{call}"), metric.WithExplicitBucketBoundaries(1, 2, 4, 8, 12, 16, 20))
	m := &metrics{
		meter:        meter,
		common:       common,
		callTime:     seconds("vitrine.call.duration", "Duration of calls, waiting and retries included."),
		laneTime:     seconds("vitrine.call.lane.duration", "Time that calls waited in their lanes."),
		wireTime:     seconds("vitrine.call.wire.duration", "Time that calls waited for the API's answers."),
		requestTime:  seconds("vitrine.request.duration", "Duration of HTTP requests to the API."),
		requestCalls: requestCalls,
		retries:      counter("vitrine.call.retries", "{retry}", "Attempts after a call's first."),
		refusals:     counter("vitrine.call.refusals", "{call}", "Calls refused as rate limited without asking the API."),
		lanes:        level("vitrine.lane.active", "{lane}", "Addresses that the client remembers."),
		waiting:      level("vitrine.call.waiting", "{call}", "Calls that are waiting in lanes."),
		alone:        level("vitrine.coordinator.down", "{client}", "Clients that pace alone because their coordinator is slow or down."),
	}
	return m, errors.Join(failures, err)
}

func (m *metrics) with(l labels) metric.MeasurementOption {
	return metric.WithAttributeSet(attribute.NewSet(withLabels(m.common, l)...))
}

func (m *metrics) recordCall(ctx context.Context, call vitrine.CallInfo, l labels) {
	m.callTime.Record(ctx, call.Duration.Seconds(), m.with(l))
	if call.Origin == vitrine.OriginCache && call.InLane == 0 {
		return // Plain hits would bury the waits in zeros.
	}
	kind := m.with(labels{operation: operation{kind: l.kind}})
	if call.Origin == vitrine.OriginAPI || call.InLane > 0 {
		m.laneTime.Record(ctx, call.InLane.Seconds(), kind)
	}
	if call.Origin == vitrine.OriginAPI || call.OnWire > 0 {
		m.wireTime.Record(ctx, call.OnWire.Seconds(), kind)
	}
	// Adding zero makes the series exist, so that a rate over it sees the first event.
	m.retries.Add(ctx, int64(call.Retries), kind)
	var refused int64
	if call.Refused {
		refused = 1
	}
	m.refusals.Add(ctx, refused, kind)
}

func (m *metrics) recordRequest(ctx context.Context, request vitrine.RequestInfo, l labels) {
	m.requestTime.Record(ctx, request.Duration.Seconds(), m.with(l))
	m.requestCalls.Record(ctx, int64(len(request.Callers)), m.with(labels{operation: l.operation}))
}

// Observe reports the client's lanes, waiting calls and coordinator at each collection, until
// the result is unregistered. The figures of several clients are added up.
func (h *Hook) Observe(client *vitrine.Client) (metric.Registration, error) {
	if client == nil {
		return nil, errors.New("vitrineotel: Observe needs a client")
	}
	m := h.metrics
	common := m.with(labels{})
	registration, err := m.meter.RegisterCallback(func(_ context.Context, observer metric.Observer) error {
		stats := client.Stats()
		observer.ObserveInt64(m.lanes, stats.Lanes, common)
		observer.ObserveInt64(m.waiting, stats.Waiting, common)
		var alone int64
		if stats.CoordinatorDown {
			alone = 1
		}
		observer.ObserveInt64(m.alone, alone, common)
		return nil
	}, m.lanes, m.waiting, m.alone)
	if err != nil {
		return nil, fmt.Errorf("vitrineotel: %w", err)
	}
	return registration, nil
}
