package pgdb

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// CallTimeout bounds a statement, so that a link that drops packets in silence is noticed.
const CallTimeout = 8 * time.Second

// Each statement is sent in one write with its transaction and its settings,
// since a session's own would be lost behind a pooler.
const (
	// At any stricter level, two updates of one row fail each other. Where this
	// one is the default, the write is a transaction with no need of these.
	begin  = `BEGIN ISOLATION LEVEL READ COMMITTED`
	commit = `COMMIT`

	//   - A plan that a function or a foreign key made while a table was empty is
	//     far too slow once it has filled.
	//   - No query here runs long enough to repay compiling it.
	//   - At the default random_page_cost, a bulk look-up reads a middling memo whole.
	//   - A commit waits at least for the server's own disk, unless its statement
	//     says that it need not.
	settings = `SELECT set_config('plan_cache_mode', 'force_custom_plan', true),
		set_config('jit', 'off', true),
		set_config('random_page_cost', '1.1', true),
		CASE WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'local', true) END`
)

// A DB runs statements, each in a transaction of its own and within
// [CallTimeout]. It is safe for concurrent use.
type DB struct {
	Pool *pgxpool.Pool

	extra   time.Duration // on top of CallTimeout
	untuned bool
}

// Longer returns a DB whose statements may take some more time.
func (db DB) Longer(extra time.Duration) DB {
	db.extra = extra
	return db
}

// Long returns a DB for statements whose work has no bound. TCP's keep-alive
// ends them if the link dies.
func (db DB) Long() DB { return db.Longer(365 * 24 * time.Hour) }

// Untuned returns a DB that spares the settings, for a function that has its own.
func (db DB) Untuned() DB {
	db.untuned = true
	return db
}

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
	return db.call(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, sql)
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

// run sends a statement. expect says how to read its result. If the statement
// does not fit the schema, the error says what to do about that.
func (db DB) run(ctx context.Context, sql string, args []any, expect func(*pgx.QueuedQuery)) error {
	err := db.call(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		s, err := sessionOf(ctx, conn)
		if err == nil {
			err = s.prepare(ctx, conn, begin, settings, sql, commit)
		}
		if err != nil {
			return err
		}
		var batch pgx.Batch
		if s.strict {
			batch.Queue(begin)
		}
		if !db.untuned {
			batch.Queue(settings)
		}
		expect(batch.Queue(sql, args...))
		if s.strict {
			batch.Queue(commit)
		}
		err = conn.SendBatch(ctx, &batch).Close()
		if s.strict && code(err) != "" {
			_, _ = conn.Exec(ctx, `ROLLBACK`) // failing that, the pool drops the connection
		}
		return err
	})
	if misfitsSchema(err) && sql != VersionQuery {
		if wrong := db.CheckSchema(ctx); errors.Is(wrong, ErrSchema) {
			return wrong
		}
	}
	return err
}

// call lends a connection until the deadline.
func (db DB) call(ctx context.Context, use func(context.Context, *pgx.Conn) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, CallTimeout+db.extra, ErrSilent)
	defer cancel()
	lent, err := db.Pool.Acquire(ctx)
	if err == nil {
		err = use(ctx, lent.Conn())
		release(lent)
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		db.Pool.Reset() // the other connections share the link, and each would cost another wait
		return context.Cause(ctx)
	case errors.Is(err, pgconn.ErrReadOnlyConnection):
		return errNoPrimary
	case code(err) == readOnlyTransaction:
		db.Pool.Reset() // a session stays on its standby, and keeps a setting that has been lifted
		return fmt.Errorf("%w: %w", ErrReadOnly, err)
	}
	return err
}
