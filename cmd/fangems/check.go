package main

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/hint"
	"github.com/fangems/fangems/internal/levels/check"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/solve"
)

type checkCommand struct {
	*app
	input  inputFlags
	limits limitFlags
	search searchFlags
	cache  cacheFlags

	anyShortest, json bool
	verdicts, path    string
}

func newCheckCommand(a *app) *cobra.Command {
	c := &checkCommand{app: a}
	cmd := &cobra.Command{
		Use:   "check BOARDS [ANSWERS...]",
		Short: "Validate boards, and judge answers",
		Long: `With boards alone, validate them. With --strict, also hold them against the
judge's promises, and search each -1 to the end to find any that is false.

With answers, give a verdict for each line and a score. BOARDS may be a folder
of .in files, and each of ANSWERS then a folder of .out files with the same
names: the scores come as one table.

The exit code is 3 if any board or answer is at fault.`,
		Example: `  fangems check --strict tests/*.in
  fangems check boards.in answers.out
  fangems check --any-shortest --json tests submissions/*`,
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&c.anyShortest, "any-shortest", false, "accept every shortest solution, not only the alphabetically first")
	flags.BoolVar(&c.json, "json", false, "write the report as one JSON object")
	flags.StringVar(&c.verdicts, "verdicts", "", "`WHICH` lines get their verdict listed: all, wrong or none (default: all, but none above a folder's table)")
	flags.StringVarP(&c.path, "output", "o", "", "write the report to this `FILE`, which appears whole or not at all")
	commandLineOnly(flags, "output")
	completeWith(cmd, "verdicts", "all", "wrong", "none")
	c.input.register(cmd)
	c.limits.register(cmd)
	c.search.register(cmd)
	c.cache.register(cmd)
	return cmd
}

// splitCheckArguments takes the .in files at the front for boards, as a shell makes of tests/*.in.
func splitCheckArguments(args []string) (boards, answers []string) {
	n := min(len(args), 1)
	for n < len(args) && strings.EqualFold(filepath.Ext(trimCompression(args[n])), ".in") {
		n++
	}
	return args[:n], args[n:]
}

func (c *checkCommand) run(ctx context.Context, args []string) error {
	boards, answers := splitCheckArguments(args)
	if !slices.Contains([]string{"", "all", "wrong", "none"}, c.verdicts) {
		return usagef("--verdicts: want all, wrong or none")
	}
	if c.verdicts == "" && !c.json && len(answers) > 0 && (len(boards) > 1 || isFolder(boards[0])) {
		c.verdicts = "none"
	}
	if first := slices.Index(args, "-"); first >= 0 && slices.Contains(args[first+1:], "-") {
		return usagef("standard input (-) is named twice")
	}
	searches, err := c.search.newPool()
	if err != nil {
		return err
	}
	in, err := c.input.open(ctx, c.app, boards)
	if err != nil {
		return err
	}
	defer in.close()
	g, err := newGrader(c, in, boards, answers)
	if err != nil {
		return err
	}
	defer g.close()

	meter := progress.Start(c.stderr, progress.Options{
		Quiet: c.quiet, NoBar: onTerminal(c.stdin) && (len(args) == 0 || slices.Contains(args, "-")),
		Total: func() (int64, bool) { return in.expected(), false },
	})
	defer meter.Stop()
	aboveBar := *c.app
	aboveBar.stdout = meter.Above(c.stdout)
	in.messages.printTo(meter.Above(c.stderr))
	to, err := openTarget(&aboveBar, c.path, slices.Concat(in.names(), g.sheetNames()))
	if err != nil {
		return err
	}
	defer to.abort()
	report := check.NewReport(to, c.json, len(in.sources) > 1 || len(answers) > 1 || len(answers) == 1 && isFolder(boards[0]))

	err = c.answer(ctx, searches, in, meter, len(answers) > 0, report.Flush, func(a corpus.Answer, fault string) error {
		meter.Add(1, 0)
		a.Error = hint.Text(a.Error)
		found, err := g.grade(ctx, &a, fault)
		if err != nil || found == nil {
			return err
		}
		return report.Write(found)
	})
	if err == nil {
		err = g.finish(ctx, in.Files())
	}
	in.close()
	meter.Stop()
	if err != nil {
		_ = report.Flush() // the run has its error already
		return err
	}
	if err := report.Finish(&g.summary); err != nil {
		return err
	}
	if err := to.commit(); err != nil || g.summary.OK() {
		return err
	}
	return errIncomplete
}

// answer passes on each case with as much of its answer as the check needs,
// and with the promise that its board breaks, if any.
func (c *checkCommand) answer(ctx context.Context, searches *solve.Pool, in *input, meter *progress.Meter,
	grading bool, flush func() error, take func(a corpus.Answer, fault string) error,
) error {
	if !grading && !c.input.strict {
		for {
			next, err := in.Next()
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err == nil {
				err = take(corpus.Answer{Case: next}, "")
			}
			if err != nil {
				return err
			}
		}
	}
	memo, closeMemo := c.cache.openOrWarn(ctx, meter.Above(c.stderr))
	defer closeMemo()
	solver := solve.NewSolver(searches, memo, warnOfMemo(meter.Above(c.stderr)))
	if !c.input.strict {
		return solver.Run(ctx, in, c.limits.Limits, solve.Output{Flush: flush, Write: func(a corpus.Answer) error { return take(a, "") }})
	}
	return solver.Run(ctx, in, solve.Limits{Timeout: c.limits.Timeout}, solve.Output{Flush: flush, Write: func(a corpus.Answer) error {
		if a.Status != corpus.GaveUp {
			return take(check.Promise(a, c.limits.MaxMoves))
		}
		// The search within the limit is the smaller one, and may still finish.
		limited, err := solver.One(ctx, a.Case, c.limits.Limits)
		switch {
		case err != nil:
			return err
		case limited.Status == corpus.GaveUp:
			return take(limited, "its answer is unproved: "+hint.Text(limited.Error))
		case limited.Status == corpus.BeyondLimit:
			return take(limited, "its -1 is unproved: "+hint.Text(a.Error))
		}
		return take(limited, "")
	}})
}
