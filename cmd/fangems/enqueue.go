package main

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/scheduler"
)

// submitFlags go wherever a batch is made.
type submitFlags struct {
	pack pack
	name string
}

func (f *submitFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var(&f.pack, "pack", "auto, to follow the searches' cost, or `N` boards to a task")
	completeWith(cmd, "pack", "auto")
	cmd.Flags().StringVar(&f.name, "name", "", "a `NAME` to use in place of the batch's ID")
}

func (f *submitFlags) options(limits solve.Limits) scheduler.SubmitOptions {
	return scheduler.SubmitOptions{Name: f.name, MaxMoves: limits.MaxMoves, Timeout: limits.Timeout, Remember: limits.Remember, Pack: int(f.pack)}
}

// A pack is a flag that takes a number of jobs to a task, or auto, which is 0.
type pack int

func (p *pack) Type() string { return "N" }

func (p *pack) String() string {
	if *p == 0 {
		return "auto"
	}
	return strconv.Itoa(int(*p))
}

func (p *pack) Set(s string) error {
	n, err := batch.ParsePack(s)
	*p = pack(n)
	return err
}

type enqueueCommand struct {
	cluster clusterFlags
	batch   submitFlags
	input   inputFlags
}

func newEnqueueCommand(a *app) *cobra.Command {
	c := new(enqueueCommand)
	cmd := &cobra.Command{
		Use:   "enqueue [FILE...]",
		Short: "Submit boards to the cluster, and print the batch's ID",
		Long: `Submit boards to the cluster as one batch, and print its ID. With no FILE, or
with -, read standard input.

Once the ID is printed the batch finishes whatever dies, as long as some worker
runs. Boards that the memo knows are answered at once, and need no worker.`,
		Example: `  fangems collect $(fangems enqueue boards.in)
  fangems enqueue --name levels --timeout 1m levels/*.in`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.enqueue(cmd.Context(), &c.cluster, args, c.input.strict, c.batch.options(c.input.Limits))
		},
	}
	c.cluster.register(cmd)
	c.batch.register(cmd)
	c.input.register(cmd)
	c.input.registerRemember(cmd)
	return cmd
}

func (a *app) enqueue(ctx context.Context, at *clusterFlags, args []string, strict bool, options scheduler.SubmitOptions) error {
	in, err := a.console().OpenInput(ctx, args, strict)
	if err != nil {
		return err
	}
	defer in.Close()
	cluster, err := at.open(ctx, a)
	if err != nil {
		return err
	}
	defer cluster.Close()

	meter := a.meterFor(in, options.Settings == nil)
	defer meter.Stop()
	meter.Set(0, 0)
	options.Progress = meter.Set
	b, err := a.submit(ctx, cluster, in, options)
	if err != nil {
		return err
	}
	summary := "enqueued " + progress.Took(b.Total, "case", meter.Elapsed())
	if options.Settings == nil {
		summary += fmt.Sprintf(": %s from the memo, %s left to search", humanize.Comma(b.MemoHits), humanize.Comma(b.Total-b.Finished))
	}
	meter.Finish(summary)
	return a.printID(b)
}

func (a *app) printID(b scheduler.Batch) error {
	if _, err := fmt.Fprintln(a.stdout, b.ID); err != nil {
		return fmt.Errorf("print the ID of batch %s: %w", b.ID, err)
	}
	return nil
}

// submit makes a batch of an input, named after its files by default, and closes the input.
func (a *app) submit(ctx context.Context, cluster *scheduler.Cluster, in *files.Input, options scheduler.SubmitOptions) (scheduler.Batch, error) {
	defer in.Close()
	chosen := options.Name
	names := in.Names()
	name := names[0]
	if len(names) > 1 {
		name += fmt.Sprintf(" and %d more", len(names)-1)
	}
	options.Name = cmp.Or(chosen, name)
	options.Warnings = in.Messages.Warnings
	b, err := cluster.Submit(ctx, in, options)
	if err == nil {
		a.warnOfUsedName(ctx, cluster, chosen, b)
	}
	return b, err
}

// warnOfUsedName keeps quiet about a name that the user did not choose, such as that of a file.
func (a *app) warnOfUsedName(ctx context.Context, cluster *scheduler.Cluster, chosen string, b scheduler.Batch) {
	if chosen == "" {
		return
	}
	if warning := batch.NameWarning(ctx, cluster.Find, b); warning != "" {
		a.warnf("%s", warning)
	}
}
