// Package cluster keeps batches in Postgres and sends their jobs through Redis.
//
// Its [Client] is what enqueuers, collectors and the server use. Below it are
// the ledger in Postgres, the queue in Redis, the dispatcher between them, and
// the worker (package work).
package cluster

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster/dispatch"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/queue"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/store"
)

// A Client is a connection to one installation. The public scheduler.Cluster
// documents its methods.
type Client struct {
	*batch.Service

	ledger       *ledger.Ledger
	queue        *queue.Queue
	log          *slog.Logger
	redisChecked atomic.Bool
}

// Open connects to Postgres, and leaves Redis until it is needed. A nil log means the default.
func Open(ctx context.Context, redisURL, postgresURL string, log *slog.Logger) (*Client, error) {
	log = cmp.Or(log, slog.Default())
	options, err := queue.ParseURL(redisURL)
	if err != nil {
		return nil, err
	}
	l, err := ledger.Open(ctx, postgresURL, pgdb.Client, log)
	if err != nil {
		return nil, err
	}
	c := &Client{ledger: l, queue: queue.New(options, l.Installation, log), log: log}
	c.Service = batch.NewService(c.store())
	return c, nil
}

// Close closes the connections.
func (c *Client) Close() {
	c.queue.Close()
	c.ledger.Close()
}

// Mode is "cluster".
func (*Client) Mode() string { return "cluster" }

// Memo returns the memo that the cluster shares.
func (c *Client) Memo() store.Memo { return c.ledger.Memo }

// Ping checks that Postgres and Redis would take a batch. Its first success
// also warns of a Redis that may evict tasks, or that is not the dispatcher's.
func (c *Client) Ping(ctx context.Context) error {
	if err := c.ledger.CheckWritable(ctx); err != nil {
		return err
	}
	if !c.redisChecked.Load() {
		return c.checkRedis(ctx)
	}
	// Tasks that find Redis full are pushed again once workers have made room.
	if err := c.queue.Probe(ctx); !errors.Is(err, queue.ErrFull) {
		return err
	}
	return nil
}

func (c *Client) checkRedis(ctx context.Context) error {
	if err := c.queue.Check(ctx); err != nil {
		return err
	}
	c.redisChecked.Store(true)
	if err := dispatch.CheckSameRedis(ctx, c.ledger, c.queue); err != nil {
		c.log.Warn("batches will start late", "error", err)
	}
	return nil
}

// DeleteOlderThan forgets the batches that ended at least so long ago.
func (c *Client) DeleteOlderThan(ctx context.Context, age time.Duration) (int64, error) {
	return c.ledger.DeleteEnded(ctx, age)
}

func (c *Client) dispatcher() *dispatch.Dispatcher { return dispatch.New(c.ledger, c.queue, c.log) }
