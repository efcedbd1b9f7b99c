package dispatch

import (
	"context"
	"errors"
	"slices"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

// A Primer pushes a batch's first window while it loads, so that its tasks
// wait in Redis even when no worker is up.
type Primer struct {
	dispatcher *Dispatcher
	batch      batch.ID
	pushed     int // tasks
}

// Prime returns a primer that takes over d.
func (d *Dispatcher) Prime(id batch.ID) *Primer {
	d.disordered = false
	return &Primer{dispatcher: d, batch: id}
}

// Push dispatches the pages so far, which may be the whole input. It reports
// whether the first window is complete.
func (p *Primer) Push(ctx context.Context, whole bool) (complete bool, err error) {
	d := p.dispatcher
	for {
		batches, _, err := d.survey(ctx)
		if err != nil {
			return false, err
		}
		i := slices.IndexFunc(batches, func(b ledger.Batch) bool { return b.ID == p.batch })
		if i < 0 {
			return false, batch.ErrNotFound
		}
		b := batches[i]
		if b.Dispatched == b.Total || b.Finished == b.Total {
			return false, nil
		}
		size, err := p.windowSize(ctx, b)
		if err != nil {
			return false, err
		}
		room := min(d.room(b, firstTasks), size-p.pushed)
		if room <= 0 {
			return true, nil
		}
		step, err := d.feed(ctx, b, room, whole)
		if err != nil || !step.moved {
			return false, err
		}
		d.order(ctx, batches)
		p.pushed += step.tasks
		if p.pushed >= size {
			return true, nil
		}
	}
}

// windowSize is small if a dispatcher is up to pack the rest of the batch.
func (p *Primer) windowSize(ctx context.Context, b ledger.Batch) (tasks int, err error) {
	if !b.AutoPack || b.Total <= trialTasks {
		return min(firstTasks, firstJobs/b.Pack), nil
	}
	_, err = p.dispatcher.ledger.Dispatcher(ctx)
	if errors.Is(err, batch.ErrNotFound) {
		return firstTasks, nil
	}
	return trialTasks, err
}
