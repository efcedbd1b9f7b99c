package main

import (
	"time"

	"github.com/spf13/cobra"
)

func newDeleteCommand(a *app) *cobra.Command {
	var (
		flags clusterFlags
		age   time.Duration
	)
	cmd := &cobra.Command{
		Use:   "delete {BATCH | --older-than DURATION}",
		Short: "Forget batches, and keep the memo",
		Long: `Forget a batch and its answers, stopping it first if it is running. The memo
keeps what it proved. --older-than never touches a running batch.`,
		Example: `  fangems delete 3f9c0a51d7e2
  fangems delete --older-than 30d`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("older-than") == (len(args) == 1) {
				return usagef("name one batch or give --older-than, but not both")
			}
			cluster, err := flags.open(cmd.Context(), a)
			if err != nil {
				return err
			}
			defer cluster.Close()
			if len(args) == 1 {
				if err = cluster.Delete(cmd.Context(), args[0]); err == nil {
					a.tellf("batch %s is deleted", args[0])
				}
				return withBatchHint(err)
			}
			deleted, err := cluster.DeleteOlderThan(cmd.Context(), age)
			if err == nil {
				a.tellf("batches deleted: %s", grouped(deleted))
			}
			return err
		},
	}
	flags.register(cmd)
	cmd.Flags().Var((*duration)(&age), "older-than", "delete every batch that ended at least this long ago, such as 7d")
	commandLineOnly(cmd.Flags(), "older-than")
	return cmd
}
