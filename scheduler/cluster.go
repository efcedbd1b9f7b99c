// Package scheduler submits batches of boards to a cluster, and collects their
// answers in order. Package worker runs the searches.
//
// Postgres is the truth and Redis only carries tasks. Once [Cluster.Submit] has
// returned, the batch finishes whatever dies, as long as some worker runs.
package scheduler

import (
	"context"
	"iter"
	"log/slog"
	"math"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/cluster"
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
type Cluster struct{ client *cluster.Client }

// Open connects to Postgres, whose schema must be up to date (see
// [github.com/fangems/fangems/store/postgres.Migrate]). Redis is not
// tried until it is needed, so answers can be collected while it is down.
func Open(ctx context.Context, config Config) (*Cluster, error) {
	client, err := cluster.Open(ctx, config.Redis, config.Postgres, config.Logger)
	if err != nil {
		return nil, err
	}
	return &Cluster{client: client}, nil
}

// Close closes the connections. Batches go on without them.
func (c *Cluster) Close() { c.client.Close() }

// Memo returns the memo that the cluster shares.
func (c *Cluster) Memo() store.Memo { return c.client.Memo() }

// Ping checks that Postgres and Redis would take a batch. Its first success also
// logs a warning if Redis may evict tasks, or is not the one that the workers use.
func (c *Cluster) Ping(ctx context.Context) error { return c.client.Ping(ctx) }

// Submit streams cases into a new batch, and returns once the batch needs
// nothing more of this process. Workers start on it while it loads. After an
// error there is no batch. A call of cases.Next that blocks must end with ctx.
func (c *Cluster) Submit(ctx context.Context, cases corpus.Cases, options SubmitOptions) (Batch, error) {
	return c.client.Submit(ctx, cases, options)
}

// Collect yields a batch's answers in order, each as soon as all before it are
// there. The unfinished cases of a cancelled batch are pending. An error is the
// last thing yielded: it wraps [ErrLoading] if the input's end is not there and
// cannot be waited for.
//
// While it waits it rides out any outage of Postgres, and logs a warning when no
// worker is up. It changes nothing, so it can be stopped and run again.
func (c *Cluster) Collect(ctx context.Context, id string, options CollectOptions) iter.Seq2[corpus.Answer, error] {
	return c.client.Collect(ctx, id, options)
}

// Outlines yields an outline of every case so far, in order, without waiting.
// It reads no board, so it is much cheaper than [Cluster.Collect]. An error is
// the last thing yielded.
func (c *Cluster) Outlines(ctx context.Context, id string) iter.Seq2[Outline, error] {
	return c.client.Outlines(ctx, id)
}

// Pick returns the answers at some positions, in the order given, without waiting.
func (c *Cluster) Pick(ctx context.Context, id string, positions []int64) ([]corpus.Answer, error) {
	return c.client.Pick(ctx, id, positions, math.MaxInt)
}

// Batch describes one batch.
func (c *Cluster) Batch(ctx context.Context, id string) (Batch, error) {
	return c.client.Batch(ctx, id)
}

// Find returns the ID of the batch that has some text as its ID, or else as its
// name. It fails if several batches have that name, and with [ErrNotFound] if none has.
func (c *Cluster) Find(ctx context.Context, idOrName string) (string, error) {
	return c.client.Find(ctx, idOrName)
}

// Batches describes every batch that has no lifetime, newest first.
func (c *Cluster) Batches(ctx context.Context) ([]Batch, error) { return c.client.Batches(ctx) }

// Cancel stops a batch, and those of its searches that no other batch needs.
// It keeps the answers so far, and changes nothing in a batch that has ended.
func (c *Cluster) Cancel(ctx context.Context, id string) (Batch, error) {
	return c.client.Cancel(ctx, id)
}

// Retry searches a batch's given-up cases again, and resumes it if it was
// cancelled. It returns the number of cases that are now to be searched, which
// is 0 if there was nothing to retry. It fails with [ErrLoading] for a batch
// that was never loaded whole.
func (c *Cluster) Retry(ctx context.Context, id string, options RetryOptions) (int64, error) {
	return c.client.Retry(ctx, id, options)
}

// Delete cancels a batch and forgets it. The memo keeps what it proved.
func (c *Cluster) Delete(ctx context.Context, id string) error { return c.client.Delete(ctx, id) }

// DeleteOlderThan forgets the batches that ended at least so long ago, and returns how many.
func (c *Cluster) DeleteOlderThan(ctx context.Context, age time.Duration) (int64, error) {
	return c.client.DeleteOlderThan(ctx, age)
}

// Status gathers what the other methods report. It works while Redis is down.
func (c *Cluster) Status(ctx context.Context) (Status, error) { return c.client.Status(ctx) }

// Workers lists the live workers, oldest first.
func (c *Cluster) Workers(ctx context.Context) ([]Worker, error) { return c.client.Workers(ctx) }

// Queue measures the queue.
func (c *Cluster) Queue(ctx context.Context) (Queue, error) { return c.client.Queue(ctx) }

// Bytes measures the tables, without reading them.
func (c *Cluster) Bytes(ctx context.Context) (Bytes, error) { return c.client.Bytes(ctx) }
