package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/progress"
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

func (f *submitFlags) options(limits *limitFlags) (scheduler.SubmitOptions, error) {
	if f.pack < 1 || f.pack > scheduler.MaxPack {
		return scheduler.SubmitOptions{}, usagef("--pack: want a number from 1 to %d", scheduler.MaxPack)
	}
	return scheduler.SubmitOptions{Name: f.name, MaxMoves: limits.MaxMoves, Timeout: limits.Timeout, Pack: int(f.pack)}, nil
}

type enqueueCommand struct {
	*app
	cluster clusterFlags
	submit  submitFlags
	limits  limitFlags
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
	c.limits.register(cmd)
	c.input.register(cmd)
	return cmd
}

func (c *enqueueCommand) run(ctx context.Context, args []string) error {
	options, err := c.submit.options(&c.limits)
	if err != nil {
		return err
	}
	in, err := c.input.open(ctx, c.app, args)
	if err != nil {
		return err
	}
	defer in.close()
	s, err := c.cluster.openSession(ctx, c.app)
	if err != nil {
		return err
	}
	defer s.cluster.Close()

	meter, _ := s.startBar(in)
	defer meter.Stop()
	meter.Set(0, 0)
	options.Progress = meter.Set
	batch, err := s.submit(ctx, in, options)
	if err != nil {
		return err
	}
	meter.Finish(fmt.Sprintf("enqueued %s: %s from the memo, %s left to search",
		progress.Took(batch.Total, "case", meter.Elapsed()), grouped(batch.MemoHits), grouped(batch.Total-batch.Finished)))
	suggestPack(c.app, batch)
	if _, err := fmt.Fprintln(c.stdout, batch.ID); err != nil {
		return fmt.Errorf("print the ID of batch %s: %w", batch.ID, err)
	}
	return nil
}

// startBar shows progress through an input, or through a batch if in is nil.
// The app that it returns writes above the bar.
func (s *session) startBar(in *input) (*progress.Meter, *app) {
	options := progress.Options{Quiet: s.quiet, Memo: true}
	if in != nil {
		options.NoBar = onTerminal(s.stdin) && slices.Contains(in.names(), stdinName) // it would overwrite what is being typed
		options.Total = func() (int64, bool) { return in.expected(), false }
	}
	meter, aboveBar := progress.Start(s.stderr, options), *s.app
	aboveBar.stdout, aboveBar.stderr = meter.Above(s.stdout), meter.Above(s.stderr)
	if s.log.printTo(aboveBar.stderr); in != nil {
		in.messages.printTo(aboveBar.stderr)
	}
	return meter, &aboveBar
}

func (s *session) submit(ctx context.Context, in *input, options scheduler.SubmitOptions) (scheduler.Batch, error) {
	defer in.close()
	if names := in.names(); options.Name == "" {
		if options.Name = names[0]; len(names) > 1 {
			options.Name += fmt.Sprintf(" and %d more", len(names)-1)
		}
	}
	return s.cluster.Submit(ctx, in, options)
}

func suggestPack(a *app, b scheduler.Batch) {
	if b.Pack == 1 && b.Total-b.MemoHits-b.Invalid >= packWorthwhile {
		a.tellf("fangems: hint: a task for each board can cost more than its search; a batch this large is likely to be faster with --pack 256")
	}
}
