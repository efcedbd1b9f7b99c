// Package status lays out the state of a cluster or of a batch for a person.
package status

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/scheduler"
)

// endedBatchesShown keeps the table to a screen. The JSON has them all.
const endedBatchesShown = 20

// Cluster describes the batches, the workers, the queue and the space in use.
func Cluster(status scheduler.Status) string {
	queue := "unknown, since Redis does not answer"
	if q := status.Queue; q != nil {
		queue = progress.Count(int64(q.Depth), "task")
		if q.Depth > 0 {
			queue += ", the oldest waiting for " + roundSeconds(q.OldestWaitSeconds)
		}
	}
	stored := func(n int64) string { return humanize.IBytes(uint64(n)) }
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%s\nQueue:  %s\nStored: %s (memo %s, batches %s)\n", batchTable(status.Batches), workerTable(status),
		queue, stored(status.Bytes.Total), stored(status.Bytes.Memo), stored(status.Bytes.Batches))
	for _, warning := range append([]string{status.QueueError}, status.Warnings...) {
		if warning != "" {
			fmt.Fprintf(&text, "Warning: %s\n", printable(warning))
		}
	}
	return text.String()
}

func batchTable(batches []scheduler.Batch) string {
	if len(batches) == 0 {
		return "There is no batch: submit one with `fangems enqueue FILE`.\n"
	}
	rows := [][]string{{"BATCH", "STATE", "FINISHED", "RATE", "TIME LEFT", "MEMO HITS", "GAVE UP", "NAME"}}
	var failures []string
	ended := 0
	for _, b := range batches {
		if !b.Ended.IsZero() {
			ended++
			if ended > endedBatchesShown {
				continue
			}
		}
		rows = append(rows, []string{b.ID, string(b.State), batchProgress(b), batchRate(b), timeLeft(b),
			humanize.Comma(b.MemoHits), humanize.Comma(b.GaveUp), printable(b.Name)})
		for _, f := range b.Failures {
			failures = append(failures, fmt.Sprintf("%s gave up on %s: %s\n", b.ID, progress.Count(f.Cases, "case"), printable(f.Reason)))
		}
	}
	text := progress.Table(rows)
	if ended > endedBatchesShown {
		text += fmt.Sprintf("... and %d older, which --json lists\n", ended-endedBatchesShown)
	}
	if len(failures) > 0 {
		text += "\n" + strings.Join(failures, "")
	}
	return text
}

func workerTable(status scheduler.Status) string {
	workers := status.Workers
	if len(workers) == 0 && slices.Contains(status.Warnings, pgdb.ErrReadOnly.Error()) {
		return "No worker can report while Postgres is read-only.\n"
	}
	if len(workers) == 0 {
		return "No worker is running: start one with `fangems worker`.\n"
	}
	rows := [][]string{{"WORKER", "HOST", "PID", "VERSION", "KERNEL", "SEARCHING", "SEARCHED", "STARTED"}}
	var troubles strings.Builder
	for _, w := range workers {
		if w.Trouble != "" {
			fmt.Fprintf(&troubles, "%s gets no tasks: %s\n", w.ID, printable(w.Trouble))
		}
		started := humanize.Time(w.Started)
		if w.Dispatching {
			started += " (dispatching)"
		}
		rows = append(rows, []string{w.ID, printable(w.Host), fmt.Sprint(w.PID), printable(w.Version), printable(w.Kernel),
			fmt.Sprintf("%d of %d", w.Searching, w.Jobs), humanize.Comma(w.Searched), started})
	}
	return progress.Table(rows) + troubles.String()
}

// Batch describes one batch, and the workers too until it has ended.
func Batch(b scheduler.Batch, cluster scheduler.Status) string {
	moves := "any number of moves"
	if b.MaxMoves > 0 {
		moves = "at most " + progress.Count(int64(b.MaxMoves), "move")
	}
	timeout := "no timeout"
	if b.TimeoutSeconds > 0 {
		timeout = time.Duration(math.Round(b.TimeoutSeconds*float64(time.Second))).String() + " a board"
	}
	rows := [][]string{
		{"Batch", b.ID}, {"Name", printable(b.Name)}, {"Kind", string(b.Kind)}, {"State", string(b.State)}, {"Created", b.Created.Local().Format(time.DateTime)},
		{"Settings", fmt.Sprintf("%s, %s, %s to a task", moves, timeout, progress.Count(int64(b.Pack), "board"))},
		{"Finished", batchProgress(b)}, {"Rate", batchRate(b)}, timeRow(b),
		{"Searching", fmt.Sprintf("%s in %s", progress.Count(b.Searches, "job"), briefly(b.SearchSeconds))},
		{"Memo hits", humanize.Comma(b.MemoHits)}, {"Invalid", humanize.Comma(b.Invalid)}, {"Gave up", humanize.Comma(b.GaveUp)},
	}
	for _, f := range b.Failures {
		rows = append(rows, []string{"", fmt.Sprintf("%s, from number %d in the batch: %s", progress.Count(f.Cases, "case"), f.First+1, printable(f.Reason))})
	}
	if !b.Ended.IsZero() {
		return progress.Table(rows)
	}
	return progress.Table(rows) + "\n" + workerTable(cluster)
}

func batchProgress(b scheduler.Batch) string {
	counts := humanize.Comma(b.Finished) + " of " + humanize.Comma(b.Total)
	if b.State == scheduler.Loading {
		return counts + " so far"
	}
	if b.Total == 0 {
		return counts
	}
	return fmt.Sprintf("%s (%d%%)", counts, 100*b.Finished/b.Total)
}

func batchRate(b scheduler.Batch) string {
	if b.Rate < 10 {
		return fmt.Sprintf("%.2g/s", b.Rate)
	}
	return humanize.Comma(int64(b.Rate)) + "/s"
}

func timeLeft(b scheduler.Batch) string {
	if b.SecondsLeft == 0 {
		return "-"
	}
	return roundSeconds(b.SecondsLeft)
}

func timeRow(b scheduler.Batch) []string {
	if b.Ended.IsZero() {
		return []string{"Time left", timeLeft(b)}
	}
	return []string{"Took", briefly(b.Ended.Sub(b.Created).Seconds())}
}

func briefly(seconds float64) string {
	if seconds >= 60 {
		return roundSeconds(seconds)
	}
	return time.Duration(seconds * float64(time.Second)).Round(time.Millisecond).String()
}

func roundSeconds(seconds float64) string {
	return (time.Duration(math.Ceil(min(seconds, math.MaxInt32))) * time.Second).String()
}

// printable keeps what users typed from steering the terminal or breaking a table.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}
