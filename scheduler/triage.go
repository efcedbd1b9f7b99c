package scheduler

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/scheduler/internal/ledger"
)

// A triage decides which jobs of one batch still need a search.
//
// A job gets a task only if the memo cannot answer it, and no task is searching
// the same key under the same limits. Otherwise it waits, and is looked at again
// when that task ends. So cases and batches share searches without a row for each job.
type triage struct {
	limits   solve.Limits
	searcher map[uint64]wire.TaskID // by each job's digest; 0 while no task has that search
	known    map[engine.Key]engine.Result
	givenUp  map[engine.Key]string
}

// newTriage asks Postgres about some jobs. The tasks that are being replaced search nothing.
func newTriage(ctx context.Context, l *ledger.Ledger, b ledger.Batch, jobs []wire.Job, replaced []wire.Task) (*triage, error) {
	t := &triage{limits: b.Limits, searcher: make(map[uint64]wire.TaskID, len(jobs)), known: map[engine.Key]engine.Result{}}
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(job wire.Job) bool { return !job.IsShared() })
	if len(jobs) == 0 {
		return t, nil
	}
	for _, job := range jobs {
		t.searcher[t.digest(job)] = 0
	}
	// Workers save before they report. So a search that is not under way now has
	// either never started, or is in the memo for the look-up that follows.
	underWay, err := l.UnderWay(ctx, b)
	if err != nil {
		return nil, err
	}
	t.noteSearchers(underWay, replaced)

	var keys []engine.Key
	for _, job := range jobs {
		if t.searcher[t.digest(job)] == 0 {
			keys = append(keys, job.Key)
		}
	}
	results, err := l.Memo.Lookup(ctx, keys)
	if err != nil {
		return nil, err
	}
	for i := range results {
		if results[i].Outcome != engine.Unknown {
			t.known[keys[i]] = results[i]
		}
	}
	if underWay.Failed {
		t.givenUp, err = l.GivenUp(ctx, b, keys)
	}
	return t, err
}

func (t *triage) digest(job wire.Job) uint64 { return cluster.Digest(job.Key, t.limits) }

func (t *triage) noteSearchers(underWay ledger.Searches, replaced []wire.Task) {
	ending := make(map[wire.TaskID]bool, len(replaced))
	for _, task := range replaced {
		ending[task.ID] = true
	}
	for i, task := range underWay.Tasks {
		if ending[task] {
			continue
		}
		for stored := range slices.Chunk(underWay.Digests[i], cluster.DigestSize) {
			digest := binary.LittleEndian.Uint64(stored)
			if _, wanted := t.searcher[digest]; wanted {
				t.searcher[digest] = task
			}
		}
	}
}

// sort accounts for a task's jobs. Those that need a search get new tasks like it, so many to each.
func (t *triage) sort(task wire.Task, pack int) cluster.Outcome {
	outcome := cluster.Outcome{Task: task.ID}
	waiting := map[wire.TaskID][]wire.Job{} // by the task that they wait for
	filling := task.With(nil)
	for _, job := range task.Jobs {
		if t.settle(job, &outcome) {
			continue
		}
		if searcher := t.searcher[t.digest(job)]; searcher != 0 && job.IsShared() {
			waiting[searcher] = append(waiting[searcher], job)
			continue
		}
		t.searcher[t.digest(job)] = filling.ID
		filling.Jobs = append(filling.Jobs, job)
		if len(filling.Jobs) == pack {
			outcome.Successors = append(outcome.Successors, cluster.Successor{Task: filling, State: cluster.Offered})
			filling = task.With(nil)
		}
	}
	if len(filling.Jobs) > 0 {
		outcome.Successors = append(outcome.Successors, cluster.Successor{Task: filling, State: cluster.Offered})
	}
	for searcher, jobs := range waiting {
		outcome.Successors = append(outcome.Successors, cluster.Successor{Task: task.With(jobs), State: cluster.Waiting, Awaits: searcher})
	}
	return outcome
}

// settle adds a job to an outcome if an earlier search has said all that there is to say.
func (t *triage) settle(job wire.Job, outcome *cluster.Outcome) bool {
	if result, ok := t.known[job.Key]; ok {
		if answer, ok := job.Answer(result, t.limits.MaxMoves, corpus.FromMemo); ok {
			outcome.Answers = append(outcome.Answers, answer)
			return true
		}
	}
	reason, failed := t.givenUp[job.Key]
	if failed {
		outcome.Failures = append(outcome.Failures, cluster.Failure{Position: job.Position, Reason: reason, Shared: true})
	}
	return failed
}

// giveUp ends a task's jobs for a reason, which their repeats then share.
func (t *triage) giveUp(task wire.Task, reason string) cluster.Outcome {
	outcome := cluster.Outcome{Task: task.ID}
	for _, job := range task.Jobs {
		if task.Parts {
			outcome.Parts = append(outcome.Parts, cluster.Part{Number: job.Position, Failure: reason})
			continue
		}
		outcome.Failures = append(outcome.Failures, cluster.Failure{Position: job.Position, Key: job.Key, Reason: reason})
		t.searcher[t.digest(job)] = task.ID
	}
	return outcome
}
