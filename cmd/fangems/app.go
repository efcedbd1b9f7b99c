package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/progress"
)

// An app is what every command shares.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer // both write above any bar
	screen         *progress.Screen
	started        time.Time
	quiet          bool
	memoPath       string
}

func newApp(stdin io.Reader, stdout, stderr io.Writer) *app {
	screen := progress.NewScreen(stderr)
	return &app{stdin: stdin, stdout: screen.Above(stdout), stderr: screen.Above(stderr), screen: screen, started: time.Now()}
}

func (a *app) console() files.Console {
	return files.Console{Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr, Memo: a.memoPath}
}

// tellf reports what a command has done, unless it is to be quiet.
func (a *app) tellf(format string, args ...any) {
	if !a.quiet {
		fmt.Fprintf(a.stderr, format+"\n", args...)
	}
}

func (a *app) warnf(format string, args ...any) {
	fmt.Fprintf(a.stderr, "fangems: warning: "+format+"\n", args...)
}

// warnOfNoEffect warns of each of the named flags that is on the command line.
func (a *app) warnOfNoEffect(cmd *cobra.Command, when string, names ...string) {
	for _, name := range names {
		if onCommandLine(cmd, name) {
			a.warnf("--%s has no effect %s", name, when)
		}
	}
}

// openFiles opens the input and the output, so that a fault in either shows before any work.
func (a *app) openFiles(ctx context.Context, args []string, strict bool, options files.OutputOptions) (*files.Input, *files.Output, error) {
	in, err := a.console().OpenInput(ctx, args, strict)
	if err != nil {
		return nil, nil, err
	}
	out, err := a.console().OpenOutput(in.Names(), options)
	if err != nil {
		in.Close()
		return nil, nil, err
	}
	return in, out, nil
}

func (a *app) startMeter(options progress.Options) *progress.Meter {
	options.Quiet = a.quiet
	return a.screen.Start(options)
}

// meterFor shows progress through an input, with no bar to overwrite what is being typed.
func (a *app) meterFor(in *files.Input, memoHits bool) *progress.Meter {
	return a.startMeter(progress.Options{NoBar: in.Typed(), Memo: memoHits, Estimate: in.Estimate})
}

// finish commits the answers to some files and prints the summary. It returns
// errIncomplete if a case is unanswered or missing.
func (a *app) finish(out *files.Output, answered []corpus.File, meter *progress.Meter) error {
	tally, err := out.Commit(answered)
	if err != nil {
		return err
	}
	meter.Finish(tally.Summary(time.Since(a.started)))
	if tally.Partial > 0 {
		a.tellf("%s with a figure out of reach", progress.Count(tally.Partial, "case"))
	}
	return incompleteIf(!tally.Complete() || tally.Partial > 0)
}
