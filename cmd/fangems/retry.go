package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/scheduler"
)

type retryCommand struct {
	*app
	cluster clusterFlags
	limits  solve.Limits
	cmd     *cobra.Command
}

func newRetryCommand(a *app) *cobra.Command {
	c := &retryCommand{app: a}
	c.cmd = &cobra.Command{
		Use:   "retry BATCH",
		Short: "Try a batch's gave-up cases again, or go deeper",
		Long: `Try a batch's gave-up cases again, and resume it if it was cancelled. With a
higher --max-moves, also search its beyond-limit cases deeper.`,
		Example: `  fangems retry --timeout 10m 3f9c0a51d7e2
  fangems retry --max-moves 30 nightly`,
		Args: oneBatch,
	}
	a.runOnCluster(c.cmd, &c.cluster, c.run)
	flags := c.cmd.Flags()
	flags.Var((*duration)(&c.limits.Timeout), "timeout", "the new time limit for a board; 0 means none (default: the batch's)")
	flags.Var((*count)(&c.limits.MaxMoves), "max-moves", "the new move limit of an ended batch; 0 means none (default: the batch's)")
	commandLineOnly(flags, "max-moves")
	return c.cmd
}

func (c *retryCommand) run(ctx context.Context, cluster *scheduler.Cluster, args []string) (err error) {
	var (
		id      = args[0]
		options scheduler.RetryOptions
		cases   int64
	)
	if c.cmd.Flags().Changed("timeout") {
		options.Timeout = &c.limits.Timeout
	}
	if c.cmd.Flags().Changed("max-moves") {
		cases, err = cluster.RetryDeeper(ctx, id, c.limits.MaxMoves, options)
	} else {
		cases, err = cluster.Retry(ctx, id, options)
	}
	switch {
	case err != nil:
		return err
	case cases == 0:
		c.tellf("batch %s has nothing to retry", id)
	default:
		c.tellf("batch %s is running, with %s to search", id, progress.Count(cases, "case"))
	}
	return nil
}
