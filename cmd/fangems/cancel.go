package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/scheduler"
)

func newCancelCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cancel BATCH",
		Short: "Stop a batch",
		Long: `Stop a batch, and those of its searches that no other batch needs. It keeps the
answers so far: collect writes the other cases as pending, and retry resumes it.`,
		Example: "  fangems cancel 3f9c0a51d7e2",
		Args:    oneBatch,
	}
	var flags clusterFlags
	a.runOnCluster(cmd, &flags, func(ctx context.Context, cluster *scheduler.Cluster, args []string) error {
		batch, err := cluster.Cancel(ctx, args[0])
		if err != nil {
			return err
		}
		if batch.State == scheduler.Cancelled {
			a.tellf("batch %s is cancelled, with %s pending, in %s", batch.ID, progress.Count(batch.Total-batch.Finished, "case"), flags.database())
		} else {
			a.tellf("batch %s is already %s", batch.ID, batch.State)
		}
		return nil
	})
	return cmd
}
