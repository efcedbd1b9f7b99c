package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/db/pgdb"
)

// Workers lists the live workers, oldest first.
func (l *Ledger) Workers(ctx context.Context) ([]batch.Worker, error) {
	scan := func(row pgx.CollectableRow) (w batch.Worker, err error) {
		var id int64
		err = row.Scan(&id, &w.Host, &w.PID, &w.Version, &w.Kernel, &w.Jobs, &w.Memory, &w.Searching, &w.Searched,
			&w.Started, &w.Redis, &w.Trouble, &w.Dispatching)
		w.ID = cluster.WorkerID(id).String()
		w.Started = w.Started.UTC()
		return w, err
	}
	return query(ctx, l, "list the workers", scan, `
		SELECT w.id, host, pid, version, kernel, slots, memory, searching, searched,
			started_at, redis, trouble, coalesce(dispatcher = w.id AND lease_until > now(), false)
		FROM workers w, installation WHERE seen_at > now() - $1::interval ORDER BY started_at`, cluster.Lease)
}

// HasDispatcher reports whether some worker holds the lease.
func (l *Ledger) HasDispatcher(ctx context.Context) (has bool, err error) {
	err = l.queryRow(ctx, "look for the dispatcher", `SELECT lease_until > now() FROM installation`, nil, &has)
	return has, err
}

// WorkerActivity reports whether any worker is beating, and whether any has tried
// to use Postgres lately. They differ while Postgres refuses writes.
func (l *Ledger) WorkerActivity(ctx context.Context) (beating, trying bool, err error) {
	err = l.queryRow(ctx, "look for workers", `
		SELECT EXISTS (SELECT FROM workers WHERE seen_at > now() - $1::interval),
			EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database()
				AND application_name = `+pgdb.WorkerSession+` AND state_change > now() - $1::interval / 2)`,
		[]any{cluster.Lease}, &beating, &trying)
	return beating, trying, err
}

// SteadyFor is how long the dispatcher has been in touch with Postgres without a break.
func (l *Ledger) SteadyFor(ctx context.Context) (steady time.Duration, err error) {
	err = l.queryRow(ctx, "read the dispatcher's heartbeat", `SELECT steady_for()`, nil, &steady)
	return steady, err
}
