package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/levels/check"
	"github.com/fangems/fangems/internal/progress"
)

type checkCommand struct {
	*app
	input  inputFlags
	search searchFlags
	cache  cacheFlags

	exact, loose, anyShortest, samples, json bool
	answerField, by, verdicts, path          string
	limitGiven                               bool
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
CSV, and records join the boards by id, or else by file and case. BOARDS may be a
folder of .in files, and each of ANSWERS then a folder of .out files with the
same names: the scores come as one table.

The exit code is 3 if any board or answer is at fault.`,
		Example: `  fangems check --strict tests/*.in
  fangems check boards.in answers.out
  fangems check --loose --samples --by length set.jsonl replies.csv
  fangems check --any-shortest --json tests submissions/*`,
		RunE: func(cmd *cobra.Command, args []string) error {
			c.limitGiven = cmd.Flags().Changed("max-moves")
			return c.run(cmd.Context(), args)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&c.exact, "exact", false, "--strict, and any byte of a test that differs from the judge's format is a fault; answers are plain lines")
	flags.BoolVar(&c.loose, "loose", false, "read answers as people and models write them: words, arrows, lists, or the last that a reply marks")
	flags.BoolVar(&c.samples, "samples", false, "answers that share an id are tries at one board; report pass@k")
	flags.StringVar(&c.answerField, "answer-field", "", "`NAME` of the key or column that holds the answers (default: moves, or else status)")
	flags.StringVar(&c.by, "by", "", "break the scores down by this `FIELD`: length, or a column of the boards")
	flags.BoolVar(&c.anyShortest, "any-shortest", false, "accept every shortest solution, not only the alphabetically first")
	flags.BoolVar(&c.json, "json", false, "write the report as one JSON object, as for an output that ends in .json")
	flags.StringVar(&c.verdicts, "verdicts", "", "`WHICH` lines get their verdict listed: all, wrong or none (default: all, but none above a folder's table)")
	registerOutput(cmd, &c.path, "write the report to this `FILE`, which appears whole or not at all")
	commandLineOnly(flags, "samples", "answer-field", "by")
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
		Samples: c.samples, AnswerField: c.answerField, By: c.by, OwnLengths: !c.limitGiven,
	}
	c.json = c.json || files.FormatOf(c.path) == corpus.JSONL
	switch {
	case !slices.Contains([]string{"", "all", "wrong", "none"}, c.verdicts):
		return options, usagef("--verdicts: want all, wrong or none")
	case files.FormatOf(c.path) == corpus.CSV:
		return options, usagef("-o: check writes text or JSON, not CSV")
	case c.exact && (c.loose || c.samples || c.answerField != ""):
		return options, usagef("--exact takes only plain lines as answers, so it does not go with --loose, --samples or --answer-field: use --strict")
	case len(answers) == 0 && (c.samples || c.answerField != "" || c.by != ""):
		return options, usagef("--by, --samples and --answer-field need a file of answers after the boards")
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
