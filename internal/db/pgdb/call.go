package pgdb

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// settings go before each statement, in its round trip and its transaction,
// since a session's own would be lost behind a pooler.
//
//   - A plan that a function or a foreign key made while a table was empty is
//     far too slow once it has filled.
//   - No query here runs long enough to repay compiling it.
//   - At the default random_page_cost, a bulk look-up reads a middling memo whole.
//   - A commit waits at least for the server's own disk, unless its statement
//     says that it need not.
//   - $1, unless it is empty, names the session while the statement runs.
const settings = `SELECT current_setting('transaction_read_only')::boolean,
	set_config('plan_cache_mode', 'force_custom_plan', true),
	set_config('jit', 'off', true),
	set_config('random_page_cost', '1.1', true),
	CASE WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'local', true) END,
	CASE WHEN $1 <> '' THEN set_config('application_name', $1, true) END`

// A DB runs statements, each in a transaction of its own and with a deadline.
// It is safe for concurrent use.
type DB struct {
	Pool *pgxpool.Pool

	long bool
}

// Long returns a DB for statements whose work has no bound. Their deadline
// moves on for as long as Postgres is seen to work on them.
func (db DB) Long() DB { return DB{Pool: db.Pool, long: true} }

// Query passes a statement's rows to read.
func (db DB) Query(ctx context.Context, read func(pgx.Rows) error, sql string, args ...any) error {
	return db.run(ctx, sql, args, func(q *pgx.QueuedQuery) { q.Query(read) })
}

// Scan reads a statement's only row. No row is [pgx.ErrNoRows].
func (db DB) Scan(ctx context.Context, sql string, args []any, into ...any) error {
	scan := func(row pgx.Row) error { return row.Scan(into...) }
	return db.run(ctx, sql, args, func(q *pgx.QueuedQuery) { q.QueryRow(scan) })
}

// Exec returns the number of rows that a statement changed.
func (db DB) Exec(ctx context.Context, sql string, args ...any) (int64, error) {
	var changed int64
	count := func(tag pgconn.CommandTag) error { //nolint:unparam // pgx asks for this signature
		changed = tag.RowsAffected()
		return nil
	}
	if err := db.run(ctx, sql, args, func(q *pgx.QueuedQuery) { q.Exec(count) }); err != nil {
		return 0, err
	}
	return changed, nil
}

// ExecBare runs a statement that no transaction may hold, such as VACUUM.
func (db DB) ExecBare(ctx context.Context, sql string) error {
	return db.call(ctx, sql, func(ctx context.Context, s *session, _ string) error {
		_, err := s.conn.Exec(ctx, sql)
		return err
	})
}

// Collect returns a statement's rows.
func Collect[T any](ctx context.Context, db DB, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	var all []T
	err := db.Query(ctx, func(rows pgx.Rows) (err error) {
		all, err = pgx.CollectRows(rows, scan)
		return err
	}, sql, args...)
	if err != nil {
		return nil, err
	}
	return all, nil
}

// run sends the settings, and then a statement. expect says how to read its result.
func (db DB) run(ctx context.Context, sql string, args []any, expect func(*pgx.QueuedQuery)) error {
	return db.call(ctx, sql, func(ctx context.Context, s *session, name string) error {
		if err := s.prepare(ctx, settings, sql); err != nil {
			return err
		}
		var batch pgx.Batch
		batch.Queue(settings, name).QueryRow(func(row pgx.Row) error { return row.Scan(&s.readOnly, nil, nil, nil, nil, nil) })
		expect(batch.Queue(sql, args...))
		return s.conn.SendBatch(ctx, &batch).Close()
	})
}

// call lends a session until the deadline, for use to run sql on. If it is given
// a name, use makes that the application_name of its transaction.
func (db DB) call(ctx context.Context, sql string, use func(ctx context.Context, s *session, name string) error) error {
	ctx, name, stop := db.withDeadline(ctx, sql)
	defer stop()
	lent, s, err := db.acquire(ctx)
	if err == nil {
		err = use(ctx, s, name)
		db.release(ctx, lent, s)
	}
	switch {
	case err != nil && errors.Is(context.Cause(ctx), ErrSilent):
		return ErrSilent
	case errors.Is(err, pgconn.ErrReadOnlyConnection):
		return errNoPrimary
	case code(err) == readOnlyTransaction:
		return fmt.Errorf("%w: %w", ErrReadOnly, err)
	}
	return err
}
