package main

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/db"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/scheduler"
)

// clusterFlags say where the cluster is. Empty means the default, which is
// left out of --help because it holds a password.
type clusterFlags struct{ redis, postgres string }

func (f *clusterFlags) register(cmd *cobra.Command) {
	f.registerRedis(cmd)
	f.registerPostgres(cmd)
}

func (f *clusterFlags) registerRedis(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.redis, "redis", "",
		"the cluster's Redis, as a redis://, rediss://, unix:// or redis-sentinel://HOST:PORT,HOST:PORT?master=NAME `URL` (default: "+db.DefaultRedis+")")
}

// registerPostgres is for a command that needs no Redis.
func (f *clusterFlags) registerPostgres(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.postgres, "postgres", "", "the cluster's Postgres `URL` (default: docker-compose.yml's, on 127.0.0.1:5432)")
}

// open connects to the cluster, whose warnings go to standard error as plain lines.
func (f *clusterFlags) open(ctx context.Context, a *app) (*scheduler.Cluster, error) {
	log := progress.NewLog(a.stderr, a.quiet)
	return scheduler.Open(ctx, scheduler.Config{Redis: f.redis, Postgres: f.postgres, Logger: log})
}

// database names the cluster's Postgres in a message, by its hosts, database
// and schema, and never its password. It is for a URL that has been opened.
func (f *clusterFlags) database() string {
	config, err := pgconn.ParseConfig(cmp.Or(f.postgres, db.DefaultPostgres))
	if err != nil {
		return "Postgres"
	}
	name := "Postgres at " + strings.Join(pgdb.Places(config), ",") + "/" + cmp.Or(config.Database, config.User)
	if schema := config.RuntimeParams["search_path"]; schema != "" {
		name += " (schema " + schema + ")"
	}
	return name
}

// runOnCluster gives a command the flag --postgres, and has it call run while
// connected. Its argument, if it has one, names a batch, and run gets that batch's ID.
func (a *app) runOnCluster(cmd *cobra.Command, flags *clusterFlags, run func(ctx context.Context, cluster *scheduler.Cluster, args []string) error) {
	flags.registerPostgres(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cluster, err := flags.open(cmd.Context(), a)
		if err != nil {
			return err
		}
		defer cluster.Close()
		if len(args) > 0 {
			args[0], err = cluster.Find(cmd.Context(), args[0])
			if err != nil {
				return err
			}
		}
		return run(cmd.Context(), cluster, args)
	}
}

func oneBatch(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("name one batch, by the ID that enqueue printed or by its --name")
	}
	return nil
}
