package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/worker"
)

type workerCommand struct {
	*app
	cluster clusterFlags
	search  searchFlags
	listen  string
	log     logFlags
}

func newWorkerCommand(a *app) *cobra.Command {
	c := &workerCommand{app: a}
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Run the cluster's searches until stopped",
		Long: `Run the cluster's searches until stopped. Workers may join and leave at any time.

On SIGTERM or Ctrl-C it finishes or hands back its jobs, and exits with 0. A
second signal stops it at once, and its jobs run elsewhere.`,
		Example: `  fangems worker
  fangems worker --jobs 8 --memory 16GiB --listen :9274 --log-format json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.cluster.register(cmd)
	c.search.register(cmd)
	cmd.Flags().StringVar(&c.listen, "listen", "", "serve /metrics, /healthz and /readyz on this `ADDR`, such as 127.0.0.1:9274")
	c.log.register(cmd)
	return cmd
}

func (c *workerCommand) run(ctx context.Context) error {
	log, err := c.log.logger(c.app)
	if err != nil {
		return err
	}
	searches, err := c.search.newPool() // to check the flags, and fill in their defaults
	if err != nil {
		return err
	}
	settings := searches.Config()
	return worker.Run(ctx, worker.Config{
		Redis: c.cluster.redis, Postgres: c.cluster.postgres,
		Jobs: settings.Jobs, Memory: settings.Memory, Kernel: settings.Kernel, Listen: c.listen, Logger: log,
	})
}
