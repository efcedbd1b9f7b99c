package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/fangems/fangems/scheduler"
)

// solveOnCluster is enqueue and then collect.
func (c *solveCommand) solveOnCluster(ctx context.Context, args []string) error {
	options := c.submit.options(c.input.Limits)
	outputOptions, err := c.output.options()
	if err != nil {
		return err
	}
	in, out, err := c.openFiles(ctx, args, c.input.strict, outputOptions)
	if err != nil {
		return err
	}
	defer in.Close()
	defer out.Abort()
	cluster, err := c.cluster.open(ctx, c.app)
	if err != nil {
		return err
	}
	defer cluster.Close()

	meter := c.meterFor(in, true)
	defer meter.Stop()
	options.Progress = func(cases, _ int64) { meter.SetNote(fmt.Sprintf("%d loaded", cases)) }
	batch, err := submit(ctx, cluster, in, options)
	if err != nil {
		return err
	}
	meter.SetNote("")
	c.warnOfUsedName(ctx, cluster, c.submit.name, batch)

	err = collect(ctx, cluster, batch, out, meter, scheduler.CollectOptions{})
	if err == nil {
		err = c.finish(out, batch.Files, meter)
	}
	if err != nil && !errors.Is(err, errIncomplete) && !errors.Is(err, scheduler.ErrNotFound) {
		fmt.Fprintf(c.stderr, "fangems: the batch goes on without this command; get its answers with: fangems collect %s\n", batch.ID)
	}
	return err
}
