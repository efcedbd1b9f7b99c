package pgdb

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// cancelGrace is the time that an interrupted call waits to have told Postgres.
const cancelGrace = 250 * time.Millisecond

// prepare saves parsing statements each time. Behind a pooler it does nothing,
// since they would stay on a session that is lent to others.
func prepare(ctx context.Context, conn *pgx.Conn, statements ...string) error {
	pooled, err := isPooled(ctx, conn)
	if err != nil || pooled {
		return err
	}
	for _, sql := range statements {
		if _, err := conn.Prepare(ctx, sql, sql); err != nil { // pgx asks Postgres only the first time
			return err
		}
	}
	return nil
}

// isPooled knows a pooler by its greeting, which holds a process ID of its own making.
func isPooled(ctx context.Context, conn *pgx.Conn) (bool, error) {
	const key = "fangems pooled"
	known := conn.PgConn().CustomData()
	if pooled, ok := known[key].(bool); ok {
		return pooled, nil
	}
	var pid int64
	if err := conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeExec).Scan(&pid); err != nil {
		return false, err
	}
	pooled := pid != int64(conn.PgConn().PID())
	known[key] = pooled
	return pooled, nil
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
