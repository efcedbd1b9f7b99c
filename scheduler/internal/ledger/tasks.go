package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/wire"
)

// A statement that changes many tasks skips those that are locked, and so cannot
// deadlock with a worker. Its next run finds any that still need it.

// isUnderWay holds for a task that the batch $1 may wait for. That leaves out
// another batch's returned task, which waits for that batch's share.
const isUnderWay = `state <> 'waiting' AND (state <> 'returned' OR batch = $1)`

// A Task is a row that nobody holds.
type Task struct {
	ID      wire.TaskID
	Deaths  int // of the workers that held its jobs
	Payload []byte
}

func (l *Ledger) tasks(ctx context.Context, b Batch, most int, condition string) ([]Task, error) {
	return query(ctx, l, "read tasks", pgx.RowToStructByPos[Task], `
		SELECT id, cardinality(blamed), payload FROM tasks t
		WHERE batch = $1 AND round = $2 AND (`+condition+`) ORDER BY parts, since LIMIT $3`, int64(b.ID), b.Round, most)
}

// DueTasks returns a batch's tasks that have had their turn: the orphaned ones,
// and those that have nothing left to wait for.
func (l *Ledger) DueTasks(ctx context.Context, b Batch, most int) ([]Task, error) {
	return l.tasks(ctx, b, most, `state = 'orphaned' OR
		state = 'waiting' AND awaits NOT IN (SELECT id FROM tasks WHERE `+isUnderWay+`) OR
		state = 'joining' AND NOT EXISTS (
			SELECT FROM tasks p WHERE p.batch = $1 AND p.round = $2 AND p.state <> 'joining' AND p.parts && t.parts)`)
}

// ReturnedTasks returns a batch's tasks that were handed or taken back, oldest first.
func (l *Ledger) ReturnedTasks(ctx context.Context, b Batch, most int) ([]Task, error) {
	return l.tasks(ctx, b, most, `state = 'returned'`)
}

// Searches are those that are under way at one moment.
type Searches struct {
	Tasks   []wire.TaskID
	Digests [][]byte // of each task's jobs
	Failed  bool     // some job has been given up since the batch's round began
}

// UnderWay returns the searches of every batch, as the batch b needs them.
func (l *Ledger) UnderWay(ctx context.Context, b Batch) (s Searches, err error) {
	err = l.queryRow(ctx, "read the searches under way", `
		SELECT array_agg(id), array_agg(digests), EXISTS (SELECT FROM failures WHERE key IS NOT NULL AND failed_at >= $2)
		FROM tasks WHERE `+isUnderWay, []any{int64(b.ID), b.RoundStarted}, &s.Tasks, &s.Digests, &s.Failed)
	return s, err
}

// GivenUp returns the reason for each key that was given up under a batch's
// limits since its round began. Earlier failures do not bind it.
func (l *Ledger) GivenUp(ctx context.Context, b Batch, keys []engine.Key) (map[engine.Key]string, error) {
	type failure struct {
		Key    pgtype.UUID
		Reason string
	}
	failures, err := query(ctx, l, "read failures", pgx.RowToStructByPos[failure], `
		SELECT f.key, f.reason FROM failures f JOIN batches b ON b.id = f.batch
		WHERE f.key = ANY ($1) AND f.failed_at >= $2 AND b.max_moves = $3 AND b.timeout_ns = $4`,
		pgdb.Keys(keys), b.RoundStarted, b.Limits.MaxMoves, int64(b.Limits.Timeout))
	reasons := make(map[engine.Key]string, len(failures))
	for _, f := range failures {
		reasons[f.Key.Bytes] = f.Reason
	}
	return reasons, err
}

// Reap takes back the claims of dead workers, and those that a live one has
// forgotten. It returns how many. A task runs alone after so many deaths.
func (l *Ledger) Reap(ctx context.Context, aloneAfter int) (orphans int64, err error) {
	err = l.queryRow(ctx, "free dead workers' claims", `SELECT reap($1, $2)`, []any{cluster.Lease, aloneAfter}, &orphans)
	return orphans, err
}

