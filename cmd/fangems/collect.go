package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/scheduler"
)

type collectCommand struct {
	*app
	cluster clusterFlags
	output  outputFlags
	noWait  bool
}

func newCollectCommand(a *app) *cobra.Command {
	c := &collectCommand{app: a}
	cmd := &cobra.Command{
		Use:   "collect BATCH",
		Short: "Wait for a batch's answers, and write them in order",
		Long: `Write a batch's answers in order, each as soon as all before it are there.
It changes nothing, so it can be stopped and run again.`,
		Example: `  fangems collect 3f9c0a51d7e2
  fangems collect --no-wait -o so-far.jsonl levels`,
		Args: oneBatch,
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args[0]) },
	}
	c.cluster.registerPostgres(cmd)
	c.output.register(cmd)
	cmd.Flags().BoolVar(&c.noWait, "no-wait", false, "write what there is, with the other cases as pending")
	return cmd
}

func (c *collectCommand) run(ctx context.Context, idOrName string) error {
	output, err := c.output.options()
	if err != nil {
		return err
	}
	output.ReportFaults = true
	cluster, err := c.cluster.open(ctx, c.app)
	if err != nil {
		return err
	}
	defer cluster.Close()
	id, err := cluster.Find(ctx, idOrName)
	if err != nil {
		return err
	}
	batch, err := c.waitForInput(ctx, cluster, id)
	if err != nil {
		return err
	}
	var inputs []string
	for _, file := range batch.Files {
		inputs = append(inputs, file.Name)
	}
	out, err := c.console().OpenOutput(inputs, output)
	if err != nil {
		return err
	}
	defer out.Abort()
	meter := c.startMeter(progress.Options{Memo: true, Total: batch.Total})
	defer meter.Stop()
	if err := collect(ctx, cluster, batch, out, meter, scheduler.CollectOptions{NoWait: c.noWait}); err != nil {
		return err
	}
	return c.finish(out, batch.Files, meter)
}

// waitForInput waits until a batch's input is all in, since the output depends on its files.
func (c *collectCommand) waitForInput(ctx context.Context, cluster *scheduler.Cluster, id string) (scheduler.Batch, error) {
	batch, err := cluster.Batch(ctx, id)
	if err != nil || batch.Files != nil {
		return batch, err
	}
	// Collecting from past the end yields no answer, and ends when the loading does.
	for _, err := range cluster.Collect(ctx, id, scheduler.CollectOptions{From: 1 << 62, NoWait: c.noWait}) {
		if err != nil {
			return batch, err
		}
	}
	return cluster.Batch(ctx, id)
}

// collect writes a batch's answers. The bar shows the whole batch's progress,
// which runs ahead of what can be written.
func collect(ctx context.Context, cluster *scheduler.Cluster, batch scheduler.Batch, out *files.Output, meter *progress.Meter, options scheduler.CollectOptions) error {
	meter.Set(batch.Finished, batch.MemoHits)
	options.BeforeWait = func(b scheduler.Batch) error {
		meter.Set(b.Finished, b.MemoHits)
		return out.Flush()
	}
	for answer, err := range cluster.Collect(ctx, batch.ID, options) {
		if err != nil {
			return err
		}
		if err := out.Write(answer); err != nil {
			return err
		}
	}
	return nil
}
