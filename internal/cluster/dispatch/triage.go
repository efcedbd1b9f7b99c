package dispatch

import (
	"context"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

const waitersPerTask = 256

// A triage decides, for jobs of one batch, which still need a search.
type triage struct {
	batch    ledger.Batch
	underWay map[digest]wire.TaskID // in the window, under the batch's limits
	claimed  map[engine.Key]bool    // by an earlier job of this triage
	known    map[engine.Key]engine.Result
	givenUp  map[engine.Key]string
}

// newTriage asks Postgres about those of the jobs that no task is searching.
func (d *Dispatcher) newTriage(ctx context.Context, b ledger.Batch, jobs []wire.Job) (*triage, error) {
	t := &triage{batch: b, underWay: d.searches[b.Limits], known: map[engine.Key]engine.Result{}}
	free := slices.DeleteFunc(slices.Clone(jobs), func(j wire.Job) bool { return t.underWay[digestOf(j)] != 0 })
	results, err := d.ledger.Memo.Lookup(ctx, wire.Keys(free))
	if err != nil {
		return nil, err
	}
	for i := range results {
		if results[i].Outcome != engine.Unknown {
			t.known[free[i].Key] = results[i]
		}
	}
	t.claimed = make(map[engine.Key]bool, len(free))
	if len(free) > 0 && !d.lastFailure.Before(b.RoundStarted) {
		t.givenUp, err = d.ledger.GivenUp(ctx, b, free)
	}
	return t, err
}

// sortedJobs are jobs by what is to become of them, each list in their order.
type sortedJobs struct {
	answers  []wire.Answer
	failures []ledger.Failure
	waiting  []wire.Job // repeat a search that is under way
	fresh    []wire.Job
}

func (t *triage) sort(jobs []wire.Job) (s sortedJobs) {
	for _, job := range jobs {
		if result, ok := t.known[job.Key]; ok {
			if answer, ok := job.Answer(result, t.batch.Limits.MaxMoves, corpus.FromMemo); ok {
				s.answers = append(s.answers, answer)
				continue
			}
		}
		reason, failed := t.givenUp[job.Key]
		switch {
		case failed:
			s.failures = append(s.failures, ledger.Failure{Position: job.Position, Reason: reason, Shared: true})
		case t.claimed[job.Key] || t.underWay[digestOf(job)] != 0:
			s.waiting = append(s.waiting, job)
		default:
			t.claimed[job.Key] = true
			s.fresh = append(s.fresh, job)
		}
	}
	return s
}

// cut drops everything from a position on.
func (s *sortedJobs) cut(end int64) {
	past := func(j wire.Job) bool { return j.Position >= end }
	s.answers = slices.DeleteFunc(s.answers, func(a wire.Answer) bool { return a.Position >= end })
	s.failures = slices.DeleteFunc(s.failures, func(f ledger.Failure) bool { return f.Position >= end })
	s.waiting = slices.DeleteFunc(s.waiting, past)
	s.fresh = slices.DeleteFunc(s.fresh, past)
}

// outcome packs the fresh jobs, so many to a task like model, which they replace.
func (s sortedJobs) outcome(model wire.Task, pack int) ledger.Outcome {
	o := ledger.Outcome{Task: model.ID, Answers: s.answers, Failures: s.failures}
	for jobs := range slices.Chunk(s.fresh, pack) {
		o.Successors = append(o.Successors, ledger.Successor{Task: model.With(jobs), State: ledger.Queued})
	}
	for jobs := range slices.Chunk(s.waiting, waitersPerTask) {
		o.Successors = append(o.Successors, ledger.Successor{Task: model.With(jobs), State: ledger.Waiting})
	}
	return o
}
