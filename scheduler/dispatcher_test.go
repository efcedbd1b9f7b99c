package scheduler_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/clustertest"
	"github.com/fangems/fangems/worker"
)

// A stage has a real dispatcher, and plays the workers' part in SQL.
type stage struct {
	*clustertest.Cluster
	t      *testing.T
	conn   *cluster.Conn
	redis  *redis.Client
	counts scheduler.DispatchCounts
}

// leader is the worker that the dispatcher runs in. It has one slot.
const leader = 1

func newStage(t *testing.T) *stage {
	s := &stage{Cluster: newCluster(t), t: t}
	conn, err := cluster.Open(t.Context(), s.Redis.URL(), s.Postgres, pgdb.Client, s.Logger)
	check(t, err)
	s.conn, s.redis = conn, conn.Queue.NewClient()
	t.Cleanup(func() { conn.Close(); check(t, s.redis.Close()) })
	return s
}

// dispatch starts the dispatcher, in a worker that has long been steady and never falls silent.
func (s *stage) dispatch() {
	s.beat(leader, true)
	s.SQL(`UPDATE installation SET lease_until = 'infinity'; UPDATE workers SET seen_at = now() + '1 hour'`)
	ctx, stop := context.WithCancel(s.t.Context())
	ended := make(chan error)
	go func() { ended <- scheduler.Dispatch(ctx, s.conn, &s.counts) }()
	s.t.Cleanup(func() { stop(); check(s.t, <-ended) })
}

// beat returns the worker that has the lease.
func (s *stage) beat(worker int, candidate bool) (dispatcher int) {
	s.SQL(fmt.Sprintf(`SELECT leader FROM beat(%d, '', 0, '', '', 1, 100, '', 0, 0, '{}', '', '{}', %v, '5 seconds')`, worker, candidate), &dispatcher)
	return dispatcher
}

// offered waits for the task that has a case to be on offer.
func (s *stage) offered(position int64) (found wire.Task) {
	s.t.Helper()
	clustertest.Await(s.t, "an offer", func() bool {
		var (
			ids      []wire.TaskID
			payloads [][]byte
		)
		s.SQL(`SELECT array_agg(id), array_agg(payload) FROM tasks WHERE state = 'offered'`, &ids, &payloads)
		for i, id := range ids {
			task, err := wire.DecodeTask(id, payloads[i])
			check(s.t, err)
			if slices.ContainsFunc(task.Jobs, func(j wire.Job) bool { return j.Position == position }) {
				found = task
			}
		}
		return found.ID != 0
	})
	return found
}

// claim gives a worker tasks, all at one moment, and returns how many it got.
func (s *stage) claim(worker int, tasks ...wire.Task) (claimed int) {
	var ids []string
	for _, task := range tasks {
		ids = append(ids, fmt.Sprint(task.ID))
	}
	s.SQL(fmt.Sprintf(`SELECT count(*) FROM claim_tasks('{%s}', %d, 100, false)`, strings.Join(ids, ","), worker), &claimed)
	return claimed
}

func (s *stage) finish(id string) []corpus.Answer {
	s.StartWorker(worker.Config{Jobs: 2})
	return s.Answers(id, scheduler.CollectOptions{})
}

func TestPoisonIsGivenUpAndItsPackIsSolved(t *testing.T) {
	s := newStage(t)
	boards := clustertest.Boards(4)
	id := s.Enqueue(scheduler.SubmitOptions{Pack: 4}, append(boards, boards[0])...)
	s.dispatch()
	for death, jobs := range []int{4, 4, 1, 1} {
		task := s.offered(0)
		if len(task.Jobs) != jobs || task.Alone != (jobs == 1) {
			t.Fatalf("after %d deaths the task is %+v", death, task)
		}
		s.claim(100+death, task) // and is never heard of
	}
	for i, a := range s.finish(id) {
		if poison := i%4 == 0; poison == a.Status.Answered() || poison != strings.Contains(a.Error, "died on each of 3 attempts") {
			t.Errorf("case %d is %s: %s", i, a.Status, a.Error)
		}
	}
	if n := s.counts.GaveUp.Load(); n != 1 {
		t.Errorf("%d jobs ran out of attempts", n)
	}
}

