package scheduler_test

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/test/kit/boardtest"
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

func TestPublishedAnswersInAnyOrderOfLimits(t *testing.T) {
	c := newCluster(t)
	published := testserver.NamedCorpus(t, "published20")
	text, err := os.ReadFile(published.In)
	check(t, err)
	submit := func(limit int) string {
		b, err := c.Submit(t.Context(), corpus.NewReader(strings.NewReader(string(text)), corpus.ReadOptions{}), scheduler.SubmitOptions{MaxMoves: limit, Pack: 3})
		check(t, err)
		return b.ID
	}
	shallow, judge, unlimited := submit(4), submit(18), submit(0)
	c.StartWorker(worker.Config{Jobs: 2})

	var (
		lines  strings.Builder
		boards []engine.Board
	)
	for _, a := range c.Answers(judge, scheduler.CollectOptions{}) {
		lines.WriteString(a.JudgeLine() + "\n")
		boards = append(boards, a.Board)
	}
	if lines.String() != published.Want {
		t.Errorf("got\n%swant\n%s", &lines, published.Want)
	}
	c.WantRight(shallow, boards...)
	if got := c.WantRight(unlimited, boards...)[7].Moves; got != "RDRULDRURULURDRDLUL" {
		t.Errorf("with no limit, case 8 is %q", got)
	}
}

func TestEachPuzzleIsSearchedOnce(t *testing.T) {
	c := newCluster(t)
	distinct := clustertest.Boards(2500) // more than the queue holds
	boards := slices.Concat(boardtest.Disguises(distinct[0]), distinct, boardtest.Disguises(distinct[2400]), distinct[:1200])
	first, second := c.Enqueue(scheduler.SubmitOptions{}, boards...), c.Enqueue(scheduler.SubmitOptions{Pack: 7}, distinct[:300]...)
	c.StartWorker(worker.Config{Jobs: 2})
	c.StartWorker(worker.Config{Jobs: 1})

	searched := map[engine.Key]bool{}
	for _, answers := range [][]corpus.Answer{c.WantRight(first, boards...), c.WantRight(second, distinct[:300]...)} {
		seen := map[engine.Key]bool{}
		for i, a := range answers {
			if a.Source == corpus.FromSearch && (seen[a.Key] || searched[a.Key]) {
				t.Fatalf("answer %d is from a search, though it is a repeat", i)
			}
			seen[a.Key] = true
			searched[a.Key] = searched[a.Key] || a.Source == corpus.FromSearch
		}
	}
	if n := c.Searches(distinct...); n != len(distinct) {
		t.Errorf("%d searches of %d puzzles", n, len(distinct))
	}
	hits := int64(len(boards)+300-len(distinct)) - c.Describe(second).MemoHits
	if b := c.Describe(first); b.State != scheduler.Done || b.Finished != int64(len(boards)) || b.MemoHits != hits {
		t.Errorf("the batch is %+v", b)
	}
}

func TestFirstTasksWaitForAWorker(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(3000)
	for i, row := range []struct{ boards, pack, tasks int }{{20, 0, 20}, {3000, 100, 30}, {3000, 2000, 2}, {3000, 1, 2048 - 52}, {20, 0, 0}} {
		before := c.Depth()
		c.Enqueue(scheduler.SubmitOptions{MaxMoves: i + 1, Pack: row.pack}, boards[:row.boards]...)
		if got := c.Depth() - before; got != row.tasks {
			t.Errorf("%+v: %d tasks", row, got)
		}
	}
}

func TestMemoAloneFinishesABatchAndPurgingTakesNothing(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(50)
	w := c.StartWorker(worker.Config{Jobs: 1})
	c.WantRight(c.Enqueue(scheduler.SubmitOptions{}, boards...), boards...)
	check(t, w.Stop())

	again := c.Enqueue(scheduler.SubmitOptions{}, boards...)
	if b := c.Describe(again); b.State != scheduler.Done || b.MemoHits != 50 {
		t.Errorf("the batch is %+v", b)
	}
	if n, err := c.Memo().Purge(t.Context(), store.Filter{}); err != nil || n != 50 {
		t.Fatalf("purged %d: %v", n, err)
	}
	c.WantRight(again, boards...)
}

func TestWorkersStartWhileABatchLoads(t *testing.T) {
	c := newCluster(t)
	c.StartWorker(worker.Config{Jobs: 1})
	list, end, failed := clustertest.Cases(clustertest.Boards(1100)...), make(chan error), make(chan error)
	list.End = func() error { return <-end }
	go func() {
		_, err := c.Submit(t.Context(), list, scheduler.SubmitOptions{Pack: 64})
		failed <- err
	}()

	var batches []scheduler.Batch
	clustertest.Await(t, "the first page's answers", func() bool {
		batches, _ = c.Batches(t.Context())
		return len(batches) == 1 && batches[0].Finished == 1024
	})

	end <- io.ErrUnexpectedEOF
	if err := <-failed; !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("Submit: %v", err)
	}
}

