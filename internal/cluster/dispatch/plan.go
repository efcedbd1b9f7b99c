package dispatch

import (
	"context"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/queue"
	"github.com/fangems/fangems/internal/cluster/wire"
)

const waitersPerTask = 256

// A plan decides, for jobs of one batch, which still need a search.
type plan struct {
	batch    ledger.Batch
	underWay map[digest]wire.TaskID // in the window, under the batch's limits
	planned  map[engine.Key]bool
	known    map[engine.Key]engine.Result
	givenUp  map[engine.Key]string
}

// newPlan asks Postgres about those of the jobs that no task is searching.
func (d *Dispatcher) newPlan(ctx context.Context, b ledger.Batch, jobs []wire.Job) (*plan, error) {
	p := &plan{batch: b, underWay: d.searches[b.Limits], known: map[engine.Key]engine.Result{}}
	free := slices.DeleteFunc(slices.Clone(jobs), func(j wire.Job) bool { return p.underWay[digestOf(j)] != 0 })
	results, err := d.ledger.Lookup(ctx, free)
	if err != nil {
		return nil, err
	}
	for i := range results {
		if results[i].Outcome != engine.Unknown {
			p.known[free[i].Key] = results[i]
		}
	}
	p.planned = make(map[engine.Key]bool, len(free))
	if len(free) > 0 && !d.lastFailure.Before(b.RoundStarted) {
		p.givenUp, err = d.ledger.GivenUp(ctx, b, free)
	}
	return p, err
}

// A sorting holds jobs by what is to become of them, each list in their order.
type sorting struct {
	answers  []wire.Answer
	failures []ledger.Failure
	waiting  []wire.Job // repeat a search that is under way
	fresh    []wire.Job
}

func (p *plan) sort(jobs []wire.Job) (s sorting) {
	for _, job := range jobs {
		if result, ok := p.known[job.Key]; ok {
			if answer, ok := job.Answer(result, p.batch.Limits.MaxMoves, corpus.FromMemo); ok {
				s.answers = append(s.answers, answer)
				continue
			}
		}
		switch reason, failed := p.givenUp[job.Key]; {
		case failed:
			s.failures = append(s.failures, ledger.Failure{Position: job.Position, Reason: reason, Shared: true})
		case p.planned[job.Key] || p.underWay[digestOf(job)] != 0:
			s.waiting = append(s.waiting, job)
		default:
			p.planned[job.Key] = true
			s.fresh = append(s.fresh, job)
		}
	}
	return s
}

// cut drops everything from a position on.
func (s *sorting) cut(end int64) {
	past := func(j wire.Job) bool { return j.Position >= end }
	s.answers = slices.DeleteFunc(s.answers, func(a wire.Answer) bool { return a.Position >= end })
	s.failures = slices.DeleteFunc(s.failures, func(f ledger.Failure) bool { return f.Position >= end })
	s.waiting, s.fresh = slices.DeleteFunc(s.waiting, past), slices.DeleteFunc(s.fresh, past)
}

// outcome packs the fresh jobs, so many to a task like model, which they replace.
func (s sorting) outcome(model wire.Task, pack int) ledger.Outcome {
	o := ledger.Outcome{Task: model.ID, Answers: s.answers, Failures: s.failures}
	for jobs := range slices.Chunk(s.fresh, pack) {
		o.Successors = append(o.Successors, ledger.Successor{Task: model.With(jobs), State: ledger.Queued})
	}
	for jobs := range slices.Chunk(s.waiting, waitersPerTask) {
		o.Successors = append(o.Successors, ledger.Successor{Task: model.With(jobs), State: ledger.Waiting})
	}
	return o
}

// launch adds the successors of a recorded outcome to the window, and returns those to push.
func (d *Dispatcher) launch(r round, o ledger.Outcome) (queued []wire.Task) {
	for _, s := range o.Successors {
		if d.add(r, s.State, s.Task); s.State == ledger.Queued {
			queued = append(queued, s.Task)
		}
	}
	return queued
}

// push queues tasks. Failing costs only time, since the audit replaces whatever Redis lacks.
func (d *Dispatcher) push(ctx context.Context, end queue.End, tasks []wire.Task) {
	if len(tasks) == 0 {
		return
	}
	err := d.queue.Push(ctx, end, tasks)
	if d.pushFailed = err != nil; ctx.Err() == nil {
		d.queue.Outages.Note("push", err)
	}
}

// promote moves tasks to the front of the queue. Failing costs only their place.
func (d *Dispatcher) promote(ctx context.Context, ids []wire.TaskID) {
	if !d.pushFailed {
		_ = d.queue.Promote(ctx, ids)
	}
}
