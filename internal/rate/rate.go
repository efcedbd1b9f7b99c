// Package rate measures how fast a count has grown of late.
package rate

import (
	"cmp"
	"sync"
	"time"
)

const (
	usualWindow = 5 * time.Second
	// A meter keeps about so many samples, however often it is told of the count.
	samplesPerWindow = 32
)

// A Meter follows a count. Its first sample is where it starts from, so work
// that was done before then is not taken for speed. It is safe for concurrent use.
type Meter struct {
	Window time.Duration // how far it looks back; 0 means 5 seconds

	mu      sync.Mutex
	samples []sample // the first is the last one from before the window
	count   int64
	grew    time.Time
}

type sample struct {
	at    time.Time
	count int64
}

// A Reading is what a meter has seen in its window.
type Reading struct {
	Count   int64         // how much the count grew
	Span    time.Duration // in this time
	Stalled time.Duration // since it last grew
}

// PerSecond is the rate.
func (r Reading) PerSecond() float64 { return PerSecond(r.Count, r.Span) }

// PerSecond is the rate of n things in some time, or 0 if no time has passed.
func PerSecond(n int64, elapsed time.Duration) float64 {
	if elapsed <= 0 {
		return 0
	}
	return float64(n) / elapsed.Seconds()
}

// Set notes what the count is at some time.
func (m *Meter) Set(at time.Time, count int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.set(at, count)
}

// Add notes that the count has grown by n.
func (m *Meter) Add(at time.Time, n int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.set(at, m.count+n)
}

func (m *Meter) set(at time.Time, count int64) {
	if count < m.count { // work was taken back, so the past says nothing
		m.samples = nil
	}
	first := len(m.samples) == 0
	if first || count > m.count {
		m.grew = at
	}
	m.count = count
	if first || at.Sub(m.samples[len(m.samples)-1].at) >= m.window()/samplesPerWindow {
		m.samples = append(m.samples, sample{at, count})
	}
	m.forget(at)
}

// Read returns the zero Reading until there is a sample.
func (m *Meter) Read(now time.Time) Reading {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.samples) == 0 {
		return Reading{}
	}
	m.forget(now)
	start := m.samples[0]
	return Reading{Count: m.count - start.count, Span: now.Sub(start.at), Stalled: now.Sub(m.grew)}
}

func (m *Meter) forget(now time.Time) {
	for len(m.samples) > 1 && now.Sub(m.samples[1].at) >= m.window() {
		m.samples = m.samples[1:]
	}
}

func (m *Meter) window() time.Duration { return cmp.Or(m.Window, usualWindow) }
