package main

import (
	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/store/postgres"
)

func newMigrateCommand(a *app) *cobra.Command {
	var flags clusterFlags
	cmd := &cobra.Command{
		Use:     "migrate",
		Short:   "Bring the cluster's Postgres schema up to date",
		Long:    "Bring the cluster's Postgres schema up to date. It is safe to repeat, and to run\ntwice at once.",
		Example: "  fangems migrate --postgres 'postgres://db.internal/puzzles?search_path=fangems'",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			applied, err := postgres.Migrate(cmd.Context(), flags.postgres)
			if err != nil {
				return err
			}
			a.tellf("the schema is up to date: %s applied to %s", progress.Count(int64(applied), "migration"), flags.database())
			return nil
		},
	}
	flags.registerPostgres(cmd)
	return cmd
}
