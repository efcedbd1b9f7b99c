// Package scheduler submits batches of boards to a cluster, and collects their
// answers in order. Package worker runs the searches.
//
// Postgres is the truth and Redis only carries tasks. Once [Cluster.Submit] has
// returned, the batch finishes whatever dies, as long as some worker runs.
package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"

	"github.com/fangems/fangems/internal/cluster/dispatch"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/queue"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/store"
)

// Errors about a batch wrap these.
var (
	// ErrNotFound means that no batch has that ID.
	ErrNotFound = ledger.ErrNotFound
	// ErrLoading means that the batch's input is not all in, and may never be.
	ErrLoading = errors.New("its input has not been loaded whole")
)

// Config says where a cluster is. The zero Config means the servers of docker-compose.yml.
type Config struct {
	Redis    string       // a redis://, rediss:// or unix:// URL
	Postgres string       // anything that pgx accepts
	Logger   *slog.Logger // for warnings and outages; nil means [slog.Default]
}

// A Cluster is a connection to one installation. It is safe for concurrent
// use. None of its errors holds a password.
type Cluster struct {
	ledger       *ledger.Ledger
	queue        *queue.Queue
	log          *slog.Logger
	redisChecked atomic.Bool
}

// Open connects to Postgres, whose schema must be up to date (see
// [github.com/fangems/fangems/store/postgres.Migrate]). Redis is not
// tried until it is needed, so answers can be collected while it is down.
func Open(ctx context.Context, config Config) (*Cluster, error) {
	log := cmp.Or(config.Logger, slog.Default())
	options, err := queue.ParseURL(config.Redis)
	if err != nil {
		return nil, err
	}
	l, err := ledger.Open(ctx, config.Postgres, pgdb.Client, log)
	if err != nil {
		return nil, err
	}
	return &Cluster{ledger: l, queue: queue.New(options, l.Installation, log), log: log}, nil
}

// Close closes the connections. Batches go on without them.
func (c *Cluster) Close() {
	c.queue.Close()
	c.ledger.Close()
}

// Memo returns the memo that the cluster shares.
func (c *Cluster) Memo() store.Memo { return c.ledger.Memo }

// Ping checks that Postgres and Redis both answer. Its first success also logs
// a warning if Redis may evict tasks.
func (c *Cluster) Ping(ctx context.Context) error {
	if err := c.ledger.Ping(ctx); err != nil {
		return err
	}
	if c.redisChecked.Load() {
		return c.queue.Ping(ctx)
	}
	err := c.queue.Check(ctx)
	c.redisChecked.Store(err == nil)
	return err
}

func (c *Cluster) dispatcher() *dispatch.Dispatcher { return dispatch.New(c.ledger, c.queue, c.log) }

// about names the batch in an error that is about it rather than about a service.
func about(id string, err error) error {
	if errors.Is(err, ErrNotFound) || errors.Is(err, ErrLoading) {
		return fmt.Errorf("batch %.40q: %w", id, err)
	}
	return err
}