func TestSmallBatchGoesFirst(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(204)
	c.Enqueue(scheduler.SubmitOptions{}, boards[:200]...)
	c.Hold(boards[0]) // the large batch takes the only slot for ever, once it gets it
	small := slices.Concat(boards[200:], boards[150:151])
	id := c.Enqueue(scheduler.SubmitOptions{}, small...)
	c.StartWorker(worker.Config{Jobs: 1})
	c.WantRight(id, small...)
}

func TestCollectorSaysThatNoWorkerIsUp(t *testing.T) {
	c := newCluster(t)
	id := c.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(1)...)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, err := range c.Collect(ctx, id, scheduler.CollectOptions{BeforeWait: func(scheduler.Batch) error {
		if c.Logged("no worker is running") > 0 {
			cancel()
		}
		return nil
	}}) {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

func TestInstallationsShareARedis(t *testing.T) {
	one, other := newCluster(t), clustertest.New(t)
	other.Redis = one.Redis
	two, boards := other.NewCluster(), clustertest.Boards(10)
	one.Enqueue(scheduler.SubmitOptions{}, boards...)
	two.StartWorker(worker.Config{Jobs: 1})
	two.WantRight(two.Enqueue(scheduler.SubmitOptions{}, boards[:3]...), boards[:3]...)
	if depth, searches := one.Depth(), two.Searches(boards...); depth != 10 || searches != 3 {
		t.Errorf("%d tasks are left, after %d searches", depth, searches)
	}
}

func TestRedisTrouble(t *testing.T) {
	t.Parallel()
	c := clustertest.New(t, "--maxmemory-policy", "allkeys-lru").NewCluster()
	c.Enqueue(scheduler.SubmitOptions{})
	c.Enqueue(scheduler.SubmitOptions{})
	if n := c.Logged("noeviction"); n != 1 {
		t.Errorf("%d warnings of eviction", n)
	}

	c.Redis.Crash()
	if _, err := c.Submit(t.Context(), clustertest.Cases(), scheduler.SubmitOptions{}); err == nil || !strings.Contains(err.Error(), "cannot reach Redis") {
		t.Errorf("Submit: %v", err)
	}
	if s, err := c.Status(t.Context()); err != nil || len(s.Batches) != 2 || s.Queue != nil || s.QueueError == "" || s.Bytes.Total == 0 {
		t.Errorf("the status is %+v: %v", s, err)
	}
}

func TestCollectorTellsSilencedWorkersFromNone(t *testing.T) {
	c := newCluster(t)
	id := c.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(1)...)
	c.SQL(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
		CREATE TRIGGER refuse BEFORE INSERT ON workers EXECUTE FUNCTION refuse();
		CREATE TRIGGER refuse BEFORE INSERT ON memo EXECUTE FUNCTION refuse()`)
	c.StartWorker(worker.Config{Jobs: 1})
	clustertest.Await(t, "the worker's warning", func() bool { return c.Logged("Postgres is unavailable") > 0 })

	mended := false
	answers := c.Answers(id, scheduler.CollectOptions{BeforeWait: func(scheduler.Batch) error {
		if !mended && c.Logged("the batch is waiting") > 0 {
			mended = true
			c.SQL(`DROP FUNCTION refuse CASCADE`)
		}
		return nil
	}})
	if !answers[0].Status.Answered() || c.Logged("cannot write to Postgres") != 1 || c.Logged("no worker") != 0 {
		t.Errorf("the case is %s", answers[0].Status)
	}
}

func TestAStricterIsolationLevelIsNoOutage(t *testing.T) {
	t.Parallel()
	in := clustertest.New(t)
	in.SQL(`DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET default_transaction_isolation = serializable', current_database()); END $$`)
	c, boards := in.NewCluster(), clustertest.Boards(2000)
	for range 3 {
		c.StartWorker(worker.Config{Jobs: 2})
	}
	if c.WantRight(c.Enqueue(scheduler.SubmitOptions{Pack: 2}, boards...), boards...); c.Logged("unavailable") > 0 {
		t.Error("an outage was logged")
	}
}

func TestARedisThatTasksHaveFilledStillEmpties(t *testing.T) {
	c, boards := newCluster(t), clustertest.Boards(2000)
	id := c.Enqueue(scheduler.SubmitOptions{}, boards...)
	admin := redis.NewClient(&redis.Options{Addr: c.Redis.Addr()})
	defer admin.Close()
	used := admin.InfoMap(t.Context(), "memory").Item("Memory", "used_memory")
	check(t, admin.ConfigSet(t.Context(), "maxmemory", used).Err())
	c.StartWorker(worker.Config{Jobs: 2})
	if c.WantRight(id, boards...); c.Logged("no room for tasks") == 0 {
		t.Error("the tasks did not fill Redis")
	}
}
