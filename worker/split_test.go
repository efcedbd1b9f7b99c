package worker_test

import (
	"strings"
	"testing"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/clustertest"
	"github.com/fangems/fangems/worker"
)

// twoWorkers returns once each can see that the other is idle.
func twoWorkers(t *testing.T) (*clustertest.Cluster, [2]*clustertest.Worker) {
	t.Helper()
	t.Parallel()
	c := clustertest.New(t).NewCluster()
	workers := [2]*clustertest.Worker{c.StartWorker(worker.Config{Jobs: 1}), c.StartWorker(worker.Config{Jobs: 1})}
	clustertest.Await(t, "both workers have joined", func() bool { return count(c, "workers") == 2 })
	return c, workers
}

func count(c *clustertest.Cluster, rows string) (n int) {
	c.SQL("SELECT count(*) FROM "+rows, &n)
	return n
}

func awaitParts(t *testing.T, c *clustertest.Cluster) {
	t.Helper()
	clustertest.Await(t, "parts are searched", func() bool { return count(c, "parts") > 0 })
}

func TestASplitSearchGivesWhatOneSearchDoes(t *testing.T) {
	c, _ := twoWorkers(t)
	solver, err := engine.NewSolver(engine.Options{})
	clustertest.Check(t, err)
	split := map[engine.Outcome]int{}
	for i, b := range boardtest.Boards(boardtest.Dense, 200, 4) {
		limit := []int{18, 14}[i%2]
		before := count(c, "parts")
		c.Answers(c.Enqueue(scheduler.SubmitOptions{MaxMoves: limit}, b), scheduler.CollectOptions{})
		if count(c, "parts") == before {
			continue
		}
		form := b.Canonical()
		want, err := solver.Search(t.Context(), form.Board, limit)
		clustertest.Check(t, err)
		got, err := c.Memo().Lookup(t.Context(), []engine.Key{form.Key})
		if err != nil || got[0] != want {
			t.Fatalf("limit %d: got %+v and %v, want %+v for\n%v", limit, got, err, want, b)
		}
		split[want.Outcome]++
		if split[engine.Solved] >= 2 && split[engine.BeyondLimit] >= 1 {
			return
		}
	}
	t.Errorf("too few searches were split: %v", split)
}

func TestALoneWorkerSplitsNothing(t *testing.T) {
	t.Parallel()
	c := clustertest.New(t).NewCluster()
	c.StartWorker(worker.Config{Jobs: 2})
	answers := c.Answers(c.Enqueue(scheduler.SubmitOptions{Timeout: 300 * time.Millisecond}, boardtest.Endless()), scheduler.CollectOptions{})
	if answers[0].Status != corpus.GaveUp || count(c, "parts") > 0 {
		t.Errorf("got %+v, with %d parts", answers[0], count(c, "parts"))
	}
}

func TestTheTimeLimitCoversAllParts(t *testing.T) {
	c, _ := twoWorkers(t)
	for timeout := time.Second; count(c, "parts") == 0; timeout *= 2 {
		b := boardtest.Endless()
		for _, a := range c.Answers(c.Enqueue(scheduler.SubmitOptions{Timeout: timeout}, b, b.Orient(3)), scheduler.CollectOptions{}) {
			if want := "out of time: the search needs more than " + timeout.String(); a.Status != corpus.GaveUp || !strings.HasPrefix(a.Error, want) {
				t.Fatalf("got %s: %s", a.Status, a.Error)
			}
		}
	}
	if n := count(c, "memo"); n > 0 {
		t.Errorf("the memo has %d entries", n)
	}
}

func TestAPartThatIsGivenUpGivesTheCaseUp(t *testing.T) {
	c, _ := twoWorkers(t)
	id := c.Enqueue(scheduler.SubmitOptions{}, boardtest.Endless())
	clustertest.Await(t, "a part has used its attempts", func() bool {
		c.SQL(`UPDATE tasks SET state = 'orphaned', blamed = '{1,2,3,4}'
			WHERE id = (SELECT id FROM tasks WHERE state = 'offered' AND NOT isempty(parts) LIMIT 1 FOR UPDATE SKIP LOCKED)`)
		return count(c, "parts WHERE failure IS NOT NULL") > 0
	})
	if a := c.Answers(id, scheduler.CollectOptions{})[0]; a.Status != corpus.GaveUp || !strings.Contains(a.Error, "its worker died") {
		t.Errorf("got %s: %s", a.Status, a.Error)
	}
}

func TestPartsLetOthersInAndEndWithTheirBatch(t *testing.T) {
	c, workers := twoWorkers(t)
	id := c.Enqueue(scheduler.SubmitOptions{}, boardtest.Endless())
	awaitParts(t, c)
	clustertest.Check(t, workers[0].Stop())
	boards := clustertest.Boards(200)
	c.WantRight(c.Enqueue(scheduler.SubmitOptions{}, boards...), boards...)

	_, err := c.Cancel(t.Context(), id)
	clustertest.Check(t, err)
	clustertest.Await(t, "every part has ended", func() bool { return count(c, "tasks")+count(c, "workers WHERE searching > 0") == 0 })
}
