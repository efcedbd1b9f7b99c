package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/db/address"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/store/postgres"
)

// clusterFlags say where the cluster is. Empty means the default, which is
// left out of --help because it holds a password.
type clusterFlags struct{ redis, postgres string }

func (f *clusterFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.redis, "redis", "", "the cluster's Redis, as a redis:// or rediss:// `URL` (default: "+address.DefaultRedis+")")
	f.registerPostgres(cmd)
}

func (f *clusterFlags) registerPostgres(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.postgres, "postgres", "", "the cluster's Postgres `URL` (default: docker-compose.yml's database on 127.0.0.1:5432)")
}

// open connects to the cluster, whose warnings go to standard error as plain lines.
func (f *clusterFlags) open(ctx context.Context, a *app) (*scheduler.Cluster, error) {
	return f.openWith(ctx, slog.New(&plainLog{app: a}))
}

func (f *clusterFlags) openWith(ctx context.Context, log *slog.Logger) (*scheduler.Cluster, error) {
	cluster, err := scheduler.Open(ctx, scheduler.Config{Redis: f.redis, Postgres: f.postgres, Logger: log})
	return cluster, asUsage(err)
}

// openMemo connects to the shared memo, and not to Redis.
func (f *clusterFlags) openMemo(ctx context.Context) (*postgres.Memo, error) {
	memo, err := postgres.Open(ctx, f.postgres)
	return memo, asUsage(err)
}

// asUsage counts a URL that cannot be read as wrong usage.
func asUsage(err error) error {
	if errors.Is(err, address.ErrMalformed) {
		return usageError{err}
	}
	return err
}

// withBatchHint says where to find a batch's ID.
func withBatchHint(err error) error {
	if errors.Is(err, scheduler.ErrNotFound) {
		return fmt.Errorf("%w; `fangems status` lists them", err)
	}
	return err
}

func oneBatch(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("name one batch, by the ID that enqueue printed")
	}
	return nil
}

// tellf reports what a command has done, unless it is to be quiet.
func (a *app) tellf(format string, args ...any) {
	if !a.quiet {
		fmt.Fprintf(a.stderr, format+"\n", args...)
	}
}
