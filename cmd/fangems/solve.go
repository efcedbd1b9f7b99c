package main

import (
	"context"
	"errors"
	"fmt"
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
	limits limitFlags
	search searchFlags
	cache  cacheFlags

	onCluster bool
	cluster   clusterFlags
	submit    submitFlags
}

func newSolveCommand(a *app) *cobra.Command {
	c := &solveCommand{app: a}
	cmd := &cobra.Command{
		Use:   "solve [FILE...]",
		Short: "Solve boards, in this process or on a cluster",
		Long: `Solve boards and write one answer for each, in order. With no FILE, or with -,
read standard input.

It needs no service: it searches on every core, and remembers what it proves in
a memo, so that no board is searched twice in any rotation, reflection or
colouring. With --cluster it is enqueue and then collect.`,
		Example: `  fangems solve boards.in
  fangems solve --max-moves 0 --timeout 1m --format jsonl -o answers.jsonl boards.in.gz
  fangems solve --out-dir answers tests/*.in
  fangems generate --count 100000 | fangems solve --cluster --pack 256`,
		RunE: func(cmd *cobra.Command, args []string) error {
			c.warnOfIdleFlags(cmd)
			if c.onCluster {
				return solveOnCluster(cmd.Context(), a, args,
					clusterRun{cluster: &c.cluster, submit: &c.submit, limits: &c.limits, input: &c.input, output: &c.output})
			}
			return c.run(cmd.Context(), args)
		},
	}
	c.input.register(cmd)
	c.output.register(cmd)
	c.limits.register(cmd)
	c.search.register(cmd)
	c.cache.register(cmd)
	cmd.Flags().BoolVar(&c.onCluster, "cluster", false, "enqueue and then collect, where the workers' own flags size the searches")
	c.cluster.register(cmd)
	c.submit.register(cmd)
	return cmd
}

// warnOfIdleFlags tells of flags that belong to the other way of solving.
func (c *solveCommand) warnOfIdleFlags(cmd *cobra.Command) {
	idle, why := []string{"redis", "postgres", "pack", "name"}, "without --cluster"
	if c.onCluster {
		idle, why = []string{"jobs", "memory", "kernel", "cache", "no-cache"}, "with --cluster, whose workers have their own settings and share one memo"
	}
	for _, name := range idle {
		if onCommandLine(cmd, name) {
			fmt.Fprintf(c.stderr, "fangems: warning: --%s has no effect %s\n", name, why)
		}
	}
}

func (c *solveCommand) run(ctx context.Context, args []string) error {
	searches, err := c.search.newPool()
	if err != nil {
		return err
	}
	if _, err := c.output.options(); err != nil {
		return err
	}
	if c.search.Memory > 0 {
		// The process may take only 64 MiB beyond the budget, and by default
		// garbage alone may double what the queues hold.
		defer debug.SetGCPercent(debug.SetGCPercent(40))
	}
	in, err := c.input.open(ctx, c.app, args)
	if err != nil {
		return err
	}
	defer in.close()

	meter := progress.Start(c.stderr, progress.Options{
		// A bar would overwrite what is being typed.
		Quiet: c.quiet, NoBar: onTerminal(c.stdin) && slices.Contains(in.names(), stdinName), Memo: !c.cache.off,
		Total: func() (int64, bool) { return in.expected(), false },
	})
	defer meter.Stop()
	aboveBar := *c.app
	aboveBar.stdout, aboveBar.stderr = meter.Above(c.stdout), meter.Above(c.stderr)
	in.messages.printTo(aboveBar.stderr)
	out, err := c.output.open(&aboveBar, in.names())
	if err != nil {
		return err
	}
	defer out.abort()
	memo, closeMemo := c.cache.openOrWarn(ctx, aboveBar.stderr)
	defer closeMemo()

	var tally progress.Tally
	solver := solve.NewSolver(searches, memo, warnOfMemo(aboveBar.stderr))
	err = solver.Run(ctx, in, c.limits.Limits, solve.Output{Flush: out.Flush, Write: func(a corpus.Answer) error {
		tally.Add(a)
		meter.Answered(a.Source)
		return out.Write(a)
	}})
	in.close()
	if err != nil {
		return err
	}
	files := in.Files()
	for _, file := range files {
		tally.Missing += int64(file.Missing)
	}
	if err = out.commit(files); err == nil || errors.Is(err, errIncomplete) {
		meter.Finish(tally.Summary(meter.Elapsed()))
	}
	return err
}
