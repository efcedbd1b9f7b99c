package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/levels/check"
	"github.com/fangems/fangems/internal/progress"
)

type checkCommand struct {
	*app
	input  inputFlags
	search searchFlags
	cache  cacheFlags

	exact, loose, anyShortest, json bool
	verdicts, path                  string
}

func newCheckCommand(a *app) *cobra.Command {
	c := &checkCommand{app: a}
	cmd := &cobra.Command{
		Use:   "check BOARDS [ANSWERS...]",
		Short: "Validate boards, and judge answers",
		Long: `With boards alone, validate them. With --strict, also hold them against the
judge's promises, and search each -1 to the end to find any that is false.
With --exact, also fail a file that differs from the judge's format by a byte.

With answers, give a verdict for each and a score. They are lines, JSON Lines or
CSV, and join the boards by id if both have one. BOARDS may be a folder of .in
files, and each of ANSWERS then a folder of .out files with the same names: the
scores come as one table.

The exit code is 3 if any board or answer is at fault.`,
		Example: `  fangems check --strict tests/*.in
  fangems check boards.in answers.out
  fangems check --loose set.jsonl replies.csv
  fangems check --any-shortest --json tests submissions/*`,
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&c.exact, "exact", false, "--strict, and any byte that differs from the judge's format is a fault")
	flags.BoolVar(&c.loose, "loose", false, "read answers in any letter case, with separators, as words or after \"Case #N:\"")
	flags.BoolVar(&c.anyShortest, "any-shortest", false, "accept every shortest solution, not only the alphabetically first")
	flags.BoolVar(&c.json, "json", false, "write the report as one JSON object")
	flags.StringVar(&c.verdicts, "verdicts", "", "`WHICH` lines get their verdict listed: all, wrong or none (default: all, but none above a folder's table)")
	registerOutput(cmd, &c.path, "write the report to this `FILE`, which appears whole or not at all")
	completeWith(cmd, "verdicts", "all", "wrong", "none")
	c.input.register(cmd)
	c.search.register(cmd)
	c.cache.register(cmd)
	return cmd
}

// splitCheckArguments takes the .in files at the front for boards, as a shell makes of tests/*.in.
func splitCheckArguments(args []string) (boards, answers []string) {
	n := min(len(args), 1)
	for n < len(args) && files.NamesBoards(args[n]) {
		n++
	}
	return args[:n], args[n:]
}

func (c *checkCommand) options(boards, answers []string) (check.Options, error) {
	options := check.Options{
		Submissions: answers, Limits: c.input.Limits, Verdicts: c.verdicts,
		Strict: c.input.strict || c.exact, Exact: c.exact, Loose: c.loose, AnyShortest: c.anyShortest,
	}
	if !slices.Contains([]string{"", "all", "wrong", "none"}, c.verdicts) {
		return options, usagef("--verdicts: want all, wrong or none")
	}
	if len(answers) > 0 {
		options.Root = boards[0]
		if c.verdicts == "" && !c.json && (len(boards) > 1 || files.IsFolder(options.Root)) {
			options.Verdicts = "none"
		}
	}
	return options, files.CheckArguments(slices.Concat(boards, answers))
}

func (c *checkCommand) run(ctx context.Context, args []string) error {
	boards, answers := splitCheckArguments(args)
	options, err := c.options(boards, answers)
	if err != nil {
		return err
	}
	searches, err := c.search.newPool()
	if err != nil {
		return err
	}
	in, err := c.console().OpenInput(ctx, boards, options.Strict)
	if err != nil {
		return err
	}
	defer in.Close()
	grader, err := check.NewGrader(c.console(), in, options)
	if err != nil {
		return err
	}
	to, err := c.console().OpenTarget(c.path, grader.Names())
	if err != nil {
		return err
	}
	defer to.Abort()
	meter := c.startMeter(progress.Options{NoBar: grader.Typed(), Estimate: in.Estimate})
	defer meter.Stop()
	c.cache.off = c.cache.off || !grader.Searches() // validating makes no memo
	solver, closeMemo := c.cache.openSolver(ctx, searches, c.stderr)
	defer closeMemo()

	report := check.NewReport(to, c.json, len(in.Names()) > 1 || len(answers) > 1 || files.IsFolder(options.Root))
	err = grader.Run(ctx, solver, report, meter.Add)
	in.Close()
	meter.Stop()
	if err != nil {
		_ = report.Flush() // the run has its error already
		return err
	}
	if err := report.Finish(&grader.Summary); err != nil {
		return err
	}
	if err := to.Commit(); err != nil {
		return err
	}
	return incompleteIf(!grader.Summary.OK())
}
