// Package ledger is the cluster's truth: its batches, tasks and workers in Postgres.
//
// Every change is a single statement. A process that freezes or loses its link
// therefore holds no lock, and a change either happened whole or not at all.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/outage"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/store/postgres"
)

// callTimeout limits each call that does a bounded amount of work, so that a
// link that drops packets in silence is noticed.
const callTimeout = 8 * time.Second

// installationID is the SQL for [Ledger.Installation].
const installationID = `(SELECT CASE WHEN home = address_of(tableoid) THEN id ELSE left(md5(id || address_of(tableoid)), 16) END FROM installation)`

// A Ledger is safe for concurrent use.
type Ledger struct {
	Installation string // names the queue
	Memo         store.Memo
	Outages      *outage.Monitor

	pool     *pgxpool.Pool
	log      *slog.Logger
	listener listener
}

// Open connects and checks the schema. Outages are reported to log.
func Open(ctx context.Context, url string, role pgdb.Role, log *slog.Logger) (*Ledger, error) {
	pool, err := pgdb.Open(ctx, url, role)
	if err != nil {
		return nil, err
	}
	l := &Ledger{pool: pool, Memo: postgres.New(pool), Outages: outage.NewMonitor("Postgres", log), log: log}
	if err := l.queryRow(ctx, "read the installation's ID", `SELECT `+installationID, nil, &l.Installation); err != nil {
		pool.Close()
		return nil, err
	}
	return l, nil
}

// Close waits for calls under way.
func (l *Ledger) Close() {
	l.listener.close()
	l.pool.Close()
}

// MayPass reports whether an error of the ledger is worth another try.
func MayPass(err error) bool {
	for _, lasting := range [...]error{batch.ErrNotFound, wire.ErrDamaged, wire.ErrTooNew, pgdb.ErrSchema} {
		if errors.Is(err, lasting) {
			return false
		}
	}
	return pgdb.MayPass(err)
}

// Retry repeats an activity for as long as Postgres is out.
func (l *Ledger) Retry(ctx context.Context, activity string, try func() error) error {
	return l.Outages.Retry(ctx, activity, MayPass, try)
}

// Ping checks that Postgres answers, with the schema that this program knows.
func (l *Ledger) Ping(ctx context.Context) error {
	var version int64
	if err := l.queryRow(ctx, "reach Postgres", pgdb.VersionQuery, nil, &version); err != nil {
		return err
	}
	return pgdb.CheckVersion(version)
}

// CheckWritable is [Ledger.Ping], but fails with [pgdb.ErrReadOnly] while Postgres takes no writes.
func (l *Ledger) CheckWritable(ctx context.Context) error {
	var (
		version  int64
		readOnly bool
	)
	err := l.queryRow(ctx, "reach Postgres", `SELECT (`+pgdb.VersionQuery+`), current_setting('transaction_read_only')::boolean`,
		nil, &version, &readOnly)
	switch {
	case err != nil:
		return err
	case readOnly:
		return pgdb.ErrReadOnly
	}
	return pgdb.CheckVersion(version)
}

// Bytes is the space on disk of the memo, and of everything else.
func (l *Ledger) Bytes(ctx context.Context) (memo, batches int64, err error) {
	err = l.queryRow(ctx, "measure the tables", `
		SELECT pg_total_relation_size('memo'), sum(pg_total_relation_size(name))::bigint
		FROM unnest('{batches,pages,answers,failures,tasks}'::regclass[]) AS name`, nil, &memo, &batches)
	return memo, batches, err
}

// Lookup asks the memo, within callTimeout.
func (l *Ledger) Lookup(ctx context.Context, keys []engine.Key) (results []engine.Result, err error) {
	err = l.bounded(ctx, func(ctx context.Context) error {
		results, err = l.Memo.Lookup(ctx, keys)
		return err
	})
	return results, err
}

// Remember saves to the memo, within callTimeout.
func (l *Ledger) Remember(ctx context.Context, entries []store.Entry) error {
	return l.bounded(ctx, func(ctx context.Context) error {
		_, err := l.Memo.Save(ctx, entries)
		return err
	})
}

func (l *Ledger) bounded(ctx context.Context, call func(context.Context) error) error {
	timed, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err := call(timed)
	if err != nil && errors.Is(timed.Err(), context.DeadlineExceeded) {
		l.pool.Reset() // the other connections share the link, and each would cost another wait
	}
	return err
}

// queryRow scans a statement's only row. No row is [batch.ErrNotFound].
func (l *Ledger) queryRow(ctx context.Context, step, sql string, args []any, into ...any) error {
	err := l.bounded(ctx, func(ctx context.Context) error { return l.pool.QueryRow(ctx, sql, args...).Scan(into...) })
	if errors.Is(err, pgx.ErrNoRows) {
		return batch.ErrNotFound
	}
	return wrap(step, err)
}

// exec reports whether a statement changed any row.
func (l *Ledger) exec(ctx context.Context, step, sql string, args ...any) (changed bool, err error) {
	err = l.bounded(ctx, func(ctx context.Context) error {
		tag, err := l.pool.Exec(ctx, sql, args...)
		changed = tag.RowsAffected() > 0
		return err
	})
	return changed, wrap(step, err)
}

func query[T any](ctx context.Context, l *Ledger, step string, scan pgx.RowToFunc[T], sql string, args ...any) (all []T, err error) {
	err = l.bounded(ctx, func(ctx context.Context) error {
		rows, _ := l.pool.Query(ctx, sql, args...) // the rows carry the error
		all, err = pgx.CollectRows(rows, scan)
		return err
	})
	return all, wrap(step, err)
}

func wrap(step string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", step, err)
}
