package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/levels/generate"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/scheduler"
)

func (c *generateCommand) runOnCluster(ctx context.Context, request generate.Request, inputs []string, options corpus.WriteOptions) error {
	settings := &batch.Settings{Output: options, Set: &request}
	excluded, err := c.readExcluded(ctx, func(in *files.Input) (err error) {
		settings.Excluded, err = wire.PackCases(generate.Excludable(in.All()))
		return err
	})
	if err != nil {
		return err
	}
	to, err := c.console().OpenTarget(c.output.path, append(inputs, excluded...))
	if err != nil {
		return err
	}
	defer to.Abort()
	cluster, err := c.work.open(ctx, c.app)
	if err != nil {
		return err
	}
	defer cluster.Close()

	submit := c.work.options(solve.Limits{MaxMoves: request.MaxMoves, Timeout: request.Timeout})
	submit.Settings = settings
	submit.Name = cmp.Or(submit.Name, fmt.Sprintf("%d boards from seed %d", request.Total(), c.seed))
	b, err := cluster.Submit(ctx, batch.Blanks(request.Total()), submit)
	if err != nil {
		return err
	}
	c.warnOfUsedName(ctx, cluster, c.work.name, b)
	if c.work.detach {
		return c.printID(b)
	}
	return c.leaveBatch(b, c.collectSet(ctx, cluster, b, to, false))
}

// collectSet writes the set of a batch that generates.
func (a *app) collectSet(ctx context.Context, cluster *scheduler.Cluster, b scheduler.Batch, to *files.Target, noWait bool) error {
	size := batch.SetSize(b, noWait)
	w, err := a.newSetWriter(*b.Settings.Set, to, b.Settings.Output, size)
	if err != nil {
		return err
	}
	defer w.meter.Stop()
	options := followBatch(b, w.meter, noWait, func(b scheduler.Batch) error { return w.waiting(b.Finished-b.GaveUp, 0) })
	return w.finish(batch.CollectSet(ctx, cluster, b, options, w.write))
}
