// Package scheduler submits batches of boards to a cluster, dispatches their
// jobs, and collects their answers in order. Package worker runs the searches.
//
// Redis delivers a task, and Postgres decides who holds it. Once [Cluster.Submit]
// has returned, the batch finishes whatever dies, as long as some worker runs.
package scheduler

import (
	"context"
	"iter"
	"log/slog"
	"sync"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/scheduler/internal/ledger"
	"github.com/fangems/fangems/store"
)

// Config says where a cluster is. The zero Config means the servers of docker-compose.yml.
type Config struct {
	Redis    string       // a redis://, rediss://, unix:// or redis-sentinel:// URL
	Postgres string       // anything that pgx accepts
	Logger   *slog.Logger // for warnings and outages; nil means [slog.Default]
}

// A Cluster is a connection to one installation. It is safe for concurrent
// use. None of its errors holds a password.
type Cluster struct {
	ledger          *ledger.Ledger
	store           batchStore
	batches         *batch.Service
	evictionWarning sync.Once
}

// Open connects to Postgres, whose schema must be up to date (see
// [github.com/fangems/fangems/store/postgres.Migrate]). Redis is not
// tried until it is needed, so answers can be collected while it is down.
func Open(ctx context.Context, config Config) (*Cluster, error) {
	conn, err := cluster.Open(ctx, config.Redis, config.Postgres, pgdb.Client, config.Logger)
	if err != nil {
		return nil, err
	}
	c := &Cluster{ledger: ledger.New(conn)}
	c.store = batchStore{Ledger: c.ledger, ping: c.Ping}
	c.batches = batch.NewService(c.store)
	return c, nil
}

// Close closes the connections. Batches go on without them.
func (c *Cluster) Close() {
	c.ledger.StopListening()
	c.ledger.Close()
}

// Mode is "cluster".
func (*Cluster) Mode() string { return "cluster" }

// Memo returns the memo that the cluster shares.
func (c *Cluster) Memo() store.Memo { return c.ledger.Memo }

// Ping checks that Postgres and Redis would take a batch. Its first success also
// logs a warning if Redis may evict tasks.
func (c *Cluster) Ping(ctx context.Context) error {
	if err := c.ledger.DB.CheckWritable(ctx); err != nil {
		return err
	}
	if err := c.ledger.Queue.Check(ctx); err != nil {
		return err
	}
	c.evictionWarning.Do(func() { c.ledger.Queue.WarnOfEviction(ctx) })
	return nil
}

// Outlines yields an outline of every case so far, in order, without waiting.
// It reads no board, so it is much cheaper than [Cluster.Collect]. An error is
// the last thing yielded.
func (c *Cluster) Outlines(ctx context.Context, id string) iter.Seq2[Outline, error] {
	return c.batches.Outlines(ctx, id)
}

// Pick returns the answers at some positions, in the order given, without
// waiting. It fails if their IDs and messages come to more than mostText bytes.
func (c *Cluster) Pick(ctx context.Context, id string, positions []int64, mostText int) ([]corpus.Answer, error) {
	return c.batches.Pick(ctx, id, positions, mostText)
}

// Batch describes one batch.
func (c *Cluster) Batch(ctx context.Context, id string) (Batch, error) {
	b, err := c.batches.Batch(ctx, id)
	if err != nil || b.Kind != wire.Analyze && b.Kind != wire.Generate {
		return b, err
	}
	number, _ := batch.ParseID(id) // it has just been found
	b.Settings, err = c.ledger.Settings(ctx, number, false)
	return b, err
}

// Find returns the ID of the batch that has some text as its ID, or else as its
// name. It fails if several batches have that name, and with [ErrNotFound] if none has.
func (c *Cluster) Find(ctx context.Context, idOrName string) (string, error) {
	return c.batches.Find(ctx, idOrName)
}

// Batches describes every batch that has no lifetime, newest first.
func (c *Cluster) Batches(ctx context.Context) ([]Batch, error) { return c.batches.Batches(ctx) }

// Cancel stops a batch, and those of its searches that no other batch needs.
// It keeps the answers so far, and changes nothing in a batch that has ended.
func (c *Cluster) Cancel(ctx context.Context, id string) (Batch, error) {
	return c.batches.Cancel(ctx, id)
}

// Retry searches a batch's given-up cases again, and resumes it if it was
// cancelled. It returns the number of cases that are now to be searched, which
// is 0 if there was nothing to retry. It fails with [ErrLoading] for a batch
// that was never loaded whole.
func (c *Cluster) Retry(ctx context.Context, id string, options RetryOptions) (int64, error) {
	return c.batches.Retry(ctx, id, options)
}

// Delete cancels a batch and forgets it. The memo keeps what it proved.
func (c *Cluster) Delete(ctx context.Context, id string) error { return c.batches.Delete(ctx, id) }

// DeleteOlderThan forgets the batches that ended at least so long ago, and returns how many.
func (c *Cluster) DeleteOlderThan(ctx context.Context, age time.Duration) (int64, error) {
	return c.ledger.DeleteEnded(ctx, age)
}

// Workers lists the live workers, oldest first.
func (c *Cluster) Workers(ctx context.Context) ([]Worker, error) { return c.ledger.Workers(ctx) }

// Status describes the whole cluster. It works while Redis is down.
func (c *Cluster) Status(ctx context.Context) (s Status, err error) {
	s.Batches, err = c.Batches(ctx)
	if err != nil {
		return Status{}, err
	}
	s.Workers, err = c.Workers(ctx)
	if err != nil {
		return Status{}, err
	}
	s.Bytes, err = c.ledger.Bytes(ctx)
	if err != nil {
		return Status{}, err
	}
	if err := c.ledger.DB.CheckWritable(ctx); err != nil {
		s.Warnings = append(s.Warnings, err.Error())
	}
	if err := c.ledger.Queue.Check(ctx); err != nil {
		s.QueueError = err.Error()
		return s, nil
	}
	queue, err := c.ledger.Backlog(ctx)
	s.Queue = &queue
	return s, err
}