// GiveUpOffers takes back the tasks that were offered in each queue before some
// time, and returns how many. So many of the oldest keep their turn.
func (l *Ledger) GiveUpOffers(ctx context.Context, urgentBefore, ordinaryBefore time.Time, keepTurn int) (int64, error) {
	return l.exec(ctx, "take back lost tasks", `
		WITH lost AS (
			SELECT id, since FROM tasks
			WHERE state = 'offered' AND since < CASE WHEN urgent THEN $1::timestamptz ELSE $2 END FOR UPDATE SKIP LOCKED
		)
		UPDATE tasks SET state = CASE WHEN place <= $3 THEN 'orphaned' ELSE 'returned' END::task_state
		FROM (SELECT id, row_number() OVER (ORDER BY since) AS place FROM lost) AS ranked
		WHERE tasks.id = ranked.id`, urgentBefore, ordinaryBefore, keepTurn)
}

// Recall takes back all that a batch has on offer, and returns how many tasks.
// Their messages stay in Redis, where each costs a refused claim.
func (l *Ledger) Recall(ctx context.Context, b Batch) (int64, error) {
	return l.exec(ctx, "recall tasks", `
		UPDATE tasks SET state = 'returned'
		WHERE id IN (SELECT id FROM tasks WHERE batch = $1 AND state = 'offered' FOR UPDATE SKIP LOCKED)`, int64(b.ID))
}

// Promote moves those of some tasks that wait in the ordinary queue to the urgent
// one. It returns them, for the caller to offer again, and their new stamp.
func (l *Ledger) Promote(ctx context.Context, ids []wire.TaskID) (tasks []Task, stamp time.Time, err error) {
	scan := func(row pgx.CollectableRow) (t Task, err error) {
		err = row.Scan(&t.ID, &t.Payload, &stamp)
		return t, err
	}
	tasks, err = query(ctx, l, "promote tasks", scan, `
		UPDATE tasks SET urgent = true, since = now()
		WHERE id IN (SELECT id FROM tasks WHERE id = ANY ($1) AND state = 'offered' AND NOT urgent FOR UPDATE SKIP LOCKED)
		RETURNING id, payload, since`, ids)
	return tasks, stamp, err
}

// Withdraw deletes the tasks of rounds that have ended, but for those whose
// searches a live batch waits for. A worker that holds one learns of it with its next beat.
func (l *Ledger) Withdraw(ctx context.Context) error {
	_, err := l.exec(ctx, "withdraw tasks", `
		WITH awaited AS (SELECT awaits FROM tasks t WHERE state = 'waiting' AND NOT `+isStale+`)
		DELETE FROM tasks WHERE id IN (
			SELECT id FROM tasks t
			WHERE `+isStale+` AND NOT (state IN ('offered', 'claimed', 'outgrown') AND id IN (TABLE awaited))
			FOR UPDATE SKIP LOCKED)`)
	return err
}

// Rewind dispatches a batch's unfinished cases afresh from its pages. It is the
// remedy for a task whose row is damaged.
func (l *Ledger) Rewind(ctx context.Context, b Batch) error {
	_, err := l.exec(ctx, "rewind the batch",
		`UPDATE batches SET round = round + 1, dispatched = 0 WHERE id = $1 AND round = $2 AND ended_at IS NULL`, int64(b.ID), b.Round)
	return err
}

// Vacuum frees the rows of finished tasks. It reports false if the role may not,
// for which Postgres itself would only skip the table.
func (l *Ledger) Vacuum(ctx context.Context) (allowed bool, err error) {
	const step = "vacuum the tasks"
	err = l.queryRow(ctx, step, `
		SELECT CASE WHEN pg_has_role(c.relowner, 'USAGE') OR pg_has_role(d.datdba, 'USAGE') THEN true
			WHEN current_setting('server_version_num')::integer >= 170000 THEN has_table_privilege(c.oid, 'MAINTAIN')
			ELSE false END
		FROM pg_class c, pg_database d WHERE c.oid = 'tasks'::regclass AND d.datname = current_database()`, nil, &allowed)
	if err != nil || !allowed {
		return false, err
	}
	return true, cluster.Failed(step, l.DB.ExecBare(ctx, `VACUUM (SKIP_LOCKED, TRUNCATE false) tasks`))
}
