package worker_test

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/clustertest"
	"github.com/fangems/fangems/test/kit/testserver"
	"github.com/fangems/fangems/worker"
)

func TestMain(m *testing.M) {
	worker.SplitSooner()
	clustertest.Main(m)
}

var check = clustertest.Check

func newCluster(t *testing.T) *clustertest.Cluster {
	t.Parallel()
	return clustertest.New(t).NewCluster()
}

func wantNoAttemptUsed(t *testing.T, c *clustertest.Cluster) {
	t.Helper()
	var used int
	if c.SQL(`SELECT count(*) FROM tasks WHERE cardinality(blamed) > 0 OR runner IS NOT NULL`, &used); used > 0 {
		t.Errorf("%d tasks have used an attempt", used)
	}
}

func TestHardBoardHoldsUpNoneOfItsPack(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(40)
	hard := c.Hold(boards[10])
	id := c.Enqueue(scheduler.SubmitOptions{Pack: 40}, boards...)
	c.StartWorker(worker.Config{Jobs: 1})
	<-hard.Started
	c.StartWorker(worker.Config{Jobs: 1})
	clustertest.Await(t, "the other boards", func() bool { return c.Describe(id).Finished == 39 })

	close(hard.Verdict)
	if c.WantRight(id, boards...); c.Searches(boards...) != 40 {
		t.Errorf("%d searches of 40 boards", c.Searches(boards...))
	}
}

// Quick tasks are claimed in groups, and the slot's next message waits unclaimed.
func TestHardBoardHoldsUpNoneOfItsGroup(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(400)
	hard := c.Hold(boards[300])
	id := c.Enqueue(scheduler.SubmitOptions{Pack: 1}, boards...)
	c.StartWorker(worker.Config{Jobs: 1})
	<-hard.Started
	c.StartWorker(worker.Config{Jobs: 1})
	clustertest.Await(t, "the other boards", func() bool { return c.Describe(id).Finished == 399 })

	close(hard.Verdict)
	if c.WantRight(id, boards...); c.Searches(boards...) != 400 {
		t.Errorf("%d searches of 400 boards", c.Searches(boards...))
	}
}

func TestBusyWorkerHoardsNothing(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(10)
	hard := c.Hold(boards[0])
	id := c.Enqueue(scheduler.SubmitOptions{}, boards...)
	c.StartWorker(worker.Config{Jobs: 1})
	<-hard.Started
	c.StartWorker(worker.Config{Jobs: 1})
	clustertest.Await(t, "the other boards", func() bool { return c.Describe(id).Finished == 9 })
}

func TestStoppingHandsBack(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(10)
	hard := c.Hold(boards[4])
	id := c.Enqueue(scheduler.SubmitOptions{Pack: 10}, boards...)
	w := c.StartWorker(worker.Config{Jobs: 1})
	<-hard.Started
	check(t, w.Stop())

	if workers, err := c.Workers(t.Context()); err != nil || len(workers) != 0 || c.Describe(id).Finished != 4 {
		t.Errorf("workers %+v (%v), batch %+v", workers, err, c.Describe(id))
	}
	wantNoAttemptUsed(t, c)
	close(hard.Verdict)
	c.StartWorker(worker.Config{Jobs: 1})
	if c.WantRight(id, boards...); c.Logged("lost") > 0 {
		t.Error("the jobs were lost, not handed back")
	}
}

func TestRedisWipedUnderARunningSearch(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(30)
	hard := c.Hold(boards[0])
	id := c.Enqueue(scheduler.SubmitOptions{}, boards...)
	c.StartWorker(worker.Config{Jobs: 1})
	<-hard.Started
	c.Redis.Crash()
	clustertest.Await(t, "the outage", func() bool { return c.Logged("Redis is unavailable") > 0 })
	check(t, c.Redis.Start())
	_, inspector, queue := connectAsynq(t, c)
	clustertest.Await(t, "new tasks", func() bool {
		replaced, _ := inspector.ListPendingTasks(queue + "-urgent") // the queue is not there until then
		return len(replaced) > 0
	})

	close(hard.Verdict)
	if c.WantRight(id, boards...); c.Searches(boards...) != 30 || c.Logged("Redis is unavailable") != 1 {
		t.Errorf("%d searches of 30 boards, and %d warnings", c.Searches(boards...), c.Logged("Redis is unavailable"))
	}
}

