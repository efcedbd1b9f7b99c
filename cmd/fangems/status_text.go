package main

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/scheduler"
)

// endedBatchesShown keeps the table to a screen. The JSON has them all.
const endedBatchesShown = 20

const noWorkers = "No worker is running: start one with `fangems worker`."

func writeCluster(page *bytes.Buffer, status scheduler.Status) {
	var (
		rows     [][]string
		failures []string
		ended    int
	)
	for _, b := range status.Batches {
		if !b.Ended.IsZero() {
			if ended++; ended > endedBatchesShown {
				continue
			}
		}
		rows = append(rows, []string{b.ID, string(b.State), batchProgress(b), batchRate(b), timeLeft(b), grouped(b.MemoHits), grouped(b.GaveUp), printable(b.Name)})
		for _, f := range b.Failures {
			failures = append(failures, fmt.Sprintf("%s gave up on %s: %s\n", b.ID, progress.Count(f.Cases, "case"), printable(f.Reason)))
		}
	}
	if len(rows) == 0 {
		page.WriteString("There is no batch: submit one with `fangems enqueue FILE`.\n")
	} else {
		writeColumns(page, append([][]string{{"BATCH", "STATE", "FINISHED", "RATE", "TIME LEFT", "MEMO HITS", "GAVE UP", "NAME"}}, rows...))
	}
	if ended > endedBatchesShown {
		fmt.Fprintf(page, "... and %d older, which --json lists\n", ended-endedBatchesShown)
	}
	if len(failures) > 0 {
		page.WriteString("\n" + strings.Join(failures, ""))
	}
	page.WriteString("\n")
	writeWorkers(page, status.Workers)

	queue := "unknown, since Redis does not answer"
	if q := status.Queue; q != nil {
		if queue = progress.Count(int64(q.Depth), "task"); q.Depth > 0 {
			queue += ", the oldest waiting for " + roundSeconds(q.OldestWaitSeconds)
		}
	}
	stored := func(n int64) string { return humanize.IBytes(uint64(n)) }
	fmt.Fprintf(page, "\nQueue:  %s\nStored: %s (memo %s, batches %s)\n", queue, stored(status.Bytes.Total), stored(status.Bytes.Memo), stored(status.Bytes.Batches))
}

func writeWorkers(page *bytes.Buffer, workers []scheduler.Worker) {
	if len(workers) == 0 {
		fmt.Fprintln(page, noWorkers)
		return
	}
	rows := [][]string{{"WORKER", "HOST", "PID", "VERSION", "KERNEL", "SEARCHING", "SEARCHED", "STARTED"}}
	for _, w := range workers {
		started := humanize.Time(w.Started)
		if w.Dispatching {
			started += " (dispatching)"
		}
		rows = append(rows, []string{w.ID, printable(w.Host), fmt.Sprint(w.PID), printable(w.Version), printable(w.Kernel),
			fmt.Sprintf("%d of %d", w.Searching, w.Jobs), grouped(w.Searched), started})
	}
	writeColumns(page, rows)
}

func writeBatch(page *bytes.Buffer, b scheduler.Batch, workers []scheduler.Worker) {
	moves, timeout := "any number of moves", "no timeout"
	if b.MaxMoves > 0 {
		moves = "at most " + progress.Count(int64(b.MaxMoves), "move")
	}
	if b.TimeoutSeconds > 0 {
		timeout = time.Duration(math.Round(b.TimeoutSeconds*float64(time.Second))).String() + " a board"
	}
	rows := [][]string{
		{"Batch", b.ID}, {"Name", printable(b.Name)}, {"State", string(b.State)}, {"Created", b.Created.Local().Format(time.DateTime)},
		{"Settings", fmt.Sprintf("%s, %s, %s to a task", moves, timeout, progress.Count(int64(b.Pack), "board"))},
		{"Finished", batchProgress(b)}, {"Rate", batchRate(b)}, {"Time left", timeLeft(b)},
		{"Memo hits", grouped(b.MemoHits)}, {"Invalid", grouped(b.Invalid)}, {"Gave up", grouped(b.GaveUp)},
	}
	for _, f := range b.Failures {
		rows = append(rows, []string{"", fmt.Sprintf("%s, from number %d in the batch: %s", progress.Count(f.Cases, "case"), f.First+1, printable(f.Reason))})
	}
	writeColumns(page, rows)
	if b.Ended.IsZero() {
		page.WriteString("\n")
		writeWorkers(page, workers)
	}
}

func writeColumns(page *bytes.Buffer, rows [][]string) {
	table := tabwriter.NewWriter(page, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush() // a buffer takes everything
}

func batchProgress(b scheduler.Batch) string {
	counts := grouped(b.Finished) + " of " + grouped(b.Total)
	if b.State == scheduler.Loading {
		return counts + " so far"
	} else if b.Total == 0 {
		return counts
	}
	return fmt.Sprintf("%s (%d%%)", counts, 100*b.Finished/b.Total)
}

func batchRate(b scheduler.Batch) string {
	if b.Rate < 10 {
		return fmt.Sprintf("%.2g/s", b.Rate)
	}
	return grouped(int64(b.Rate)) + "/s"
}

func timeLeft(b scheduler.Batch) string {
	if b.SecondsLeft == 0 {
		return "-"
	}
	return roundSeconds(b.SecondsLeft)
}

func roundSeconds(seconds float64) string {
	return (time.Duration(math.Ceil(min(seconds, math.MaxInt32))) * time.Second).String()
}

func grouped(n int64) string { return humanize.Comma(n) }

// printable keeps what users typed from steering the terminal or breaking a table.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}
