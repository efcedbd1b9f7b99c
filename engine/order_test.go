package engine_test

import (
	"math"
	"slices"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func TestAnOpeningStartsTheFirstPathToItsState(t *testing.T) {
	boards := layeredBoards(t)
	onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
		for _, layered := range boards {
			// A bounded search stores its layers whole.
			if _, err := s.SearchBriefly(t.Context(), thickWalled(layered.board), 0, math.MaxInt); err != nil {
				t.Fatal(err)
			}
			for depth, paths := range layered.paths {
				got := s.Openings(depth)
				if !slices.EqualFunc(got, paths, func(opening, path string) bool { return opening == path[:min(depth, 6)] }) {
					t.Fatalf("depth %d: got %v, want the starts of %v for\n%v", depth, got, paths, layered.board)
				}
			}
		}
	})
}

func TestOpeningsKeepTheFirstSolution(t *testing.T) {
	narrow := solvedBoards(t, 120, 100, 4000)
	wide := solvedBoards(t, 600, 7000, 30_000)
	// The dives start both before and after the end of an opening.
	for _, test := range []struct {
		name   string
		layer  int
		boards map[engine.Board]engine.Result
	}{{"early dive", 5, narrow}, {"dive", 40, narrow}, {"late dive", 600, wide}, {"breadth-first", math.MaxInt, wide}} {
		t.Run(test.name, func(t *testing.T) {
			engine.DiveFrom(t, test.layer)
			onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
				spared := 0
				for b, want := range test.boards {
					spared += checkEachOrientation(t, s, b, want)
				}
				if spared < 10 {
					t.Errorf("openings spared states in only %d searches of %d boards", spared, len(test.boards))
				}
			})
		})
	}
}

// solvedBoards picks, from some judge boards, those that a search with no dive and no openings
// solves in a number of states. The plain rules confirm each answer that they can reach.
func solvedBoards(t *testing.T, among int, fewest, most int64) map[engine.Board]engine.Result {
	t.Helper()
	engine.DiveFrom(t, math.MaxInt)
	s := newSolver(t, engine.Options{})
	boards := map[engine.Board]engine.Result{}
	for _, b := range boardtest.Boards(boardtest.Judge, among, 10) {
		b = thickWalled(b)
		got := search(t, s, b, 18)
		if got.Outcome != engine.Solved || s.States() < fewest || s.States() > most {
			continue
		}
		if outcome, want := plainSearch(b, 18, 8000); outcome != engine.Unknown && got.Moves[0] != want {
			t.Fatalf("got %+v, want %q for\n%v", got, want, b)
		}
		boards[b] = got
	}
	return boards
}

// checkEachOrientation searches a board as it lies in each, so that its first solution comes both early
// and late. It counts those that took fewer states than a search for all, which has no openings.
func checkEachOrientation(t *testing.T, s *engine.Solver, b engine.Board, want engine.Result) (spared int) {
	t.Helper()
	for o, moves := range want.Moves {
		turned := b.Orient(engine.Orientation(o))
		search(t, s, turned, 18)
		states := s.States()
		own := engine.Result{Outcome: engine.Solved, Depth: want.Depth}
		own.Moves[0] = moves
		checkUnturned(t, s, turned, 18, own)
		if s.States() < states {
			spared++
		}
	}
	return spared
}
