//go:build linux

package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/test/kit/rig"
)

// A report gathers the results of all the clusters.
type report struct {
	progress io.Writer
	planned  int

	mu              sync.Mutex
	times           map[string][]time.Duration // by the fault's name
	late            []error
	thrown          int
	batches, boards int
	others          map[string]int // batches of other kinds
}

func newReport(progress io.Writer, planned int) *report {
	return &report{progress: progress, planned: planned, times: map[string][]time.Duration{}, others: map[string]int{}}
}

func (r *report) add(cluster int, fault rig.Fault, took time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.thrown++
	r.times[fault.Name] = append(r.times[fault.Name], took)
	fmt.Fprintf(r.progress, "%s %d/%d cluster %d: %s, %s\n", time.Now().Format(time.TimeOnly), r.thrown, r.planned, cluster, fault.Name, seconds(took))
	if took > fault.Promise && fault.Promise > 0 {
		r.late = append(r.late, fmt.Errorf("%s: the recovery took %s, over the promised %v", fault.Name, seconds(took), fault.Promise))
	}
}

// finished counts a batch whose output was right.
func (r *report) finished(boards int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.batches++
	r.boards += boards
}

func (r *report) finishedOthers(batches map[string]int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for kind, n := range batches {
		r.others[kind] += n
	}
}

func (r *report) verdict() error { return errors.Join(r.late...) }

// write prints Markdown.
func (r *report) write(out io.Writer, kinds []rig.Fault, seed uint64, took time.Duration) {
	fmt.Fprintln(out, "| Fault | Count | Median recovery | Longest |\n|---|--:|--:|--:|")
	for _, kind := range kinds {
		times := slices.Sorted(slices.Values(r.times[kind.Name]))
		name := kind.Name
		if kind.Promise == 0 {
			name += " (no bound is promised)"
		}
		if len(times) > 0 {
			fmt.Fprintf(out, "| %s | %d | %s | %s |\n", name, len(times), seconds(times[len(times)/2]), seconds(times[len(times)-1]))
		}
	}
	fmt.Fprintf(out, "\nSeed %d, %v. Faults: %d. Batches: %d, with %s boards in all, and every byte of output right. Late recoveries: %d.\n",
		seed, took.Round(time.Second), r.thrown, r.batches, humanize.Comma(int64(r.boards)), len(r.late))
	fmt.Fprintf(out, "Beside them, also right: %d analyses, %d generated sets and %d split searches.\n",
		r.others["analyze"], r.others["generate"], r.others["split"])
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }
