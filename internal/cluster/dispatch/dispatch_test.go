package dispatch_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/dispatch"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/queue"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/clustertest"
	"github.com/fangems/fangems/worker"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

var check = clustertest.Check

// A fixture plays the workers' part against a dispatcher that it turns.
type fixture struct {
	*clustertest.Cluster
	t          *testing.T
	ledger     *ledger.Ledger
	redis      *redis.Client
	prefix     string
	dispatcher *dispatch.Dispatcher
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{Cluster: clustertest.New(t).NewCluster(), t: t}
	options, err := queue.ParseURL(f.Redis.URL())
	check(t, err)
	f.ledger, err = ledger.Open(t.Context(), f.Postgres, pgdb.Client, f.Logger)
	check(t, err)
	q := queue.New(options, f.ledger.Installation, f.Logger)
	f.redis, f.prefix = redis.NewClient(&redis.Options{Addr: f.Redis.Addr()}), "asynq:{"+q.Name+"}:"
	f.dispatcher = dispatch.New(f.ledger, q, f.Logger)
	t.Cleanup(func() { q.Close(); f.ledger.Close(); check(t, f.redis.Close()) })
	return f
}

// audit gives the dispatcher all the turns that it needs to replace what is lost.
func (f *fixture) audit(steady time.Duration) {
	for range 3 {
		check(f.t, f.dispatcher.TurnMuchLater(f.t.Context(), steady))
	}
}

// take dequeues the first task as asynq would.
func (f *fixture) take() (ledger.Task, wire.Task) {
	f.t.Helper()
	name, err := f.redis.LMove(f.t.Context(), f.prefix+"pending", f.prefix+"active", "RIGHT", "LEFT").Result()
	check(f.t, err)
	rows, err := f.ledger.Tasks(f.t.Context(), []wire.TaskID{wire.ParseTaskID(name)})
	check(f.t, err)
	task, err := wire.DecodeTask(rows[0].Payload)
	check(f.t, err)
	return rows[0], task
}

// dieOnSuspect takes the first task, signs for it as a new worker, and falls silent.
func (f *fixture) dieOnSuspect(wantCaution wire.Caution, wantAttempts int) ledger.WorkerID {
	f.t.Helper()
	row, task := f.take()
	if task.Caution != wantCaution || row.Attempts != wantAttempts || wantCaution == wire.Alone && len(task.Jobs) != 1 {
		f.t.Fatalf("%d jobs under caution %d, after %d attempts", len(task.Jobs), task.Caution, row.Attempts)
	}
	id := ledger.NewWorkerID()
	_, err := f.ledger.Sign(f.t.Context(), row.ID, id)
	check(f.t, err)
	f.audit(time.Hour)
	return id
}

func (f *fixture) finish(id string) []corpus.Answer {
	f.StartWorker(worker.Config{Jobs: 2})
	return f.Answers(id, scheduler.CollectOptions{})
}

func TestPoisonIsGivenUpAndItsPackIsSolved(t *testing.T) {
	f := newFixture(t)
	boards := clustertest.Boards(4)
	id := f.Enqueue(scheduler.SubmitOptions{Pack: 4}, append(boards, boards[0])...)
	f.take()
	f.audit(time.Hour)
	f.dieOnSuspect(wire.Suspect, 0)
	f.dieOnSuspect(wire.Alone, 1)
	f.dieOnSuspect(wire.Alone, 2)
	for i, a := range f.finish(id) {
		if poison := i%4 == 0; poison == a.Status.Answered() || poison != strings.Contains(a.Error, "died on each of 3 attempts") {
			t.Errorf("case %d is %s: %s", i, a.Status, a.Error)
		}
	}
}

func TestOutagesUseNoAttempt(t *testing.T) {
	f := newFixture(t)
	id := f.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(1)...)
	for range 5 { // the reply to a dequeue is lost
		f.take()
		f.audit(time.Hour)
	}
	for range 5 { // a worker is cut off from Postgres, and comes back
		check(t, f.ledger.RefundAttempts(t.Context(), f.dieOnSuspect(wire.Suspect, 0)))
		check(t, f.redis.FlushAll(t.Context()).Err())
		f.audit(time.Hour)
	}
	if a := f.finish(id)[0]; !a.Status.Answered() {
		t.Errorf("the case is %s: %s", a.Status, a.Error)
	}
}

func TestOnlyWhatNobodyHasIsLost(t *testing.T) {
	f := newFixture(t)
	f.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(5)...)
	held, _ := f.take()
	f.take() // and dies
	evicted := f.redis.LIndex(t.Context(), f.prefix+"pending", 0).Val()
	check(t, f.redis.Del(t.Context(), f.prefix+"t:"+evicted).Err())
	_, err := f.ledger.Beat(t.Context(), ledger.Worker{ID: 1, Held: []wire.TaskID{held.ID}}, nil, false)
	check(t, err)
	f.SQL(`UPDATE workers SET seen_at = now() + '1 hour'`) // alive, however slow the test

	if f.audit(time.Second); f.dispatcher.Counts.Lost.Load() != 0 {
		t.Error("a dispatcher that may have been in an outage itself declared losses")
	}
	f.audit(time.Hour)
	active := f.redis.LRange(t.Context(), f.prefix+"active", 0, -1).Val()
	if lost := f.dispatcher.Counts.Lost.Load(); lost != 2 || f.Depth() != 4 || !slices.Equal(active, []string{held.ID.String()}) {
		t.Errorf("%d tasks were lost; %d are pending and %v active", lost, f.Depth(), active)
	}
}

