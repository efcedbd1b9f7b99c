package worker_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/hibiken/asynq"

	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/clustertest"
	"github.com/fangems/fangems/test/kit/testserver"
	"github.com/fangems/fangems/worker"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

var check = clustertest.Check

func newCluster(t *testing.T) *clustertest.Cluster {
	t.Parallel()
	return clustertest.New(t).NewCluster()
}

func wantNoAttemptUsed(t *testing.T, c *clustertest.Cluster) {
	t.Helper()
	var used int
	if c.SQL(`SELECT count(*) FROM tasks WHERE cardinality(blamed) > 0 OR faults > 0 OR runner IS NOT NULL`, &used); used > 0 {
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
	clustertest.Await(t, "new tasks", func() bool { return c.Logged("replacing lost tasks") > 0 })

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

func TestDamagedAndForeignTasks(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(8)
	id := c.Enqueue(scheduler.SubmitOptions{Pack: 4}, boards...)
	client, inspector, queue := connectAsynq(t, c)
	tasks, err := inspector.ListPendingTasks(queue)
	check(t, err)
	tasks[0].Payload[20]++
	for _, task := range tasks { // the second gets the first's payload
		check(t, inspector.DeleteTask(queue, task.ID))
		_, err = client.Enqueue(asynq.NewTask(task.Type, tasks[0].Payload), asynq.Queue(queue), asynq.TaskID(task.ID))
		check(t, err)
		tasks[0].Payload[20]--
	}
	_, err = client.Enqueue(asynq.NewTask("email:send", nil), asynq.Queue(queue))
	check(t, err)

	c.StartWorker(worker.Config{Jobs: 1})
	c.WantRight(id, boards...)
	clustertest.Await(t, "three warnings", func() bool { return c.Logged("cannot be decoded") == 3 })
}

func TestTooOldForATask(t *testing.T) {
	c := newCluster(t)
	client, inspector, queue := connectAsynq(t, c)
	task, err := client.Enqueue(asynq.NewTask("fangems:search:v2", []byte("new")), asynq.Queue(queue), asynq.MaxRetry(0))
	check(t, err)
	if err := c.StartWorker(worker.Config{Jobs: 1}).Wait(); !errors.Is(err, wire.ErrTooNew) {
		t.Errorf("the worker ended with %v", err)
	}
	if task, err = inspector.GetTaskInfo(queue, task.ID); err != nil || task.State != asynq.TaskStatePending || task.Retried != 0 {
		t.Errorf("the task is %+v: %v", task, err)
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
