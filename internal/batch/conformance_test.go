package batch_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/clustertest"
)

func TestAnswersAreRightAndOutliveTheMemo(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *subject) {
		boards := clustertest.Boards(1500)
		first := s.answers(s.submit(boards...))
		solver, err := engine.NewSolver(engine.Options{})
		check(t, err)
		for i, b := range boards {
			result, err := solver.Search(t.Context(), b, 18)
			check(t, err)
			if a := first[i]; !a.Status.Answered() || a.Moves != result.Moves[0] || a.Source != corpus.FromSearch {
				t.Fatalf("case %d is %+v, want %q", i+1, a, result.Moves[0])
			}
		}

		clustertest.Await(t, "the memo to hold every result", func() bool {
			stats, err := s.Memo().Stats(t.Context())
			return err == nil && stats.Entries == 1500
		})
		again := s.submit(boards...)
		if b := s.describe(again); b.State != batch.Done || b.MemoHits != 1500 {
			t.Errorf("the repeat is %+v", b)
		}
		_, err = s.Memo().Purge(t.Context(), store.Filter{})
		check(t, err)
		if !slices.EqualFunc(s.answers(again), first, func(a, b corpus.Answer) bool { return a.JudgeLine() == b.JudgeLine() }) {
			t.Error("the repeat has other answers")
		}
		if list, err := s.Batches(t.Context()); err != nil || len(list) != 2 || list[0].ID != again || list[0].Files != nil {
			t.Errorf("the list is %+v: %v", list, err)
		}
	})
}

func TestCasesComeBackAsGiven(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *subject) {
		list := clustertest.Cases(clustertest.Boards(8)...)
		for i := range list.Cases {
			list.Cases[i].ID = `"` + strings.Repeat("x", 400_000) + `"` // so that one block has several pages
		}
		list.Cases[2] = corpus.Case{File: "\xff\x00.in", Input: 1, Number: 7, Line: 99, Invalid: "line 100: no"}
		list.Cases[3].Board = boardtest.Must("###", "# #", "###")
		warnings := []string{"warning: tabs", "and 2 more"}
		b, err := s.Submit(t.Context(), list, batch.SubmitOptions{Name: "a\x00b\xff", Warnings: func() []string { return warnings }})
		check(t, err)

		answers := s.answers(b.ID)
		var outlines []batch.Outline
		for i, a := range answers {
			if a.Case != list.Cases[i] {
				t.Errorf("case %d has changed", i)
			}
			outlines = append(outlines, batch.Outline{Position: int64(i), Status: a.Status, Length: len(a.Moves)})
		}
		if a := answers[2]; a.Status != corpus.Invalid || a.Error != "line 100: no" || answers[3].Source != corpus.FromInspection {
			t.Errorf("the invalid case is %+v, and the empty board is from %s", a, answers[3].Source)
		}
		if b = s.describe(b.ID); b.Name != "ab" || b.Invalid != 1 || !cmp.Equal(b.Files, list.Files()) || !cmp.Equal(b.Warnings, warnings) {
			t.Errorf("the batch is %+v", b)
		}
		if rest := all(t, s.Collect(t.Context(), b.ID, batch.CollectOptions{From: 5})); !slices.Equal(rest, answers[5:]) {
			t.Error("collecting from case 5 gives other answers")
		}
		if picked, err := s.Pick(t.Context(), b.ID, []int64{7, 0, 6}, 1<<30); err != nil || !slices.Equal(picked, []corpus.Answer{answers[7], answers[0], answers[6]}) {
			t.Errorf("Pick gives other answers: %v", err)
		}
		for _, position := range []int64{-1, 8} {
			if _, err := s.Pick(t.Context(), b.ID, []int64{position}, 1<<30); err == nil || !strings.Contains(err.Error(), "no case at position") {
				t.Errorf("picking %d: %v", position, err)
			}
		}
		if diff := cmp.Diff(outlines, all(t, s.Outlines(t.Context(), b.ID))); diff != "" {
			t.Error(diff)
		}
	})
}

func TestEmptyBatchAndZeroBoard(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *subject) {
		if id := s.submit(); len(s.answers(id)) != 0 || s.describe(id).State != batch.Done {
			t.Errorf("the batch is %+v", s.describe(id))
		}
		if got := s.unanswered(s.submit(engine.Board{})); got != "invalid" {
			t.Errorf("the zero Board is %q", got)
		}
	})
}

