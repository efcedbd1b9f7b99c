package pgdb

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// cancelGrace is the time that an interrupted call waits to have told Postgres.
const cancelGrace = 250 * time.Millisecond

// A session is what a connection has been found to be.
type session struct {
	pooled bool // a pooler lends it to others too
	strict bool // its default isolation is above read committed
}

// sessionOf knows a pooler by its greeting, which holds a process ID of its own making.
func sessionOf(ctx context.Context, conn *pgx.Conn) (session, error) {
	const key = "fangems session"
	known := conn.PgConn().CustomData()
	s, ok := known[key].(session)
	if ok {
		return s, nil
	}
	err := conn.QueryRow(ctx, `SELECT pg_backend_pid() <> $1::bigint, current_setting('default_transaction_isolation') <> 'read committed'`,
		pgx.QueryExecModeExec, int64(conn.PgConn().PID())).Scan(&s.pooled, &s.strict)
	if err == nil {
		known[key] = s
	}
	return s, err
}

// prepare saves parsing statements each time. Behind a pooler it does nothing,
// since they would stay on a session that is lent to others.
func (s session) prepare(ctx context.Context, conn *pgx.Conn, statements ...string) error {
	if s.pooled {
		return nil
	}
	for _, sql := range statements {
		if _, err := conn.Prepare(ctx, sql, sql); err != nil { // pgx asks Postgres only the first time
			return err
		}
	}
	return nil
}

// release gives a connection back. A broken one is taken out of the pool, where on
// a silent link it would keep its place for the 15 s that pgx tries to close it.
func release(lent *pgxpool.Conn) {
	if !lent.Conn().IsClosed() {
		lent.Release()
		return
	}
	select {
	case <-lent.Hijack().PgConn().CleanupDone():
	case <-time.After(cancelGrace):
	}
}
