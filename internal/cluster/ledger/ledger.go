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
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/outage"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/store/postgres"
)

// A Ledger is safe for concurrent use.
type Ledger struct {
	Installation string // names the queue
	Memo         store.Memo
	Outages      *outage.Monitor

	db           pgdb.DB
	log          *slog.Logger
	listener     listener
	cannotVacuum sync.Once
}

// Open connects and checks the schema. Outages are reported to log.
func Open(ctx context.Context, url string, role pgdb.Role, log *slog.Logger) (*Ledger, error) {
	db, err := pgdb.Open(ctx, url, role)
	if err != nil {
		return nil, err
	}
	l := &Ledger{db: db, Memo: postgres.New(db.Pool), Outages: outage.NewMonitor("Postgres", log), log: log}
	if err := l.queryRow(ctx, "read the installation's ID", `SELECT installation_id()`, nil, &l.Installation); err != nil {
		db.Pool.Close()
		return nil, err
	}
	return l, nil
}

// Close waits for calls under way.
func (l *Ledger) Close() {
	l.listener.close()
	l.db.Pool.Close()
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

// queryRow scans a statement's only row. No row is [batch.ErrNotFound].
func (l *Ledger) queryRow(ctx context.Context, step, sql string, args []any, into ...any) error {
	return wrap(step, l.db.Scan(ctx, sql, args, into...))
}

// exec reports whether a statement changed any row.
func (l *Ledger) exec(ctx context.Context, step, sql string, args ...any) (changed bool, err error) {
	rows, err := l.db.Exec(ctx, sql, args...)
	return rows > 0, wrap(step, err)
}

func query[T any](ctx context.Context, l *Ledger, step string, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	all, err := pgdb.Collect(ctx, l.db, scan, sql, args...)
	return all, wrap(step, err)
}

// wrap names the step that failed. A missing row is [batch.ErrNotFound].
func wrap(step string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, pgx.ErrNoRows):
		return batch.ErrNotFound
	}
	return fmt.Errorf("%s: %w", step, err)
}
