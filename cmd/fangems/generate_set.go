package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/levels/generate"
	"github.com/fangems/fangems/internal/progress"
)

// tellEvery is how often generate says how far it is, where it can draw no bar.
const tellEvery = 10 * time.Second

// A setWriter writes the boards of a set, and tells the user of them.
type setWriter struct {
	*app
	request generate.Request
	to      *files.Target
	out     generate.Writer
	meter   *progress.Meter

	written int64
	tried   int64         // 0 if a cluster tried them
	told    time.Duration // when the user last heard how far it is
	atLimit int64         // climbs that the move limit stopped
	partial int64         // boards with a figure out of reach
}

// newSetWriter is for so many of a set's boards. Its caller stops its meter.
func (a *app) newSetWriter(request generate.Request, to *files.Target, options corpus.WriteOptions, size int64) (*setWriter, error) {
	out, err := generate.NewWriter(to, options, size)
	if err != nil {
		return nil, err
	}
	// In a pipeline, the command that reads the boards draws its own bar.
	quick := request.Moves == nil && request.Cascade == nil && request.Effort == 0 && !request.Sort
	piped := to.Writer == a.stdout && a.console().Piped() && quick
	meter := a.startMeter(progress.Options{NoBar: piped, Unit: "boards", Total: request.Total()})
	meter.Set(0, 0)
	return &setWriter{app: a, request: request, to: to, out: out, meter: meter}, nil
}

func (w *setWriter) write(a corpus.Answer) error {
	w.written++
	if w.request.StoppedByLimit(a) {
		w.atLimit++
	}
	if a.Error != "" {
		w.partial++
		w.warnf("board %d lacks a figure, for which analyze has more options: %s", a.Number, a.Error)
	}
	return w.out.Write(a)
}

func (w *setWriter) waiting(made, tried int64) error {
	w.meter.Set(made, 0)
	w.tried = tried
	if tried > 0 {
		w.meter.SetNote(progress.Count(tried, "attempt"))
	}
	if elapsed := w.meter.Elapsed(); elapsed-w.told >= tellEvery && made < w.request.Total() {
		w.told = elapsed
		if _, onTerminal := progress.Terminal(w.stderr); !onTerminal {
			w.tellf("%s of %s after %v%s", humanize.Comma(made), progress.Count(w.request.Total(), "board"), elapsed.Round(time.Second), w.attempts())
		}
	}
	return w.out.Flush()
}

func (w *setWriter) attempts() string {
	if w.tried == 0 {
		return ""
	}
	return ", from " + progress.Count(w.tried, "attempt")
}

// finish commits the set and sums it up, unless making it has failed.
func (w *setWriter) finish(failure error) error {
	if err := cmp.Or(failure, w.out.Flush()); err != nil {
		return err
	}
	if err := w.to.Commit(); err != nil {
		return err
	}
	w.meter.Finish(w.summary())
	return incompleteIf(w.partial > 0 || w.written < w.request.Total())
}

func (w *setWriter) summary() string {
	summary := fmt.Sprintf("%s%s with --seed %d", progress.Took(w.written, "board", w.meter.Elapsed()), w.attempts(), int64(w.request.Seed))
	if unmade := w.request.Total() - w.written; unmade > 0 {
		summary += fmt.Sprintf("; %s not made", humanize.Comma(unmade))
	}
	if w.atLimit == 0 {
		return summary
	}
	advice := "--max-moves 0 lifts it"
	if w.request.MoveLimit() == w.request.StrictMoves {
		advice = "--strict keeps it"
	}
	return fmt.Sprintf("%s; the limit of %s stopped %s (%s)",
		summary, progress.Count(int64(w.request.MoveLimit()), "move"), progress.Count(w.atLimit, "board"), advice)
}
