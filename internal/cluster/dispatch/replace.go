package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

const (
	// maxAttempts is how many workers may die on a job, or fail to decode its task.
	maxAttempts = 3
	// spillParts is how many tasks share the remainder of a long pack.
	spillParts = 4

	tasksPerTrip = 256
	jobsPerTrip  = 8192
)

// losses are what an audit has found.
type losses struct {
	taken   map[wire.TaskID]bool // each lost task, and whether a worker had taken it
	alive   map[ledger.WorkerID]bool
	largest int64 // memory of any live worker; 0 if there is no telling
}

// reviseAll revises every task of a live batch that is lost, has been handed
// back, need wait no longer, or waits for a larger worker than is left.
func (d *Dispatcher) reviseAll(ctx context.Context, live map[round]ledger.Batch, lost losses) error {
	due := d.pick(func(e *entry) bool {
		if _, ok := live[e.round]; !ok {
			return false
		}
		switch e.state {
		case ledger.Queued:
			_, ok := lost.taken[e.id]
			return ok
		case ledger.Waiting:
			searches := d.searches[e.limits]
			for _, key := range e.keys {
				if searches[key] == 0 {
					return true
				}
			}
			return false
		case ledger.Outgrown:
			return lost.largest > 0 && lost.largest <= e.outgrew
		default:
			return true
		}
	})
	slices.SortStableFunc(due, func(a, b *entry) int { return cmp.Compare(a.round.batch, b.round.batch) })
	var replacements []wire.Task
	defer func() { d.push(ctx, replacements) }()
	for rest := due; len(rest) > 0; {
		n, jobs := 0, 0
		for n < len(rest) && n < tasksPerTrip && jobs < jobsPerTrip && rest[n].round == rest[0].round {
			jobs += len(rest[n].keys)
			n++
		}
		tasks, err := d.revise(ctx, live[rest[0].round], idsOf(rest[:n]), lost)
		if err != nil {
			return err
		}
		replacements = append(replacements, tasks...)
		d.disordered = d.disordered || len(tasks) > 0
		rest = rest[n:]
	}
	return nil
}

// revise replaces some of a batch's tasks after a new triage, and returns those to push.
func (d *Dispatcher) revise(ctx context.Context, b ledger.Batch, ids []wire.TaskID, lost losses) (queued []wire.Task, err error) {
	rows, err := d.read(ctx, ids)
	if err != nil {
		return nil, err
	}
	// A search stays with the case that had it, or else goes to the first that waited.
	slices.SortFunc(rows, func(a, b row) int {
		if (a.State == ledger.Waiting) != (b.State == ledger.Waiting) {
			if a.State == ledger.Waiting {
				return +1
			}
			return -1
		}
		return cmp.Compare(a.task.Jobs[0].Position, b.task.Jobs[0].Position)
	})
	var jobs []wire.Job
	for _, r := range rows {
		d.remove(r.ID) // or its jobs would wait for themselves
		jobs = append(jobs, r.task.Jobs...)
	}
	jobTriage, err := d.newTriage(ctx, b, jobs)
	if err != nil {
		return nil, err
	}
	var (
		outcomes = make([]ledger.Outcome, len(rows))
		dead     []ledger.WorkerID
	)
	for i, r := range rows {
		taken, isLost := lost.taken[r.ID]
		if isLost && r.Runner != 0 && !lost.alive[r.Runner] {
			r.Attempts++
			dead = append(dead, r.Runner)
		}
		outcomes[i] = jobTriage.replacement(r, taken)
	}
	replaced, err := d.ledger.Replace(ctx, outcomes, dead)
	if err != nil {
		return nil, err
	}

	for i, r := range rows {
		if !slices.Contains(replaced, r.ID) {
			continue
		}
		d.logFailures(b, outcomes[i])
		queued = append(queued, d.launch(roundOf(b), outcomes[i])...)
	}
	d.deadRows.Add(int64(len(replaced)))
	return queued, nil
}

// replacement decides what replaces a task. One that a worker took and never
// reported may have killed it, so the next worker signs for it. Only if that one
// dies too do its jobs go singly.
func (t *triage) replacement(r row, taken bool) ledger.Outcome {
	sorted := t.sort(r.task.Jobs)
	model := r.task
	if taken || model.Caution != wire.Trusted {
		model.Caution = wire.Suspect
	}
	pack := len(r.task.Jobs)
	switch {
	case r.Attempts >= maxAttempts:
		sorted.giveUp(fmt.Sprintf("its worker died on each of %d attempts", r.Attempts))
	case r.Faults >= maxAttempts:
		sorted.giveUp(fmt.Sprintf("its task could not be decoded on any of %d attempts: %s", r.Faults, r.Fault))
	case r.Attempts > 0:
		model.Caution = wire.Alone
		pack = 1
	case r.Faults > 1: // once is more likely damage in Redis than a job's doing
		pack = 1
	case r.State == ledger.Spilled:
		pack = (pack + spillParts - 1) / spillParts
	case r.State == ledger.Waiting:
		pack = t.batch.Pack
	}
	return sorted.outcome(model, pack)
}

func (s *sortedJobs) giveUp(reason string) {
	for _, job := range s.fresh {
		s.failures = append(s.failures, ledger.Failure{Position: job.Position, Key: job.Key, Reason: reason})
	}
	s.fresh = nil
}

func (d *Dispatcher) logFailures(b ledger.Batch, o ledger.Outcome) {
	for _, f := range o.Failures {
		if !f.Shared {
			d.Counts.GaveUp.Add(1)
			d.log.Warn("gave up on a job", "batch", b.ID.String(), "key", f.Key.String(), "reason", f.Reason)
		}
	}
}
