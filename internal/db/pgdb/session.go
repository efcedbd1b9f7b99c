package pgdb

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// A session that has been idle for pingAfter is tried before it is used.
	pingAfter = 2 * time.Second
	// A read-only session is replaced after readOnlyLife. It may be on a standby
	// while the primary is back, or have a setting that has since been lifted.
	readOnlyLife = time.Second
	// cancelGrace is the time that an interrupted call waits to have told Postgres.
	cancelGrace = 250 * time.Millisecond

	sessionKey = "fangems"
)

// A session is what is known of one connection of the pool.
type session struct {
	conn              *pgx.Conn
	firstUse, lastUse time.Time
	readOnly          bool  // at its last statement
	pooled            *bool // nil until it has been asked
}

func sessionOf(conn *pgx.Conn) *session {
	data := conn.PgConn().CustomData()
	s, ok := data[sessionKey].(*session)
	if !ok {
		s = &session{conn: conn, firstUse: time.Now(), lastUse: time.Now()}
		data[sessionKey] = s
	}
	return s
}

// acquire returns a session that is fit for use.
func (db DB) acquire(ctx context.Context) (*pgxpool.Conn, *session, error) {
	for {
		lent, err := db.Pool.Acquire(ctx)
		if err != nil {
			return nil, nil, err
		}
		s := sessionOf(lent.Conn())
		if s.isFit(ctx) {
			return lent, s, nil
		}
		_ = s.conn.Close(ctx) // it is closed whatever the error
		db.release(ctx, lent, s)
	}
}

func (s *session) isFit(ctx context.Context) bool {
	if s.readOnly && time.Since(s.firstUse) > readOnlyLife {
		return false
	}
	return time.Since(s.lastUse) < pingAfter || s.conn.Ping(ctx) == nil
}

// prepare saves parsing statements each time. Behind a pooler it does nothing,
// since they would stay on a session that is lent to others.
func (s *session) prepare(ctx context.Context, statements ...string) error {
	if s.pooled == nil {
		pooled, err := isPooled(ctx, s.conn)
		if err != nil {
			return err
		}
		s.pooled = &pooled
	}
	if *s.pooled {
		return nil
	}
	for _, sql := range statements {
		if _, err := s.conn.Prepare(ctx, sql, sql); err != nil { // pgx asks Postgres only the first time
			return err
		}
	}
	return nil
}

// isPooled knows a pooler by its greeting, which holds a process ID of its own making.
func isPooled(ctx context.Context, conn *pgx.Conn) (bool, error) {
	var pid int64
	err := conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeExec).Scan(&pid)
	return pid != int64(conn.PgConn().PID()), err
}

// release gives a session back. A broken one is taken out of the pool, where on
// a silent link it would keep its place for the 15 s that pgx tries to close it.
func (db DB) release(ctx context.Context, lent *pgxpool.Conn, s *session) {
	if !s.conn.IsClosed() {
		s.lastUse = time.Now()
		lent.Release()
		return
	}
	lent.Hijack()
	if cause := context.Cause(ctx); errors.Is(cause, ErrSilent) || errors.Is(cause, context.DeadlineExceeded) {
		db.Pool.Reset() // the other sessions share the link, and each would cost another wait
	}
	select {
	case <-s.conn.PgConn().CleanupDone():
	case <-time.After(cancelGrace):
	}
}

// connectApart opens a connection outside the pool.
func (db DB) connectApart(ctx context.Context) (*pgx.Conn, error) {
	config := db.Pool.Config() // a copy
	if config.BeforeConnect != nil {
		if err := config.BeforeConnect(ctx, config.ConnConfig); err != nil {
			return nil, err
		}
	}
	return pgx.ConnectConfig(ctx, config.ConnConfig)
}