// There are more cases behind the hard board than a run reads ahead.
func TestCancellingBehindAHardBoardKeepsTheAnswersFound(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *subject) {
		boards := clustertest.Boards(15_000)
		s.before(boards[0], forEver)
		id := s.submit(boards...)
		clustertest.Await(t, "the other answers", func() bool { return s.describe(id).Finished == 14_999 })
		if b := s.describe(id); b.State != batch.Running || b.Rate <= 0 || b.SecondsLeft <= 0 {
			t.Errorf("while it runs, the batch is %+v", b)
		}
		if b, err := s.Cancel(t.Context(), id); err != nil || b.State != batch.Cancelled {
			t.Fatalf("the batch is %+v: %v", b, err)
		}
		if got := s.unanswered(id); got != "pending"+strings.Repeat(" .", 14_999) {
			t.Errorf("the cancelled batch begins %.60q", got)
		}

		s.before(boards[0], nil)
		if n, err := s.Retry(t.Context(), id, batch.RetryOptions{}); err != nil || n != 1 {
			t.Fatalf("resuming %d cases: %v", n, err)
		}
		if a := s.answers(id)[0]; !a.Status.Answered() {
			t.Errorf("the hard board is %s", a.Status)
		}
		b, err := s.Cancel(t.Context(), id)
		if err != nil || b.State != batch.Done || math.Abs(b.Rate*b.Ended.Sub(b.Created).Seconds()-15_000) > 1 {
			t.Errorf("after cancelling a whole batch it is %+v: %v", b, err)
		}
	})
}

func TestRetryGivesARunningBatchANewTimeout(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *subject) {
		board := clustertest.Boards(1)[0]
		s.before(board, func(ctx context.Context, limits solve.Limits) error {
			if limits.Timeout == 0 {
				return forEver(ctx, limits)
			}
			return &solve.GaveUpError{Reason: limits.Timeout.String()}
		})
		id := s.submit(board)
		for _, row := range []struct {
			timeout *time.Duration
			want    int64
		}{{nil, 0}, {new(time.Duration(0)), 0}, {new(time.Minute), 1}} {
			if n, err := s.Retry(t.Context(), id, batch.RetryOptions{Timeout: row.timeout}); err != nil || n != row.want {
				t.Fatalf("%+v: retrying %d cases: %v", row, n, err)
			}
		}
		if a := s.answers(id)[0]; a.Error != "1m0s" || s.describe(id).TimeoutSeconds != 60 {
			t.Errorf("the case is %+v", a)
		}
		if _, err := s.Retry(t.Context(), id, batch.RetryOptions{Timeout: new(-time.Second)}); err == nil {
			t.Error("a negative timeout was taken")
		}
	})
}

func TestFailuresAreListedAndTakenBack(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *subject) {
		boards := clustertest.Boards(26)
		for i, b := range boards[1:] {
			s.before(b, giveUp(fmt.Sprint("reason ", min(i, 22))))
		}
		id := s.submit(boards...)
		if got := s.unanswered(id); got != "."+strings.Repeat(" gave-up", 25) {
			t.Errorf("got %s", got)
		}
		b := s.describe(id)
		want := []batch.Failure{{Reason: "reason 22", Cases: 3, First: 23}, {Reason: "reason 0", Cases: 1, First: 1}}
		if b.GaveUp != 25 || len(b.Failures) != 20 || !cmp.Equal(b.Failures[:2], want) {
			t.Errorf("the batch is %+v", b)
		}

		for _, b := range boards {
			s.before(b, nil)
		}
		for _, want := range []int64{25, 0} {
			if n, err := s.Retry(t.Context(), id, batch.RetryOptions{}); err != nil || n != want {
				t.Fatalf("retrying %d cases, want %d: %v", n, want, err)
			}
			if got := s.unanswered(id); got != "."+strings.Repeat(" .", 25) {
				t.Errorf("got %s", got)
			}
		}
		if b := s.describe(id); b.State != batch.Done || b.Finished != 26 || b.GaveUp != 0 || b.Failures != nil {
			t.Errorf("the batch is %+v", b)
		}
	})
}

