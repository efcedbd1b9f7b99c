package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/scheduler"
)

func newRetryCommand(a *app) *cobra.Command {
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:     "retry BATCH",
		Short:   "Try a batch's gave-up cases again",
		Long:    "Try a batch's gave-up cases again, and resume it if it was cancelled.",
		Example: "  fangems retry --timeout 10m 3f9c0a51d7e2",
		Args:    oneBatch,
	}
	var flags clusterFlags
	a.runOnCluster(cmd, &flags, func(ctx context.Context, cluster *scheduler.Cluster, args []string) error {
		var options scheduler.RetryOptions
		if cmd.Flags().Changed("timeout") {
			options.Timeout = &timeout
		}
		cases, err := cluster.Retry(ctx, args[0], options)
		if err != nil {
			return err
		}
		if cases == 0 {
			a.tellf("batch %s has nothing to retry", args[0])
		} else {
			a.tellf("batch %s is running, with %s to search", args[0], progress.Count(cases, "case"))
		}
		return nil
	})
	cmd.Flags().Var((*duration)(&timeout), "timeout", "the new time limit for a board; 0 means none (default: the batch's)")
	return cmd
}