func connectAsynq(t *testing.T, c *clustertest.Cluster) (client *asynq.Client, inspector *asynq.Inspector, queue string) {
	options, err := asynq.ParseRedisURI(c.Redis.URL())
	check(t, err)
	client, inspector = asynq.NewClient(options), asynq.NewInspector(options)
	t.Cleanup(func() { check(t, errors.Join(client.Close(), inspector.Close())) })
	c.SQL(`SELECT 'fangems-' || id FROM installation`, &queue)
	return client, inspector, queue
}

// rewriteMessages puts other payloads in the messages that wait.
func rewriteMessages(t *testing.T, c *clustertest.Cluster, rewrite func(i int, all []*asynq.TaskInfo) []byte) {
	t.Helper()
	client, inspector, queue := connectAsynq(t, c)
	messages, err := inspector.ListPendingTasks(queue)
	check(t, err)
	for i, m := range messages {
		check(t, inspector.DeleteTask(queue, m.ID))
		_, err = client.Enqueue(asynq.NewTask(m.Type, rewrite(i, messages)), asynq.Queue(queue), asynq.TaskID(m.ID))
		check(t, err)
	}
}

func TestDamagedRepeatedAndForeignMessages(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(8)
	id := c.Enqueue(scheduler.SubmitOptions{Pack: 4}, boards...)
	client, _, queue := connectAsynq(t, c)
	var first *asynq.TaskInfo
	rewriteMessages(t, c, func(i int, all []*asynq.TaskInfo) []byte {
		first = all[0]
		payload := slices.Clone(first.Payload) // so the second gets another task's
		payload[20] += byte(1 - i)
		return payload
	})
	_, err := client.Enqueue(asynq.NewTask(first.Type, first.Payload), asynq.Queue(queue), asynq.TaskID(first.ID+"0"))
	check(t, err)
	_, err = client.Enqueue(asynq.NewTask("email:send", nil), asynq.Queue(queue))
	check(t, err)

	c.StartWorker(worker.Config{Jobs: 1})
	if c.WantRight(id, boards...); c.Searches(boards...) != 8 || c.Logged("cannot be decoded") != 2 {
		t.Errorf("%d searches of 8 boards, and %d warnings", c.Searches(boards...), c.Logged("cannot be decoded"))
	}
}

func TestAForgedJobDoesNotPoisonTheMemo(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(2)
	id := c.Enqueue(scheduler.SubmitOptions{}, boards[0])
	rewriteMessages(t, c, func(_ int, all []*asynq.TaskInfo) []byte {
		taskID, _, _ := cluster.ParseMessageID(all[0].ID)
		task, err := wire.DecodeTask(taskID, all[0].Payload)
		check(t, err)
		task.Jobs[0].Input, _ = boards[1].Canonical().Board.AppendBinary(nil)
		return task.Encode()
	})
	c.StartWorker(worker.Config{Jobs: 1})
	a := c.Answers(id, scheduler.CollectOptions{})[0]
	if stats, err := c.Memo().Stats(t.Context()); err != nil || stats.Entries != 0 || !strings.Contains(a.Error, "damaged") {
		t.Errorf("the case is %s (%s), and the memo has %d entries: %v", a.Status, a.Error, stats.Entries, err)
	}
	_, err := c.Retry(t.Context(), id, scheduler.RetryOptions{})
	check(t, err)
	c.WantRight(id, boards[0])
}

// submitKind has the dispatcher make tasks of another kind from a batch's pages.
func submitKind(c *clustertest.Cluster, kind wire.Kind, boards ...engine.Board) string {
	id := c.Enqueue(scheduler.SubmitOptions{}, boards...)
	c.SQL(`DELETE FROM tasks; UPDATE batches SET dispatched = 0, kind = '` + string(kind) + `'`)
	return id
}