func TestAPartialBatchNeverPassesForWhole(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *subject) {
		for _, want := range []error{io.ErrUnexpectedEOF, batch.ErrLoading} {
			list, end, failed := clustertest.Cases(clustertest.Boards(1100)...), make(chan error), make(chan error)
			list.End = func() error { return <-end }
			go func() {
				_, err := s.Submit(t.Context(), list, batch.SubmitOptions{Pack: 64})
				failed <- err
			}()
			var batches []batch.Batch
			clustertest.Await(t, "the first page", func() bool {
				batches, _ = s.Batches(t.Context())
				return len(batches) == 1 && batches[0].Total == 1024
			})
			id := batches[0].ID
			_, retried := s.Retry(t.Context(), id, batch.RetryOptions{})
			collected := lastError(s.Collect(t.Context(), id, batch.CollectOptions{NoWait: true}))
			if batches[0].State != batch.Loading || !errors.Is(retried, batch.ErrLoading) || !errors.Is(collected, batch.ErrLoading) {
				t.Errorf("a partial batch is %s; retrying it: %v; collecting it: %v", batches[0].State, retried, collected)
			}

			if errors.Is(want, batch.ErrLoading) {
				_, err := s.Cancel(t.Context(), id)
				check(t, err)
				end <- io.EOF
			} else {
				end <- want
			}
			if err := <-failed; !errors.Is(err, want) {
				t.Errorf("Submit: %v, want %v", err, want)
			}
			if _, err := s.Batch(t.Context(), id); !errors.Is(err, batch.ErrNotFound) {
				t.Errorf("after a failed Submit: %v", err)
			}
		}
	})
}

func TestADeletedBatchIsNotFound(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *subject) {
		board, ctx := clustertest.Boards(1)[0], t.Context()
		s.before(board, forEver)
		doomed := s.submit(board)
		deleteOnce := func(batch.Batch) error { return s.Delete(ctx, doomed) }
		if err := lastError(s.Collect(ctx, doomed, batch.CollectOptions{BeforeWait: deleteOnce})); !errors.Is(err, batch.ErrNotFound) {
			t.Errorf("a collector that was waiting: %v", err)
		}
		for _, id := range []string{doomed, "nonsense", ""} {
			_, described := s.Batch(ctx, id)
			_, cancelled := s.Cancel(ctx, id)
			_, retried := s.Retry(ctx, id, batch.RetryOptions{})
			_, picked := s.Pick(ctx, id, []int64{0}, 1<<30)
			for i, err := range []error{described, cancelled, retried, picked, s.Delete(ctx, id), lastError(s.Outlines(ctx, id))} {
				if !errors.Is(err, batch.ErrNotFound) || strings.Count(err.Error(), fmt.Sprintf("batch %q", id)) != 1 {
					t.Errorf("call %d on %q: %v", i, id, err)
				}
			}
		}
	})
}

func TestCheapBoardsStayOutOfTheMemoOnRequest(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *subject) {
		boards := slices.Concat(clustertest.Boards(100), boardtest.Boards(boardtest.Judge, 100, 1))
		submit := func(remember solve.Remember) []corpus.Answer {
			b, err := s.Submit(t.Context(), clustertest.Cases(boards...), batch.SubmitOptions{MaxMoves: 18, Remember: remember})
			check(t, err)
			return s.answers(b.ID)
		}
		first := submit(solve.RememberCostly)
		remembered := 0
		clustertest.Await(t, "the costly boards to be in the memo", func() bool {
			stats, err := s.Memo().Stats(t.Context())
			remembered = int(stats.Entries)
			return err == nil && remembered > 0
		})
		if remembered > 60 {
			t.Errorf("the memo has %d of 200 boards", remembered)
		}
		every, again := submit(solve.RememberAll), submit(solve.RememberCostly)
		sources := map[corpus.Source]int{}
		for i, a := range again {
			if a.JudgeLine() != every[i].JudgeLine() || a.JudgeLine() != first[i].JudgeLine() || a.Key != every[i].Key {
				t.Fatalf("case %d is %+v, and with every board remembered %+v", i+1, a, every[i])
			}
			sources[a.Source]++
		}
		if sources[corpus.FromMemo] < remembered || sources[corpus.FromSearch] < 100 {
			t.Errorf("with a full memo the sources are %v", sources)
		}
	})
}

func TestTheLocalStoreNeedsNothingOfTheCluster(t *testing.T) {
	t.Parallel()
	imports, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "./local").Output()
	check(t, err)
	for _, name := range []string{"asynq", "pgx", "go-redis"} {
		if strings.Contains(string(imports), name) {
			t.Errorf("it imports %s", name)
		}
	}
}
