package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/scheduler"
)

// A batch with so many cases to search gains from packing.
const packWorthwhile = 5000

// submitFlags go wherever a batch is made.
type submitFlags struct {
	pack count
	name string
}

func (f *submitFlags) register(cmd *cobra.Command) {
	f.pack = 1
	cmd.Flags().Var(&f.pack, "pack", "boards to a task; 256 suits many small boards")
	cmd.Flags().StringVar(&f.name, "name", "", "a `NAME` for the batch, which status shows")
}

func (f *submitFlags) options(limits solve.Limits) (scheduler.SubmitOptions, error) {
	if f.pack < 1 || f.pack > scheduler.MaxPack {
		return scheduler.SubmitOptions{}, usagef("--pack: want a number from 1 to %d", scheduler.MaxPack)
	}
	return scheduler.SubmitOptions{Name: f.name, MaxMoves: limits.MaxMoves, Timeout: limits.Timeout, Pack: int(f.pack)}, nil
}

type enqueueCommand struct {
	*app
	cluster clusterFlags
	submit  submitFlags
	input   inputFlags
}

func newEnqueueCommand(a *app) *cobra.Command {
	c := &enqueueCommand{app: a}
	cmd := &cobra.Command{
		Use:   "enqueue [FILE...]",
		Short: "Submit boards to the cluster, and print the batch's ID",
		Long: `Submit boards to the cluster as one batch, and print its ID. With no FILE, or
with -, read standard input.

Once the ID is printed the batch finishes whatever dies, as long as some worker
runs. Boards that the memo knows are answered at once, and need no worker.`,
		Example: `  fangems collect $(fangems enqueue boards.in)
  fangems enqueue --name levels --pack 256 --timeout 1m levels/*.in`,
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	c.cluster.register(cmd)
	c.submit.register(cmd)
	c.input.register(cmd)
	return cmd
}

func (c *enqueueCommand) run(ctx context.Context, args []string) error {
	options, err := c.submit.options(c.input.Limits)
	if err != nil {
		return err
	}
	in, err := c.console().OpenInput(ctx, args, c.input.strict)
	if err != nil {
		return err
	}
	defer in.Close()
	cluster, err := c.cluster.open(ctx, c.app)
	if err != nil {
		return err
	}
	defer cluster.Close()

	meter := c.meterFor(in, true)
	defer meter.Stop()
	meter.Set(0, 0)
	options.Progress = meter.Set
	batch, err := submit(ctx, cluster, in, options)
	if err != nil {
		return err
	}
	meter.Finish(fmt.Sprintf("enqueued %s: %s from the memo, %s left to search",
		progress.Took(batch.Total, "case", meter.Elapsed()), humanize.Comma(batch.MemoHits), humanize.Comma(batch.Total-batch.Finished)))
	c.suggestPack(batch)
	if _, err := fmt.Fprintln(c.stdout, batch.ID); err != nil {
		return fmt.Errorf("print the ID of batch %s: %w", batch.ID, err)
	}
	return nil
}

// submit makes a batch of an input, named after its files by default, and closes the input.
func submit(ctx context.Context, cluster *scheduler.Cluster, in *files.Input, options scheduler.SubmitOptions) (scheduler.Batch, error) {
	defer in.Close()
	names := in.Names()
	name := names[0]
	if len(names) > 1 {
		name += fmt.Sprintf(" and %d more", len(names)-1)
	}
	options.Name = cmp.Or(options.Name, name)
	options.Warnings = in.Messages.Warnings
	return cluster.Submit(ctx, in, options)
}

func (a *app) suggestPack(b scheduler.Batch) {
	if b.Pack == 1 && b.Total-b.MemoHits-b.Invalid >= packWorthwhile {
		a.tellf("fangems: hint: a task for each board can cost more than its search; a batch this large is likely to be faster with --pack 256")
	}
}
