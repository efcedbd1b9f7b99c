package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/levels/analyze"
	"github.com/fangems/fangems/internal/solve"
)

type analyzeCommand struct {
	*app
	input  inputFlags
	output outputFlags
	search searchFlags
	work   workFlags

	maxPositions count
	steps        bool
}

func newAnalyzeCommand(a *app) *cobra.Command {
	c := &analyzeCommand{app: a, maxPositions: analyze.DefaultMaxPositions}
	cmd := &cobra.Command{
		Use:     "analyze [FILE...]",
		Aliases: []string{"analyse"},
		Short:   "Count solutions and positions, and label moves",
		Long: `Write a record for each board, in order, with its answer and these figures:

  solutions  how many sequences of moves are shortest solutions
  next       the length of the shortest solution after each move; null if none is left
  positions  how many can be reached
  dead       how many of those can never be cleared

These are worked out only if --fields names them:

  spare      each wall or flyer whose removal leaves the same answer
  cascade    the most times that gems vanish within one move of the answer
  luck       the chance that random moves, twice as many as the shortest solution has, clear the board

A figure that is out of reach is left out, and the field error says why.`,
		Example: `  fangems analyze boards.in
  fangems analyze --format csv --fields case,length,solutions,spare pack.in
  fangems analyze --steps -o steps.jsonl train.jsonl`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.checkWork(cmd, &c.work); err != nil {
				return err
			}
			return c.run(cmd.Context(), args)
		},
	}
	c.input.register(cmd)
	c.input.MaxMoves = 0
	flags := cmd.Flags()
	flags.Lookup("max-moves").DefValue = "0"
	flags.Var(&c.maxPositions, "max-positions", "the most positions to explore for one board; 0 means no limit")
	flags.BoolVar(&c.steps, "steps", false, "write a record for the position before each move of each answer")
	registerOutput(cmd, &c.output.path, outputUsage)
	flags.StringVar(&c.output.format, "format", "", "the format's `NAME`: jsonl or csv (default: by the output's ending, or jsonl)")
	flags.StringVar(&c.output.fields, "fields", "", "`LIST` of columns: those of solve, and solutions,next,positions,dead,spare,cascade,luck; with --steps, step,move,next")
	completeWith(cmd, "format", "jsonl", "csv")
	commandLineOnly(flags, "steps")
	c.search.register(cmd)
	c.work.register(cmd)
	c.work.registerDetach(cmd)
	return cmd
}

func (c *analyzeCommand) run(ctx context.Context, args []string) error {
	records := corpus.AnalysisRecords
	if c.steps {
		records = corpus.StepRecords
	}
	options, err := c.output.optionsFor(records, corpus.JSONL)
	if err != nil {
		return err
	}
	if c.work.on {
		submit := c.work.options(c.input.Limits)
		submit.Settings = &batch.Settings{Output: options.WriteOptions, MaxPositions: int(c.maxPositions)}
		return c.answerOnCluster(ctx, &c.work, args, c.input.strict, submit, options)
	}
	searches, err := c.search.newPool()
	if err != nil {
		return err
	}
	in, out, err := c.openFiles(ctx, args, c.input.strict, options)
	if err != nil {
		return err
	}
	defer in.Close()
	defer out.Abort()
	meter := c.meterFor(in, false)
	defer meter.Stop()

	analyzer := analyze.Analyzer{Pool: searches, Figures: analyze.FiguresFor(options.WriteOptions), Limits: c.input.Limits, MaxPositions: int(c.maxPositions)}
	write := func(a corpus.Answer) error {
		meter.Add()
		return out.Write(a)
	}
	err = solve.NewSolver(searches, nil, nil).Each(ctx, in, analyzer.Case, solve.Output{Write: write, Flush: out.Flush})
	in.Close()
	if err != nil {
		return err
	}
	return c.finish(out, in.Files(), meter)
}
