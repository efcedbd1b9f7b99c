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
	misses, err := solve.Recall(t.Context(), memo.Lookup, got, costly)
	if err != nil || len(misses) > 0 || !slices.Equal(got, want) {
		t.Errorf("Recall left %d misses, or gave other answers: %v", len(misses), err)
	}
}

func TestARunThatPrintsNoKeysComputesNoneForCheapBoards(t *testing.T) {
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

func TestASurveyFavoursCostlyForManyCheapBoardsAlone(t *testing.T) {
	levels := puzzles(500)
	judges := boardtest.Boards(boardtest.Judge, 500, 7)
	for name, c := range map[string]struct {
		boards    []engine.Board
		positions int64 // of one more search
		want      bool
	}{
		"many cheap":          {boards: slices.Repeat(levels, 40), want: true},
		"few cheap":           {boards: slices.Repeat(levels, 4)},
		"many costly":         {boards: slices.Repeat(judges, 100)},
		"costly ones last":    {boards: append(slices.Repeat(levels, 40), slices.Repeat(judges, 200)...)},
		"one very hard board": {boards: slices.Repeat(levels, 40), positions: 1e9},
		"none to search":      {boards: slices.Repeat([]engine.Board{{}, boardtest.Must("###", "#1#", "###")}, 20_000)},
	} {
		var survey solve.Survey
		cases := survey.Watch(from(c.boards))
		for range c.boards {
			if _, err := cases.Next(); err != nil {
				t.Fatal(err)
			}
		}
		if c.positions > 0 {
			hard := solve.SearchFunc(func(context.Context, engine.Board, solve.Limits) (engine.Result, solve.Effort, error) {
				return engine.Result{Outcome: engine.Unsolvable}, solve.Effort{States: c.positions}, nil
			})
			if _, _, err := survey.Wrap(hard).Search(t.Context(), levels[0], judge); err != nil {
				t.Fatal(err)
			}
		}
		if got := survey.FavoursCostly(t.Context(), judge.MaxMoves); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
