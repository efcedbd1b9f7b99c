// Package faultlog logs the failures of a long-running process without repeating itself.
package faultlog

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

// A Log writes each cause at most once a minute, since pages, probes and
// background work go on trying through an outage. It is safe for concurrent use.
type Log struct {
	logger *slog.Logger
	level  slog.Level

	mu     sync.Mutex
	causes map[string]bool
	since  time.Time
}

// New writes to logger at one level.
func New(logger *slog.Logger, level slog.Level) *Log { return &Log{logger: logger, level: level} }

// Report logs a failure, unless its cause has been logged lately.
func (l *Log) Report(message string, err error, attrs ...slog.Attr) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.since) > time.Minute {
		l.causes, l.since = map[string]bool{}, time.Now()
	}
	if cause := err.Error(); !l.causes[cause] {
		l.causes[cause] = true
		l.logger.LogAttrs(context.Background(), l.level, message, append(attrs, slog.String("error", cause))...)
	}
}
