package dispatch

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

const (
	auditInterval = time.Second
	// inTransit is how long a sound task may be neither in Redis nor named in a
	// beat: it is being pushed, or a worker has just taken it.
	inTransit = 1500 * time.Millisecond
)

// audit finds the queued tasks that are neither pending in Redis nor held by a
// live worker. Whatever the cause, a task is lost once every live worker has
// beaten without naming it, some time after it was first missed.
//
// steady is how long this process has been in unbroken touch with Postgres.
// Until that is a whole lease, others' silence may be the same outage.
func (d *Dispatcher) audit(ctx context.Context, steady time.Duration) (losses, error) {
	now := time.Now()
	workers, err := d.ledger.Workers(ctx, ledger.Lease)
	if err != nil {
		return losses{}, err
	}
	absent, err := d.notPending(ctx)
	if ctx.Err() != nil {
		return losses{}, ctx.Err()
	}
	d.queue.Outages.Note("audit", err)
	if err != nil {
		return losses{}, nil //nolint:nilerr // the rest of the dispatcher's work needs only Postgres
	}
	if d.total.tasks == 0 {
		d.queue.Outages.Note("push", nil)
	}

	lost := losses{taken: map[wire.TaskID]bool{}, alive: map[ledger.WorkerID]bool{}}
	var silence time.Duration
	d.slots = 0
	for _, w := range workers {
		lost.alive[w.ID] = true
		d.slots += w.Slots
		lost.largest = max(lost.largest, w.Memory)
		silence = max(silence, w.Silence)
		for _, id := range w.Held {
			delete(absent, id)
		}
	}
	if steady < ledger.Lease {
		lost.largest = 0
	}
	maps.DeleteFunc(d.missed, func(id wire.TaskID, _ time.Time) bool {
		_, still := absent[id]
		return !still
	})
	for id, taken := range absent {
		if since, before := d.missed[id]; !before {
			d.missed[id] = time.Now()
		} else if steady >= ledger.Lease && now.Sub(since) > inTransit+silence {
			lost.taken[id] = taken
		}
	}
	return lost, nil
}

// notPending lists the tasks that are queued or active but not pending, and
// says of each whether it is active.
func (d *Dispatcher) notPending(ctx context.Context) (map[wire.TaskID]bool, error) {
	contents, err := d.queue.Contents(ctx)
	if err != nil {
		return nil, err
	}
	var fresh, old []wire.TaskID
	for _, id := range contents.Pending {
		if e := d.tasks[id]; e != nil && time.Since(e.added) > inTransit {
			old = append(old, id)
		} else {
			fresh = append(fresh, id)
		}
	}
	intact, err := d.queue.Intact(ctx, old)
	if err != nil {
		return nil, err
	}
	absent := map[wire.TaskID]bool{}
	for id, e := range d.tasks {
		if e.state == ledger.Queued {
			absent[id] = false
		}
	}
	for _, id := range slices.Concat(fresh, intact) {
		delete(absent, id)
	}
	for _, id := range contents.Active {
		absent[id] = true
	}
	return absent, nil
}

// clearLost drops the lost tasks that are stale, and removes every lost task from Redis.
func (d *Dispatcher) clearLost(ctx context.Context, live map[round]ledger.Batch, lost losses) error {
	var stale []wire.TaskID
	for id := range lost.taken {
		if e := d.tasks[id]; e != nil {
			if _, ok := live[e.round]; !ok {
				stale = append(stale, id)
			}
		}
	}
	if err := d.drop(ctx, stale); err != nil {
		return err
	}
	d.removeFromRedis(ctx, slices.Collect(maps.Keys(lost.taken)))
	return nil
}
