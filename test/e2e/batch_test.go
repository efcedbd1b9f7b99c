//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/testserver"
)

func TestEveryCorpusOnEveryKernelThroughTwoWorkers(t *testing.T) {
	t.Parallel()
	for _, kernel := range engine.Kernels() {
		t.Run(kernel, func(t *testing.T) {
			t.Parallel()
			c := newCluster(t)
			workers := []node{c.worker("--kernel", kernel, "--jobs", "1"), c.worker("--kernel", kernel, "--jobs", "1")}
			for _, corpus := range testserver.Corpora(t) {
				sameLines(t, c.run("solve", "--cluster", corpus.In), corpus.Want)
			}
			for i, w := range c.status().Workers {
				equal(t, "kernel", w.Kernel, kernel)
				equal(t, "a worker has searched", workers[i].metric("fangems_searches_total") > 0, true)
			}
		})
	}
}

func TestOneTaskForEachDistinctBoard(t *testing.T) {
	t.Parallel()
	boards := levels(100, 1)
	boards = append(boards, boardtest.Disguises(boards[0])...)
	boards = append(boards, boardtest.Must("####", "#1 #", "####")) // It needs no search.
	for pack, tasks := range map[string]int{"1": 100, "30": 4} {
		c, in := newCluster(t), writeBoards(t, boards...)
		id := c.enqueue("--pack", pack, in)
		equal(t, "tasks at --pack "+pack, len(c.pendingTasks()), tasks)
		w := c.worker()
		sameLines(t, c.run("collect", id), c.reference(in))
		equal(t, "searches", w.metric("fangems_searches_total"), 100)
	}
}

func TestRedisHoldsOnlyTheStartOfALargeBatch(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	c.enqueue(writeBoards(t, levels(5000, 1)...))
	equal(t, "tasks in Redis", len(c.pendingTasks()), 2048)
}

func TestWorkersJoinAndLeaveAndTheMemoNeedsNone(t *testing.T) {
	t.Parallel()
	c, in := newCluster(t), writeBoards(t, levels(3000, 1)...)
	want, collector := c.reference(in), c.start("solve", "--cluster", in)
	says(t, collector, "no worker")

	first, _ := c.pacedWorker()
	until(t, "answers stream out", func() bool { return collector.Stdout.Lines() > 0 })
	first.Signal(syscall.SIGTERM)
	exits(t, first.Process, 0)
	second := c.worker()
	sameLines(t, exits(t, collector, 0), want)
	second.Signal(syscall.SIGINT)
	exits(t, second.Process, 0)
	equal(t, "workers", len(c.status().Workers), 0)

	sameLines(t, c.run("solve", "--cluster", in), want)
	for _, a := range parseAnswers(t, c.run("solve", "--cluster", "--format", "jsonl", in)) {
		equal(t, "source", a.Source, "memo")
	}
}

func TestBatchesThatShareBoardsKeepTheirOwnLimits(t *testing.T) {
	t.Parallel()
	c, in := newCluster(t), testserver.NamedCorpus(t, "published20").In
	hurried := c.enqueue("--timeout", "1ns", in)
	ids := map[string]string{}
	for _, limit := range []string{"5", "18", "19", "0"} {
		ids[limit] = c.enqueue("--max-moves", limit, in)
	}
	c.worker()
	for limit, id := range ids {
		sameLines(t, c.run("collect", id), c.reference("--max-moves", limit, in))
	}
	rightOrGivenUp(t, exits(t, c.start("collect", hurried), 3, "out of time"), c.reference(in))
}

func TestManyFiles(t *testing.T) {
	t.Parallel()
	c, dir := newCluster(t), t.TempDir()
	c.worker()
	first, second := testserver.NamedCorpus(t, "published20"), testserver.NamedCorpus(t, "modest200")
	damaged := filepath.Join(dir, "damaged.in")
	must(t, os.WriteFile(damaged, []byte("2\n3 5\n#####\n#1x1#\n#####\n\n3 5\n#####\n#1 1#\n#####\n"), 0o600))
	files := []string{first.In, damaged, second.In}

	id := c.enqueueIncomplete(files...)
	sameLines(t, exits(t, c.start("collect", id), 3, "damaged.in"), first.Want+"invalid\nL\n"+second.Want)
	for _, command := range [][]string{{"collect", id}, append([]string{"solve", "--cluster"}, files...)} {
		out := t.TempDir()
		exits(t, c.start(append(command, "--out-dir", out)...), 3, "not written", "damaged.out")
		sameLines(t, readFile(t, filepath.Join(out, "published20.out")), first.Want)
		sameLines(t, readFile(t, filepath.Join(out, "modest200.out")), second.Want)
		entries, err := os.ReadDir(out)
		must(t, err)
		equal(t, "files written", len(entries), 2)
	}
	// The source and the status of a -1 depend on what the memo knows.
	columns := []string{"--format", "csv", "--fields", "file,case,moves,length,key,error,board"}
	embedded := exits(t, c.start(slices.Concat([]string{"solve", "--no-cache"}, columns, files)...), 3)
	sameLines(t, exits(t, c.start(append([]string{"collect", id}, columns...)...), 3), embedded)
}

// enqueueIncomplete submits files that hold an invalid board.
func (c *cluster) enqueueIncomplete(files ...string) string {
	c.t.Helper()
	return strings.TrimSpace(exits(c.t, c.start(append([]string{"enqueue"}, files...)...), 0, "unknown character"))
}

func TestASmallBatchOvertakesALargeOne(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	large, in := c.enqueue(writeBoards(t, levels(5000, 1)...)), writeBoards(t, levels(20, 2)...)
	small := c.enqueue(in)
	c.pacedWorker()
	sameLines(t, c.run("collect", small), c.reference(in))
	// It has 2,048 tasks in the queue.
	if b := c.batch(large); b.Finished >= 1000 {
		t.Errorf("the small batch waited for %d cases of the large one", b.Finished)
	}
}

func TestAHardBoardHoldsUpNoneOfItsPack(t *testing.T) {
	t.Parallel()
	c, easy := newCluster(t), levels(99, 1)
	id := c.enqueue("--pack", "100", "--max-moves", "0", writeBoards(t, append([]engine.Board{boardtest.Endless()}, easy...)...))
	equal(t, "tasks", len(c.pendingTasks()), 1)
	w := c.worker(slowSearches...)
	until(t, "the easy boards are answered", func() bool { return c.batch(id).Finished >= 99 })
	got := exits(t, c.start("collect", "--no-wait", id), 3)
	equal(t, "state", c.batch(id).State, scheduler.Running)
	w.Kill()
	sameLines(t, got, "pending\n"+c.reference("--max-moves", "0", writeBoards(t, easy...)))
}

// slowSearches keep a worker on the hard board for long before its memory ends the search.
var slowSearches = []string{"--kernel", "portable", "--jobs", "2", "--memory", "8GiB"}
