package stress

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/levels/analyze"
	"github.com/fangems/fangems/internal/solve"
)

func newHunt(t *testing.T, args ...string) *Hunt {
	searches, err := solve.NewPool(solve.PoolConfig{Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	return &Hunt{Program: Program{Args: args}, Searches: searches, Seed: 1, Tests: len(families)}
}

// wantLegal holds a test against the judge's promises and its exact format.
func wantLegal(t *testing.T, searches *solve.Pool, test Test) {
	t.Helper()
	report := func(m corpus.Message) { t.Errorf("%v in\n%s", m, test.Input()) }
	reader := corpus.NewReader(bytes.NewReader(test.Input()), corpus.ReadOptions{Strict: true, Report: report})
	for _, want := range test {
		c, err := reader.Next()
		if err != nil || c.Board != want.board {
			t.Fatalf("read\n%v\nas\n%v\n%v", want.board, c.Board, err)
		}
		unlimited := analyze.Analyzer{Pool: searches}
		if a, err := unlimited.Case(t.Context(), c); err != nil || a.JudgeLine() != want.answer || len(a.Moves) > judgeMoves {
			t.Errorf("the answer is %s, not %s (%v), for\n%v", a.JudgeLine(), want.answer, err, c.Board)
		}
	}
	if _, err := reader.Next(); !errors.Is(err, io.EOF) {
		t.Error("after the last board:", err)
	}
}

func TestEachFamilyIsLegalAndPassesARightSolver(t *testing.T) {
	t.Parallel()
	for place, f := range families {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			hunt := newHunt(t, os.Args[0], asSolver, "none")
			test, err := f.draw(t.Context(), hunt.Searches, hunt.Seed, place)
			if err != nil || len(test) == 0 {
				t.Fatal("no test:", err)
			}
			wantLegal(t, hunt.Searches, test)
			if f.shape.Height == rows {
				return // the solver here is too plain to be quick on these
			}
			if failure, err := hunt.Program.try(t.Context(), test); failure != nil || err != nil {
				t.Errorf("%+v, %v", failure, err)
			}
		})
	}
}

func TestWrongSolversAreBrokenByASmallTest(t *testing.T) {
	t.Parallel()
	for mistake, want := range map[string]struct{ boards, mostGems int }{
		"1 round": {1, 6}, "3 rounds": {1, 12}, "4 rounds": {1, 16}, "another tie-break": {1, 3},
		"17 moves": {1, 10}, "vanish in flight": {1, 5}, "blank line": {2, 2},
	} {
		t.Run(mistake, func(t *testing.T) {
			t.Parallel()
			hunt := newHunt(t, os.Args[0], asSolver, mistake)
			result, err := hunt.Run(t.Context())
			if err != nil || result.Failure == nil {
				t.Fatalf("%+v, %v", result, err)
			}
			test := hunt.Shrink(t.Context(), result.Failure, 0).Test
			wantLegal(t, hunt.Searches, test)
			if len(test) != want.boards || test[0].board.Gems() > want.mostGems {
				t.Errorf("want %+v, got\n%s", want, test.Input())
			}
			wrong, _ := hunt.Program.try(t.Context(), test)
			right, err := Program{Args: []string{os.Args[0], asSolver, "none"}}.try(t.Context(), test)
			if wrong == nil || right != nil || err != nil {
				t.Errorf("the wrong solver gives %+v, and the right one %+v, %v", wrong, right, err)
			}
		})
	}
}

func TestTheSeedPicksTheTests(t *testing.T) {
	t.Parallel()
	draw := func(seed uint64, place int) Test {
		test, err := families[1].draw(t.Context(), newHunt(t).Searches, seed, place)
		if err != nil {
			t.Fatal(err)
		}
		return test
	}
	if first := draw(1, 1); !slices.Equal(first, draw(1, 1)) || slices.Equal(first, draw(2, 1)) || slices.Equal(first, draw(1, 10)) {
		t.Error("a test must depend on the seed and its place, and on nothing else")
	}
}

func TestAnInterruptedShrinkKeepsTheFailure(t *testing.T) {
	t.Parallel()
	hunt := newHunt(t, os.Args[0], asSolver, "1 round")
	result, err := hunt.Run(t.Context())
	if err != nil || result.Failure == nil {
		t.Fatalf("%+v, %v", result, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := hunt.Shrink(ctx, result.Failure, 0); got != result.Failure {
		t.Errorf("got %+v", got)
	}
}

func TestDifference(t *testing.T) {
	t.Parallel()
	test := Test{{answer: "DL"}, {answer: "-1"}}
	for output, want := range map[string]string{
		"DL\n-1\n":        "",
		"DL \r\n-1\r\n\n": "",
		"DL\n-1":          "",
		"":                "it printed nothing for board 1, whose answer is DL",
		"DL\n\n-1\n":      `it printed "" for board 2, whose answer is -1`,
		"dl\n-1\n":        `it printed "dl" for board 1, whose answer is DL`,
		"DL\n-1\nU\n":     `it printed "U" after the last answer`,
	} {
		if got := test.difference(output); got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}
