package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/db/pgdb"
)

// A State says where a task is.
type State string

// The states.
const (
	Queued   State = "queued"   // in Redis, or with a worker
	Waiting  State = "waiting"  // for the same searches in other tasks
	Returned State = "returned" // by a worker that could not run it
	Spilled  State = "spilled"  // the remainder of a pack that ran long
	Outgrown State = "outgrown" // for a worker with more memory to claim
)

const (
	// TaskCost is about what a task costs beyond its searches: its slot's two round
	// trips to Redis, and the work of Redis, Postgres and the dispatcher.
	TaskCost = time.Millisecond
	// PackSlice is how long a pack runs before it hands back the jobs that it has not begun.
	PackSlice = 150 * time.Millisecond
)

// A Task is a row of the table tasks, which explains the fields.
type Task struct {
	ID       wire.TaskID
	Batch    batch.ID
	Round    int
	State    State
	Runner   WorkerID
	Outgrew  int64
	Attempts int
	Faults   int
	Fault    string
	Payload  []byte
}

// A Census is the tasks that exist at one moment.
type Census struct {
	IDs         map[State][]wire.TaskID
	LastFailure time.Time // when a job was last given up
}

// Census lists every task. The dispatcher's window bounds their number.
func (l *Ledger) Census(ctx context.Context) (Census, error) {
	var (
		queued, waiting, returned, spilled, outgrown []int64
		c                                            Census
	)
	err := l.queryRow(ctx, "list the tasks", `
		SELECT array_agg(id) FILTER (WHERE state = 'queued'), array_agg(id) FILTER (WHERE state = 'waiting'),
			array_agg(id) FILTER (WHERE state = 'returned'), array_agg(id) FILTER (WHERE state = 'spilled'),
			array_agg(id) FILTER (WHERE state = 'outgrown'),
			(SELECT coalesce(max(failed_at), 'epoch') FROM failures WHERE key IS NOT NULL)
		FROM tasks`, nil, &queued, &waiting, &returned, &spilled, &outgrown, &c.LastFailure)
	c.IDs = map[State][]wire.TaskID{
		Queued:   taskIDs(queued),
		Waiting:  taskIDs(waiting),
		Returned: taskIDs(returned),
		Spilled:  taskIDs(spilled),
		Outgrown: taskIDs(outgrown),
	}
	return c, err
}

// Tasks reads those of some tasks that still exist.
func (l *Ledger) Tasks(ctx context.Context, ids []wire.TaskID) ([]Task, error) {
	return query(ctx, l, "read tasks", func(row pgx.CollectableRow) (t Task, err error) {
		err = row.Scan((*int64)(&t.ID), (*int64)(&t.Batch), &t.Round, (*string)(&t.State),
			(*int64)(&t.Runner), &t.Outgrew, &t.Attempts, &t.Faults, &t.Fault, &t.Payload)
		return t, err
	}, `SELECT id, batch, round, state, coalesce(runner, 0), coalesce(outgrew, 0),
			coalesce(cardinality(blamed), 0), faults, coalesce(fault, ''), payload
		FROM tasks WHERE id = ANY ($1)`, numbers(ids))
}

// Age is how long ago the oldest of some tasks was made.
func (l *Ledger) Age(ctx context.Context, ids []wire.TaskID) (age time.Duration, err error) {
	err = l.queryRow(ctx, "read the tasks' age", `SELECT coalesce(now() - min(created_at), '0') FROM tasks WHERE id = ANY ($1)`, []any{numbers(ids)}, &age)
	return max(age, 0), err
}

// Sign records that a worker is about to search a task's jobs, so that its
// death counts against them. It reports false if the task is gone.
func (l *Ledger) Sign(ctx context.Context, id wire.TaskID, worker WorkerID) (bool, error) {
	return l.exec(ctx, "sign for a task", `UPDATE tasks SET runner = $2 WHERE id = $1`, int64(id), int64(worker))
}

