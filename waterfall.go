package vitrine

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// maxPageCalls keeps the header within the 4 KiB that proxies commonly allow a response's headers.
const maxPageCalls = 24

// ServerTiming is middleware that adds a Server-Timing header, which browsers'
// developer tools draw: an entry for each call that ended before the response
// began, and one for any time that it spent in its lane.
//
// The header shows every shopper the names of your operations, but no values.
func ServerTiming(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p, r := watchPage(r)
		timed := &timedWriter{ResponseWriter: w, page: p}
		next.ServeHTTP(timed, r)
		timed.addHeader()
	})
}

// WarnOfSerialCalls returns middleware for development. It logs each page whose
// queries ran one after another, with what [Together] would save. A nil logger
// is [slog.Default].
func WarnOfSerialCalls(logger *slog.Logger) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			p, r := watchPage(r)
			next.ServeHTTP(w, r)
			if names, saving := serialCalls(p.snapshot()); saving > 0 {
				// The pattern, as a path may hold a secret.
				warn(r.Context(), logger, "vitrine: these queries ran one after another; if they are independent, run them in vitrine.Together",
					slog.String("route", r.Pattern), slog.String("calls", strings.Join(names, ", ")), slog.Duration("would_save", saving))
			}
		})
	}
}

// A page collects the first calls that one HTTP request makes.
type page struct {
	mu    sync.Mutex
	calls []CallInfo
}

type pageKey struct{}

func watchPage(r *http.Request) (*page, *http.Request) {
	if p, ok := r.Context().Value(pageKey{}).(*page); ok {
		return p, r
	}
	p := new(page)
	return p, r.WithContext(context.WithValue(r.Context(), pageKey{}, p))
}

// pageHook gives each call to its page, if that is watched.
type pageHook struct{ idleHook }

func (pageHook) CallEnded(ctx context.Context, call CallInfo) {
	if p, ok := ctx.Value(pageKey{}).(*page); ok {
		p.mu.Lock()
		defer p.mu.Unlock()
		if len(p.calls) < maxPageCalls {
			p.calls = append(p.calls, call)
		}
	}
}

// snapshot returns the calls in the order they started.
func (p *page) snapshot() []CallInfo {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.SortedStableFunc(slices.Values(p.calls), func(a, b CallInfo) int { return a.Start.Compare(b.Start) })
}

// label holds only GraphQL names, which need no escaping in a header.
func (o Operation) label() string {
	return fmt.Sprintf("%.32s", cmp.Or(o.Name, strings.Join(o.Fields, "+"), "invalid"))
}

// serialCalls finds the queries that began only after an earlier one had its
// answer, and how much sooner the page would end had they left with that one.
// A query after a mutation is taken to depend on it.
func serialCalls(calls []CallInfo) (names []string, saving time.Duration) {
	var run []string // The queries since the last mutation.
	var end time.Time
	serial := false
	for _, call := range calls {
		if call.Operation.Mutation {
			run, serial = nil, false
			continue
		}
		if call.Origin != OriginAPI {
			continue
		}
		if (serial || run != nil) && !call.Start.Before(end) {
			serial, saving = true, saving+call.Duration
		}
		run, end = append(run, call.Operation.label()), later(end, call.Start.Add(call.Duration))
		if serial {
			names, run = append(names, run...), nil
		}
	}
	return names, saving
}

// A timedWriter adds the header just before the response begins.
type timedWriter struct {
	http.ResponseWriter
	page  *page
	added bool
}

func (w *timedWriter) addHeader() {
	if w.added {
		return
	}
	w.added = true
	var entries []string
	for i, call := range w.page.snapshot() {
		add := func(suffix, note string, d time.Duration) {
			entries = append(entries, fmt.Sprintf(`wake%d%s;desc="%s (%s)";dur=%.1f`, i+1, suffix, call.Operation.label(), note, d.Seconds()*1000))
		}
		if call.InLane > 2*linger {
			add("-lane", "lane", call.InLane)
		}
		if call.Merged {
			add("", "merged", call.Duration-call.InLane)
		} else {
			add("", string(call.Origin), call.Duration-call.InLane)
		}
	}
	if entries != nil {
		w.Header().Add("Server-Timing", strings.Join(entries, ", "))
	}
}

func (w *timedWriter) WriteHeader(status int) {
	if status >= http.StatusOK { // Early hints are not the response.
		w.addHeader()
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *timedWriter) Write(body []byte) (int, error) {
	w.addHeader()
	return w.ResponseWriter.Write(body)
}

func (w *timedWriter) Flush() {
	w.addHeader()
	_ = http.NewResponseController(w.ResponseWriter).Flush() // http.Flusher has no way to report an error.
}

// Unwrap serves [http.ResponseController].
func (w *timedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