func TestATaskThatWaitsToRunAloneIsNotBlamedForItsNeighbour(t *testing.T) {
	s := newStage(t)
	s.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(2)...)
	s.SQL(`UPDATE tasks SET blamed = '{7,8}'`)
	s.claim(100, s.offered(0), s.offered(1))
	s.dispatch()
	s.offered(0)
	var deaths int
	if s.SQL(`SELECT max(cardinality(blamed)) FROM tasks`, &deaths); deaths != 2 {
		t.Errorf("a task is blamed for %d deaths", deaths)
	}
}

func TestAWorkerThatReturnsCostsNoAttempt(t *testing.T) {
	s := newStage(t)
	id := s.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(1)...)
	s.dispatch()
	for cutOff := 100; cutOff < 105; cutOff++ {
		s.claim(cutOff, s.offered(0))
		s.offered(0)
		s.beat(cutOff, false)
	}
	if a := s.finish(id)[0]; !a.Status.Answered() {
		t.Errorf("the case is %s: %s", a.Status, a.Error)
	}
}

func TestNobodyIsTakenForDeadJustAfterAnOutage(t *testing.T) {
	s := newStage(t)
	s.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(1)...)
	s.claim(100, s.offered(0))
	reaps := func(want int) {
		t.Helper()
		var orphans int
		if s.SQL(`SELECT reap('5 seconds', 2)`, &orphans); orphans != want {
			t.Errorf("%d claims were freed, not %d", orphans, want)
		}
	}
	s.beat(leader, true)
	s.SQL(`UPDATE workers SET steady_at = now() - interval '1 hour', seen_at = now() - interval '4 seconds'`)
	s.beat(leader, true)
	reaps(0)
	s.SQL(`UPDATE workers SET steady_at = now() - interval '1 hour', seen_at = now() + '1 hour'`)
	reaps(1)
}

func TestOnlyWhatNobodyHasIsLost(t *testing.T) {
	s := newStage(t)
	s.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(3)...)
	held, forgotten, undelivered := s.offered(0), s.offered(1), s.offered(2)
	s.claim(leader, held, forgotten)
	check(t, s.redis.FlushAll(t.Context()).Err())
	s.Enqueue(scheduler.SubmitOptions{MaxMoves: 1}, clustertest.Boards(4)[3])
	s.dispatch()
	s.SQL(fmt.Sprintf(`UPDATE workers SET held = '{%d}', held_at = now()`, held.ID))

	clustertest.Await(t, "two replacements", func() bool { return s.offered(1).ID != forgotten.ID && s.offered(2).ID != undelivered.ID })
	var runner, deaths int
	s.SQL(fmt.Sprintf(`SELECT runner, (SELECT sum(cardinality(blamed)) FROM tasks) FROM tasks WHERE id = %d`, held.ID), &runner, &deaths)
	if lost := s.counts.Lost.Load(); lost != 2 || runner != leader || deaths != 0 {
		t.Errorf("%d tasks were lost, %d blamed, and worker %d has the held one", lost, deaths, runner)
	}
}

func TestATaskHasOneHolderWhoseReportCountsOnce(t *testing.T) {
	s := newStage(t)
	id := s.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(2)...)
	task := s.offered(0)
	if first, again, other := s.claim(7, task), s.claim(7, task), s.claim(8, task); first != 1 || again != 1 || other != 0 {
		t.Errorf("the claims gave %d, %d and %d", first, again, other)
	}
	for _, report := range []struct{ worker, replaced int }{{8, 0}, {0, 0}, {7, 1}, {7, 0}} {
		outcome := cluster.Outcome{Task: task.ID, Answers: []wire.Answer{{Status: corpus.Unsolvable, Source: corpus.FromSearch}}}
		replaced, _, err := s.conn.Apply(t.Context(), cluster.Change{Worker: cluster.WorkerID(report.worker), Outcomes: []cluster.Outcome{outcome}})
		if err != nil || len(replaced) != report.replaced {
			t.Errorf("%+v: replaced %v: %v", report, replaced, err)
		}
	}
	if b := s.Describe(id); b.Finished != 1 || b.State != scheduler.Running {
		t.Errorf("the batch is %+v", b)
	}
}

func TestDamagedRowsAreRebuiltFromThePages(t *testing.T) {
	s := newStage(t)
	boards := clustertest.Boards(6)
	id := s.Enqueue(scheduler.SubmitOptions{Pack: 2}, boards...)
	s.SQL(`UPDATE tasks SET payload = 'gibberish', state = 'returned' WHERE id = (SELECT min(id) FROM tasks)`)
	s.finish(id)
	s.WantRight(id, boards...)
}