// Claim signs for a task that has outgrown less memory than a worker has, and
// returns it. If there is none, the error is [batch.ErrNotFound].
func (l *Ledger) Claim(ctx context.Context, w Worker) (id wire.TaskID, payload []byte, err error) {
	err = l.queryRow(ctx, "claim a task", `
		UPDATE tasks SET state = 'queued', runner = $1
		WHERE id = (SELECT id FROM tasks WHERE state = 'outgrown' AND outgrew < $2 ORDER BY created_at LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING id, payload`, []any{int64(w.ID), w.Memory}, (*int64)(&id), &payload)
	return id, payload, err
}

// Reject returns a task that arrived in a form that could not be decoded. It
// reports false if there is no such task.
func (l *Ledger) Reject(ctx context.Context, id wire.TaskID, fault string) (bool, error) {
	return l.exec(ctx, "reject a task",
		`UPDATE tasks SET state = 'returned', faults = faults + 1, fault = $2 WHERE id = $1 AND state = 'queued'`, int64(id), fault)
}

// Rewind dispatches a batch's unfinished cases afresh from its pages. It is the
// remedy for a task whose row is damaged.
func (l *Ledger) Rewind(ctx context.Context, id batch.ID, round int) error {
	_, err := l.exec(ctx, "rewind the batch",
		`UPDATE batches SET round = round + 1, dispatched = 0 WHERE id = $1 AND round = $2 AND ended_at IS NULL`, int64(id), round)
	return err
}

// Vacuum frees the rows of finished tasks. Autovacuum comes once a minute, by
// when there can be half a million of them for each census to step over.
//
// Postgres skips a table that the role may not vacuum, and reports success. That
// is no failure to try again, so it is logged once.
func (l *Ledger) Vacuum(ctx context.Context) error {
	var allowed bool
	err := l.queryRow(ctx, "vacuum the tasks", `
		SELECT CASE WHEN pg_has_role(c.relowner, 'USAGE') OR pg_has_role(d.datdba, 'USAGE') THEN true
			WHEN current_setting('server_version_num')::integer >= 170000 THEN has_table_privilege(c.oid, 'MAINTAIN')
			ELSE false END
		FROM pg_class c, pg_database d WHERE c.oid = 'tasks'::regclass AND d.datname = current_database()`, nil, &allowed)
	if err != nil {
		return err
	}
	if !allowed {
		l.cannotVacuum.Do(func() {
			l.log.Warn("this Postgres role may not vacuum the table tasks, so large batches slow down: " +
				"make it the table's owner, or from Postgres 17 grant it MAINTAIN")
		})
		return nil
	}
	return wrap("vacuum the tasks", l.db.ExecBare(ctx, `VACUUM (SKIP_LOCKED, TRUNCATE false) tasks`))
}

// GivenUp returns the reason for each job that was given up under a batch's
// limits since its round began. Earlier failures do not bind it.
func (l *Ledger) GivenUp(ctx context.Context, b Batch, jobs []wire.Job) (map[engine.Key]string, error) {
	type failure struct {
		Key    pgtype.UUID
		Reason string
	}
	failures, err := query(ctx, l, "read failures", pgx.RowToStructByPos[failure], `
		SELECT f.key, f.reason FROM failures f JOIN batches b ON b.id = f.batch
		WHERE f.key = ANY ($1) AND f.failed_at >= $2 AND b.max_moves = $3 AND b.timeout_ns = $4`,
		pgdb.Keys(wire.Keys(jobs)), b.RoundStarted, b.Limits.MaxMoves, int64(b.Limits.Timeout))
	reasons := make(map[engine.Key]string, len(failures))
	for _, f := range failures {
		reasons[f.Key.Bytes] = f.Reason
	}
	return reasons, err
}

func numbers[ID ~int64](ids []ID) []int64 {
	plain := make([]int64, len(ids))
	for i, id := range ids {
		plain[i] = int64(id)
	}
	return plain
}

func taskIDs(plain []int64) []wire.TaskID {
	ids := make([]wire.TaskID, len(plain))
	for i, n := range plain {
		ids[i] = wire.TaskID(n)
	}
	return ids
}
