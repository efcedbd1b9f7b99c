package progress

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/rate"
)

// A Tally counts answers for the summary. It is for one goroutine at a time.
type Tally struct {
	Cases, MemoHits                 int64
	Solved, Unsolvable, BeyondLimit int64
	GaveUp, Pending, Invalid        int64
	Missing                         int64 // promised by a count and not there, so not among Cases
	Partial                         int64 // answered, but with a figure out of reach
}

// Add counts an answer.
func (t *Tally) Add(a corpus.Answer) {
	t.Cases++
	if a.Source == corpus.FromMemo {
		t.MemoHits++
	}
	if a.Status.Answered() && a.Error != "" {
		t.Partial++
	}
	switch a.Status {
	case corpus.Solved:
		t.Solved++
	case corpus.Unsolvable:
		t.Unsolvable++
	case corpus.BeyondLimit:
		t.BeyondLimit++
	case corpus.GaveUp:
		t.GaveUp++
	case corpus.Pending:
		t.Pending++
	case corpus.Invalid:
		t.Invalid++
	}
}

// Complete reports whether every case has its answer.
func (t *Tally) Complete() bool { return t.GaveUp+t.Pending+t.Invalid+t.Missing == 0 }

// Summary puts the counts in one line:
//
//	20 cases in 4ms (5,000/s): 15 solved, 3 unsolvable, 2 beyond-limit; 7 from the memo
func (t *Tally) Summary(elapsed time.Duration) string {
	var parts []string
	for _, kind := range []struct {
		n    int64
		name corpus.Status
	}{
		{t.Solved, corpus.Solved}, {t.Unsolvable, corpus.Unsolvable}, {t.BeyondLimit, corpus.BeyondLimit},
		{t.GaveUp, corpus.GaveUp}, {t.Pending, corpus.Pending}, {t.Invalid, corpus.Invalid}, {t.Missing, "missing"},
	} {
		if kind.n > 0 {
			parts = append(parts, humanize.Comma(kind.n)+" "+string(kind.name))
		}
	}
	line := Took(t.Cases, "case", elapsed)
	if len(parts) > 0 {
		line += ": " + strings.Join(parts, ", ")
	}
	if t.MemoHits > 0 {
		line += "; " + humanize.Comma(t.MemoHits) + " from the memo"
	}
	return line
}

// Took opens a summary, as in "2,000 boards in 1.25s (1,600/s)". The noun is singular.
func Took(n int64, noun string, elapsed time.Duration) string {
	precision := time.Second
	switch {
	case elapsed < 10*time.Millisecond:
		precision = 100 * time.Microsecond
	case elapsed < time.Second:
		precision = time.Millisecond
	case elapsed < time.Minute:
		precision = 10 * time.Millisecond
	}
	return fmt.Sprintf("%s in %v (%s)", Count(n, noun), elapsed.Round(precision), perSecond(rate.PerSecond(n, elapsed)))
}

// Count puts a number before a singular noun, as in "1 case" and "2,000 entries".
func Count(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if stem, ok := strings.CutSuffix(noun, "ry"); ok {
		noun = stem + "rie"
	}
	return humanize.Comma(n) + " " + noun + "s"
}

// Table lines up the cells of some rows in columns.
func Table(rows [][]string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush() // a builder takes everything
	return text.String()
}
