package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/queue"
	"github.com/fangems/fangems/internal/cluster/wire"
)

const (
	// maxAttempts is how many workers may die on a job, or fail to decode its task.
	maxAttempts = 3
	// spillParts is how many tasks share the remainder of a long pack.
	spillParts = 4

	tasksPerTrip = 256
	jobsPerTrip  = 8192
)

// Losses are what an audit has found.
type losses struct {
	taken map[wire.TaskID]bool // each lost task, and whether a worker had taken it
	alive map[ledger.WorkerID]bool
}

// reviseAll revises every task of a live batch that is lost, has been handed
// back, or need wait no longer.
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
		default:
			return true
		}
	})
	slices.SortStableFunc(due, func(a, b *entry) int { return cmp.Compare(a.round.batch, b.round.batch) })
	// Each trip's tasks go in front of the last's. Moving them all again restores
	// their order, which is the one that collectors wait in.
	var front []wire.TaskID
	dropped := map[round]int64{} // the last case whose task Redis itself lost
	for _, e := range due {
		if taken, isLost := lost.taken[e.id]; isLost && !taken {
			dropped[e.round] = e.first
		}
	}
	defer func() { d.promote(ctx, d.withEarlier(front, dropped)) }()
	for rest := due; len(rest) > 0; {
		n, jobs := 0, 0
		for n < len(rest) && n < tasksPerTrip && jobs < jobsPerTrip && rest[n].round == rest[0].round {
			n, jobs = n+1, jobs+len(rest[n].keys)
		}
		urgent, err := d.revise(ctx, live[rest[0].round], idsOf(rest[:n]), lost)
		if err != nil {
			return err
		}
		front, rest = append(front, urgent...), rest[n:]
	}
	return nil
}

// withEarlier adds to front the queued tasks of each round up to a case, in
// order. A full or evicting Redis loses tasks in waves and from anywhere in the
// queue, and their replacements must not overtake the cases before them.
func (d *Dispatcher) withEarlier(front []wire.TaskID, upTo map[round]int64) []wire.TaskID {
	if len(upTo) == 0 {
		return front
	}
	earlier := func(e *entry) bool {
		if e == nil || e.state != ledger.Queued {
			return false
		}
		last, ok := upTo[e.round]
		return ok && e.first <= last
	}
	front = slices.DeleteFunc(front, func(id wire.TaskID) bool { return earlier(d.tasks[id]) })
	return append(front, idsOf(d.pick(earlier))...)
}

// revise plans the jobs of some of a batch's tasks afresh, and returns the
// new tasks that it has put at the front of the queue.
func (d *Dispatcher) revise(ctx context.Context, b ledger.Batch, ids []wire.TaskID, lost losses) (front []wire.TaskID, err error) {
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
	p, err := d.newPlan(ctx, b, jobs)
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
			r.Attempts, dead = r.Attempts+1, append(dead, r.Runner)
		}
		outcomes[i] = p.succeed(r, taken)
	}
	replaced, err := d.ledger.Replace(ctx, outcomes, dead)
	if err != nil {
		return nil, err
	}

	var urgent, spilled []wire.Task
	for i, r := range rows {
		if !slices.Contains(replaced, r.ID) {
			continue
		}
		d.logFailures(b, outcomes[i])
		for _, t := range d.launch(roundOf(b), outcomes[i]) {
			// A job keeps its place, unless its pack has had its turn.
			if r.State == ledger.Spilled {
				spilled = append(spilled, t)
			} else {
				urgent, front = append(urgent, t), append(front, t.ID)
			}
		}
	}
	d.litter.Add(int64(len(replaced)))
	d.push(ctx, queue.Front, urgent)
	d.push(ctx, queue.Back, spilled)
	return front, nil
}

// succeed decides what replaces a task. One that a worker took and never
// reported may have killed it, so its jobs go singly and under caution.
func (p *plan) succeed(r row, taken bool) ledger.Outcome {
	sorted, model, pack := p.sort(r.task.Jobs), r.task, len(r.task.Jobs)
	switch {
	case r.Attempts >= maxAttempts:
		sorted.giveUp(fmt.Sprintf("its worker died on each of %d attempts", r.Attempts))
	case r.Faults >= maxAttempts:
		sorted.giveUp(fmt.Sprintf("its task could not be decoded on any of %d attempts: %s", r.Faults, r.Fault))
	case r.Attempts > 0:
		model.Caution, pack = wire.Alone, 1
	case taken || model.Caution != wire.Trusted:
		model.Caution, pack = wire.Suspect, 1
	case r.Faults > 0:
		pack = 1
	case r.State == ledger.Spilled:
		pack = (pack + spillParts - 1) / spillParts
	}
	return sorted.outcome(model, min(pack, p.batch.Pack))
}

func (s *sorting) giveUp(reason string) {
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

// withdraw drops the stale tasks, but for those whose searches a live batch
// waits for. A worker that has one learns of it with its next beat.
func (d *Dispatcher) withdraw(ctx context.Context, live map[round]ledger.Batch) (bool, error) {
	stale := d.pick(func(e *entry) bool { _, ok := live[e.round]; return !ok })
	if len(stale) == 0 {
		return false, nil
	}
	// The window is older than the news that made them stale, and may lack a batch that waits.
	if err := d.sync(ctx); err != nil {
		return false, err
	}
	for _, e := range stale {
		if e.state == ledger.Waiting {
			d.remove(e.id)
		}
	}
	awaited := map[wire.TaskID]bool{}
	for _, e := range d.tasks {
		if e.state == ledger.Waiting {
			for _, key := range e.keys {
				awaited[d.searches[e.limits][key]] = true
			}
		}
	}
	ids := idsOf(slices.DeleteFunc(stale, func(e *entry) bool { return e.state == ledger.Queued && awaited[e.id] }))
	slices.Reverse(ids) // newest first, which is the end that Redis searches from
	return len(ids) > 0, d.drop(ctx, ids)
}

func (d *Dispatcher) drop(ctx context.Context, ids []wire.TaskID) error {
	for some := range slices.Chunk(ids, jobsPerTrip) {
		outcomes := make([]ledger.Outcome, len(some))
		for i, id := range some {
			outcomes[i].Task = id
		}
		if _, err := d.ledger.Replace(ctx, outcomes, nil); err != nil {
			return err
		}
		for _, id := range some {
			d.remove(id)
		}
		d.litter.Add(int64(len(some)))
		_ = d.queue.Remove(ctx, some) // a task left behind is only a search that nobody needs
	}
	return nil
}
