// Package outage rides out a service that fails: it backs off, and says so once.
package outage

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"
)

// The pause between tries doubles from the first to the longest.
const (
	firstPause   = 50 * time.Millisecond
	longestPause = time.Second
)

// A Monitor logs the start and the end of each outage of one service. The
// outage lasts while any activity is failing, so a server that answers reads
// and refuses writes is reported once too. It is safe for concurrent use.
type Monitor struct {
	service string
	log     *slog.Logger

	mu      sync.Mutex
	failing map[string]bool
	since   time.Time
}

// NewMonitor watches the service of that name.
func NewMonitor(service string, log *slog.Logger) *Monitor {
	return &Monitor{service: service, log: log, failing: map[string]bool{}}
}

// Note records how an activity's latest try went.
func (m *Monitor) Note(activity string, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	wasOut := len(m.failing) > 0
	if err == nil {
		delete(m.failing, activity)
	} else {
		m.failing[activity] = true
	}
	isOut := len(m.failing) > 0
	switch {
	case isOut && !wasOut:
		m.since = time.Now()
		m.log.Warn(m.service+" is unavailable; trying again until it is back", "error", err)
	case wasOut && !isOut:
		m.log.Info(m.service+" is back", "after", time.Since(m.since).Round(time.Millisecond).String())
	}
}

// Drop forgets an activity that has been given up, which tells nothing of the service.
func (m *Monitor) Drop(activity string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.failing, activity)
}

// IsOut reports whether any activity is failing.
func (m *Monitor) IsOut() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.failing) > 0
}

// Retry calls try until it succeeds, fails in a way that will not pass, or ctx ends.
func (m *Monitor) Retry(ctx context.Context, activity string, mayPass func(error) bool, try func() error) error {
	defer m.Drop(activity) // if ctx ends first
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := try()
		switch {
		case err != nil && ctx.Err() != nil:
			return ctx.Err()
		case err == nil || !mayPass(err):
			m.Note(activity, nil)
			return err
		}
		m.Note(activity, err)
		if !Sleep(ctx, pause/2+rand.N(pause/2)) {
			return ctx.Err()
		}
	}
}

// Sleep reports whether the time passed before ctx ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
