package progress

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
)

// A Search is the search of one board, which the answers are waiting for.
type Search struct {
	File   string // "" if there is only one
	Case   int
	Depth  int
	States int64
	Time   time.Duration
}

const (
	// A search is shown in the bar from showAfter on.
	showAfter = time.Second
	// Where there is no bar it gets a line at tellAfter, and then each time it has
	// run twice as long, or tellEvery longer.
	tellAfter = 5 * time.Second
	tellEvery = time.Minute
)

func (s Search) String() string {
	text := fmt.Sprintf("case %d: depth %d, %s states", s.Case, s.Depth, humanize.Comma(s.States))
	if s.File != "" {
		return s.File + ": " + text
	}
	return text
}

// A wait is the last search that a meter has heard of.
type wait struct {
	Search
	done int64         // the meter's count then: the search is over once that has moved
	tell time.Duration // when the search gets its next line
}

// Waiting reports on a search that may be long. Call it as often as there is news.
func (m *Meter) Waiting(s Search) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s.File != m.wait.File || s.Case != m.wait.Case {
		m.wait.tell = tellAfter
	}
	m.wait.Search = s
	m.wait.done = m.done.Load()
	if m.drawn || m.opts.Quiet || s.Time < m.wait.tell {
		return
	}
	m.wait.tell = s.Time + min(s.Time, tellEvery)
	fmt.Fprintf(m.screen.stderr, "fangems: %v, still searching after %v\n", s, s.Time.Round(time.Second))
}
