//go:build linux

package rig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/outage"
)

const (
	// surveyPause keeps surveys, which read the whole window, from taking the cluster's processor.
	surveyPause = 250 * time.Millisecond
	// frontOfWindow is more tasks than the workers hold between two commits.
	frontOfWindow = 64
)

// recovery times how long the cluster takes from now until, in this order,
//
//   - every task that is not waiting in Redis is finished or replaced,
//   - the jobs of those whose turn had come are answered, and one that no worker has begun,
//   - a worker other than the victim, if there is one, is dispatching, and
//   - the collector has written all that it then could.
func (t *Trial) recovery(ctx context.Context, victim *Process) (time.Duration, error) {
	start := time.Now()
	before, err := t.surveyUntil(ctx, "the servers answer", func([]task) bool { return true })
	if err != nil {
		return 0, err
	}
	now, err := t.surveyUntil(ctx, "the lost jobs are answered", newBacklog(before).isCleared)
	if err != nil {
		return 0, err
	}
	if _, err := t.dispatcher(ctx, victim); err != nil {
		return 0, err
	}
	writable := int64(0)
	if len(now) > 0 {
		writable = now[0].Jobs[0].Position
	}
	err = t.catchUp(ctx, writable)
	return time.Since(start), err
}

// A task is one of the batch's, as Postgres has it.
type task struct {
	wire.Task
	sent  bool // it does not just wait for another task's search
	taken bool // by a worker, as Redis has it
	place int  // in Redis's queue, from 1 at the front; 0 if it is not there
}

// A backlog is what a recovery waits for.
type backlog struct {
	away    map[wire.TaskID]int64 // the tasks that are taken or lost, each with its first job's position
	awaited map[int64]bool        // the positions of the jobs that must be answered
}

// newBacklog awaits the jobs whose turn had come. Those from further back in
// the window keep their place there, and only have to be replaced. A pack's
// first job stands for it, since a pack that runs long sends the others to the
// back of the queue, fault or no fault.
func newBacklog(tasks []task) backlog {
	b := backlog{away: map[wire.TaskID]int64{}, awaited: map[int64]bool{}}
	var next task
	for i, k := range tasks {
		switch {
		case k.sent && k.place == 0:
			b.away[k.ID] = k.Jobs[0].Position
			b.awaited[k.Jobs[0].Position] = k.taken || i < frontOfWindow
		case k.place > 0 && i < frontOfWindow && (next.place == 0 || k.place < next.place):
			next = k
		}
	}
	if next.place > 0 {
		b.awaited[next.Jobs[0].Position] = true
	}
	return b
}

func (b backlog) isCleared(tasks []task) bool {
	for _, k := range tasks {
		// A replacement has a new ID, so this one was only on its way to Redis.
		if position, ok := b.away[k.ID]; ok && k.place > 0 {
			delete(b.away, k.ID)
			delete(b.awaited, position)
		}
	}
	return !slices.ContainsFunc(tasks, func(k task) bool {
		_, away := b.away[k.ID]
		return away || slices.ContainsFunc(k.Jobs, func(j wire.Job) bool { return b.awaited[j.Position] })
	})
}

// isInOrder reports whether the back of the window is all in Redis, behind its
// front. A recovery can end before the dispatcher has pushed and ordered it.
func isInOrder(tasks []task) bool {
	const backOfWindow = 4 * frontOfWindow // a push keeps the order only roughly
	back := tasks[min(backOfWindow, len(tasks)):]
	return !slices.ContainsFunc(back, func(k task) bool { return k.sent && k.place <= frontOfWindow })
}

// surveyUntil returns the first survey that meets a condition.
func (t *Trial) surveyUntil(ctx context.Context, what string, holds func([]task) bool) ([]task, error) {
	for {
		tasks, err := t.survey(ctx)
		if err == nil && holds(tasks) {
			return tasks, nil
		}
		if !outage.Sleep(ctx, surveyPause) {
			return nil, fmt.Errorf("waiting until %s: %w", what, errors.Join(ctx.Err(), err))
		}
	}
}

// tasks lists the batch's tasks in the order of their cases. A task never
// changes, so only those that are new since the last call are fetched.
func (t *Trial) tasks(ctx context.Context) ([]task, error) {
	id, err := batch.ParseID(t.batch)
	if err != nil {
		return nil, err
	}
	rows, _ := t.postgres.Query(ctx, `SELECT id, CASE WHEN id <> ALL($2) THEN payload END, state <> 'waiting' FROM tasks WHERE batch = $1`,
		int64(id), slices.AppendSeq([]int64{}, maps.Keys(t.known)))
	known := map[int64]wire.Task{}
	tasks, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (k task, err error) {
		var (
			id      int64
			payload []byte
		)
		if err := row.Scan(&id, &payload, &k.sent); err != nil {
			return k, err
		}
		k.Task = t.known[id]
		if payload != nil {
			k.Task, err = wire.DecodeTask(payload)
		}
		known[id] = k.Task
		return k, err
	})
	if err != nil {
		return nil, err
	}
	t.known = known
	slices.SortFunc(tasks, func(a, b task) int { return cmp.Compare(a.Jobs[0].Position, b.Jobs[0].Position) })
	return tasks, nil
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
		tasks[i].taken = slices.Contains(contents.Active, tasks[i].ID)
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
