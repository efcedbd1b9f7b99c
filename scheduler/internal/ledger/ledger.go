// Package ledger is the scheduler's SQL: a cluster's batches, its tasks and its
// workers, as Postgres has them.
package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/db/pgdb"
)

// A Ledger is safe for concurrent use.
type Ledger struct {
	*cluster.Conn
	listener listener
}

// New uses a connection that the caller closes, after [Ledger.StopListening].
func New(conn *cluster.Conn) *Ledger { return &Ledger{Conn: conn} }

// Bytes is the space that the tables take on disk.
func (l *Ledger) Bytes(ctx context.Context) (b batch.Bytes, err error) {
	err = l.queryRow(ctx, "measure the tables", `
		SELECT pg_total_relation_size('memo'), sum(pg_total_relation_size(name))::bigint
		FROM unnest('{batches,pages,answers,failures,tasks,settings,parts}'::regclass[]) AS name`, nil, &b.Memo, &b.Batches)
	b.Total = b.Memo + b.Batches
	return b, err
}

// queryRow scans a statement's only row. No row is [batch.ErrNotFound].
func (l *Ledger) queryRow(ctx context.Context, step, sql string, args []any, into ...any) error {
	return cluster.Failed(step, l.DB.Scan(ctx, sql, args, into...))
}

// exec returns the number of rows that a statement changed.
func (l *Ledger) exec(ctx context.Context, step, sql string, args ...any) (int64, error) {
	rows, err := l.DB.Exec(ctx, sql, args...)
	return rows, cluster.Failed(step, err)
}

func query[T any](ctx context.Context, l *Ledger, step string, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	all, err := pgdb.Collect(ctx, l.DB, scan, sql, args...)
	return all, cluster.Failed(step, err)
}
