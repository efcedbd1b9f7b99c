package scheduler

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fangems/fangems/internal/cluster/ledger"
)

// Cancel stops a batch, and those of its searches that no other batch needs.
// It keeps the answers so far, and changes nothing in a batch that has ended.
func (c *Cluster) Cancel(ctx context.Context, id string) (Batch, error) {
	row, err := c.find(ctx, id)
	if err != nil {
		return Batch{}, err
	}
	if err := c.ledger.Cancel(ctx, row.ID); err != nil {
		return Batch{}, err
	}
	c.withdraw(ctx, row)
	return c.Batch(ctx, id)
}

// RetryOptions change a batch for [Cluster.Retry].
type RetryOptions struct {
	Timeout *time.Duration // for one board, where 0 means none; nil keeps the batch's
}

// Retry searches a batch's given-up cases again, and resumes it if it was
// cancelled. It returns the number of cases that are now to be searched, which
// is 0 if there was nothing to retry. It fails with [ErrLoading] for a batch
// that was never loaded whole.
func (c *Cluster) Retry(ctx context.Context, id string, options RetryOptions) (int64, error) {
	if options.Timeout != nil && *options.Timeout < 0 {
		return 0, errors.New("a timeout cannot be negative")
	}
	row, err := c.find(ctx, id)
	if err != nil {
		return 0, err
	}
	if !row.Sealed {
		return 0, about(id, ErrLoading)
	}
	return c.ledger.Reopen(ctx, row.ID, options.Timeout)
}

// Delete cancels a batch and forgets it. The memo keeps what it proved.
func (c *Cluster) Delete(ctx context.Context, id string) error {
	row, err := c.find(ctx, id)
	if err != nil {
		return err
	}
	if err := c.ledger.Delete(ctx, row.ID); err != nil {
		return about(id, err)
	}
	c.withdraw(ctx, row)
	return nil
}

// DeleteOlderThan forgets the batches that ended at least so long ago, and returns how many.
func (c *Cluster) DeleteOlderThan(ctx context.Context, age time.Duration) (int64, error) {
	return c.ledger.DeleteEnded(ctx, age)
}

// withdraw drops the tasks of a batch that has just been stopped, unless a
// dispatcher is up to do so. If it fails, the next one will.
func (c *Cluster) withdraw(ctx context.Context, was ledger.Batch) {
	if was.Ended != nil {
		return
	}
	workers, err := c.ledger.Workers(ctx, 2*ledger.BeatInterval)
	if err == nil && !slices.ContainsFunc(workers, func(w ledger.Worker) bool { return w.Dispatching }) {
		_ = c.dispatcher().Withdraw(ctx)
	}
}
