package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/wire"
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
It changes nothing, so it can be stopped and run again.

For a batch from analyze or generate, write what that command would have, in the
format and with the fields that it was given.`,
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
	b, err := c.waitForInput(ctx, cluster, id)
	if err != nil {
		return err
	}
	if b.Settings != nil {
		if err := c.useBatchFormat(b, &output); err != nil {
			return err
		}
	}
	if b.Kind == wire.Generate {
		to, err := c.console().OpenTarget(output.Path, nil)
		if err != nil {
			return err
		}
		defer to.Abort()
		return c.collectSet(ctx, cluster, b, to, c.noWait)
	}
	var inputs []string
	for _, file := range b.Files {
		inputs = append(inputs, file.Name)
	}
	out, err := c.console().OpenOutput(inputs, output)
	if err != nil {
		return err
	}
	defer out.Abort()
	meter := c.startMeter(progress.Options{Memo: b.Settings == nil, Total: b.Total})
	defer meter.Stop()
	return c.collectAnswers(ctx, cluster, b, out, meter, c.noWait)
}

// useBatchFormat is for a batch whose command chose the format, since the work depends on that.
func (c *collectCommand) useBatchFormat(b scheduler.Batch, output *files.OutputOptions) error {
	given := b.Settings.Output
	switch {
	case output.Folder != "":
		return usagef("batch %s is from %s, which has no --out-dir", b.ID, b.Kind)
	case onCommandLine(c.output.cmd, "fields"):
		return usagef("--fields: batch %s has those that %s was given", b.ID, b.Kind)
	case onCommandLine(c.output.cmd, "format") && output.Format != given.Format:
		return usagef("--format: batch %s is %s, as %s was given", b.ID, given.Format, b.Kind)
	}
	if named := files.FormatOf(output.Path); named != "" && named != given.Format {
		c.warnf("%s gets the format %s, which %s was given", output.Path, given.Format, b.Kind)
	}
	output.WriteOptions = given
	return nil
}

// waitForInput waits until a batch's input is all in, since the output depends on its files.
func (c *collectCommand) waitForInput(ctx context.Context, cluster *scheduler.Cluster, id string) (scheduler.Batch, error) {
	b, err := cluster.Batch(ctx, id)
	if err != nil || b.Files != nil {
		return b, err
	}
	// Collecting from past the end yields no answer, and ends when the loading does.
	for _, err := range cluster.Collect(ctx, id, scheduler.CollectOptions{From: 1 << 62, NoWait: c.noWait}) {
		if err != nil {
			return b, err
		}
	}
	return cluster.Batch(ctx, id)
}

func (a *app) collectAnswers(ctx context.Context, cluster *scheduler.Cluster, b scheduler.Batch, out *files.Output, meter *progress.Meter, noWait bool) error {
	options := followBatch(b, meter, noWait, func(scheduler.Batch) error { return out.Flush() })
	if err := batch.WriteAll(cluster.Collect(ctx, b.ID, options), out.Write); err != nil {
		return err
	}
	return a.finish(out, b.Files, meter)
}
