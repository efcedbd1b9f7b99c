package scheduler

import (
	"context"
	"time"

	"github.com/fangems/fangems/internal/cluster/dispatch"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

// A Status describes a whole cluster.
type Status struct {
	Batches    []Batch  `json:"batches"`
	Workers    []Worker `json:"workers"`
	Queue      *Queue   `json:"queue,omitempty"`       // nil if it cannot be measured
	QueueError string   `json:"queue_error,omitempty"` // why not
	Bytes      Bytes    `json:"bytes"`
}

// Status gathers what the other methods report. It works while Redis is down.
func (c *Cluster) Status(ctx context.Context) (s Status, err error) {
	if queue, err := c.Queue(ctx); err != nil {
		s.QueueError = err.Error()
	} else {
		s.Queue = &queue
	}
	if s.Batches, err = c.Batches(ctx); err != nil {
		return Status{}, err
	}
	if s.Workers, err = c.Workers(ctx); err != nil {
		return Status{}, err
	}
	s.Bytes, err = c.Bytes(ctx)
	return s, err
}

// A Worker is a worker process, as of its last heartbeat.
type Worker struct {
	ID          string    `json:"id"`
	Host        string    `json:"host"`
	PID         int       `json:"pid"`
	Version     string    `json:"version"`
	Kernel      string    `json:"kernel"`
	Jobs        int       `json:"jobs"`      // searches that it can run at once
	Searching   int       `json:"searching"` // and is running
	Searched    int64     `json:"searched"`  // since it started
	Dispatching bool      `json:"dispatching"`
	Started     time.Time `json:"started"`
}

// Workers lists the live workers, oldest first.
func (c *Cluster) Workers(ctx context.Context) ([]Worker, error) {
	rows, err := c.ledger.Workers(ctx, ledger.Lease)
	workers := make([]Worker, len(rows))
	for i, w := range rows {
		workers[i] = Worker{ID: w.ID.String(), Host: w.Host, PID: w.PID, Version: w.Version, Kernel: w.Kernel,
			Jobs: w.Slots, Searching: w.Searching, Searched: w.Searched, Dispatching: w.Dispatching, Started: w.Started.UTC()}
	}
	return workers, err
}

// A Queue describes the tasks that wait in Redis, which are only a window on the work to do.
type Queue struct {
	Depth             int     `json:"depth"`
	OldestWaitSeconds float64 `json:"oldest_wait_seconds"`
}

// Queue measures the queue.
func (c *Cluster) Queue(ctx context.Context) (Queue, error) {
	if err := c.queue.Ping(ctx); err != nil {
		return Queue{}, err
	}
	depth, oldest, err := dispatch.Backlog(ctx, c.ledger, c.queue)
	return Queue{Depth: depth, OldestWaitSeconds: oldest.Seconds()}, err
}

// Bytes is the space that Postgres uses on disk.
type Bytes struct {
	Total   int64 `json:"total"`
	Memo    int64 `json:"memo"`
	Batches int64 `json:"batches"`
}

// Bytes measures the tables, without reading them.
func (c *Cluster) Bytes(ctx context.Context) (Bytes, error) {
	memo, batches, err := c.ledger.Bytes(ctx)
	return Bytes{Total: memo + batches, Memo: memo, Batches: batches}, err
}
