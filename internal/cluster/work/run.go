package work

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/queue"
	"github.com/fangems/fangems/store"
)

// A run is a task under way. Its handler, a timer and the heartbeat all reach it.
type run struct {
	delivered wire.TaskID
	worker    ledger.WorkerID
	commits   *committer
	cancel    context.CancelFunc

	mu       sync.Mutex
	task     wire.Task // the one delivered, or what a split kept; Jobs are those left
	recorded bool      // task has had a row in Postgres
	report   report
}

func newRun(d queue.Delivery, worker ledger.WorkerID, commits *committer, cancel context.CancelFunc) *run {
	r := &run{delivered: d.ID, worker: worker, commits: commits, cancel: cancel, task: d.Task, recorded: d.Err == nil}
	r.report.Answers = make([]wire.Answer, 0, len(d.Task.Jobs))
	r.report.entries = make([]store.Entry, 0, len(d.Task.Jobs))
	return r
}

func (r *run) current() (wire.Job, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.task.Jobs) == 0 {
		return wire.Job{}, false
	}
	return r.task.Jobs[0], true
}

// spend notes how long the current job's search took.
func (r *run) spend(took time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	effort := &r.report.Effort
	effort.Searches++
	effort.Time += took
	if took < ledger.TaskCost {
		effort.Quick++
	}
}

// handOver leaves the current job to a worker with more memory than this.
func (r *run) handOver(memory int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	successor := ledger.Successor{Task: r.task.With(r.task.Jobs[:1]), State: ledger.Outgrown, Outgrew: memory}
	r.report.Successors = append(r.report.Successors, successor)
	r.task.Jobs = r.task.Jobs[1:]
}

// answer finishes the current job.
func (r *run) answer(entry store.Entry, answer wire.Answer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.report.entries = append(r.report.entries, entry)
	r.report.Answers = append(r.report.Answers, answer)
	r.task.Jobs = r.task.Jobs[1:]
}

// giveUp finishes the current job.
func (r *run) giveUp(failure ledger.Failure) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.report.Failures = append(r.report.Failures, failure)
	r.task.Jobs = r.task.Jobs[1:]
}

// split reports the results so far and hands back every job but the current
// one, which goes on as a task of its own.
func (r *run) split() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.task.Jobs) == 0 {
		return
	}
	kept := r.task.With(r.task.Jobs[:1])
	r.task.Jobs = r.task.Jobs[1:]
	r.report.Successors = append(r.report.Successors, ledger.Successor{Task: kept, State: ledger.Queued, Runner: r.worker})
	r.send(ledger.Spilled, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.recorded = true
	})
	r.task = kept
	r.recorded = false
}

// end reports the results, and hands back any jobs that are left in that
// state. committed may be nil.
func (r *run) end(state ledger.State, committed func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.send(state, committed)
}

func (r *run) send(state ledger.State, committed func()) {
	if len(r.task.Jobs) > 0 {
		r.report.Successors = append(r.report.Successors, ledger.Successor{Task: r.task.With(r.task.Jobs), State: state})
		if committed == nil {
			committed = func() {} // other workers may be idle, so it must not linger
		}
	}
	r.report.Task = r.task.ID
	r.report.committed = committed
	r.commits.add(r.report)
	r.report = report{}
	r.task.Jobs = nil
}

// runs are all the runs under way.
type runs struct {
	onIdle func() // called when there is no run, and no task to start one

	mu         sync.Mutex
	all        map[*run]struct{}
	ended      *sync.Cond // signalled when the last run ends
	queueEmpty bool       // when last asked
}

func newRuns(onIdle func()) *runs {
	s := &runs{all: map[*run]struct{}{}, onIdle: onIdle}
	s.ended = sync.NewCond(&s.mu)
	return s
}

func (s *runs) noteEmptyQueue() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queueEmpty = true
	s.checkIdle()
}

func (s *runs) checkIdle() {
	if s.queueEmpty && len(s.all) == 0 {
		s.onIdle()
	}
}

func (s *runs) add(r *run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all[r] = struct{}{}
	s.queueEmpty = false
}

func (s *runs) remove(r *run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.all, r)
	s.checkIdle()
	if len(s.all) == 0 {
		s.ended.Broadcast()
	}
}

// wait returns once no run is under way.
func (s *runs) wait() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.all) > 0 {
		s.ended.Wait()
	}
}

// tasks lists all that the runs hold, and those that must have a row in Postgres unless they are withdrawn.
func (s *runs) tasks() (held, recorded []wire.TaskID) {
	s.each(func(r *run) {
		held = append(held, r.delivered)
		if r.task.ID != r.delivered {
			held = append(held, r.task.ID)
		}
		if r.recorded {
			recorded = append(recorded, r.task.ID)
		}
	})
	return held, recorded
}

// abort stops the runs of some tasks.
func (s *runs) abort(ids []wire.TaskID) {
	s.each(func(r *run) {
		if slices.Contains(ids, r.task.ID) {
			r.cancel()
		}
	})
}

func (s *runs) each(visit func(*run)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for r := range s.all {
		r.mu.Lock()
		visit(r)
		r.mu.Unlock()
	}
}
