package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/levels/analyze"
	"github.com/fangems/fangems/internal/levels/generate"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/solve"
)

// tellEvery is how often generate says how far it is, where it can draw no bar.
const tellEvery = 10 * time.Second

// A setWriter writes the boards of a set, and tells the user of them.
type setWriter struct {
	*app
	request  generate.Request
	out      generate.Writer
	analyzer analyze.Analyzer
	meter    *progress.Meter

	made, tried int64
	told        time.Duration // when the user last heard how far it is
	atLimit     int64         // climbs that the move limit stopped
	partial     int64         // boards with a figure out of reach
}

func (c *generateCommand) writeSet(ctx context.Context, searches *solve.Pool, request generate.Request, to *files.Target, options corpus.WriteOptions) error {
	out, err := generate.NewWriter(to, options, request.Total())
	if err != nil {
		return err
	}
	w := setWriter{app: c.app, request: request, out: out}
	if options.Fields != nil {
		limits := solve.Limits{MaxMoves: request.MaxMoves, Timeout: request.Timeout}
		w.analyzer = analyze.Analyzer{Pool: searches, Figures: analyze.FiguresFor(options), Limits: limits, MaxPositions: analyze.DefaultMaxPositions}
	}
	// In a pipeline, the command that reads the boards draws its own bar.
	piped := c.output.path == "" && c.console().Piped() && request.Moves == nil && request.Cascade == nil && !c.hardest && !c.sort
	w.meter = c.startMeter(progress.Options{NoBar: piped, Unit: "boards", Total: request.Total()})
	defer w.meter.Stop()

	if request.Sort {
		// What is held has no pointers, so it costs little to collect more often, and the heap stays near its size.
		usual := debug.SetGCPercent(20)
		defer debug.SetGCPercent(usual)
	}
	write := func(a corpus.Answer) error { return w.write(ctx, a) }
	err = generate.Run(ctx, searches, request, generate.Output{Write: write, Waiting: w.waiting})
	if err := cmp.Or(err, out.Flush()); err != nil {
		return err
	}
	if err := to.Commit(); err != nil {
		return err
	}
	w.meter.Finish(w.summary())
	return incompleteIf(w.partial > 0)
}

func (w *setWriter) write(ctx context.Context, a corpus.Answer) error {
	if w.request.StoppedByLimit(a) {
		w.atLimit++
	}
	if w.analyzer.Figures == (analyze.Figures{}) {
		return w.out.Write(a)
	}
	analysed, err := w.analyzer.Case(ctx, a.Case)
	if err != nil {
		return err
	}
	a.Analysis, a.Error = analysed.Analysis, analysed.Error
	if a.Error != "" {
		w.partial++
		w.warnf("board %d lacks a figure, for which analyze has more options: %s", a.Number, a.Error)
	}
	return w.out.Write(a)
}

func (w *setWriter) waiting(made, tried int64) error {
	for ; w.made < made; w.made++ {
		w.meter.Add()
	}
	w.tried = tried
	attempts := progress.Count(tried, "attempt")
	w.meter.SetNote(attempts)
	if elapsed := w.meter.Elapsed(); elapsed-w.told >= tellEvery && made < w.request.Total() {
		w.told = elapsed
		if _, onTerminal := progress.Terminal(w.stderr); !onTerminal {
			w.tellf("%s of %s after %v, from %s", humanize.Comma(made), progress.Count(w.request.Total(), "board"), elapsed.Round(time.Second), attempts)
		}
	}
	return w.out.Flush()
}

func (w *setWriter) summary() string {
	summary := fmt.Sprintf("%s, from %s with --seed %d",
		progress.Took(w.made, "board", w.meter.Elapsed()), progress.Count(w.tried, "attempt"), int64(w.request.Seed))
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
