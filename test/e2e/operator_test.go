//go:build linux

package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/test/kit/testserver"
)

func TestMigrate(t *testing.T) {
	t.Parallel()
	program := plainProgram(t).Using(testserver.NewRedis(t).URL(), testserver.NewDatabase(t))
	for _, command := range []string{"worker", "status"} {
		exits(t, start(t, program, command), 1, "fangems migrate")
	}
	first, second := start(t, program, "migrate"), start(t, program, "migrate")
	exits(t, first, 0)
	exits(t, second, 0)
	exits(t, start(t, program, "migrate"), 0, "0 migrations")
	contains(t, output(t, program, "status"), "no batch")
}

func TestStatusMetricsAndLogs(t *testing.T) {
	t.Parallel()
	c, boards := newCluster(t), levels(3000, 1)
	link := c.link(c.redis)
	w := c.worker("--redis", link.URL, "--log-format", "json")
	c.run("solve", "--cluster", writeBoards(t, boards[:100]...))
	link.Delay(rig.Pace)
	id := c.enqueue("--name", "watched", writeBoards(t, boards...))
	watch := c.start("status", "--watch", "--json", id)

	var b scheduler.Batch
	until(t, "there is a rate and a time left", func() bool { b = c.batch(id); return b.Rate > 0 && b.SecondsLeft > 0 })
	equal(t, "state", b.State, scheduler.Running)
	equal(t, "total", b.Total, 3000)
	equal(t, "memo hits", b.MemoHits, 100)
	status := c.status()
	contains(t, c.run("--version"), status.Workers[0].Version)
	contains(t, c.run("status"), id, "watched", "running", "of 3,000", status.Workers[0].Version, "Stored:")
	equal(t, "bytes are stored", status.Bytes.Memo > 0 && status.Bytes.Batches > 0, true)
	for _, name := range []string{"queue_depth", "queue_oldest_wait_seconds", "search_seconds_sum", "states_total", "memo_hits", "pending_cases"} {
		equal(t, name+" is above 0", w.metric("fangems_"+name) > 0, true)
	}

	until(t, "the watch has shown the batch", func() bool { return watch.Stdout.Lines() > 0 })
	link.Delay(0)
	shown := slices.Collect(strings.Lines(exits(t, watch, 0)))
	contains(t, shown[0], `"id":"`+id+`"`, `"state":"running"`)
	contains(t, shown[len(shown)-1], `"state":"done"`, `"total":3000`, `"finished":3000`)
	equal(t, "every search is timed", w.metric("fangems_search_seconds_count") >= 3000, true)
	for line := range strings.Lines(w.Stderr.String()) {
		var record struct{ Time, Level, Msg string }
		if err := json.Unmarshal([]byte(line), &record); err != nil || record.Time == "" || record.Level == "" || record.Msg == "" {
			t.Errorf("not a log record: %s", line)
		}
	}
}

func TestCancelStopsARealSearch(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	w, id := onTheHardBoard(c)
	collector := c.start("collect", id)
	c.run("cancel", id)
	w.untilMetric("fangems_searching", 0)
	equal(t, "searches that ended by themselves", w.metric("fangems_searches_total"), 0)
	equal(t, "state", c.batch(id).State, scheduler.Cancelled)
	equal(t, "output", exits(t, collector, 3), "pending\n")
}

func TestCancelSparesASearchThatAnotherBatchNeeds(t *testing.T) {
	t.Parallel()
	c, boards := newCluster(t), levels(2, 1)
	w, cancelled := c.stalledWorker(c.redis, c.postgres), c.enqueue(writeBoards(t, boards...))
	w.untilMetric("fangems_searching", 2)
	shared := writeBoards(t, boards[1])
	kept := c.enqueue(shared)
	until(t, "the other batch waits", func() bool { return c.number("SELECT count(awaits) FROM tasks") > 0 })
	c.run("cancel", cancelled)
	w.untilMetric("fangems_searching", 1)
	w.Stdin.Close()
	sameLines(t, c.run("collect", kept), c.reference(shared))
	equal(t, "searches", w.metric("fangems_searches_total"), 1)

	c.run("retry", cancelled)
	sameLines(t, c.run("collect", cancelled), c.reference(writeBoards(t, boards...)))
}

func TestDeleteKeepsTheMemo(t *testing.T) {
	t.Parallel()
	c, corpus := newCluster(t), testserver.NamedCorpus(t, "published20")
	w, id := c.worker(), c.enqueue(corpus.In)
	c.run("collect", id)
	w.Kill()
	c.run("delete", id)
	exits(t, c.start("collect", id), 1, id)
	sameLines(t, c.run("solve", "--cluster", corpus.In), corpus.Want)

	running := c.enqueue(writeBoards(t, levels(1, 1)...))
	c.run("delete", "--older-than", "1h")
	equal(t, "batches", len(c.status().Batches), 2)
	c.run("delete", "--older-than", "1ms")
	left := c.status().Batches
	equal(t, "only the running batch is left", len(left) == 1 && left[0].ID == running, true)
}

func TestPurgingTheMemoTakesNoAnswerFromABatch(t *testing.T) {
	t.Parallel()
	c, boards := newCluster(t), levels(3000, 1)
	// The repeats wait for their first copies, whose results may be purged under them.
	in := writeBoards(t, slices.Concat(boards[:200], boards[:200], boards)...)
	w, link := c.pacedWorker()
	id := c.enqueue(in)
	for step := range int64(4) {
		until(t, "the batch moves on", func() bool { return c.batch(id).Finished > 40*(step+1) })
		c.run("memo", "purge", "--cluster", "--older-than", "1ms")
	}
	link.Delay(0)
	want := c.reference(in)
	sameLines(t, c.run("collect", id), want)
	w.Kill()
	c.run("memo", "purge", "--cluster", "--older-than", "1ms")
	equal(t, "rows in the memo", c.number("SELECT count(*) FROM memo"), 0)
	sameLines(t, c.run("collect", id), want)
}

func TestTwoInstallationsShareOneRedis(t *testing.T) {
	t.Parallel()
	redis := testserver.NewRedis(t).URL()
	idle, busy := newClusterOn(t, redis, testserver.NewDatabase(t)), newClusterOn(t, redis, testserver.NewDatabase(t))
	theirs, ours := writeBoards(t, levels(50, 1)...), writeBoards(t, levels(30, 2)...)
	id := idle.enqueue(theirs)
	busy.worker()
	sameLines(t, busy.run("solve", "--cluster", ours), busy.reference(ours))
	equal(t, "the other installation's tasks", len(idle.pendingTasks()), 50)
	idle.worker()
	sameLines(t, idle.run("collect", id), idle.reference(theirs))
}

func TestAnEvictingRedisGetsAWarning(t *testing.T) {
	t.Parallel()
	c := newClusterOn(t, testserver.NewRedis(t, "--maxmemory-policy", "allkeys-lru").URL(), testserver.NewDatabase(t))
	contains(t, c.worker().Stderr.String(), "allkeys-lru", "noeviction")
	exits(t, c.start("enqueue", "--quiet", writeBoards(t, levels(1, 1)...)), 0, "allkeys-lru", "noeviction")
}
