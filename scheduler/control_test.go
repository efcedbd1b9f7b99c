package scheduler_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/test/kit/clustertest"
	"github.com/fangems/fangems/worker"
)

func TestGivingUpBindsOnlyTheBatchesThatSharedTheJob(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(3)
	boards = append(boards, boards[1].Orient(5))
	hard := c.Hold(boards[1])
	first, sharing := c.Enqueue(scheduler.SubmitOptions{}, boards...), c.Enqueue(scheduler.SubmitOptions{}, boards[1])
	c.StartWorker(worker.Config{Jobs: 2})
	hard.Verdict <- &solve.GaveUpError{Reason: "out of luck"}

	answers := append(c.Answers(first, scheduler.CollectOptions{}), c.Answers(sharing, scheduler.CollectOptions{})...)
	for i, a := range answers {
		if want := i == 1 || i >= 3; (a.Status == corpus.GaveUp && a.Error == "out of luck") != want {
			t.Errorf("answer %d is %s: %s", i, a.Status, a.Error)
		}
	}
	if diff := cmp.Diff([]scheduler.Failure{{Reason: "out of luck", Cases: 2, First: 1}}, c.Describe(first).Failures); diff != "" {
		t.Error(diff)
	}
	if n := c.Searches(boards[1]); n != 1 {
		t.Errorf("the hard board was searched %d times", n)
	}

	hard.Verdict <- &solve.GaveUpError{Reason: "still out of luck"}
	if a := c.Answers(c.Enqueue(scheduler.SubmitOptions{}, boards[1]), scheduler.CollectOptions{})[0]; a.Error != "still out of luck" {
		t.Errorf("a later batch got %s: %s", a.Status, a.Error)
	}

	close(hard.Verdict)
	if n, err := c.Retry(t.Context(), first, scheduler.RetryOptions{Timeout: new(time.Hour)}); err != nil || n != 2 {
		t.Fatalf("retrying %d cases: %v", n, err)
	}
	c.WantRight(first, boards...)
	if b := c.Describe(first); b.State != scheduler.Done || b.Finished != 4 || b.GaveUp != 0 || b.TimeoutSeconds != 3600 {
		t.Errorf("the batch is %+v", b)
	}
	if n, err := c.Retry(t.Context(), first, scheduler.RetryOptions{}); err != nil || n != 0 {
		t.Errorf("retrying %d cases of a whole batch: %v", n, err)
	}
}

func TestTimeoutsAreNotShared(t *testing.T) {
	c := newCluster(t)
	board := clustertest.Boards(1)[0]
	hard := c.Hold(board)
	hasty := c.Enqueue(scheduler.SubmitOptions{Timeout: time.Minute}, board)
	c.StartWorker(worker.Config{Jobs: 1})
	<-hard.Started
	patient := c.Enqueue(scheduler.SubmitOptions{Timeout: time.Hour}, board)
	hard.Verdict <- &solve.GaveUpError{Reason: "out of time"}
	hard.Verdict <- nil
	if a := c.Answers(hasty, scheduler.CollectOptions{})[0]; a.Status != corpus.GaveUp {
		t.Errorf("the hasty batch got %s", a.Status)
	}
	c.WantRight(patient, board)
}

func TestCancelStopsOnlyWhatNoOtherBatchNeeds(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(5)
	own, shared := c.Hold(boards[0]), c.Hold(boards[1])
	cancelled := c.Enqueue(scheduler.SubmitOptions{}, boards...)
	c.StartWorker(worker.Config{Jobs: 2})
	<-own.Started
	<-shared.Started
	other := c.Enqueue(scheduler.SubmitOptions{}, boards[1])
	clustertest.Await(t, "the other batch to wait", func() (waits bool) {
		c.SQL(`SELECT count(awaits) > 0 FROM tasks`, &waits)
		return waits
	})

	if b, err := c.Cancel(t.Context(), cancelled); err != nil || b.State != scheduler.Cancelled {
		t.Fatalf("the batch is %+v: %v", b, err)
	}
	<-own.Stopped
	close(shared.Verdict)
	if c.WantRight(other, boards[1]); c.Searches(boards...) != 2 {
		t.Errorf("%d searches, want the two that had started", c.Searches(boards...))
	}
	answers := c.Answers(cancelled, scheduler.CollectOptions{})
	if len(answers) != 5 || slices.ContainsFunc(answers, func(a corpus.Answer) bool { return a.Status != corpus.Pending }) {
		t.Errorf("the cancelled batch has %+v", answers)
	}

	close(own.Verdict)
	if n, err := c.Retry(t.Context(), cancelled, scheduler.RetryOptions{}); err != nil || n != 5 {
		t.Fatalf("resuming %d cases: %v", n, err)
	}
	c.WantRight(cancelled, boards...)
	if b, err := c.Cancel(t.Context(), cancelled); err != nil || b.State != scheduler.Done {
		t.Errorf("after cancelling a whole batch it is %s: %v", b.State, err)
	}
}

