package fangems_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/fangems/fangems"
	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store/sqlite"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/clustertest"
)

func TestStreamCallsTheZeroBoardInvalid(t *testing.T) {
	solver, err := fangems.New(fangems.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var statuses []corpus.Status
	for answer, err := range solver.Stream(t.Context(), clustertest.Cases(engine.Board{})) {
		if err != nil {
			t.Fatal(err)
		}
		statuses = append(statuses, answer.Status)
	}
	if !slices.Equal(statuses, []corpus.Status{corpus.Invalid}) {
		t.Errorf("got %v", statuses)
	}
}

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func newSolver(t *testing.T) *fangems.Solver {
	t.Helper()
	solver, err := fangems.New(fangems.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return solver
}

func TestNewRefusesBadOptions(t *testing.T) {
	for _, opts := range []fangems.Options{{MaxMoves: -1}, {Timeout: -1}, {Jobs: -1}, {Memory: -1}, {Kernel: "abacus"}, {Remember: 3}, {Jobs: 100_000}} {
		if _, err := fangems.New(opts); err == nil {
			t.Errorf("New took %+v", opts)
		}
	}
}

func TestACheapBoardIsRememberedUnlessOnlyCostlyOnesAre(t *testing.T) {
	board := boardtest.Must("######", "#1 #2#", "#2  1#", "######")
	for remember, want := range map[fangems.Remember]corpus.Source{fangems.RememberAll: corpus.FromMemo, fangems.RememberCostly: corpus.FromSearch} {
		memo, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "memo.db"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { memo.Close() })
		solver, err := fangems.New(fangems.Options{Memo: memo, Remember: remember})
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range []corpus.Source{corpus.FromSearch, want} {
			if answer, err := solver.Solve(t.Context(), board); err != nil || answer.Moves != "LUDL" || answer.Source != want {
				t.Errorf("%v: got %+v, %v, want the source %s", remember, answer, err, want)
			}
		}
	}
}

func TestSolveRefusesTheZeroBoard(t *testing.T) {
	if answer, err := newSolver(t).Solve(t.Context(), engine.Board{}); err == nil {
		t.Errorf("got %+v", answer)
	}
}

func TestStreamStopsWithItsLoop(t *testing.T) {
	cases := corpus.NewReader(strings.NewReader(boards), corpus.ReadOptions{})
	for answer, err := range newSolver(t).Stream(t.Context(), cases) {
		if err != nil || answer.Number != 1 {
			t.Errorf("got %+v, %v", answer, err)
		}
		break
	}
}

func TestStreamYieldsItsErrorLast(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for want, ctx := range map[error]context.Context{corpus.ErrNoBoards: t.Context(), context.Canceled: ended} {
		var errs []error
		for _, err := range newSolver(t).Stream(ctx, corpus.NewReader(strings.NewReader(""), corpus.ReadOptions{})) {
			errs = append(errs, err)
		}
		if len(errs) != 1 || !errors.Is(errs[0], want) {
			t.Errorf("got %v, want only %v", errs, want)
		}
	}
}

func TestTheLibraryPageQuotesTheExamples(t *testing.T) {
	page, errPage := os.ReadFile("docs/library.md")
	examples, errExamples := os.ReadFile("example_test.go")
	if err := errors.Join(errPage, errExamples); err != nil {
		t.Fatal(err)
	}
	words := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	blocks := strings.Split(string(page), "```go")[1:]
	for _, block := range blocks {
		if code, _, _ := strings.Cut(block, "```"); !strings.Contains(words(string(examples)), words(code)) {
			t.Errorf("no example has this code:%s", code)
		}
	}
	if len(blocks) == 0 {
		t.Error("the page has no code")
	}
}
