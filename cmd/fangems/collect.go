package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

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
  fangems collect --no-wait --format jsonl -o so-far.jsonl 3f9c0a51d7e2`,
		Args: oneBatch,
		RunE: func(cmd *cobra.Command, args []string) error { return withBatchHint(c.run(cmd.Context(), args[0])) },
	}
	c.cluster.register(cmd)
	c.output.register(cmd)
	cmd.Flags().BoolVar(&c.noWait, "no-wait", false, "write what there is, with the other cases as pending")
	return cmd
}

func (c *collectCommand) run(ctx context.Context, id string) error {
	if _, err := c.output.options(); err != nil {
		return err
	}
	s, err := c.cluster.openSession(ctx, c.app)
	if err != nil {
		return err
	}
	defer s.cluster.Close()
	batch, err := c.loaded(ctx, s.cluster, id)
	if err != nil {
		return err
	}
	meter, aboveBar := s.startBar(nil)
	defer meter.Stop()
	meter.SetTotal(batch.Total, true)
	out, err := c.output.openCollected(aboveBar, batch.Files)
	if err != nil {
		return err
	}
	defer out.abort()
	return s.collect(ctx, batch, out, meter, c.noWait)
}

// loaded waits until a batch's input is all in, since the output depends on its files.
func (c *collectCommand) loaded(ctx context.Context, cluster *scheduler.Cluster, id string) (scheduler.Batch, error) {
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

// collect writes a batch's answers and commits the output. The bar shows the
// whole batch's progress, which runs ahead of what can be written.
func (s *session) collect(ctx context.Context, batch scheduler.Batch, out *output, meter *progress.Meter, noWait bool) error {
	var tally progress.Tally
	meter.Set(batch.Finished, batch.MemoHits)
	options := scheduler.CollectOptions{NoWait: noWait, BeforeWait: func(b scheduler.Batch) error {
		meter.Set(b.Finished, b.MemoHits)
		return out.Flush()
	}}
	for answer, err := range s.cluster.Collect(ctx, batch.ID, options) {
		if err == nil {
			err = out.Write(answer)
		}
		if err != nil {
			return err
		}
		tally.Add(answer)
	}
	for _, file := range batch.Files {
		tally.Missing += int64(file.Missing)
	}
	err := out.commit(batch.Files)
	if err == nil || errors.Is(err, errIncomplete) {
		meter.Finish(tally.Summary(time.Since(s.started)))
	}
	return err
}

// resumable reports whether collecting again may get past the error that ended a collection.
func resumable(err error) bool {
	return err != nil && !errors.Is(err, errIncomplete) && !errors.Is(err, scheduler.ErrNotFound)
}
