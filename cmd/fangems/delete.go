package main

import (
	"context"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/fangems/fangems/scheduler"
)

func newDeleteCommand(a *app) *cobra.Command {
	var age time.Duration
	cmd := &cobra.Command{
		Use:   "delete {BATCH | --older-than DURATION}",
		Short: "Forget batches, and keep the memo",
		Long: `Forget a batch and its answers, stopping it first if it is running. The memo
keeps what it proved. --older-than never touches a running batch.`,
		Example: `  fangems delete 3f9c0a51d7e2
  fangems delete --older-than 30d`,
		Args: cobra.MaximumNArgs(1),
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("older-than") == (len(args) == 1) {
				return usagef("name one batch or give --older-than, but not both")
			}
			return nil
		},
	}
	var flags clusterFlags
	a.runOnCluster(cmd, &flags, func(ctx context.Context, cluster *scheduler.Cluster, args []string) error {
		if len(args) == 1 {
			err := cluster.Delete(ctx, args[0])
			if err == nil {
				a.tellf("batch %s is deleted from %s", args[0], flags.database())
			}
			return err
		}
		deleted, err := cluster.DeleteOlderThan(ctx, age)
		if err == nil {
			a.tellf("batches deleted: %s, from %s", humanize.Comma(deleted), flags.database())
		}
		return err
	})
	cmd.Flags().Var((*duration)(&age), "older-than", "delete every batch that ended at least this long ago, such as 7d")
	commandLineOnly(cmd.Flags(), "older-than")
	return cmd
}
