package dispatch

import (
	"context"
	"slices"

	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

// withdraw drops the stale tasks, but for those whose searches a live batch
// waits for. A worker that has one learns of it with its next beat.
func (d *Dispatcher) withdraw(ctx context.Context, live map[round]ledger.Batch) (bool, error) {
	stale := d.pick(func(e *entry) bool {
		_, ok := live[e.round]
		return !ok
	})
	if len(stale) == 0 {
		return false, nil
	}
	// The window was read before the batches were, so it may lack a task that waits for one of these.
	if err := d.sync(ctx); err != nil {
		return false, err
	}
	for _, e := range stale {
		if e.state == ledger.Waiting {
			d.remove(e.id)
		}
	}
	awaited := map[wire.TaskID]bool{}
	for _, e := range d.tasks {
		if e.state == ledger.Waiting {
			for _, key := range e.keys {
				awaited[d.searches[e.limits][key]] = true
			}
		}
	}
	ids := idsOf(slices.DeleteFunc(stale, func(e *entry) bool { return e.state == ledger.Queued && awaited[e.id] }))
	slices.Reverse(ids) // newest first, which is the end that Redis searches from
	return len(ids) > 0, d.drop(ctx, ids)
}

func (d *Dispatcher) drop(ctx context.Context, ids []wire.TaskID) error {
	for some := range slices.Chunk(ids, jobsPerTrip) {
		outcomes := make([]ledger.Outcome, len(some))
		for i, id := range some {
			outcomes[i].Task = id
		}
		if _, err := d.ledger.Replace(ctx, outcomes, nil); err != nil {
			return err
		}
		for _, id := range some {
			d.remove(id)
		}
		d.deadRows.Add(int64(len(some)))
		d.removeFromRedis(ctx, some)
	}
	return nil
}
