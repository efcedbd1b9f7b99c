package web

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

// WithoutRepeats returns a logger that writes each "error" at most once a minute,
// since pages, probes and background work go on trying through an outage.
func WithoutRepeats(logger *slog.Logger) *slog.Logger {
	return slog.New(&repeatFilter{Handler: logger.Handler()})
}

type repeatFilter struct {
	slog.Handler

	mu     sync.Mutex
	causes map[string]bool
	since  time.Time
}

func (f *repeatFilter) Handle(ctx context.Context, record slog.Record) error {
	for attr := range record.Attrs {
		if attr.Key == "error" && f.isRepeat(attr.Value.String()) {
			return nil
		}
	}
	return f.Handler.Handle(ctx, record)
}

func (f *repeatFilter) isRepeat(cause string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.since) > time.Minute {
		f.causes = map[string]bool{}
		f.since = time.Now()
	}
	repeat := f.causes[cause]
	f.causes[cause] = true
	return repeat
}
