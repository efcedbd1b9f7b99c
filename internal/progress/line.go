package progress

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	narrowestBar = 8
	widestBar    = 30

	// paceWindow is long enough to ride out one hard board.
	paceWindow = 20 * time.Second
)

// A reading is the state of a meter at one moment.
type reading struct {
	done, total, hits int64
	exact, memo       bool
	rate              float64 // a second
	unit, note        string
	search            string // of one board, which holds up the count
}

// line draws the reading in at most so many columns.
func (r reading) line(columns int) string {
	// An estimate that the count has reached says nothing any more.
	known := r.total > r.done || r.exact && r.total > 0
	about := ""
	if !r.exact {
		about = "~"
	}
	counted := humanize.Comma(r.done)
	if known {
		counted += "/" + about + humanize.Comma(r.total)
	}
	parts := []string{counted + " " + r.unit, perSecond(r.rate)}
	if r.memo {
		parts = append(parts, Count(r.hits, "memo hit"))
	}
	if seconds := float64(r.total-r.done) / r.rate; known && seconds > 0 && seconds < 1e8 {
		parts = append(parts, about+(time.Duration(seconds+0.999)*time.Second).String()+" left")
	}
	if r.search != "" {
		parts = []string{parts[0], r.search} // while the count stands still, its pace says nothing
	}
	if r.note != "" {
		parts = append(parts, r.note)
	}
	text := []rune(strings.Join(parts, "  "))
	if width := min(columns-len(text)-len("[] 100%  "), widestBar); known && width >= narrowestBar {
		share := min(float64(r.done)/float64(r.total), 1)
		full := int(share * float64(width))
		return fmt.Sprintf("[%s%s] %3d%%  %s", strings.Repeat("=", full), strings.Repeat(" ", width-full), int(share*100), string(text))
	}
	return string(text[:min(len(text), columns)])
}

func perSecond(n float64) string {
	if n < 10 {
		return fmt.Sprintf("%.1f/s", n)
	}
	return humanize.Comma(int64(n+0.5)) + "/s"
}
