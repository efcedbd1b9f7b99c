package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/scheduler/internal/ledger"
)

const (
	// No task of a step is offered until Postgres has them all, so a step is kept short.
	pagesPerStep, tasksPerStep = 8, 512

	// A worker's death is blamed on all that it held. So the first is free, from
	// aloneAfter on a job runs alone, and at giveUpAfter it has used its attempts.
	aloneAfter, giveUpAfter = 2, 4

	// offering is the activity by which a feeder knows of Redis's outages.
	offering = "offer"
)

// A feeder makes tasks of jobs, records them in Postgres, and then offers them in Redis.
type feeder struct {
	ledger *ledger.Ledger
	urgent bool // they go in the queue that is served first

	offered, offeredJobs, exhausted int // so far
}

// feedFromPages dispatches a batch's next jobs, in at most room tasks. It
// reports false if it has none, or has changed since it was read.
func (f *feeder) feedFromPages(ctx context.Context, b *ledger.Batch, room int) (moved bool, err error) {
	most := min(room, tasksPerStep) * b.Pack
	jobs, end, err := f.ledger.NextJobs(ctx, *b, min(most/wire.BlockSize+2, pagesPerStep))
	if err != nil || end == b.Dispatched {
		return false, err
	}
	if end < b.Total && len(jobs) > b.Pack {
		most = min(most, len(jobs)/b.Pack*b.Pack) // the next step can fill the last pack
	}
	if len(jobs) > most {
		end = jobs[most].Position
		jobs = jobs[:most]
	}
	t, err := newTriage(ctx, f.ledger, *b, jobs, nil)
	if err != nil {
		return false, err
	}
	moved, err = f.apply(ctx, cluster.Change{
		Span:     cluster.Span{Batch: b.ID, Round: b.Round, From: b.Dispatched, To: end},
		Outcomes: []cluster.Outcome{t.sort(wire.Task{Batch: int64(b.ID), Kind: b.Kind, Limits: b.Limits, Jobs: jobs}, b.Pack)},
	})
	if moved {
		b.Dispatched = end
	}
	return moved, err
}

// replace looks again at the jobs of tasks that nobody holds.
func (f *feeder) replace(ctx context.Context, b ledger.Batch, rows []ledger.Task) error {
	if len(rows) == 0 {
		return nil
	}
	var (
		tasks  []wire.Task
		jobs   []wire.Job
		deaths = map[wire.TaskID]int{}
	)
	for _, row := range rows {
		task, err := wire.DecodeTask(row.ID, row.Payload)
		if errors.Is(err, wire.ErrDamaged) {
			f.ledger.Log.Warn("a task in Postgres is damaged, so its batch's unfinished cases are dispatched again", "batch", b.ID.String())
			return f.ledger.Rewind(ctx, b)
		}
		if err != nil {
			return fmt.Errorf("a task was %w", err)
		}
		tasks = append(tasks, task)
		jobs = append(jobs, task.Jobs...)
		deaths[task.ID] = row.Deaths
	}
	// Of the jobs that need one search, the first gets it, unless another has blame to keep.
	slices.SortFunc(tasks, func(a, b wire.Task) int {
		return cmp.Or(deaths[b.ID]-deaths[a.ID], cmp.Compare(a.Jobs[0].Position, b.Jobs[0].Position))
	})
	t, err := newTriage(ctx, f.ledger, b, jobs, tasks)
	if err != nil {
		return err
	}
	var change cluster.Change
	for _, task := range tasks {
		change.Outcomes = append(change.Outcomes, f.retry(t, task, deaths[task.ID]))
	}
	_, err = f.apply(ctx, change)
	return err
}

// retry says what becomes of a task after so many deaths of its workers.
func (f *feeder) retry(t *triage, task wire.Task, deaths int) cluster.Outcome {
	if deaths >= giveUpAfter {
		reason := fmt.Sprintf("its worker died on each of %d attempts", giveUpAfter-1)
		for _, job := range task.Jobs {
			f.ledger.Log.Warn("gave up on a job", "key", job.Key.String(), "reason", reason)
		}
		f.exhausted += len(task.Jobs)
		return t.giveUp(task, reason)
	}
	task.Alone = deaths >= aloneAfter
	if task.Alone {
		return t.sort(task, 1)
	}
	return t.sort(task, len(task.Jobs))
}

// apply makes a change, offers the tasks that it made, and reports whether it changed anything.
func (f *feeder) apply(ctx context.Context, change cluster.Change) (bool, error) {
	change.Urgent = f.urgent
	replaced, stamp, err := f.ledger.Apply(ctx, change)
	if err != nil {
		return false, err
	}
	var (
		tasks   []wire.Task
		awaited []wire.TaskID
	)
	for _, outcome := range change.Outcomes {
		if !slices.Contains(replaced, outcome.Task) {
			continue
		}
		for _, s := range outcome.Successors {
			if s.State == cluster.Waiting {
				awaited = append(awaited, s.Awaits)
			} else {
				tasks = append(tasks, s.Task)
				f.offeredJobs += len(s.Jobs)
			}
		}
	}
	f.offered += len(tasks)
	f.offer(ctx, tasks, stamp)
	if f.urgent && len(awaited) > 0 {
		err = f.promote(ctx, awaited)
	}
	return len(replaced) > 0, err
}

// promote sends ahead the tasks that urgent jobs wait for.
func (f *feeder) promote(ctx context.Context, ids []wire.TaskID) error {
	rows, stamp, err := f.ledger.Promote(ctx, ids)
	var tasks []wire.Task
	for _, row := range rows {
		if task, err := wire.DecodeTask(row.ID, row.Payload); err == nil { // any other is found lost
			tasks = append(tasks, task)
		}
	}
	f.offer(ctx, tasks, stamp)
	return err
}

// offer may fail at the cost of some time, since the reaper finds whatever Redis lacks.
func (f *feeder) offer(ctx context.Context, tasks []wire.Task, stamp time.Time) {
	if len(tasks) == 0 {
		return
	}
	queue := f.ledger.Queue
	name := queue.Ordinary
	if f.urgent {
		name = queue.Urgent
	}
	// A dispatcher that is stopping finishes its push, or its successor would have to find the rest.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cluster.Lease)
	defer cancel()
	queue.Outages.Note(offering, queue.Offer(ctx, name, tasks, stamp))
}
