//go:build linux

package rig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hibiken/asynq"
	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/outage"
	"github.com/fangems/fangems/internal/wire"
)

// surveyPause keeps surveys from taking the cluster's processor.
const surveyPause = 250 * time.Millisecond

// recovery times how long the cluster takes from now until, in this order,
//
//   - every task whose message is not in Redis is finished or taken back,
//   - the jobs that workers held are answered, and one that no worker had begun,
//   - a worker other than the victim, if there is one, is dispatching, and
//   - the collector has written all that it then could.
func (t *Trial) recovery(ctx context.Context, victim *Process) (time.Duration, error) {
	start := time.Now()
	before, err := t.surveyUntil(ctx, "the servers answer", func(tasks []task) bool { return len(tasks) > 0 })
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
	state  cluster.State
	queued bool // Redis has its message
}

// A backlog is what a recovery waits for.
type backlog struct {
	undelivered map[wire.TaskID]bool
	held        map[int64]bool // the positions of the jobs that must all be answered
	unbegun     map[int64]bool // and of those of which one must be
}

// newBacklog lets a pack's first job stand for it, since a pack that runs long
// sends the others to the back of the queue, fault or no fault.
func newBacklog(tasks []task) backlog {
	b := backlog{undelivered: map[wire.TaskID]bool{}, held: map[int64]bool{}, unbegun: map[int64]bool{}}
	for _, k := range tasks {
		switch k.state {
		case cluster.Claimed, "orphaned":
			b.held[k.Jobs[0].Position] = true
		case cluster.Offered, cluster.Returned:
			b.unbegun[k.Jobs[0].Position] = true
		}
		if k.state == cluster.Offered && !k.queued {
			b.undelivered[k.ID] = true
		}
	}
	return b
}

func (b backlog) isCleared(tasks []task) bool {
	unanswered := 0
	for _, k := range tasks {
		if b.undelivered[k.ID] && k.state != cluster.Returned && !k.queued {
			return false
		}
		for _, job := range k.Jobs {
			if b.held[job.Position] {
				return false
			}
			if b.unbegun[job.Position] {
				unanswered++
			}
		}
	}
	return unanswered < max(len(b.unbegun), 1)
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

// survey lists the batch's tasks in the order of their cases.
func (t *Trial) survey(ctx context.Context) ([]task, error) {
	id, err := batch.ParseID(t.batch)
	if err != nil {
		return nil, err
	}
	rows, _ := t.postgres.Query(ctx, `SELECT id, payload, state FROM tasks WHERE batch = $1`, int64(id))
	tasks, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (k task, err error) {
		var payload []byte
		if err := row.Scan(&k.ID, &payload, &k.state); err != nil {
			return k, err
		}
		k.Task, err = wire.DecodeTask(k.ID, payload)
		return k, err
	})
	if err != nil {
		return nil, err
	}
	messages, err := PendingMessages(t.redis, t.queue)
	queued := map[wire.TaskID]bool{}
	for _, message := range messages {
		id, _, _ := cluster.ParseMessageID(message.ID)
		queued[id] = true
	}
	for i := range tasks {
		tasks[i].queued = queued[tasks[i].ID]
	}
	slices.SortFunc(tasks, func(a, b task) int { return cmp.Compare(a.Jobs[0].Position, b.Jobs[0].Position) })
	return tasks, err
}

// PendingMessages asks asynq what waits in an installation's two queues, which are named after the ordinary one.
func PendingMessages(client *redis.Client, queue string) (all []*asynq.TaskInfo, err error) {
	inspector := asynq.NewInspectorFromRedisClient(client)
	for _, name := range []string{queue + "-urgent", queue} {
		messages, err := inspector.ListPendingTasks(name, asynq.PageSize(1<<20))
		if err != nil && !errors.Is(err, asynq.ErrQueueNotFound) {
			return nil, err
		}
		all = append(all, messages...)
	}
	return all, nil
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
		FROM workers w, installation WHERE seen_at > now() - $1::interval`, cluster.Lease)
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
