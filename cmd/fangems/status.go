package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/outage"
	"github.com/fangems/fangems/internal/hint"
	"github.com/fangems/fangems/scheduler"
)

const clearScreen = "\x1b[H\x1b[2J"

type statusCommand struct {
	*app
	flags       clusterFlags
	json, watch bool

	cluster     *scheduler.Cluster
	redisWarned bool
}

func newStatusCommand(a *app) *cobra.Command {
	c := &statusCommand{app: a}
	cmd := &cobra.Command{
		Use:   "status [BATCH]",
		Short: "Show the cluster's batches and workers, or one batch",
		Example: `  fangems status --watch
  fangems status --json 3f9c0a51d7e2`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return withBatchHint(c.run(cmd.Context(), args)) },
	}
	c.flags.register(cmd)
	cmd.Flags().BoolVar(&c.json, "json", false, "write JSON, on one line")
	cmd.Flags().BoolVar(&c.watch, "watch", false, "show it again every second, until the batch ends or Ctrl-C")
	return cmd
}

func (c *statusCommand) run(ctx context.Context, args []string) (err error) {
	if c.cluster, err = c.flags.open(ctx, c.app); err != nil {
		return err
	}
	defer c.cluster.Close()
	outages := outage.NewMonitor("Postgres", slog.New(&plainLog{app: c.app}))
	for {
		var (
			page  bytes.Buffer
			ended bool
		)
		err := outages.Retry(ctx, "status", func(err error) bool { return c.watch && ledger.MayPass(err) }, func() (err error) {
			if len(args) == 0 {
				return c.showCluster(ctx, &page)
			}
			ended, err = c.showBatch(ctx, &page, args[0])
			return err
		})
		if err == nil {
			err = c.print(page.String())
		}
		if c.watch && ctx.Err() != nil {
			return nil // that is how a watch ends
		} else if err != nil || !c.watch || ended {
			return err
		}
		outage.Sleep(ctx, time.Second)
	}
}

func (c *statusCommand) print(page string) error {
	switch {
	case !c.watch || c.json:
	case onTerminal(c.stdout):
		page = clearScreen + page
	default:
		page += "\n"
	}
	_, err := fmt.Fprint(c.stdout, page)
	return err
}

func (c *statusCommand) showBatch(ctx context.Context, page *bytes.Buffer, id string) (ended bool, err error) {
	batch, err := c.cluster.Batch(ctx, id)
	if err != nil {
		return false, err
	}
	hintFailures(batch)
	if ended = !batch.Ended.IsZero(); c.json {
		return ended, json.NewEncoder(page).Encode(batch)
	}
	workers, err := c.cluster.Workers(ctx)
	if err == nil {
		writeBatch(page, batch, workers)
	}
	return ended, err
}

func (c *statusCommand) showCluster(ctx context.Context, page *bytes.Buffer) error {
	status, err := c.cluster.Status(ctx)
	if err != nil {
		return err
	}
	for _, batch := range status.Batches {
		hintFailures(batch)
	}
	status.QueueError = hint.Text(status.QueueError)
	if status.QueueError != "" && !c.redisWarned {
		fmt.Fprintf(c.stderr, "fangems: warning: %s\n", status.QueueError)
	}
	if c.redisWarned = status.QueueError != ""; c.json {
		return json.NewEncoder(page).Encode(status)
	}
	writeCluster(page, status)
	return nil
}

func hintFailures(batch scheduler.Batch) {
	for i, failure := range batch.Failures {
		batch.Failures[i].Reason = hint.Text(failure.Reason)
	}
}
