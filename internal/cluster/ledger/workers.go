package ledger

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/db/pgdb"
)

// A worker beats every BeatInterval. After Lease without a beat it is taken for
// dead, and if it was the dispatcher, another worker takes over.
const (
	BeatInterval = time.Second
	Lease        = 5 * time.Second
)

// A WorkerID names one run of a worker process.
type WorkerID int64

// NewWorkerID returns a fresh ID.
func NewWorkerID() WorkerID { return WorkerID(1 + rand.Int64N(1<<48-1)) }

func (id WorkerID) String() string { return fmt.Sprintf("%012x", int64(id)) }

// A Worker is a row of the table workers.
type Worker struct {
	ID                    WorkerID
	Host, Version, Kernel string
	Redis, Trouble        string
	PID, Slots, Searching int
	Memory, Searched      int64
	Held                  []wire.TaskID

	// The rest is read and not written.
	Started     time.Time
	Silence     time.Duration // since its last beat
	Dispatching bool
}

// A Reply is what a worker learns from a beat.
type Reply struct {
	Dispatching bool
	Workers     int64         // that are alive
	Claimable   bool          // a task has outgrown a smaller worker
	Gone        []wire.TaskID // those of its running tasks that nobody wants any more
}

// Beat shows that a worker lives. A candidate takes or renews the dispatcher's
// lease, and any other worker gives it up. Only the server's clock is used.
func (l *Ledger) Beat(ctx context.Context, w Worker, running []wire.TaskID, candidate bool) (Reply, error) {
	var (
		reply        Reply
		gone         []int64
		version      int64
		installation string
	)
	// A beat that takes a whole lease is of no use. Giving it up sooner than other
	// calls shortens the recovery from a link that went silent.
	ctx, cancel := context.WithTimeout(ctx, Lease)
	defer cancel()
	err := l.queryRow(ctx, "send a heartbeat", `SELECT *, (`+pgdb.VersionQuery+`) FROM beat($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)`,
		[]any{
			int64(w.ID), w.Host, w.PID, w.Version, w.Kernel, w.Slots, w.Memory, w.Redis,
			w.Searching, w.Searched, numbers(w.Held), w.Trouble, numbers(running), candidate, Lease,
		},
		&reply.Dispatching, &installation, &reply.Workers, &reply.Claimable, &gone, &version)
	if err != nil {
		if !MayPass(err) { // perhaps a migration has changed the tables
			if err := l.Ping(ctx); err != nil {
				return Reply{}, err
			}
		}
		return Reply{}, err
	}
	if installation != l.Installation {
		return Reply{}, fmt.Errorf("%w has been made anew or restored, with another queue: start this worker again", pgdb.ErrSchema)
	}
	reply.Gone = taskIDs(gone)
	return reply, pgdb.CheckVersion(version)
}

// RefundAttempts gives back the attempts that were charged for a worker's silence, which
// has turned out to be an outage or a freeze and not a death.
func (l *Ledger) RefundAttempts(ctx context.Context, id WorkerID) error {
	_, err := l.exec(ctx, "give back attempts", `UPDATE tasks SET blamed = array_remove(blamed, $1) WHERE $1 = ANY (blamed)`, int64(id))
	return err
}

// Leave removes a worker and frees its lease. Any task that it could not hand
// back is then lost without using an attempt.
func (l *Ledger) Leave(ctx context.Context, id WorkerID) error {
	_, err := l.exec(ctx, "leave the cluster", `
		WITH freed AS (UPDATE installation SET dispatcher = NULL, lease_until = '-infinity' WHERE dispatcher = $1),
			unsigned AS (UPDATE tasks SET runner = NULL WHERE runner = $1)
		DELETE FROM workers WHERE id = $1`, int64(id))
	return err
}

// selectWorkers is the start of a query for [scanWorker].
const selectWorkers = `
	SELECT w.id, host, version, kernel, redis, trouble, pid, slots, memory, searching, searched, held, started_at, now() - seen_at,
		coalesce(dispatcher = w.id AND lease_until > now(), false)
	FROM workers w, installation `

func scanWorker(row pgx.CollectableRow) (w Worker, err error) {
	var held []int64
	err = row.Scan((*int64)(&w.ID), &w.Host, &w.Version, &w.Kernel, &w.Redis, &w.Trouble, &w.PID, &w.Slots, &w.Memory,
		&w.Searching, &w.Searched, &held, &w.Started, &w.Silence, &w.Dispatching)
	w.Held = taskIDs(held)
	return w, err
}

// Workers lists the workers heard from within a time, oldest first.
func (l *Ledger) Workers(ctx context.Context, within time.Duration) ([]Worker, error) {
	return query(ctx, l, "list the workers", scanWorker, selectWorkers+`WHERE seen_at > now() - $1::interval ORDER BY started_at`, within)
}

// LargestMemory is the largest budget among the workers heard from within a time.
func (l *Ledger) LargestMemory(ctx context.Context, within time.Duration) (memory int64, err error) {
	err = l.queryRow(ctx, "look for a larger worker", `SELECT coalesce(max(memory), 0) FROM workers WHERE seen_at > now() - $1::interval`,
		[]any{within}, &memory)
	return memory, err
}

// Dispatcher returns the worker that has the lease, or [batch.ErrNotFound].
func (l *Ledger) Dispatcher(ctx context.Context) (Worker, error) {
	found, err := query(ctx, l, "look for the dispatcher", scanWorker, selectWorkers+`WHERE dispatcher = w.id AND lease_until > now()`)
	if len(found) == 0 {
		return Worker{}, cmp.Or(err, batch.ErrNotFound)
	}
	return found[0], nil
}

// WorkerActivity reports whether any worker is beating, and whether any has tried
// to use Postgres lately. They differ while Postgres refuses writes.
func (l *Ledger) WorkerActivity(ctx context.Context) (beating, trying bool, err error) {
	err = l.queryRow(ctx, "look for workers", `
		SELECT EXISTS (SELECT FROM workers WHERE seen_at > now() - $1::interval),
			EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database()
				AND application_name = `+pgdb.WorkerSession+` AND state_change > now() - $1::interval / 2)`,
		[]any{Lease}, &beating, &trying)
	return beating, trying, err
}

// ForgetWorkers removes the workers that have been silent for so long.
func (l *Ledger) ForgetWorkers(ctx context.Context, silence time.Duration) error {
	_, err := l.exec(ctx, "forget dead workers", `DELETE FROM workers WHERE seen_at < now() - $1::interval`, silence)
	return err
}
