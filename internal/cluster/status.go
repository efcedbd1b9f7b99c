package cluster

import (
	"context"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster/dispatch"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

// Status gathers what the other methods report. It works while Redis is down.
func (c *Client) Status(ctx context.Context) (s batch.Status, err error) {
	if queue, err := c.Queue(ctx); err != nil {
		s.QueueError = err.Error()
	} else {
		s.Queue = &queue
		s.Warnings = appendWarning(s.Warnings, dispatch.CheckSameRedis(ctx, c.ledger, c.queue))
	}
	s.Warnings = appendWarning(s.Warnings, c.ledger.CheckWritable(ctx))
	s.Batches, err = c.Batches(ctx)
	if err != nil {
		return batch.Status{}, err
	}
	s.Workers, err = c.Workers(ctx)
	if err != nil {
		return batch.Status{}, err
	}
	s.Bytes, err = c.Bytes(ctx)
	return s, err
}

func appendWarning(warnings []string, err error) []string {
	if err == nil {
		return warnings
	}
	return append(warnings, err.Error())
}

// Workers lists the live workers, oldest first.
func (c *Client) Workers(ctx context.Context) ([]batch.Worker, error) {
	rows, err := c.ledger.Workers(ctx, ledger.Lease)
	workers := make([]batch.Worker, len(rows))
	for i, w := range rows {
		workers[i] = batch.Worker{
			ID: w.ID.String(), Host: w.Host, PID: w.PID, Version: w.Version, Kernel: w.Kernel, Started: w.Started.UTC(),
			Jobs: w.Slots, Memory: w.Memory, Searching: w.Searching, Searched: w.Searched, Dispatching: w.Dispatching,
			Redis: w.Redis, Trouble: w.Trouble,
		}
	}
	return workers, err
}

// Queue measures the queue.
func (c *Client) Queue(ctx context.Context) (batch.Queue, error) {
	depth, oldest, err := dispatch.Backlog(ctx, c.ledger, c.queue)
	return batch.Queue{Depth: depth, OldestWaitSeconds: oldest.Seconds()}, err
}

// Bytes measures the tables, without reading them.
func (c *Client) Bytes(ctx context.Context) (batch.Bytes, error) {
	memo, batches, err := c.ledger.Bytes(ctx)
	return batch.Bytes{Total: memo + batches, Memo: memo, Batches: batches}, err
}
