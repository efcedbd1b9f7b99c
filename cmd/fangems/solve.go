package main

import (
	"context"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/solve"
)

type solveCommand struct {
	*app
	input  inputFlags
	output outputFlags
	search searchFlags
	cache  cacheFlags
	work   workFlags
}

func newSolveCommand(a *app) *cobra.Command {
	c := &solveCommand{app: a}
	cmd := &cobra.Command{
		Use:   "solve [FILE...]",
		Short: "Solve boards, in this process or on a cluster",
		Long: `Solve boards and write one answer for each, in order. With no FILE, or with -,
read standard input.

It needs no service: it searches on every core, and remembers what it proves in
a memo, which knows a board in any rotation, reflection or colouring.
With --cluster it is enqueue and then collect.`,
		Example: `  fangems solve boards.in
  fangems solve --max-moves 0 --timeout 1m -o answers.jsonl boards.in.gz
  fangems solve --out-dir answers tests/*.in
  fangems generate --count 100000 | fangems solve --cluster`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.checkWork(cmd, &c.work); err != nil {
				return err
			}
			if c.work.on {
				return c.solveOnCluster(cmd.Context(), args)
			}
			if c.cache.off {
				c.warnOfNoEffect(cmd, "with --no-cache", "remember")
			}
			return c.solveHere(cmd.Context(), args)
		},
	}
	c.input.register(cmd)
	c.input.registerRemember(cmd)
	c.output.register(cmd)
	c.search.register(cmd)
	c.cache.register(cmd)
	c.work.register(cmd)
	return cmd
}

func (c *solveCommand) solveOnCluster(ctx context.Context, args []string) error {
	output, err := c.output.options()
	if err != nil {
		return err
	}
	return c.answerOnCluster(ctx, &c.work, args, c.input.strict, c.work.options(c.input.Limits), output)
}

func (c *solveCommand) solveHere(ctx context.Context, args []string) error {
	searches, err := c.search.newPool()
	if err != nil {
		return err
	}
	if c.search.Memory > 0 {
		// The process may take only 64 MiB beyond the budget, and by default
		// garbage alone may double what the queues hold.
		usual := debug.SetGCPercent(40)
		defer debug.SetGCPercent(usual)
	}
	options, err := c.output.options()
	if err != nil {
		return err
	}
	in, out, err := c.openFiles(ctx, args, c.input.strict, options)
	if err != nil {
		return err
	}
	defer out.Abort()
	meter := c.meterFor(in, !c.cache.off)
	defer meter.Stop()
	solver, closeMemo := c.cache.openSolver(ctx, searches, c.stderr)
	defer closeMemo()

	severalFiles := len(in.Names()) > 1
	err = solver.Run(ctx, in, c.input.Limits, solve.Output{
		Write: func(a corpus.Answer) error {
			meter.AddAnswer(a.Source)
			return out.Write(a)
		},
		Flush:  out.Flush,
		NoKeys: !printsKeys(options.WriteOptions),
		Waiting: func(waited corpus.Case, p solve.Progress) {
			search := progress.Search{Case: waited.Number, Depth: p.Depth, States: p.States, Time: p.Time}
			if severalFiles {
				search.File = waited.File
			}
			meter.Waiting(search)
		},
	})
	in.Close()
	if err != nil {
		return err
	}
	return c.finish(out, in.Files(), meter)
}

func printsKeys(options corpus.WriteOptions) bool {
	if len(options.Fields) == 0 {
		return options.Format != corpus.Judge
	}
	return slices.Contains(options.Fields, corpus.FieldKey)
}
