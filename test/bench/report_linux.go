package main

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/engine"
)

// A report is everything that was measured.
type report struct {
	table []row
	costs [][]string
	notes []string
}

// A row is a figure and its target, which is one of atLeast and atMost.
type row struct {
	what, unit, raw string
	figure          float64
	peer            bool // the figure is a speed against another solver's
	atLeast, atMost float64
}

// faster compares speeds.
func faster(what string, ours, other usage, atLeast float64) row {
	r := slower(what, ours, other, 0)
	r.figure = 1 / r.figure
	r.atLeast = atLeast
	return r
}

// fasterThanPeer compares speeds with another solver, and goes into the chart.
func fasterThanPeer(what string, ours, peer usage, atLeast float64) row {
	r := faster(what, ours, peer, atLeast)
	r.peer = true
	return r
}

// slower compares times.
func slower(what string, ours, other usage, atMost float64) row {
	return row{what: what, figure: float64(ours.wall) / float64(other.wall), unit: "×", atMost: atMost, raw: brief(ours.wall) + " against " + brief(other.wall)}
}

func rates(what string, ours, other, atLeast float64) row {
	return row{what: what, figure: ours / other, unit: "×", atLeast: atLeast, raw: humanize.Comma(int64(ours)) + "/s against " + humanize.Comma(int64(other)) + "/s"}
}

func (r row) met() bool {
	if r.atMost > 0 {
		return r.figure <= r.atMost
	}
	return r.figure >= r.atLeast
}

func (r row) measured() string { return significant(r.figure) + r.unit }

func (r row) target() string {
	if r.atMost > 0 {
		return fmt.Sprintf("≤ %v%s", r.atMost, r.unit)
	}
	return fmt.Sprintf("≥ %v%s", r.atLeast, r.unit)
}

func (r *report) add(figure row) { r.table = append(r.table, figure) }

func (r *report) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

// addCost records the mean CPU time for a case in each process.
func (r *report) addCost(how string, in input, embedded usage, passages ...passage) {
	var redis, postgres, workers, enqueuer, collector time.Duration
	for _, p := range passages {
		redis += p.redis
		postgres += p.postgres
		workers += p.workers
		enqueuer += p.enqueuer.cpu
		collector += p.collector.cpu
	}
	cells := []string{in.name + ", " + how}
	for _, cpu := range []time.Duration{redis, postgres, workers, enqueuer, collector, embedded.cpu * time.Duration(len(passages))} {
		cells = append(cells, fmt.Sprintf("%.2f", float64(cpu.Microseconds())/float64(in.boards*len(passages))))
	}
	r.costs = append(r.costs, cells)
}

// print writes Markdown that also reads well as it is.
func (r *report) print(w io.Writer, setting string) {
	fmt.Fprintf(w, "%s\n", setting)
	var lines [][]string
	for _, figure := range r.table {
		lines = append(lines, []string{figure.what, figure.measured(), figure.raw})
	}
	printTable(w, []string{"Measure", "Figure", "Raw"}, lines)
	printTable(w, []string{"CPU for each case, in µs", "Redis", "Postgres", "Worker", "Enqueuer", "Collector", "Embedded"}, r.costs)
	for _, note := range r.notes {
		fmt.Fprintf(w, "\n%s\n", note)
	}
}

// printMisses names each figure that falls short of its target.
func (r *report) printMisses(w io.Writer) {
	for _, figure := range r.table {
		if !figure.met() {
			fmt.Fprintf(w, "missed: %s is %s, and the target is %s\n", figure.what, figure.measured(), figure.target())
		}
	}
}

func printTable(w io.Writer, header []string, lines [][]string) {
	if len(lines) == 0 {
		return
	}
	rule := make([]string, len(header))
	lines = append([][]string{header, rule}, lines...)
	for _, line := range lines {
		for i, cell := range line {
			rule[i] = strings.Repeat("-", max(len(rule[i]), utf8.RuneCountInString(cell)))
		}
	}
	fmt.Fprintln(w)
	for _, line := range lines {
		for i, cell := range line {
			fmt.Fprintf(w, "| %-*s ", len(rule[i]), cell)
		}
		fmt.Fprintln(w, "|")
	}
}

// setting describes the machine and the method.
func (b *bench) setting() string {
	memory, _ := procBytes("/proc/meminfo", "MemTotal") // shown as 0 if hidden
	return fmt.Sprintf("%s, %s, %s/%s, %s. Medians of up to %d turns, at scale %v with seed %d.",
		processor(), humanize.IBytes(uint64(memory)), runtime.GOOS, runtime.GOARCH, runtime.Version(), b.repeats, b.scale, b.seed)
}

func processor() string {
	return fmt.Sprintf("%s, %d cores, %s kernel", cmp.Or(procField("/proc/cpuinfo", "model name"), runtime.GOARCH), runtime.NumCPU(), engine.Kernels()[0])
}

// significant keeps about three digits.
func significant(x float64) string {
	decimals := 2
	if x >= 100 {
		decimals = 0
	} else if x >= 10 {
		decimals = 1
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

func brief(d time.Duration) string {
	if d < time.Second {
		return significant(d.Seconds()*1000) + " ms"
	}
	return significant(d.Seconds()) + " s"
}

func mebibytes(n int64) float64 { return float64(n) / (1 << 20) }
