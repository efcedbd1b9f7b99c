package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/scheduler"
)

// workFlags go on a command that can have a cluster do its work.
type workFlags struct {
	on, detach bool
	clusterFlags
	submitFlags
}

func (f *workFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.on, "cluster", false, "have the cluster do the work; the workers' flags size the searches")
	f.clusterFlags.register(cmd)
	f.submitFlags.register(cmd)
}

func (f *workFlags) registerDetach(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.detach, "detach", false, "with --cluster, print the batch's ID and return; collect writes the output")
	commandLineOnly(cmd.Flags(), "detach")
}

// checkWork refuses the flags that cannot be honoured, and warns of those that change nothing.
func (a *app) checkWork(cmd *cobra.Command, f *workFlags) error {
	switch {
	case f.detach && !f.on:
		return usagef("--detach goes with --cluster")
	case f.detach && onCommandLine(cmd, "output"):
		return usagef("--detach writes no output: give -o to collect")
	case f.on:
		a.warnOfNoEffect(cmd, "with --cluster, whose workers have their own settings and share one memo",
			"jobs", "memory", "kernel", "cache", "no-cache")
	default:
		a.warnOfNoEffect(cmd, "without --cluster", "redis", "postgres", "pack", "name")
	}
	return nil
}

// answerOnCluster is enqueue and then, unless it is to detach, collect.
func (a *app) answerOnCluster(ctx context.Context, f *workFlags, args []string, strict bool, options scheduler.SubmitOptions, output files.OutputOptions) error {
	if f.detach {
		return a.enqueue(ctx, &f.clusterFlags, args, strict, options)
	}
	in, out, err := a.openFiles(ctx, args, strict, output)
	if err != nil {
		return err
	}
	defer in.Close()
	defer out.Abort()
	cluster, err := f.open(ctx, a)
	if err != nil {
		return err
	}
	defer cluster.Close()

	meter := a.meterFor(in, options.Settings == nil)
	defer meter.Stop()
	options.Progress = func(cases, _ int64) { meter.SetNote(fmt.Sprintf("%d loaded", cases)) }
	b, err := a.submit(ctx, cluster, in, options)
	if err != nil {
		return err
	}
	meter.SetNote("")
	return a.leaveBatch(b, a.collectAnswers(ctx, cluster, b, out, meter, false))
}

// leaveBatch passes on the error that ends a command's wait, and says how to go on from there.
func (a *app) leaveBatch(b scheduler.Batch, err error) error {
	ended := errors.Is(err, errIncomplete) || errors.Is(err, scheduler.ErrNotFound) || errors.As(err, new(batch.SetError))
	if err != nil && !ended {
		fmt.Fprintf(a.stderr, "fangems: the batch goes on without this command; get its answers with: fangems collect %s\n", b.ID)
	}
	return err
}

// followBatch has the bar show the whole batch's progress, which runs ahead of what can be written.
func followBatch(b scheduler.Batch, meter *progress.Meter, noWait bool, beforeWait func(scheduler.Batch) error) scheduler.CollectOptions {
	meter.Set(b.Finished, b.MemoHits)
	return scheduler.CollectOptions{NoWait: noWait, BeforeWait: func(b scheduler.Batch) error {
		meter.Set(b.Finished, b.MemoHits)
		return beforeWait(b)
	}}
}
