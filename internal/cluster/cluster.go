// Package cluster is what the scheduler and the worker share: the connection to
// an installation, its queue, and the statement that replaces tasks.
//
// Redis delivers a task, and Postgres decides who holds it. A message is only an
// offer, so Redis may lose, repeat or delay any at the cost of a little time.
// Every change in Postgres is sent whole, so a process that freezes or loses
// its link holds no lock.
package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/db/redisdb"
	"github.com/fangems/fangems/internal/outage"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/store/postgres"
)

// Lease is how long a worker may go without a heartbeat. Then it is taken for
// dead: its claims are freed, and if it was the dispatcher, another takes over.
const Lease = 5 * time.Second

// PackTime is the longest that an automatic pack is meant to take. It grows with the
// slots, so that a cluster of any size starts no more tasks than its servers bear with ease.
func PackTime(slots int) time.Duration {
	const least, tasksPerSecond = 20 * time.Millisecond, 400
	return max(least, time.Duration(slots)*time.Second/tasksPerSecond)
}

// A WorkerID names one run of a worker process.
type WorkerID int64

func (id WorkerID) String() string { return fmt.Sprintf("%012x", int64(id)) }

// A Conn is a connection to one installation. It is safe for concurrent use.
type Conn struct {
	Installation string // names the queue
	DB           pgdb.DB
	Memo         store.Memo
	Queue        *Queue
	Outages      *outage.Monitor // of Postgres
	Log          *slog.Logger
}

// Open connects to Postgres and checks its schema. It leaves Redis until that
// is needed. A nil log means the default.
func Open(ctx context.Context, redisURL, postgresURL string, role pgdb.Role, log *slog.Logger) (*Conn, error) {
	log = cmp.Or(log, slog.Default())
	server, err := redisdb.ParseURL(redisURL)
	if err != nil {
		return nil, err
	}
	db, err := pgdb.Open(ctx, postgresURL, role)
	if err != nil {
		return nil, err
	}
	c := &Conn{DB: db, Memo: postgres.New(db.Pool), Outages: outage.NewMonitor("Postgres", log), Log: log}
	if err := db.Scan(ctx, `SELECT installation_id()`, nil, &c.Installation); err != nil {
		db.Pool.Close()
		return nil, Failed("read the installation's ID", err)
	}
	c.Queue = newQueue(server, c.Installation, log)
	return c, nil
}

// Close waits for calls under way.
func (c *Conn) Close() {
	c.Queue.close()
	c.DB.Pool.Close()
}

// Retry repeats an activity for as long as Postgres is out.
func (c *Conn) Retry(ctx context.Context, activity string, try func() error) error {
	return c.Outages.Retry(ctx, activity, MayPass, try)
}

// MayPass reports whether an error of a step in Postgres is worth another try.
func MayPass(err error) bool {
	for _, lasting := range [...]error{batch.ErrNotFound, wire.ErrDamaged, wire.ErrTooNew} {
		if errors.Is(err, lasting) {
			return false
		}
	}
	return pgdb.MayPass(err)
}

// Failed names the step in an error, if there is one. A missing row is [batch.ErrNotFound].
func Failed(step string, err error) error {
	switch {
	case err == nil || errors.Is(err, pgdb.ErrSchema):
		return err
	case errors.Is(err, pgx.ErrNoRows):
		return batch.ErrNotFound
	}
	return fmt.Errorf("%s: %w", step, err)
}

// Backlog measures the tasks that are on offer.
func (c *Conn) Backlog(ctx context.Context) (batch.Queue, error) {
	var (
		depth  int
		oldest time.Duration
	)
	err := c.DB.Scan(ctx, `SELECT count(*), greatest(now() - min(since), '0') FROM tasks WHERE state = 'offered'`, nil, &depth, &oldest)
	return batch.Queue{Depth: depth, OldestWaitSeconds: oldest.Seconds()}, Failed("measure the queue", err)
}

// Settings reads those of a batch that is not of the kind [wire.Solve].
func (c *Conn) Settings(ctx context.Context, id batch.ID, withExcluded bool) (*batch.Settings, error) {
	var (
		settings batch.Settings
		data     []byte
	)
	err := c.DB.Long().Scan(ctx, `SELECT data, CASE WHEN $2 THEN excluded END FROM settings WHERE batch = $1`,
		[]any{int64(id), withExcluded}, &data, &settings.Excluded)
	if err == nil && json.Unmarshal(data, &settings) != nil {
		err = wire.ErrDamaged
	}
	return &settings, Failed("read the batch's settings", err)
}
