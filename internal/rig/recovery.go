//go:build linux

package rig

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/wire"
)

// recovery times how long the cluster takes from now until
//
//   - every task that is not waiting in Redis is finished or replaced,
//   - a worker other than the victim, if there is one, is dispatching, and
//   - the collector has written a case that no worker has begun.
//
// The collector writes in order, so the last includes the victim's jobs.
func (t *Trial) recovery(ctx context.Context, victim *Process) (time.Duration, error) {
	start := time.Now()
	var (
		s       survey
		lastErr error
	)
	if err := Until(ctx, "the servers answer", func() bool { s, lastErr = t.survey(ctx); return lastErr == nil }); err != nil {
		return 0, errors.Join(err, lastErr)
	}
	if err := Until(ctx, "the lost tasks are replaced", func() bool {
		var left bool
		return t.postgres.QueryRow(ctx, "SELECT EXISTS (SELECT FROM tasks WHERE id = ANY ($1))", s.away).Scan(&left) == nil && !left
	}); err != nil {
		return 0, err
	}
	if _, err := t.dispatcher(ctx, victim); err != nil {
		return 0, err
	}
	err := Until(ctx, "the collector moves on", func() bool { return t.collector.Stdout.Lines() > s.next || t.collector.Exited() })
	if err == nil && t.collector.Exited() {
		err = t.collector.Expect(ctx, 0)
	}
	return time.Since(start), err
}

// A survey says where the batch's tasks are.
type survey struct {
	away []int64 // the tasks that are not waiting in Redis: taken or lost
	next int     // the position of a case that no worker has begun
}

func (t *Trial) survey(ctx context.Context) (survey, error) {
	batch, err := ledger.ParseBatchID(t.batch)
	if err != nil {
		return survey{}, err
	}
	rows, _ := t.postgres.Query(ctx, "SELECT payload FROM tasks WHERE batch = $1 AND state <> 'waiting'", int64(batch))
	payloads, err := pgx.CollectRows(rows, pgx.RowTo[[]byte])
	if err != nil {
		return survey{}, err
	}
	contents, err := t.queue.Contents(ctx)
	if err != nil {
		return survey{}, err
	}
	waiting, err := t.queue.Intact(ctx, contents.Pending)
	if err != nil {
		return survey{}, err
	}
	// When Redis has lost the tasks that were next, a case this far on stands
	// in. It is more than the workers hold between two commits.
	const lookAhead = 100
	s := survey{next: len(t.Boards) - 1}
	for _, payload := range payloads {
		task, err := wire.DecodeTask(payload)
		if err != nil {
			return survey{}, err
		}
		position := int(task.Jobs[0].Position)
		if !slices.Contains(waiting, task.ID) {
			s.away, position = append(s.away, int64(task.ID)), position+lookAhead*t.Pack
		}
		s.next = min(s.next, position)
	}
	return s, nil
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
