package main

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/outage"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/status"
	"github.com/fangems/fangems/scheduler"
)

const clearScreen = "\x1b[H\x1b[2J"

type statusCommand struct {
	*app
	cluster     clusterFlags
	json, watch bool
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
	}
	a.runOnCluster(cmd, &c.cluster, c.run)
	c.cluster.registerRedis(cmd)
	cmd.Flags().BoolVar(&c.json, "json", false, "write JSON, on one line")
	cmd.Flags().BoolVar(&c.watch, "watch", false, "show it again every second, until the batch ends or Ctrl-C")
	return cmd
}

func (c *statusCommand) run(ctx context.Context, client *scheduler.Cluster, args []string) error {
	outages := outage.NewMonitor("Postgres", progress.NewLog(c.stderr, c.quiet))
	mayPass := func(err error) bool { return c.watch && cluster.MayPass(err) }
	for {
		var page statusPage
		err := outages.Retry(ctx, "status", mayPass, func() (err error) {
			if len(args) == 0 {
				page, err = c.clusterPage(ctx, client)
			} else {
				page, err = c.batchPage(ctx, client, args[0])
			}
			return err
		})
		if err == nil {
			err = c.print(page.text)
		}
		if c.watch && ctx.Err() != nil {
			return nil // Ctrl-C is the normal end of a watch
		}
		if err != nil || !c.watch || page.last {
			return err
		}
		outage.Sleep(ctx, time.Second)
	}
}

type statusPage struct {
	text string
	last bool // the batch has ended
}

func (c *statusCommand) print(text string) error {
	_, onTerminal := progress.Terminal(c.stdout)
	switch {
	case c.watch && !c.json && onTerminal:
		text = clearScreen + text
	case c.watch || c.json:
		text += "\n"
	}
	_, err := fmt.Fprint(c.stdout, text)
	return err
}

func (c *statusCommand) batchPage(ctx context.Context, cluster *scheduler.Cluster, id string) (statusPage, error) {
	batch, err := cluster.Batch(ctx, id)
	if err != nil {
		return statusPage{}, err
	}
	hintFailures(batch)
	ended := !batch.Ended.IsZero()
	if c.json {
		data, err := json.Marshal(batch)
		return statusPage{text: string(data), last: ended}, err
	}
	var state scheduler.Status
	if !ended {
		state, err = cluster.Status(ctx)
	}
	return statusPage{text: status.Batch(batch, state), last: ended}, err
}

func (c *statusCommand) clusterPage(ctx context.Context, cluster *scheduler.Cluster) (statusPage, error) {
	state, err := cluster.Status(ctx)
	if err != nil {
		return statusPage{}, err
	}
	for _, batch := range state.Batches {
		hintFailures(batch)
	}
	state.QueueError = progress.Advise(state.QueueError)
	if state.QueueError != "" && !c.redisWarned {
		c.warnf("%s", state.QueueError)
	}
	c.redisWarned = state.QueueError != ""
	if c.json {
		data, err := json.Marshal(state)
		return statusPage{text: string(data)}, err
	}
	return statusPage{text: status.Cluster(state)}, nil
}

func hintFailures(batch scheduler.Batch) {
	for i, failure := range batch.Failures {
		batch.Failures[i].Reason = progress.Advise(failure.Reason)
	}
}
