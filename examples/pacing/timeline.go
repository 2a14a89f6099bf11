package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/vitrine-go/vitrine"
	"github.com/vitrine-go/vitrine/mockserver"
)

// A timeline is one burst, as the mock saw it.
type timeline struct {
	start    time.Time
	took     time.Duration
	answered int64
	requests []mockserver.Request
}

// burst sends all the queries at once, to a mock that has forgotten the last burst.
func burst(ctx context.Context, mock *mockserver.Server, send sender) timeline {
	mock.Reset()
	var (
		answered atomic.Int64
		calls    []func(context.Context) error
	)
	for _, query := range queries {
		calls = append(calls, func(ctx context.Context) error {
			err := send(ctx, query)
			if err == nil {
				answered.Add(1)
			}
			return err
		})
	}
	start := time.Now()
	_ = vitrine.Together(ctx, calls...) // To plain net/http this is a WaitGroup. Failures show in the count.
	return timeline{start, time.Since(start), answered.Load(), mock.Requests()}
}

func printTimeline(out io.Writer, title string, t timeline) {
	const columns, column = 28, 100 * time.Millisecond
	fmt.Fprintf(out, "\n%s\n", title)
	refused := 0
	for _, request := range t.requests {
		mark := "o"
		if request.Status == http.StatusTooManyRequests {
			mark = "x"
			refused++
		}
		at := request.Time.Sub(t.start)
		bar := strings.Repeat(".", min(int(at/column), columns-1)) + mark
		fmt.Fprintf(out, "  %5d ms  %-*s %d  %s\n", at.Milliseconds(), columns, bar, request.Status, describe(request))
	}
	fmt.Fprintf(out, "  answered: %d of %d, requests: %d, refused with 429: %d, time: %d ms\n",
		t.answered, len(queries), len(t.requests), refused, t.took.Milliseconds())
}

func describe(request mockserver.Request) string {
	if len(request.Fields) > 1 {
		return fmt.Sprintf("%d queries, merged", len(request.Fields))
	}
	return strings.Join(request.Fields, "")
}