func TestDelete(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(6)
	doomed, heir := c.Enqueue(scheduler.SubmitOptions{}, boards...), c.Enqueue(scheduler.SubmitOptions{}, boards[:2]...)
	c.Enqueue(scheduler.SubmitOptions{})
	check(t, c.Delete(t.Context(), doomed))
	if depth := c.Depth(); depth != 2 {
		t.Errorf("%d tasks are left, want the two that another batch needs", depth)
	}
	for _, id := range []string{doomed, "nonsense", ""} {
		if err := c.Delete(t.Context(), id); !errors.Is(err, scheduler.ErrNotFound) {
			t.Errorf("deleting %q: %v", id, err)
		}
	}
	for _, row := range []struct {
		age  time.Duration
		want int64
	}{{time.Hour, 0}, {0, 1}} {
		if n, err := c.DeleteOlderThan(t.Context(), row.age); err != nil || n != row.want {
			t.Errorf("%+v: deleted %d: %v", row, n, err)
		}
	}
	c.StartWorker(worker.Config{Jobs: 1})
	c.WantRight(heir, boards[:2]...)
}

func TestBatchesExpire(t *testing.T) {
	c := newCluster(t)
	lasting, brief := c.Enqueue(scheduler.SubmitOptions{Lifetime: 2 * time.Hour}), c.Enqueue(scheduler.SubmitOptions{Lifetime: time.Minute})
	c.SQL(`UPDATE batches SET touched_at = now() - interval '1 hour'`)
	listed := c.Enqueue(scheduler.SubmitOptions{})
	if batches, err := c.Batches(t.Context()); err != nil || len(batches) != 1 || batches[0].ID != listed {
		t.Errorf("the list is %+v: %v", batches, err)
	}
	c.Describe(lasting)
	if _, err := c.Batch(t.Context(), brief); !errors.Is(err, scheduler.ErrNotFound) {
		t.Errorf("an expired batch: %v", err)
	}
}

func TestABatchIsFoundByItsIDOrItsOwnName(t *testing.T) {
	c := newCluster(t)
	named := func(name string) string { return c.Enqueue(scheduler.SubmitOptions{Name: name}) }
	nameless, nightly, namesake := named(""), named("nightly run"), named("namesake")
	named("namesake")
	named(nightly) // an ID comes before a name
	for text, want := range map[string]string{nameless: nameless, nightly: nightly, "nightly run": nightly} {
		if got, err := c.Find(t.Context(), text); err != nil || got != want {
			t.Errorf("%q finds %q: %v", text, got, err)
		}
	}
	for _, text := range []string{"", "nightly"} {
		if _, err := c.Find(t.Context(), text); !errors.Is(err, scheduler.ErrNotFound) {
			t.Errorf("%q: %v", text, err)
		}
	}
	if _, err := c.Find(t.Context(), "namesake"); err == nil || !strings.Contains(err.Error(), "2 batches") || !strings.Contains(err.Error(), namesake) {
		t.Errorf("a shared name: %v", err)
	}
}

func TestNoTimeLeftIsGivenOnceABatchHasOutlastedIt(t *testing.T) {
	c := newCluster(t)
	id := c.Enqueue(scheduler.SubmitOptions{}, clustertest.Boards(100)...)
	for stalled, want := range map[string]bool{"0": true, "1 hour": false} {
		c.SQL(`UPDATE batches SET finished = 50, advanced_at = now() - interval '` + stalled + `'`)
		if b := c.Describe(id); b.Rate == 0 || (b.SecondsLeft > 0) != want {
			t.Errorf("after standing still for %s: %+v", stalled, b)
		}
	}
}

func TestRetryGoesDeeper(t *testing.T) {
	c := newCluster(t)
	boards := clustertest.Boards(1500)
	c.StartWorker(worker.Config{Jobs: 2})
	c.WantRight(c.Enqueue(scheduler.SubmitOptions{MaxMoves: 2}, boards[1000:]...), boards[1000:]...) // so the memo answers these
	id := c.Enqueue(scheduler.SubmitOptions{MaxMoves: 2}, boards...)
	answers := c.WantRight(id, boards...)
	if _, err := c.RetryDeeper(t.Context(), id, 1, scheduler.RetryOptions{}); err == nil {
		t.Error("the limit was lowered")
	}
	for _, limit := range []int{5, 0} {
		beyond := slices.DeleteFunc(answers, func(a corpus.Answer) bool { return a.Status != corpus.BeyondLimit })
		if n, err := c.RetryDeeper(t.Context(), id, limit, scheduler.RetryOptions{}); err != nil || n != int64(len(beyond)) || n == 0 {
			t.Fatalf("retrying %d cases of %d: %v", n, len(beyond), err)
		}
		answers = c.WantRight(id, boards...)
		hits := len(slices.DeleteFunc(slices.Clone(answers), func(a corpus.Answer) bool { return a.Source != corpus.FromMemo }))
		if b := c.Describe(id); b.MaxMoves != limit || b.Finished != 1500 || b.GaveUp != 0 || b.MemoHits != int64(hits) {
			t.Errorf("with %d hits the batch is %+v", hits, b)
		}
	}
}

func TestARunningBatchKeepsItsMoveLimit(t *testing.T) {
	c := newCluster(t)
	id := c.Enqueue(scheduler.SubmitOptions{MaxMoves: 2}, clustertest.Boards(1)...)
	if _, err := c.RetryDeeper(t.Context(), id, 3, scheduler.RetryOptions{}); err == nil || !strings.Contains(err.Error(), "cancel it") {
		t.Errorf("got %v", err)
	}
}