func TestDamagedPagesStopOnlyTheirOwnBatch(t *testing.T) {
	s := newStage(t)
	boards := clustertest.Boards(2)
	s.Enqueue(scheduler.SubmitOptions{}, boards[0])
	s.SQL(`UPDATE pages SET jobs = '\x01ff'; UPDATE batches SET dispatched = 0; DELETE FROM tasks`)
	id := s.Enqueue(scheduler.SubmitOptions{}, boards[1])
	s.finish(id)
	s.WantRight(id, boards[1])
	clustertest.Await(t, "the error", func() bool { return s.Logged("a batch cannot go on") == 1 })
}

func TestOneWorkerHoldsTheLease(t *testing.T) {
	s := newStage(t)
	beat := func(worker int, candidate bool, want int) {
		t.Helper()
		if got := s.beat(worker, candidate); got != want {
			t.Errorf("worker %d finds %d dispatching, not %d", worker, got, want)
		}
	}
	beat(1, false, 0)
	beat(1, true, 1)
	s.SQL(`UPDATE installation SET lease_until = 'infinity'`)
	beat(2, true, 1)
	beat(1, false, 0) // gives it up
	beat(2, true, 2)
	s.SQL(`UPDATE installation SET lease_until = now()`)
	beat(1, true, 1)
}

func TestANewcomerIsNotKeptBehindAQueueOfSlowTasks(t *testing.T) {
	s := newStage(t)
	boards := clustertest.Boards(600)
	slow := s.Enqueue(scheduler.SubmitOptions{}, boards[:500]...)
	s.SQL(fmt.Sprintf(`UPDATE batches SET searches = 1, search_ns = %d`, time.Minute))
	s.dispatch()
	s.Enqueue(scheduler.SubmitOptions{}, boards[500:]...)
	clustertest.Await(t, "the newcomer's turn", func() bool {
		var ahead, own int
		s.SQL(`SELECT count(*) FILTER (WHERE to_hex(batch) = ltrim('`+slow+`', '0')), count(*) FROM tasks WHERE state = 'offered'`, &ahead, &own)
		return ahead <= 1 && own > ahead
	})
}

func TestASmallBatchThatProvesSlowLeavesTheUrgentQueue(t *testing.T) {
	s := newStage(t)
	boards := clustertest.Boards(120)
	s.Enqueue(scheduler.SubmitOptions{}, boards[:100]...)
	s.dispatch()
	clustertest.Await(t, "the first batch's offers", func() bool { return s.Depth() > 0 })
	small := s.Enqueue(scheduler.SubmitOptions{}, boards[100:]...)
	urgent := func() (tasks int) {
		s.SQL(`SELECT count(*) FROM tasks WHERE state = 'offered' AND urgent`, &tasks)
		return tasks
	}
	clustertest.Await(t, "the small batch goes first", func() bool { return urgent() == 20 })
	s.SQL(fmt.Sprintf(`UPDATE batches SET searches = 1, search_ns = %d WHERE to_hex(id) = ltrim('%s', '0')`, time.Minute, small))
	clustertest.Await(t, "an empty urgent queue", func() bool { return urgent() == 0 })
}

func TestAJobReturnsToTheQueueOnceNoLargerWorkerIsLeft(t *testing.T) {
	s := newStage(t)
	s.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(2)...)
	s.SQL(fmt.Sprintf(`UPDATE tasks SET state = 'outgrown', outgrew = CASE id WHEN %d THEN 100 ELSE 99 END`, s.offered(0).ID))
	s.dispatch()
	if s.offered(0); s.Depth() != 1 {
		t.Error("a job that a live worker may claim was queued too")
	}
}

func TestDeadWorkersMessagesAreCleared(t *testing.T) {
	s := newStage(t)
	s.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(1)...)
	inspector, queue := asynq.NewInspectorFromRedisClient(s.redis), s.conn.Queue.Ordinary
	if n, err := inspector.ArchiveAllPendingTasks(queue); err != nil || n != 1 {
		t.Fatalf("archived %d: %v", n, err)
	}
	s.dispatch()
	clustertest.Await(t, "an empty archive", func() bool {
		archived, err := inspector.ListArchivedTasks(queue)
		return err == nil && len(archived) == 0
	})
}
