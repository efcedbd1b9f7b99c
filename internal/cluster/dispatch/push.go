package dispatch

import (
	"context"
	"time"

	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

// stopGrace is how long a push may go on after the dispatcher is told to stop.
// The tasks of a push that is cut short are missing until an audit replaces them.
const stopGrace = 2 * time.Second

// withGrace returns a context that ends stopGrace after ctx.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	extended, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, cancel) })
	return extended, func() {
		stop()
		cancel()
	}
}

// launch adds the successors of a recorded outcome to the window, and returns those to push.
func (d *Dispatcher) launch(r round, o ledger.Outcome) (queued []wire.Task) {
	for _, s := range o.Successors {
		d.add(r, s)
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
	pushing, cancel := withGrace(ctx)
	defer cancel()
	err := d.queue.Push(pushing, tasks)
	d.pushFailed = err != nil
	if ctx.Err() == nil {
		d.queue.Outages.Note("push", err)
	}
}

// removeFromRedis may fail at little cost. The next audit finds an active task
// again, and a pending one is only a search that nobody needs.
func (d *Dispatcher) removeFromRedis(ctx context.Context, ids []wire.TaskID) {
	if err := d.queue.Remove(ctx, ids); err != nil {
		d.log.Debug("unwanted tasks stay in Redis", "error", err)
	}
}
