package vitrine

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync"
	"time"
)

// This many 429s within a minute are persistent. Saying so again waits for the quiet time.
const (
	persistentCount = 4
	persistentQuiet = 10 * time.Minute
)

// warn looks up the default logger each time, as programs often set it late.
func warn(ctx context.Context, logger *slog.Logger, message string, attrs ...slog.Attr) {
	cmp.Or(logger, slog.Default()).LogAttrs(ctx, slog.LevelWarn, message, attrs...)
}

func warnOfOneLane(ctx context.Context, logger *slog.Logger, header string) {
	warn(ctx, logger, "vitrine: a visitor's address seems to be a proxy's, so the whole site may share one lane; "+
		"check that the proxy sets "+header+" and that Middleware's source trusts the proxy",
		slog.String("header", header))
}

func warnOfCoordinator(ctx context.Context, logger *slog.Logger, cause error) {
	warn(ctx, logger, "vitrine: the coordinator is slow or down; this replica paces alone until it answers, so 429s may occur",
		slog.String("error", cause.Error()))
}

// warnOfPanic keeps the stack of a panic that moves to another goroutine. Call it while recovering.
func warnOfPanic(ctx context.Context, logger *slog.Logger) {
	warn(ctx, logger, "vitrine: passing a panic on to its caller", slog.String("stack", string(debug.Stack())))
}

// throttleWatch is the hook that warns of persistent 429s.
type throttleWatch struct {
	idleHook
	logger *slog.Logger

	mu                sync.Mutex
	count             int
	since, quietUntil time.Time
}

func (w *throttleWatch) RequestEnded(request RequestInfo) {
	if request.StatusCode != http.StatusTooManyRequests || !w.persists(time.Now()) {
		return
	}
	warn(request.Callers[0], w.logger, "vitrine: the API keeps answering 429; check that no proxy between this server and the API "+
		"changes X-Forwarded-For, that replicas share a Config.Coordinator, that no other client calls for the same visitors, "+
		"and that Config.Limit matches the store's limit",
		slog.Bool("as_server", request.AsServer))
}

func (w *throttleWatch) persists(now time.Time) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if now.Sub(w.since) > time.Minute {
		w.count, w.since = 0, now
	}
	if w.count++; w.count < persistentCount || now.Before(w.quietUntil) {
		return false
	}
	w.quietUntil = now.Add(persistentQuiet)
	return true
}
