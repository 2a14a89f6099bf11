package soak

import (
	"context"
	"flag"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
)

var (
	calls    = flag.Int64("calls", 15_000, "the least number of calls on the fake clock")
	shoppers = flag.Int("shoppers", 1000, "shoppers on the fake clock")
)

// A goroutine that is left behind fails the test too, when its bubble ends.
func TestFakeClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, scenario{
			shoppers:  *shoppers,
			interval:  500 * time.Millisecond,
			exactTime: true,
			connect: func(mock *mockserver.Server) vitrine.Config {
				return vitrine.Config{Endpoint: mock.Endpoint(), Transport: mock.Transport()}
			},
		})
		began := time.Now()
		w.run(func() bool { return w.client.Stats().Calls >= *calls })
		t.Logf("%v on the fake clock", time.Since(began))
		time.Sleep(time.Second) // For the requests that were on their way.
		w.audit()

		// A run in which these never happened would have proved little.
		events := []string{
			"checked: product", "checked: suggestion", "checked: account", "checked: cart", "cart audited", "order confirmed",
			"mutation: applied", "mutation: unknown", "mutation: refused by the API", "mutation: not run",
			"flood refused", "passer-by served",
		}
		for _, err := range []error{vitrine.ErrClosed, context.Canceled, context.DeadlineExceeded} {
			events = append(events, "error: "+err.Error())
		}
		for _, fault := range faults(w.interval) {
			if fault.Kind != mockserver.Jitter && fault.Kind != mockserver.Latency {
				events = append(events, "fault: "+string(fault.Kind))
			}
		}
		for _, event := range events {
			assert.Positive(t, w.count(event), event)
		}
		stats := w.client.Stats()
		assert.Positive(t, min(stats.Merged, stats.Shared, stats.CacheHits, stats.Retries), "%+v", stats)
	})
}
