package pgdb

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// callTimeout is how long a call may go without a sign of life, so that a
	// link that drops packets in silence is noticed.
	callTimeout = 8 * time.Second
	// probeInterval leaves a long call two probes within callTimeout.
	probeInterval = 3 * time.Second
)

// withDeadline returns a context that ends with the cause [ErrSilent]. A long
// call also gets a name, by which to find it among the server's sessions.
func (db DB) withDeadline(ctx context.Context, sql string) (_ context.Context, name string, stop func()) {
	if !db.long {
		ctx, stop = context.WithTimeoutCause(ctx, callTimeout, ErrSilent)
		return ctx, "", stop
	}
	name = "fangems " + rand.Text()
	ctx, cancel := context.WithCancelCause(ctx)
	deadline := time.AfterFunc(callTimeout, func() { cancel(ErrSilent) })
	var probing sync.WaitGroup
	probing.Go(func() {
		probes := time.Tick(probeInterval)
		for {
			select {
			case <-ctx.Done():
				return
			case <-probes:
			}
			if db.isWorkingOn(ctx, name, sql) {
				deadline.Reset(callTimeout)
			}
		}
	})
	return ctx, name, func() {
		cancel(nil)
		probing.Wait()
		deadline.Stop()
	}
}

// isWorkingOn reports whether the named call is running, or waiting for a lock.
// That the server answers is not enough: the call's own connection may be dead.
// It uses no connection of the pool, since long calls may hold them all.
func (db DB) isWorkingOn(ctx context.Context, name, sql string) bool {
	conn, err := db.connectApart(ctx)
	if err != nil {
		return code(err) == tooManyConnections // it lives, and can be asked again
	}
	defer conn.Close(ctx)
	var working bool
	// Parsing can wait for a lock too, and comes before the session has its name.
	err = conn.QueryRow(ctx, `
		SELECT EXISTS (
			SELECT FROM pg_stat_activity
			WHERE (application_name = $1 AND wait_event_type IS DISTINCT FROM 'Client')
				OR (datname = current_database() AND wait_event = 'relation' AND starts_with($2, query)))`,
		pgx.QueryExecModeExec, name, sql).Scan(&working)
	return err == nil && working
}
