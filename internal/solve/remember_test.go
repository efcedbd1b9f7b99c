package solve_test

import (
	"context"
	"slices"
	"testing"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/test/kit/boardtest"
)

var costly = solve.Limits{MaxMoves: 18, Remember: solve.RememberCostly}

// mixed has cheap and costly boards, and then a turned repeat of each.
func mixed() []engine.Board {
	boards := append(withRepeats(200, 5), boardtest.Boards(boardtest.Judge, 100, 6)...)
	for _, b := range slices.Clone(boards) {
		boards = append(boards, b.Orient(5))
	}
	return boards
}

func TestOnlyCostlyBoardsAreRemembered(t *testing.T) {
	t.Parallel()
	boards := mixed()
	memo := newMemo(t)
	p, _ := newSolver(t, memo)
	cold := solveAll(t, p, boards, costly)
	wantRight(t, cold, boards, costly.MaxMoves)
	stats, err := memo.Stats(t.Context())
	if err != nil {
		t.Fatal(err)
	}

	// A cheap board is not looked up even when the memo has it.
	solveAll(t, p, boards, judge)
	warm := solveAll(t, p, boards, costly)
	wantRight(t, warm, boards, costly.MaxMoves)
	remembered := map[engine.Key]bool{}
	cheap := 0
	for i, a := range warm {
		want := a.Source
		if a.Source == corpus.FromMemo && !remembered[a.Key] {
			want = corpus.FromSearch
			remembered[a.Key] = true
		}
		if a.Source == corpus.FromSearch {
			cheap++
		}
		if cold[i].Source != want || a.Status != corpus.Invalid && a.Key != a.Board.Canonical().Key {
			t.Fatalf("case %d is %+v after %+v", i+1, a, cold[i])
		}
	}
	if cheap < 300 || len(remembered) < 10 || stats.Entries != int64(len(remembered)) {
		t.Errorf("%d cheap cases, %d costly puzzles and %d entries", cheap, len(remembered), stats.Entries)
	}
}

func TestRecallAndOneAgreeWithRunOnWhatIsCostly(t *testing.T) {
	t.Parallel()
	boards := mixed()
	memo := newMemo(t)
	p, _ := newSolver(t, memo)
	solveAll(t, p, boards, costly)
	want := solveAll(t, p, boards, costly)

	got := make([]corpus.Answer, len(want))
	for i := range want {
		got[i].Case = want[i].Case
		if one, err := p.One(t.Context(), want[i].Case, costly); err != nil || one != want[i] {
			t.Fatalf("One gives %+v, %v, want %+v", one, err, want[i])
		}
	}
	misses, err := solve.NewRecaller(memo.Lookup, costly).Recall(t.Context(), 0, got)
	if err != nil || len(misses) > 0 || !slices.Equal(got, want) {
		t.Errorf("Recall left %d misses, or gave other answers: %v", len(misses), err)
	}
}

func TestARunThatPrintsNoKeysComputesNoneForCheapBoards(t *testing.T) {
	t.Parallel()
	boards := puzzles(1)
	p, spy := newSolver(t, newMemo(t))
	var answers []corpus.Answer
	out := collect(&answers)
	out.NoKeys = true
	if err := p.Run(t.Context(), from(boards), costly, out); err != nil {
		t.Fatal(err)
	}
	wantRight(t, answers, boards, costly.MaxMoves)
	if answers[0].Key != (engine.Key{}) || spy.searches.Load() != 1 {
		t.Errorf("got %+v after %d searches by the run's own pool", answers[0], spy.searches.Load())
	}
}

func TestAutoLeavesOutCheapBoardsOnlyWhereMostAreCheap(t *testing.T) {
	t.Parallel()
	const first, part = 4096, 3000
	auto := solve.Limits{MaxMoves: 18, Remember: solve.RememberAuto}
	p := solve.NewSolver(newPool(t, solve.PoolConfig{Jobs: jobs}), newMemo(t), nil)
	var cheap, dear []engine.Board
	sample := append(puzzles(100), boardtest.Boards(boardtest.Judge, 40, 7)...)
	solveAll(t, p, sample, judge)
	for _, a := range solveAll(t, p, sample, costly) {
		switch a.Source {
		case corpus.FromSearch:
			cheap = append(cheap, a.Board)
		case corpus.FromMemo:
			dear = append(dear, a.Board)
		default:
		}
	}

	// The memo knows every board, so the source tells whether it was asked.
	recaller := solve.NewRecaller(p.Lookup, auto)
	position := 0
	leftOut := func(cases, dearEvery int) (n int) {
		answers := make([]corpus.Answer, cases)
		for i := range answers {
			answers[i].Board = cheap[i%len(cheap)]
			if i%dearEvery == dearEvery-1 {
				answers[i].Board = dear[i%len(dear)]
			}
		}
		if misses, err := recaller.Recall(t.Context(), int64(position), answers); err != nil || len(misses) > 0 {
			t.Fatalf("%d misses, %v", len(misses), err)
		}
		position += cases
		for _, a := range answers {
			if a.Source == corpus.FromSearch {
				n++
			}
		}
		return n
	}
	start, mostlyCheap, oftenCostly, cheapAgain := leftOut(first, 50), leftOut(part, 50), leftOut(part, 4), leftOut(part, 50)
	if start != 0 || mostlyCheap != part*49/50 || oftenCostly > part/10 || cheapAgain < part/3 {
		t.Errorf("it left out %d at the start, then %d, %d and %d of %d", start, mostlyCheap, oftenCostly, cheapAgain, part)
	}
}

func TestAutoRemembersTheStartOfARunAndEveryCostlyBoard(t *testing.T) {
	t.Parallel()
	boards := puzzles(6000)
	p := solve.NewSolver(newPool(t, solve.PoolConfig{Jobs: jobs}), newMemo(t), nil)
	wantRight(t, solveAll(t, p, boards, solve.Limits{MaxMoves: 18, Remember: solve.RememberAuto}), boards, 18)
	asCostly := solveAll(t, p, boards, costly)
	searched := 0
	for i, a := range solveAll(t, p, boards, judge) {
		if a.Source == corpus.FromSearch {
			searched++
		}
		if a.Source == corpus.FromSearch && i < 4096 || asCostly[i].Source == corpus.FromSearch && !isCheap(t, a.Board) {
			t.Fatalf("case %d was not remembered", i+1)
		}
	}
	if searched < 1000 {
		t.Errorf("only %d cheap boards were left out", searched)
	}
}

func isCheap(t *testing.T, b engine.Board) bool {
	unknown := func(context.Context, []engine.Key) ([]engine.Result, error) { return nil, nil }
	misses, err := solve.NewRecaller(unknown, costly).Recall(t.Context(), 0, []corpus.Answer{{Case: corpus.Case{Board: b}}})
	return err == nil && len(misses) == 0
}
