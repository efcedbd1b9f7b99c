package main

import (
	"context"
	"iter"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/scheduler"
)

type collectCommand struct {
	*app
	cluster clusterFlags
	output  outputFlags
	noWait  bool
	resume  bool
}

func newCollectCommand(a *app) *cobra.Command {
	c := &collectCommand{app: a}
	cmd := &cobra.Command{
		Use:   "collect BATCH",
		Short: "Wait for a batch's answers, and write them in order",
		Long: `Write a batch's answers in order, each as soon as all before it are there.
It changes nothing, so it can be stopped and run again.`,
		Example: `  fangems collect 3f9c0a51d7e2
  fangems collect --no-wait --format jsonl -o so-far.jsonl levels
  fangems collect --resume -o answers.out levels`,
		Args: oneBatch,
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args[0]) },
	}
	c.cluster.register(cmd)
	c.output.register(cmd)
	cmd.Flags().BoolVar(&c.noWait, "no-wait", false, "write what there is, with the other cases as pending")
	cmd.Flags().BoolVar(&c.resume, "resume", false, "let the file of -o grow as answers come, and keep those that it already holds")
	commandLineOnly(cmd.Flags(), "resume")
	return cmd
}

func (c *collectCommand) run(ctx context.Context, idOrName string) error {
	output, err := c.output.options()
	if err != nil {
		return err
	}
	if c.resume && (output.Path == "" || output.Path == "-") {
		return usagef("--resume goes with -o FILE")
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
	out, kept, err := c.openOutput(ctx, cluster, batch, output)
	if err != nil {
		return err
	}
	defer out.Abort()
	meter := c.startMeter(progress.Options{Memo: true, Total: batch.Total})
	defer meter.Stop()
	if err := collect(ctx, cluster, batch, out, meter, scheduler.CollectOptions{From: kept, NoWait: c.noWait}); err != nil {
		return err
	}
	return c.finish(out, batch.Files, meter)
}

// openOutput also returns how many answers the output already holds.
func (c *collectCommand) openOutput(ctx context.Context, cluster *scheduler.Cluster, batch scheduler.Batch, options files.OutputOptions) (*files.Output, int64, error) {
	var names []string
	for _, file := range batch.Files {
		names = append(names, file.Name)
	}
	if !c.resume {
		out, err := c.console().OpenOutput(names, options)
		return out, 0, err
	}
	out, kept, err := c.console().ResumeOutput(names, options, func(from int64) iter.Seq2[corpus.Answer, error] {
		return cluster.Collect(ctx, batch.ID, scheduler.CollectOptions{From: from, NoWait: true})
	})
	if kept > 0 && !c.quiet {
		c.tellf("fangems: carrying on after the %s in %s", progress.Count(kept, "answer"), options.Path)
	}
	return out, kept, err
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