func TestTooOldForAKindOfTask(t *testing.T) {
	c := newCluster(t)
	id := submitKind(c, "future", clustertest.Boards(1)...)
	if err := c.StartWorker(worker.Config{Jobs: 1}).Wait(); !errors.Is(err, wire.ErrTooNew) {
		t.Errorf("the worker ended with %v", err)
	}
	if wantNoAttemptUsed(t, c); c.Depth() != 1 || c.Describe(id).Kind != "future" {
		t.Errorf("%d tasks are on offer for %+v", c.Depth(), c.Describe(id))
	}
}

// After a long freeze asynq passes on a message though every slot is taken. Word
// of an outgrown task arrives in the same way.
func TestAWorkerHoldsNoMoreTasksThanItHasSlots(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(2)
	hard := c.Hold(boards[0])
	id := c.Enqueue(scheduler.SubmitOptions{}, boards...)
	c.StartWorker(worker.Config{Jobs: 1, Memory: 64 << 20})
	<-hard.Started
	c.SQL(`UPDATE tasks SET state = 'outgrown', outgrew = 1 WHERE state = 'offered'`)
	clustertest.Await(t, "the worker to mean to claim it", func() bool {
		var named int
		c.SQL(`SELECT cardinality(held) FROM workers`, &named)
		return named == 2
	})
	var claimed int
	if c.SQL(`SELECT count(runner) FROM tasks`, &claimed); claimed != 1 {
		t.Errorf("a worker of one slot holds %d tasks", claimed)
	}
	close(hard.Verdict)
	c.WantRight(id, boards...)
}

func TestASuspectRunsAlone(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(30)
	suspect := c.Hold(boards[0])
	first := c.Enqueue(scheduler.SubmitOptions{}, boards[0])
	c.SQL(`UPDATE tasks SET state = 'orphaned', blamed = '{7,8}'`)
	others := c.Enqueue(scheduler.SubmitOptions{}, boards[1:]...)
	c.StartWorker(worker.Config{Jobs: 4})
	<-suspect.Started
	var held int
	if c.SQL(`SELECT count(runner) FROM tasks`, &held); held != 1 {
		t.Errorf("its worker holds %d tasks", held)
	}
	close(suspect.Verdict)
	c.WantRight(first, boards[0])
	c.WantRight(others, boards[1:]...)
}

func TestALostSchemaSaysToMigrate(t *testing.T) {
	c := newCluster(t)
	w := c.StartWorker(worker.Config{Jobs: 1})
	clustertest.Await(t, "the worker to join", func() bool { return c.Logged("dispatching") > 0 })
	c.SQL(`ALTER SCHEMA public RENAME TO gone`)
	for _, err := range []error{w.Wait(), c.Ping(t.Context())} {
		if !errors.Is(err, pgdb.ErrSchema) || !strings.Contains(err.Error(), "fangems migrate") {
			t.Errorf("got %v", err)
		}
	}
}

func TestTooOldForTheSchema(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(3)
	hard := c.Hold(boards[0])
	id := c.Enqueue(scheduler.SubmitOptions{}, boards...)
	w := c.StartWorker(worker.Config{Jobs: 1})
	<-hard.Started
	c.SQL(`INSERT INTO fangems_schema (version_id, is_applied) VALUES (999, true)`)
	if err := w.Wait(); !errors.Is(err, pgdb.ErrSchema) {
		t.Errorf("the worker ended with %v", err)
	}
	wantNoAttemptUsed(t, c)

	c.SQL(`DELETE FROM fangems_schema WHERE version_id = 999`)
	close(hard.Verdict)
	c.StartWorker(worker.Config{Jobs: 1})
	c.WantRight(id, boards...)
}

