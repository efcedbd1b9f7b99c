package local

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/db/sqlitedb"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
)

// A file is the SQLite file as a [batch.Store]. It has no use for packs or lifetimes.
type file struct {
	batch.Watchers
	db     *sqlitedb.DB
	solver *solve.Solver

	reviewDue chan struct{} // a batch may have to be started or stopped

	mu      sync.Mutex
	runners map[batch.ID]*runner
}

// now is the time as the file keeps it.
func now() int64 { return time.Now().UnixMilli() }

func (f *file) Record(ctx context.Context, id batch.ID) (batch.Record, error) {
	return f.record(ctx, f.db.Reader, id)
}

func (f *file) Records(ctx context.Context) ([]batch.Record, error) {
	return f.records(ctx, f.db.Reader, "ORDER BY created_at DESC, rowid DESC")
}

func (f *file) record(ctx context.Context, q querier, id batch.ID) (batch.Record, error) {
	records, err := f.records(ctx, q, "WHERE id = ?", id.String())
	if err != nil {
		return batch.Record{}, err
	}
	if len(records) == 0 {
		return batch.Record{}, batch.ErrNotFound
	}
	return records[0], nil
}

func (f *file) records(ctx context.Context, q querier, clause string, args ...any) ([]batch.Record, error) {
	records, err := queryAll(ctx, q, f.scanRecord, `
		SELECT id, name, max_moves, timeout_ns, files IS NOT NULL, cancelled, round, total, finished, memo_hits, invalid, gave_up,
			created_at, iif(state IN ('done', 'cancelled'), changed_at, NULL)
		FROM batches `+clause, args...)
	return records, f.db.Fail("read", err)
}

func (f *file) scanRecord(rows *sql.Rows, r *batch.Record) error {
	var (
		id      string
		created int64
		ended   sql.NullInt64
	)
	err := rows.Scan(&id, &r.Name, &r.Limits.MaxMoves, &r.Limits.Timeout, &r.Sealed, &r.Cancelled, &r.Round,
		&r.Total, &r.Finished, &r.MemoHits, &r.Invalid, &r.GaveUp, &created, &ended)
	if err != nil {
		return err
	}
	r.Pack = 1
	r.Created = time.UnixMilli(created)
	if ended.Valid {
		r.Ended = new(time.UnixMilli(ended.Int64))
	}
	r.ID, err = batch.ParseID(id)
	if running := f.runnerOf(r.ID); running != nil {
		reading := running.saved.Read(time.Now())
		r.Recent = reading.Count
		r.Lately = reading.Span
		r.Stalled = reading.Stalled
	}
	return err
}

func (f *file) Input(ctx context.Context, id batch.ID) (wire.Input, error) {
	var data []byte
	if err := f.queryRow(ctx, "SELECT files FROM batches WHERE id = ?", []any{id.String()}, &data); err != nil {
		return wire.Input{}, err
	}
	input, err := wire.DecodeInput(data)
	return input, f.db.Fail("read", err)
}

func (f *file) Failures(ctx context.Context, id batch.ID, most int) ([]batch.Failure, error) {
	scan := func(rows *sql.Rows, f *batch.Failure) error { return rows.Scan(&f.Reason, &f.Cases, &f.First) }
	failures, err := queryAll(ctx, f.db.Reader, scan, `
		SELECT failure.value, count(*), min(CAST(failure.key AS INTEGER)) FROM sheets, json_each(sheets.failures) AS failure
		WHERE batch = ? GROUP BY 1 ORDER BY 2 DESC, 3 LIMIT ?`, id.String(), most)
	return failures, f.db.Fail("read", err)
}

func (f *file) Cancel(ctx context.Context, id batch.ID) error {
	defer f.requestReview()
	return f.write(ctx, id, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "UPDATE batches SET cancelled = 1, changed_at = ? WHERE id = ? AND state IN ('loading', 'running')", now(), id.String())
		return err
	})
}

func (f *file) Reopen(ctx context.Context, id batch.ID, timeout *time.Duration) (pending int64, err error) {
	defer f.requestReview()
	err = f.write(ctx, id, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `
			UPDATE sheets SET pending = pending + (SELECT count(*) FROM json_each(failures)), failures = NULL
			WHERE batch = ? AND failures IS NOT NULL`, id.String())
		if err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, `
			UPDATE batches SET cancelled = 0, finished = finished - gave_up, gave_up = 0,
				round = round + 1, round_at = ?, timeout_ns = coalesce(?, timeout_ns)
			WHERE id = ? RETURNING total - finished`, now(), timeout, id.String()).Scan(&pending)
	})
	return pending, err
}

func (f *file) Delete(ctx context.Context, id batch.ID) error {
	defer f.requestReview()
	return f.write(ctx, id, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, "DELETE FROM batches WHERE id = ? RETURNING id", id.String()).Scan(new(string))
	})
}

func (f *file) requestReview() {
	select {
	case f.reviewDue <- struct{}{}:
	default:
	}
}

// write changes a batch in one transaction, and then wakes those who watch it.
func (f *file) write(ctx context.Context, id batch.ID, change func(*sql.Tx) error) error {
	defer f.Signal(id)
	return f.fail("write to", f.db.Write(ctx, change))
}

func (f *file) queryRow(ctx context.Context, query string, args []any, into ...any) error {
	return f.fail("read", f.db.Reader.QueryRowContext(ctx, query, args...).Scan(into...))
}

// fail takes a missing row for a missing batch, and names the file in any other error.
func (f *file) fail(step string, err error) error {
	if errors.Is(err, sql.ErrNoRows) || errors.Is(err, batch.ErrNotFound) {
		return batch.ErrNotFound
	}
	return f.db.Fail(step, err)
}

// A querier is a connection or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func queryAll[T any](ctx context.Context, q querier, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var item T
		if err := scan(rows, &item); err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, rows.Err()
}
