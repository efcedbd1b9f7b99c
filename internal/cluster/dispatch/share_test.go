package dispatch_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/clustertest"
)

const (
	easy = 10 * time.Microsecond
	hard = 50 * time.Millisecond
)

// work plays one slot for a while, on a clock of its own, and then lets the dispatcher turn.
// The cost of a job depends on its batch's move limit. It returns the tasks that it ran.
func (f *fixture) work(while time.Duration, costs map[int]time.Duration) (tasks []wire.Task) {
	f.t.Helper()
	var outcomes []ledger.Outcome
	for waiting := f.Depth(); while > 0 && waiting > 0; waiting-- {
		_, task := f.take()
		cost, jobs := costs[task.Limits.MaxMoves], int64(len(task.Jobs))
		o := ledger.Outcome{Task: task.ID, Effort: batch.Effort{Searches: jobs, Time: cost * time.Duration(jobs)}}
		if cost < ledger.TaskCost {
			o.Effort.Quick = jobs
		}
		for _, job := range task.Jobs {
			o.Answers = append(o.Answers, wire.Answer{Position: job.Position, Status: corpus.Unsolvable, Source: corpus.FromSearch})
		}
		while -= ledger.TaskCost + o.Effort.Time
		outcomes = append(outcomes, o)
		tasks = append(tasks, task)
		check(f.t, f.redis.LRem(f.t.Context(), f.prefix+"active", 0, task.ID.String()).Err())
	}
	_, err := f.ledger.Replace(f.t.Context(), outcomes, nil)
	check(f.t, err)
	check(f.t, f.dispatcher.TurnMuchLater(f.t.Context(), 0))
	return tasks
}

// newDispatchingFixture shows enqueuers that a dispatcher is up.
func newDispatchingFixture(t *testing.T) *fixture {
	f := newFixture(t)
	_, err := f.ledger.Beat(t.Context(), ledger.Worker{ID: 1, Slots: 1}, nil, true)
	check(t, err)
	f.SQL(`UPDATE installation SET lease_until = 'infinity'; UPDATE workers SET seen_at = now() + '1 hour'`)
	return f
}

func largest(tasks []wire.Task) (jobs int) {
	for _, task := range tasks {
		jobs = max(jobs, len(task.Jobs))
	}
	return jobs
}

func TestPackFollowsTheSearches(t *testing.T) {
	f := newDispatchingFixture(t)
	id := f.Enqueue(scheduler.SubmitOptions{MaxMoves: 1}, clustertest.Boards(12_000)...)
	for _, step := range []struct {
		cost          time.Duration
		windows, pack int
	}{
		{hard, 1, 1},
		{ledger.TaskCost, 2, 1}, // no cheaper than a task
		{ledger.TaskCost * 9 / 10, 6, 16},
		{hard, 1, 1},
	} {
		for range step.windows {
			f.work(300*(ledger.TaskCost+step.cost), map[int]time.Duration{1: step.cost})
		}
		if got := f.Describe(id).Pack; got != step.pack {
			t.Fatalf("with searches of %v the pack is %d, not %d", step.cost, got, step.pack)
		}
	}
}

func TestOnlyAnAutomaticPackGrows(t *testing.T) {
	for name, row := range map[string]struct{ pack, want int }{"auto": {0, 256}, "fixed": {1, 1}} {
		t.Run(name, func(t *testing.T) {
			f := newDispatchingFixture(t)
			f.Enqueue(scheduler.SubmitOptions{MaxMoves: 1, Pack: row.pack}, clustertest.Boards(2500)...)
			costs := map[int]time.Duration{1: easy}
			first := largest(f.work(time.Hour, costs))
			if second := largest(f.work(time.Hour, costs)); first != 1 || second != row.want {
				t.Errorf("tasks had up to %d jobs, and then %d", first, second)
			}
		})
	}
}

func TestBatchesShareTimeAndNotTasks(t *testing.T) {
	f := newDispatchingFixture(t)
	boards := clustertest.Boards(2000)
	costs := map[int]time.Duration{1: hard, 2: hard / 10}
	f.Enqueue(scheduler.SubmitOptions{MaxMoves: 1}, boards...)
	f.work(100*hard, costs) // which the later batch is not owed
	f.Enqueue(scheduler.SubmitOptions{MaxMoves: 2}, boards...)

	had := map[int]time.Duration{}
	for range 10 {
		for _, task := range f.work(10*hard, costs) {
			had[task.Limits.MaxMoves] += ledger.TaskCost + costs[task.Limits.MaxMoves]
		}
	}
	if share := had[1].Seconds() / (had[1] + had[2]).Seconds(); share < 0.4 || share > 0.6 {
		t.Errorf("the hard batch had %v, and the easier one %v", had[1], had[2])
	}
}

func TestAnEasyBatchOfAnySizeOvertakesAHardOne(t *testing.T) {
	f := newDispatchingFixture(t)
	boards := clustertest.Boards(5000)
	costs := map[int]time.Duration{1: hard, 2: easy}
	slow := f.Enqueue(scheduler.SubmitOptions{MaxMoves: 1}, boards[:1500]...)
	f.work(40*hard, costs)
	quick := f.Enqueue(scheduler.SubmitOptions{MaxMoves: 2}, boards...)
	for range 6 {
		f.work(2*hard, costs)
	}
	if easyOne, hardOne := f.Describe(quick), f.Describe(slow); easyOne.State != scheduler.Done || hardOne.Finished > 50 {
		t.Errorf("%d easy cases are finished, and %d hard ones", easyOne.Finished, hardOne.Finished)
	}
}

func TestAJobReturnsToTheQueueOnceNoLargerWorkerIsLeft(t *testing.T) {
	f := newDispatchingFixture(t)
	f.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(1)...)
	_, task := f.take()
	check(t, f.redis.Del(t.Context(), f.prefix+"active").Err())
	outgrown := ledger.Successor{Task: task.With(task.Jobs), State: ledger.Outgrown, Outgrew: 100}
	_, err := f.ledger.Replace(t.Context(), []ledger.Outcome{{Task: task.ID, Successors: []ledger.Successor{outgrown}}}, nil)
	check(t, err)

	for _, row := range []struct{ memory, depth int }{{101, 0}, {100, 1}} {
		f.SQL(fmt.Sprintf(`UPDATE workers SET memory = %d`, row.memory))
		if f.audit(time.Hour); f.Depth() != row.depth {
			t.Errorf("beside a worker of %d bytes, %d tasks are queued", row.memory, f.Depth())
		}
	}
}
