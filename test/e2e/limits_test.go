//go:build linux

package e2e

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/test/kit/testserver"
)

// withGaveUp returns answers with one more line, of a board that was given up.
func withGaveUp(answers string, position int) string {
	return strings.Join(slices.Insert(strings.SplitAfter(answers, "\n"), position, "gave-up\n"), "")
}

// rightOrGivenUp wants each line to be one or the other, and some to be given up.
func rightOrGivenUp(t *testing.T, got, want string) {
	t.Helper()
	contains(t, got, "gave-up\n")
	lines, right := strings.SplitAfter(got, "\n"), strings.SplitAfter(want, "\n")
	for i := range min(len(lines), len(right)) {
		if lines[i] == "gave-up\n" {
			lines[i] = right[i]
		}
	}
	sameLines(t, strings.Join(lines, ""), want)
}

func TestABoardOutgrowsMemory(t *testing.T) {
	t.Parallel()
	c, easy := newCluster(t), levels(40, 1)
	w := c.worker("--memory", "2MiB", "--jobs", "2")
	in := writeBoards(t, slices.Insert(slices.Clone(easy), 20, boardtest.Endless())...)
	got := exits(t, c.start("solve", "--cluster", "--max-moves", "0", in), 3, "out of memory")
	sameLines(t, got, withGaveUp(c.reference("--max-moves", "0", writeBoards(t, easy...)), 20))
	if peak := w.PeakMemory() >> 20; peak > 2+64 {
		t.Errorf("the worker's peak was %d MiB", peak)
	}
	contains(t, c.run("status"), "gave up on 1 case: out of memory")
	equal(t, "failures", w.metric(`fangems_failures_total{kind="search"}`), 1)
}

func TestRetryAnswersWhatWasGivenUp(t *testing.T) {
	t.Parallel()
	c, corpus := newCluster(t), testserver.NamedCorpus(t, "dense20")
	small := c.worker("--memory", "1MiB")
	id := c.enqueue("--timeout", "1ns", corpus.In)
	exits(t, c.start("collect", id), 3, "out of time")

	c.run("retry", "--timeout", "0", id)
	rightOrGivenUp(t, exits(t, c.start("collect", id), 3, "out of memory"), corpus.Want)

	small.Signal(syscall.SIGTERM)
	exits(t, small.Process, 0)
	c.worker()
	c.run("retry", id)
	sameLines(t, c.run("collect", id), corpus.Want)
}

func TestALinkThatGarblesATaskCostsNoAnswer(t *testing.T) {
	t.Parallel()
	c, boards := newCluster(t), levels(16, 1)
	in, link, key := writeBoards(t, boards...), c.link(c.redis), boards[5].Canonical().Key
	link.Garble(key[:])
	id := c.enqueue("--pack", "16", in)
	w := c.worker("--redis", link.URL)
	sameLines(t, c.run("collect", id), c.reference(in))
	equal(t, "failures", w.metric(`fangems_failures_total{kind="decode"}`), 1)
}

// attemptsUsed counts what has been held against the jobs under way.
const attemptsUsed = "SELECT coalesce(sum(cardinality(blamed)), 0) FROM tasks"

// onTheHardBoard returns a worker in the middle of a search that would not end soon.
func onTheHardBoard(c *cluster, flags ...string) (w node, batch string) {
	c.t.Helper()
	w = c.worker(append(flags, slowSearches...)...)
	batch = c.enqueue("--max-moves", "0", writeBoards(c.t, boardtest.Endless()))
	w.untilMetric("fangems_searching", 1)
	return w, batch
}

func handedBack(t *testing.T, c *cluster) {
	t.Helper()
	equal(t, "jobs handed back", c.number("SELECT count(*) FROM tasks WHERE runner IS NULL"), 1)
	equal(t, "attempts used", c.number(attemptsUsed), 0)
}

func TestASignalHandsBackALongSearch(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	w, _ := onTheHardBoard(c)
	w.Signal(syscall.SIGTERM)
	exits(t, w.Process, 0)
	handedBack(t, c)
}

func TestASecondSignalStopsAWorkerAtOnce(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	link := c.link(c.postgres)
	w, _ := onTheHardBoard(c, "--postgres", link.URL)
	link.Silence() // so that a tidy stop would take many seconds
	w.Signal(syscall.SIGINT)
	says(t, w.Process, "worker stopping")
	w.Signal(syscall.SIGINT)
	exits(t, w.Process, 1)
	equal(t, "it stopped tidily", strings.Contains(w.Stderr.String(), "worker stopped"), false)
}

