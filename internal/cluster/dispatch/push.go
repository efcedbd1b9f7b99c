package dispatch

import (
	"context"

	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/wire"
)

// launch adds the successors of a recorded outcome to the window, and returns those to push.
func (d *Dispatcher) launch(r round, o ledger.Outcome) (queued []wire.Task) {
	for _, s := range o.Successors {
		d.add(r, s.State, s.Task)
		if s.State == ledger.Queued {
			queued = append(queued, s.Task)
		}
	}
	return queued
}

// push queues tasks. Failing costs only time, since the audit replaces whatever Redis lacks.
func (d *Dispatcher) push(ctx context.Context, tasks []wire.Task) {
	if len(tasks) == 0 {
		return
	}
	err := d.queue.Push(ctx, tasks)
	d.pushFailed = err != nil
	if ctx.Err() == nil {
		d.queue.Outages.Note("push", err)
	}
}

// promote moves tasks to the front of the queue. Failing costs only their place.
func (d *Dispatcher) promote(ctx context.Context, ids []wire.TaskID) {
	if d.pushFailed {
		return
	}
	if err := d.queue.Promote(ctx, ids); err != nil {
		d.log.Debug("urgent tasks stay where they are in the queue", "error", err)
	}
}

// removeFromRedis may fail at little cost. The next audit finds an active task
// again, and a pending one is only a search that nobody needs.
func (d *Dispatcher) removeFromRedis(ctx context.Context, ids []wire.TaskID) {
	if err := d.queue.Remove(ctx, ids); err != nil {
		d.log.Debug("unwanted tasks stay in Redis", "error", err)
	}
}
