package work

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/queue"
)

// A job that outgrows a worker goes to a larger one through Postgres. In the
// queue it would go to whoever is idle, and that is the worker that it outgrew.

// largerWorkerLives reports whether another worker has more memory. Should it
// be wrong, the dispatcher puts the job back in the queue.
func (w *worker) largerWorkerLives(ctx context.Context) bool {
	var largest int64
	err := w.ledger.Retry(ctx, "hand over", func() (err error) {
		within := ledger.Lease
		if w.contact.steady() < ledger.Lease {
			within = time.Hour // others' silence may be an outage that has just ended
		}
		largest, err = w.ledger.LargestMemory(ctx, within)
		return err
	})
	return err == nil && largest > w.self.Memory
}

// offerClaims tells [worker.claimOutgrown] that there is something to claim.
func (w *worker) offerClaims() {
	select {
	case w.claimable <- struct{}{}:
	default:
	}
}

// claimOutgrown runs the jobs that have outgrown smaller workers, as many at once
// as it has slots. It returns when the worker is to stop and those have ended.
func (w *worker) claimOutgrown() {
	slots := int64(w.self.Slots)
	free := semaphore.NewWeighted(slots)
	for free.Acquire(w.taking, 1) == nil {
		delivery, ok := w.awaitClaim(w.taking)
		if !ok {
			free.Release(1)
			break
		}
		go func() {
			defer free.Release(1)
			handler{w}.Handle(delivery)
		}()
	}
	_ = free.Acquire(context.WithoutCancel(w.taking), slots) // fails only if its context ends
}

// awaitClaim returns the next task that the worker has claimed, or false once ctx has ended.
func (w *worker) awaitClaim(ctx context.Context) (queue.Delivery, bool) {
	for {
		select {
		case <-ctx.Done():
			return queue.Delivery{}, false
		case <-w.claimable:
		}
		id, payload, err := w.ledger.Claim(ctx, w.self)
		if err == nil {
			w.offerClaims() // there may be more
			d := queue.Delivery{ID: id}
			d.Task, d.Err = wire.DecodeTask(payload)
			return d, true
		}
		if !errors.Is(err, batch.ErrNotFound) {
			w.log.Debug("could not claim a task; the next beat offers it again", "error", err)
		}
	}
}
