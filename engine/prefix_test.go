package engine_test

import (
	"math"
	"slices"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/engine/internal/graph"
	"github.com/fangems/fangems/engine/internal/puzzle"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func TestAPrefixStartsTheFirstPathToItsState(t *testing.T) {
	t.Parallel()
	boards := layeredBoards()
	onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
		for _, layered := range boards {
			// A bounded search stores its layers whole.
			if _, err := s.SearchBriefly(t.Context(), thickWalled(layered.board), 0, math.MaxInt); err != nil {
				t.Fatal(err)
			}
			for depth, paths := range layered.paths {
				got := prefixes(t, s, depth)
				if !slices.EqualFunc(got, paths, func(prefix, path string) bool { return prefix == path[:min(depth, 6)] }) {
					t.Fatalf("depth %d: got %v, want the starts of %v for\n%v", depth, got, paths, layered.board)
				}
			}
		}
	})
}

// prefixes spells those of a whole layer of the last general search, in alphabetical order.
func prefixes(t *testing.T, s *engine.Solver, depth int) (spelt []string) {
	t.Helper()
	g := &s.General().Graph
	all, err := g.Prefixes(s.General().Budget, 1)
	if err != nil {
		t.Fatal(err)
	}
	first, end := g.Layer(depth)
	for _, own := range all[first:end] {
		var moves []byte
		for i := min(depth, graph.PrefixMoves) - 1; i >= 0; i-- {
			moves = append(moves, puzzle.Letters[own>>(2*i)&3])
		}
		spelt = append(spelt, string(moves))
	}
	slices.Sort(spelt)
	return spelt
}

func TestPrefixesKeepTheFirstSolution(t *testing.T) {
	t.Parallel()
	narrow := solvedBoards(t, 120, 30, 700)
	wide := solvedBoards(t, 600, 1600, 4000)
	// The dives start both before and after the end of a prefix.
	for _, test := range []struct {
		name   string
		layer  int
		boards map[engine.Board]engine.Result
	}{{"early dive", 5, narrow}, {"dive", 40, narrow}, {"late dive", 600, wide}, {"breadth-first", math.MaxInt, wide}} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
				diveFrom(s, test.layer)
				spared := 0
				for b, want := range test.boards {
					spared += checkEachOrientation(t, s, b, want)
				}
				// The count depends on the lanes, so it is taken from the kernel that every processor has.
				if s.General().Player.Lanes() == 64 && spared < len(test.boards) {
					t.Errorf("prefixes spared states in only %d searches of %d boards", spared, len(test.boards))
				}
			})
		})
	}
}

// solvedBoards picks, from some judge boards, those that a search with no dive and no prefixes solves,
// by the size of the layer two moves before the end. The plain rules confirm each answer that they can reach.
func solvedBoards(t *testing.T, among, fewest, most int) map[engine.Board]engine.Result {
	t.Helper()
	s := newSolver(t, engine.Options{})
	diveFrom(s, math.MaxInt)
	boards := map[engine.Board]engine.Result{}
	for _, b := range boardtest.Boards(boardtest.Judge, among, 10) {
		b = thickWalled(b)
		got := search(t, s, b, 18)
		if size := layer(s, got.Depth-2); got.Outcome != engine.Solved || size < fewest || size > most {
			continue
		}
		boards[b] = got
		const plainStates = 8000
		if stored(s) > plainStates {
			continue // the plain search meets more still
		}
		if outcome, want := plainSearch(b, 18, plainStates); outcome != engine.Unknown && got.Moves[0] != want {
			t.Fatalf("got %+v, want %q for\n%v", got, want, b)
		}
	}
	return boards
}

// checkEachOrientation searches a board as it lies in each, so that its first solution comes both early
// and late. It counts those that took fewer states than a search for all, which has no prefixes.
func checkEachOrientation(t *testing.T, s *engine.Solver, b engine.Board, want engine.Result) (spared int) {
	t.Helper()
	if got := search(t, s, b, 18); got != want {
		t.Fatalf("got %+v, want %+v for\n%v", got, want, b)
	}
	states := s.States()
	for o, moves := range want.Moves {
		own := engine.Result{Outcome: engine.Solved, Depth: want.Depth}
		own.Moves[0] = moves
		checkUnturned(t, s, b.Orient(engine.Orientation(o)), 18, own)
		if s.States() < states {
			spared++
		}
	}
	return spared
}
