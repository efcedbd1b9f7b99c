// Package progress tells a person how a long run is going: a live bar on a
// terminal, warnings above it, and a one-line summary at the end.
package progress

import (
	"cmp"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/rate"
)

// redrawEvery is also how long a run lasts before it gets a bar at all.
const redrawEvery = 150 * time.Millisecond

// Options configure a [Meter].
type Options struct {
	Quiet bool   // no bar and no summary
	NoBar bool   // only the summary, as while a person types the input
	Unit  string // what is counted, in the plural; "" means "cases"
	Memo  bool   // show the memo hits

	Total int64 // how much work there is, if that is known
	// Estimate, if not nil, stands in for Total. It is called before each
	// redraw, from another goroutine, and returns 0 while there is no telling.
	Estimate func() int64
}

// A Meter counts finished work. It is safe for concurrent use, and counting
// costs one atomic addition.
type Meter struct {
	opts       Options
	screen     *Screen
	started    time.Time
	done, hits atomic.Int64
	stop       func()
	drawn      bool // there is a bar

	mu   sync.Mutex
	note string
	wait wait
	pace *rate.Meter
	set  bool // Set has been called
}

// Start begins a run. On a terminal, a bar is drawn until [Meter.Stop] or [Meter.Finish].
func (s *Screen) Start(opts Options) *Meter {
	m := &Meter{opts: opts, screen: s, started: time.Now(), pace: newPace(0), stop: func() {}}
	if _, ok := Terminal(s.stderr); !ok || opts.Quiet || opts.NoBar || os.Getenv("TERM") == "dumb" {
		return m
	}
	m.drawn = true
	quit := make(chan struct{})
	var painter sync.WaitGroup
	painter.Go(func() { m.paint(quit) })
	m.stop = sync.OnceFunc(func() {
		close(quit)
		painter.Wait()
	})
	return m
}

func newPace(done int64) *rate.Meter {
	pace := &rate.Meter{Window: paceWindow}
	pace.Set(time.Now(), done)
	return pace
}

// Add counts one more piece of finished work.
func (m *Meter) Add() { m.done.Add(1) }

// AddAnswer is [Meter.Add] for an answer, which may be a memo hit.
func (m *Meter) AddAnswer(source corpus.Source) {
	if source == corpus.FromMemo {
		m.hits.Add(1)
	}
	m.Add()
}

// Set replaces the counts, for work that is done elsewhere. What the first call
// reports was done before the meter started, and so is no part of the rate.
func (m *Meter) Set(done, hits int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.set {
		m.set = true
		m.pace = newPace(done)
	}
	m.done.Store(done)
	m.hits.Store(hits)
}

// SetNote puts a few words at the end of the bar.
func (m *Meter) SetNote(note string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.note = note
}

// Elapsed is the time since [Screen.Start].
func (m *Meter) Elapsed() time.Duration { return time.Since(m.started) }

// Stop removes the bar. It may be called more than once.
func (m *Meter) Stop() { m.stop() }

// Finish removes the bar and, unless the meter is quiet, prints the summary as a line.
func (m *Meter) Finish(summary string) {
	m.stop()
	if !m.opts.Quiet {
		fmt.Fprintln(m.screen.stderr, summary)
	}
}

func (m *Meter) paint(quit <-chan struct{}) {
	ticker := time.NewTicker(redrawEvery)
	defer ticker.Stop()
	for {
		select {
		case <-quit:
			m.screen.mu.Lock()
			m.screen.erase()
			m.screen.mu.Unlock()
			return
		case <-ticker.C:
			columns, _ := Terminal(m.screen.stderr)
			columns-- // a full line would wrap
			m.screen.draw(m.read().line(columns), columns)
		}
	}
}

// read takes a reading, which also becomes a sample of the pace.
func (m *Meter) read() reading {
	m.mu.Lock()
	defer m.mu.Unlock()
	done := m.done.Load()
	now := time.Now()
	m.pace.Set(now, done)
	r := reading{
		done: done, total: m.opts.Total, exact: m.opts.Estimate == nil, unit: cmp.Or(m.opts.Unit, "cases"),
		rate: m.pace.Read(now).PerSecond(), hits: m.hits.Load(), memo: m.opts.Memo, note: m.note,
	}
	if m.wait.done == done && m.wait.Time >= showAfter {
		r.search = m.wait.String()
	}
	if !r.exact {
		r.total = m.opts.Estimate()
	}
	return r
}