func TestAnInterruptedSolveSaysHowToCollect(t *testing.T) {
	t.Parallel()
	c, corpus := newCluster(t), testserver.NamedCorpus(t, "published20")
	solver := c.start("solve", "--cluster", corpus.In)
	says(t, solver, "no worker")
	solver.Signal(syscall.SIGINT)
	id := c.status().Batches[0].ID
	exits(t, solver, 1, "fangems collect "+id)
	c.worker()
	sameLines(t, c.run("collect", id), corpus.Want)
}

func TestAWorkerTooOldForTheSchemaHandsBackItsJob(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	w, _ := onTheHardBoard(c)
	execute(t, c.postgres, "INSERT INTO fangems_schema (version_id, is_applied) VALUES (999, true)")
	exits(t, w.Process, 1, "upgrade fangems")
	handedBack(t, c)
	for _, command := range []string{"worker", "status", "migrate"} {
		exits(t, c.start(command), 1, "version 999", "upgrade fangems")
	}
}

// Its lone worker is gone for longer than asynq keeps a dead worker's task.
func TestPoisonIsGivenUpThoughRedisForgetsIt(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	id := c.enqueue(writeBoards(t, levels(1, 1)...))
	for range 4 {
		w := c.stalledWorker(c.redis, c.postgres)
		w.untilMetric("fangems_searching", 1)
		w.Kill()
		must(t, c.redisClient().FlushAll(t.Context()).Err())
	}
	c.worker()
	equal(t, "the answer", exits(t, c.start("collect", id), 3, "its worker died"), "gave-up\n")
}

func TestARequestEndsWithItsServer(t *testing.T) {
	t.Parallel()
	c, addr := newCluster(t), freeAddr(t)
	w, server := c.stalledWorker(c.redis, c.postgres), c.start("serve", "--cluster", "--listen", addr)
	untilStatus(t, "http://"+addr+"/readyz", http.StatusOK)
	ended := make(chan error)
	go func() {
		response, err := http.Post("http://"+addr+"/api/v1/solve", "", bytes.NewReader(rig.JudgeText(levels(1, 1))))
		if err == nil {
			response.Body.Close()
		}
		ended <- err
	}()
	w.untilMetric("fangems_searching", 1)
	until(t, "the request has outlasted its batch's lifetime", func() bool {
		return c.number("SELECT count(*) FROM batches WHERE touched_at > created_at + lifetime") == 1
	})
	server.Kill()
	equal(t, "the request failed", <-ended != nil, true)
	w.untilMetric("fangems_searching", 0)
	until(t, "the batch is gone", func() bool { return c.number("SELECT count(*) FROM batches") == 0 })
}

// The worker is cut off for longer than its lease while another looks on, so
// its job is handed on as if it had died.
func TestAnOutageIsToldOnceAndUsesNoAttempt(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	link, in := c.link(c.postgres), writeBoards(t, levels(1, 1)...)
	cutOff, id := c.stalledWorker(c.redis, link.URL), c.enqueue("--pack", "2", in)
	cutOff.untilMetric("fangems_searching", 1)
	collector := c.start("collect", "--postgres", link.URL, id)
	other := c.stalledWorker(c.redis, c.postgres)
	until(t, "the collector waits", func() bool {
		return c.number("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'") >= 2
	})

	link.Cut()
	other.untilMetric("fangems_searching", 1)
	for _, p := range []*rig.Process{cutOff.Process, collector} {
		equal(t, "reports by "+p.String(), strings.Count(p.Stderr.String(), "Postgres is unavailable"), 1)
	}
	must(t, link.Mend())
	cutOff.untilMetric("fangems_searching", 0)
	until(t, "no attempt is used", func() bool { return c.number(attemptsUsed) == 0 })
	other.Stdin.Close()
	cutOff.Stdin.Close()
	sameLines(t, exits(t, collector, 0), c.reference(in))
}

func TestOutagesShowInReadinessAndLeakNoGoroutines(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	links := map[string]*rig.Link{"Redis": c.link(c.redis), "Postgres": c.link(c.postgres)}
	w := c.worker("--redis", links["Redis"].URL, "--postgres", links["Postgres"].URL)
	work := func(seed uint64) { c.run("solve", "--cluster", writeBoards(t, levels(100, seed)...)) }
	work(0)
	before := w.metric("go_goroutines")
	for outage := range uint64(3) {
		for name, link := range links {
			link.Cut()
			until(t, "the worker is not ready for want of "+name, func() bool {
				status, why := get(t, w.url+"/readyz")
				return status == http.StatusServiceUnavailable && strings.Contains(why, name)
			})
			untilStatus(t, w.url+"/healthz", http.StatusOK)
			time.Sleep(time.Second) // the outage's length: every loop of the worker meets it
			must(t, link.Mend())
			untilStatus(t, w.url+"/readyz", http.StatusOK)
		}
		work(1 + outage)
	}
	until(t, "the goroutines are no more than before", func() bool { return w.metric("go_goroutines") <= before+1 })
}
