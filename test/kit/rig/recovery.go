//go:build linux

package rig

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

// recovery times how long the cluster takes from now until, in this order,
//
//   - every task that is not waiting in Redis is finished or replaced,
//   - the jobs of those tasks are answered, and one that no worker has begun,
//   - a worker other than the victim, if there is one, is dispatching, and
//   - the collector has written all that it then could.
func (t *Trial) recovery(ctx context.Context, victim *Process) (time.Duration, error) {
	start := time.Now()
	var (
		before, now []task
		lastErr     error
	)
	if err := Until(ctx, "the servers answer", func() bool { before, lastErr = t.survey(ctx); return lastErr == nil }); err != nil {
		return 0, errors.Join(err, lastErr)
	}
	away, awaited := stranded(before)
	if err := Until(ctx, "the lost jobs are answered", func() bool {
		now, lastErr = t.survey(ctx)
		for _, k := range now {
			if away[k.ID] && k.place > 0 { // It was only on its way to Redis: a replacement has a new ID.
				delete(away, k.ID)
				delete(awaited, k.Jobs[0].Position)
			}
		}
		return lastErr == nil && !slices.ContainsFunc(now, func(k task) bool {
			return away[k.ID] || slices.ContainsFunc(k.Jobs, func(j wire.Job) bool { return awaited[j.Position] })
		})
	}); err != nil {
		return 0, errors.Join(err, lastErr)
	}
	if _, err := t.dispatcher(ctx, victim); err != nil {
		return 0, err
	}
	writable := int64(0)
	if len(now) > 0 {
		writable = now[0].Jobs[0].Position
	}
	err := Until(ctx, "the collector catches up", func() bool { return int64(t.collector.Stdout.Lines()) >= writable || t.collector.Exited() })
	if err == nil && t.collector.Exited() {
		err = t.collector.Expect(ctx, 0)
	}
	return time.Since(start), err
}

// A task is one of the batch's, as Postgres has it.
type task struct {
	wire.Task
	sent  bool // it does not just wait for another task's search
	place int  // in Redis's queue, from 1 at the front; 0 if it is not there
}

// stranded returns the tasks that are taken or lost, and the positions of the
// jobs that recovery awaits. A pack's first job stands for it, since a pack
// that runs long sends the others to the back of the queue, fault or no fault.
func stranded(tasks []task) (away map[wire.TaskID]bool, awaited map[int64]bool) {
	// More than the workers hold between two commits. When Redis loses a whole
	// window, the rest only has to be replaced.
	const mostAwaited = 100
	away, awaited = map[wire.TaskID]bool{}, map[int64]bool{}
	var next task
	for _, k := range tasks {
		if k.sent && k.place == 0 {
			if away[k.ID] = true; len(awaited) < mostAwaited {
				awaited[k.Jobs[0].Position] = true
			}
		} else if k.place > 0 && (next.place == 0 || k.place < next.place) {
			next = k
		}
	}
	if next.place > 0 {
		awaited[next.Jobs[0].Position] = true
	}
	return away, awaited
}

// tasks lists the batch's tasks in the order of their cases.
func (t *Trial) tasks(ctx context.Context) ([]task, error) {
	id, err := batch.ParseID(t.batch)
	if err != nil {
		return nil, err
	}
	rows, _ := t.postgres.Query(ctx, "SELECT payload, state <> 'waiting' FROM tasks WHERE batch = $1", int64(id))
	tasks, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (k task, err error) {
		var payload []byte
		if err = row.Scan(&payload, &k.sent); err == nil {
			k.Task, err = wire.DecodeTask(payload)
		}
		return k, err
	})
	slices.SortFunc(tasks, func(a, b task) int { return cmp.Compare(a.Jobs[0].Position, b.Jobs[0].Position) })
	return tasks, err
}

// survey is [Trial.tasks], with their places in Redis.
func (t *Trial) survey(ctx context.Context) ([]task, error) {
	tasks, err := t.tasks(ctx)
	if err != nil {
		return nil, err
	}
	contents, err := t.queue.Contents(ctx)
	if err != nil {
		return nil, err
	}
	queued, err := t.queue.Intact(ctx, contents.Pending)
	places := map[wire.TaskID]int{}
	for i, id := range queued {
		places[id] = len(queued) - i
	}
	for i := range tasks {
		tasks[i].place = places[tasks[i].ID]
	}
	return tasks, err
}

// liveWorkers returns those of the trial's workers that have a recent
// heartbeat, and says of each whether it is dispatching.
func (t *Trial) liveWorkers(ctx context.Context) (map[*Process]bool, error) {
	var (
		live        = map[*Process]bool{}
		pid         int
		dispatching bool
	)
	rows, _ := t.postgres.Query(ctx, `SELECT pid, coalesce(dispatcher = w.id AND lease_until > now(), false)
		FROM workers w, installation WHERE seen_at > now() - $1::interval`, ledger.Lease)
	_, err := pgx.ForEachRow(rows, []any{&pid, &dispatching}, func() error {
		for _, w := range t.workers {
			if w.PID() == pid && !w.Exited() {
				live[w] = dispatching
			}
		}
		return nil
	})
	return live, err
}

// dispatcher waits until some worker but the given one is dispatching.
func (t *Trial) dispatcher(ctx context.Context, except *Process) (found *Process, err error) {
	err = Until(ctx, "a worker dispatches", func() bool {
		live, _ := t.liveWorkers(ctx)
		for w, dispatching := range live {
			if dispatching && w != except {
				found = w
			}
		}
		return found != nil
	})
	return found, err
}