func TestMetricsAndHealth(t *testing.T) {
	c := newCluster(t)
	address, err := testserver.FreeAddr()
	check(t, err)
	get := func(path string) (int, string) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+address+path, http.NoBody)
		check(t, err)
		request.Close = true
		response, err := http.DefaultClient.Do(request)
		check(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		check(t, err)
		return response.StatusCode, string(body)
	}
	boards := clustertest.Boards(5)
	boards = append(boards, boards[0])
	c.Hold(boards[1]).Verdict <- errors.New("out of luck")
	c.StartWorker(worker.Config{Jobs: 1, Listen: address})
	c.Answers(c.Enqueue(scheduler.SubmitOptions{}, boards...), scheduler.CollectOptions{})

	_, metrics := get("/metrics")
	for _, want := range []string{"searches_total 5", "search_seconds_count 5", `failures_total{kind="search"} 1`, "memo_hits 1",
		"gave_up_cases 1", "queue_depth 0", "queue_oldest_wait_seconds 0", "dispatching 1"} {
		if !strings.Contains(metrics, "\nfangems_"+want+"\n") {
			t.Errorf("the metrics lack %q", want)
		}
	}
	if strings.Contains(metrics, "fangems_states_total 0\n") {
		t.Error("no state was counted")
	}
	if code, _ := get("/readyz"); code != http.StatusOK {
		t.Errorf("/readyz: %d", code)
	}
	c.Redis.Crash()
	if code, body := get("/readyz"); code != http.StatusServiceUnavailable || !strings.Contains(body, "Redis") {
		t.Errorf("/readyz without Redis: %d %s", code, body)
	}
	if code, _ := get("/healthz"); code != http.StatusOK {
		t.Errorf("/healthz without Redis: %d", code)
	}
}

// errOutOfMemory is how a search ends when its board outgrows the worker.
var errOutOfMemory = &solve.GaveUpError{Reason: solve.OutOfMemory}

// startSmallThenLarge returns once the small worker searches the held board, and the large one has joined.
func startSmallThenLarge(t *testing.T, c *clustertest.Cluster, hold *clustertest.Hold) {
	t.Helper()
	c.StartWorker(worker.Config{Jobs: 1, Memory: 32 << 20})
	<-hold.Started
	c.StartWorker(worker.Config{Jobs: 1, Memory: 64 << 20})
	clustertest.Await(t, "the large worker", func() bool {
		workers, _ := c.Workers(t.Context())
		return len(workers) == 2
	})
}

func TestABoardGoesToTheWorkerThatItFits(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(5)
	hold := c.Hold(boards[2])
	id := c.Enqueue(scheduler.SubmitOptions{Pack: 5}, boards...)
	startSmallThenLarge(t, c, hold)
	hold.Verdict <- errOutOfMemory
	close(hold.Verdict)
	if c.WantRight(id, boards...); c.Searches(boards...) != 6 || c.Logged("handing a job") != 1 {
		t.Errorf("%d searches of 5 boards", c.Searches(boards...))
	}
}

func TestABoardIsGivenUpOnceTheLargestWorkerHasTried(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(1)
	hold := c.Hold(boards[0])
	id := c.Enqueue(scheduler.SubmitOptions{}, boards...)
	startSmallThenLarge(t, c, hold)
	hold.Verdict <- errOutOfMemory
	hold.Verdict <- errOutOfMemory
	a := c.Answers(id, scheduler.CollectOptions{})[0]
	if a.Status.Answered() || !strings.Contains(a.Error, solve.OutOfMemory) || c.Searches(boards...) != 2 {
		t.Errorf("after %d searches the case is %s: %s", c.Searches(boards...), a.Status, a.Error)
	}
}

func TestAWorkerDoesNotSpinWhileRedisRefuses(t *testing.T) {
	c := newCluster(t)
	admin := redis.NewClient(&redis.Options{Addr: c.Redis.Addr()})
	defer admin.Close()
	check(t, admin.ConfigSet(t.Context(), "maxmemory", "1").Err())
	start := time.Now()
	c.StartWorker(worker.Config{Jobs: 1})
	clustertest.Await(t, "some refusals", func() bool {
		refusals, _ := strconv.Atoi(admin.InfoMap(t.Context(), "stats").Item("Stats", "total_error_replies"))
		return refusals >= 50
	})
	if took := time.Since(start); took < 500*time.Millisecond { // a busy machine only makes it longer
		t.Errorf("Redis refused 50 commands in %v", took)
	}
}
