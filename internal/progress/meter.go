// Package progress tells a person how a long run is going: a live bar on a
// terminal, and a one-line summary at the end.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"golang.org/x/term"
)

// redrawEvery is also how long a run lasts before it gets a bar at all.
const redrawEvery = 150 * time.Millisecond

// Options configure a [Meter].
type Options struct {
	Quiet bool   // no bar and no summary
	NoBar bool   // only the summary, as while a person types the input
	Unit  string // what is counted, in the plural; "" means "cases"
	Memo  bool   // show the memo hits
	// Total, if not nil, is asked for the total before each redraw, from another
	// goroutine. It takes the place of [Meter.SetTotal].
	Total func() (n int64, exact bool)
}

// A Meter counts finished work. It is safe for concurrent use, and counting
// costs one atomic addition.
type Meter struct {
	opts       Options
	out        io.Writer
	started    time.Time
	done, hits atomic.Int64
	stop       func()
	live       bool

	mu      sync.Mutex
	total   int64
	exact   bool
	note    string
	pace    pace
	drawn   int  // the columns that the bar now covers
	midLine bool // someone else's line is unfinished, and the bar would break it
}

// Start begins a run. If stderr is a terminal, a bar is drawn there until
// [Meter.Stop] or [Meter.Finish].
func Start(stderr io.Writer, opts Options) *Meter {
	if opts.Unit == "" {
		opts.Unit = "cases"
	}
	m := &Meter{opts: opts, out: stderr, started: time.Now(), stop: func() {}}
	fd, ok := terminal(stderr)
	if !ok || opts.Quiet || opts.NoBar || os.Getenv("TERM") == "dumb" {
		return m
	}
	m.live = true
	m.pace.record(m.started, 0)
	quit := make(chan struct{})
	var painter sync.WaitGroup
	painter.Go(func() { m.paint(fd, quit) })
	m.stop = sync.OnceFunc(func() {
		close(quit)
		painter.Wait()
	})
	return m
}

// Add counts more finished work, of which hits came from the memo.
func (m *Meter) Add(done, hits int64) {
	m.done.Add(done)
	if hits != 0 {
		m.hits.Add(hits)
	}
}

// Set replaces the counts, for work that is done elsewhere. What the first call
// reports was done before the meter started, and so is no part of the rate.
func (m *Meter) Set(done, hits int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.pace.rebased {
		m.pace = pace{rebased: true}
		m.pace.record(time.Now(), done)
	}
	m.done.Store(done)
	m.hits.Store(hits)
}

// SetTotal says how much work there is in all, or is thought to be. Zero means unknown.
func (m *Meter) SetTotal(n int64, exact bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.total, m.exact = n, exact
}

// SetNote puts a few words at the end of the bar.
func (m *Meter) SetNote(note string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.note = note
}

// Elapsed is the time since [Start].
func (m *Meter) Elapsed() time.Duration { return time.Since(m.started) }

// Above wraps standard error or standard output so that what is written there
// appears above the bar. Where no bar is in the way, it returns w itself.
func (m *Meter) Above(w io.Writer) io.Writer {
	if _, ok := terminal(w); !ok || !m.live {
		return w
	}
	return above{m, w}
}

// Stop removes the bar. It may be called more than once.
func (m *Meter) Stop() { m.stop() }

// Finish removes the bar and, unless the meter is quiet, prints the summary as a line.
func (m *Meter) Finish(summary string) {
	m.stop()
	if !m.opts.Quiet {
		fmt.Fprintln(m.out, summary)
	}
}

func (m *Meter) paint(fd int, quit <-chan struct{}) {
	ticker := time.NewTicker(redrawEvery)
	defer ticker.Stop()
	for {
		select {
		case <-quit:
			m.mu.Lock()
			m.erase()
			m.mu.Unlock()
			return
		case <-ticker.C:
			if m.opts.Total != nil {
				m.SetTotal(m.opts.Total())
			}
			columns, _, err := term.GetSize(fd)
			if err != nil || columns <= 0 {
				columns = 80
			}
			m.draw(columns - 1) // a full line would wrap
		}
	}
}

// draw and erase use only carriage returns and spaces, which every console takes.
func (m *Meter) draw(columns int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	done := m.done.Load()
	m.pace.record(time.Now(), done)
	if m.midLine {
		return
	}
	line := reading{
		done: done, total: m.total, exact: m.exact, unit: m.opts.Unit, rate: m.pace.rate(),
		hits: m.hits.Load(), memo: m.opts.Memo, note: m.note,
	}.line(columns)
	width := utf8.RuneCountInString(line)
	fmt.Fprint(m.out, "\r", line, strings.Repeat(" ", max(min(m.drawn, columns)-width, 0)))
	m.drawn = width
}

func (m *Meter) erase() {
	if m.drawn > 0 {
		fmt.Fprint(m.out, "\r", strings.Repeat(" ", m.drawn), "\r")
		m.drawn = 0
	}
}

type above struct {
	meter *Meter
	w     io.Writer
}

func (a above) Write(p []byte) (int, error) {
	a.meter.mu.Lock()
	defer a.meter.mu.Unlock()
	if len(p) > 0 {
		a.meter.erase()
		a.meter.midLine = p[len(p)-1] != '\n'
	}
	return a.w.Write(p)
}

// terminal finds the terminal that w writes to, if there is one.
func terminal(w io.Writer) (fd int, ok bool) {
	switch w := w.(type) {
	case above:
		return terminal(w.w)
	case interface{ Fd() uintptr }:
		return int(w.Fd()), term.IsTerminal(int(w.Fd()))
	}
	return 0, false
}