func TestTaskThatNeverDecodesIsGivenUp(t *testing.T) {
	f := newFixture(t)
	id := f.Enqueue(scheduler.SubmitOptions{Pack: 2}, clustertest.Boards(2)...)
	for range 3 {
		row, _ := f.take()
		_, err := f.ledger.Reject(t.Context(), row.ID, "gibberish")
		check(t, err)
		f.audit(time.Hour)
	}
	if answers := f.finish(id); !strings.HasSuffix(answers[0].Error, "gibberish") || !answers[1].Status.Answered() {
		t.Errorf("the answers are %+v", answers)
	}
}

func TestDamagedRowsAreRebuiltFromThePages(t *testing.T) {
	f := newFixture(t)
	boards := clustertest.Boards(6)
	id := f.Enqueue(scheduler.SubmitOptions{Pack: 2}, boards...)
	f.SQL(`UPDATE tasks SET payload = 'gibberish' WHERE id = (SELECT min(id) FROM tasks)`)
	f.audit(time.Hour)
	f.finish(id)
	f.WantRight(id, boards...)
}

func TestLateAndRepeatedReportsChangeNothing(t *testing.T) {
	f := newFixture(t)
	id := f.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(2)...)
	report := func(task wire.Task, want int) {
		t.Helper()
		answers := []wire.Answer{{Position: task.Jobs[0].Position, Status: corpus.Unsolvable, Source: corpus.FromSearch}}
		if replaced, err := f.ledger.Replace(t.Context(), []ledger.Outcome{{Task: task.ID, Answers: answers}}, nil); err != nil || len(replaced) != want {
			t.Errorf("replaced %v: %v", replaced, err)
		}
	}
	_, frozen := f.take()
	f.audit(time.Hour)
	_, second := f.take()
	report(second, 1)
	report(second, 0)
	report(frozen, 0)
	if b := f.Describe(id); b.Finished != 1 || b.State != scheduler.Running {
		t.Errorf("the batch is %+v", b)
	}
}

func TestLargeBatchesShareABoundedWindow(t *testing.T) {
	f := newFixture(t)
	boards := clustertest.Boards(3300)
	for limit := range 2 {
		f.Enqueue(scheduler.SubmitOptions{MaxMoves: limit + 1, Pack: 1}, boards...)
	}
	f.SQL(`DELETE FROM tasks`) // as if the first windows had been run
	f.audit(time.Hour)
	var shares []int
	if f.SQL(`SELECT array_agg(n) FROM (SELECT count(*) AS n FROM tasks GROUP BY batch) AS shares`, &shares); !slices.Equal(shares, []int{1024, 1024}) {
		t.Errorf("the batches have %v tasks", shares)
	}
}

func TestOneWorkerHoldsTheLease(t *testing.T) {
	f := newFixture(t)
	beat := func(id ledger.WorkerID, candidate, want bool) {
		t.Helper()
		if reply, err := f.ledger.Beat(t.Context(), ledger.Worker{ID: id}, nil, candidate); err != nil || reply.Dispatching != want {
			t.Errorf("worker %d is dispatching: %v (%v)", id, reply.Dispatching, err)
		}
	}
	beat(1, false, false)
	beat(1, true, true)
	f.SQL(`UPDATE installation SET lease_until = 'infinity'`)
	beat(2, true, false)
	beat(1, false, false) // gives it up
	beat(2, true, true)
	f.SQL(`UPDATE installation SET lease_until = now()`)
	beat(1, true, true)
}

func TestLostWindowComesBackInOrder(t *testing.T) {
	f := newFixture(t)
	f.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(600)...)
	check(t, f.redis.FlushAll(t.Context()).Err())
	f.audit(time.Hour)
	// A second wave takes the newest, as a full Redis does.
	check(t, f.redis.LTrim(t.Context(), f.prefix+"pending", 150, -1).Err())
	f.audit(time.Hour)
	for position := range int64(600) {
		if _, task := f.take(); task.Jobs[0].Position != position {
			t.Fatalf("case %d came in place %d", task.Jobs[0].Position, position)
		}
	}
}

func TestADeadWorkersTaskKeepsItsTurn(t *testing.T) {
	f := newFixture(t)
	f.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(10)...)
	check(t, f.redis.LTrim(t.Context(), f.prefix+"pending", 0, 0).Err()) // all but the last are lost
	f.take()                                                             // and dies
	f.audit(time.Hour)
	for _, position := range []int64{9, 0, 1} {
		if _, task := f.take(); task.Jobs[0].Position != position {
			t.Fatalf("case %d came in place of %d", task.Jobs[0].Position, position)
		}
	}
}

func TestAPackIsSplitOnlyAtItsSecondFault(t *testing.T) {
	f := newFixture(t)
	f.Enqueue(scheduler.SubmitOptions{Pack: 4}, clustertest.Boards(4)...)
	for _, jobs := range []int{4, 4, 1} {
		_, task := f.take()
		if len(task.Jobs) != jobs {
			t.Fatalf("the task has %d jobs, want %d", len(task.Jobs), jobs)
		}
		_, err := f.ledger.Reject(t.Context(), task.ID, "damaged")
		check(t, err)
		f.audit(time.Hour)
	}
}

func TestAPromotionThatFailsIsMadeLater(t *testing.T) {
	f := newFixture(t)
	f.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(5)...)
	f.take()                                                           // and dies
	check(t, f.redis.ACLSetUser(t.Context(), "default", "-del").Err()) // which a push does not need
	f.audit(time.Hour)
	check(t, f.redis.ACLSetUser(t.Context(), "default", "+del").Err())
	f.audit(time.Hour)
	if _, task := f.take(); task.Jobs[0].Position != 0 {
		t.Errorf("case %d came first", task.Jobs[0].Position)
	}
}
