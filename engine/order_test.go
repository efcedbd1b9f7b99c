package engine_test

import (
	"math"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// Each board is searched in all eight orientations, so that its first solution comes both early and late.
// A search for all of them at once has no openings, so they show in a smaller count of states.
func TestOpeningsKeepTheFirstSolution(t *testing.T) {
	const limit = 18
	boards := map[engine.Board]engine.Result{}
	engine.DiveFrom(t, math.MaxInt)
	whole := newSolver(t, engine.Options{})
	for _, b := range boardtest.Boards(boardtest.Judge, 150, 10) {
		b = thickWalled(b)
		want := search(t, whole, b, limit)
		if want.Outcome != engine.Solved || whole.States() < 100 || whole.States() > 10_000 {
			continue
		}
		if outcome, moves := plainSearch(b, limit, 3000); outcome != engine.Unknown && moves != want.Moves[0] {
			t.Fatalf("got %+v, want %q for\n%v", want, moves, b)
		}
		boards[b] = want
	}

	// The dives start both before and after the end of an opening.
	for name, layer := range map[string]int{"early dive": 5, "dive": 60, "late dive": 300, "breadth-first": math.MaxInt} {
		t.Run(name, func(t *testing.T) {
			engine.DiveFrom(t, layer)
			onEveryKernel(t, func(t *testing.T, s *engine.Solver) {
				spared := 0
				for b, want := range boards {
					for o, moves := range want.Moves {
						turned := b.Orient(engine.Orientation(o))
						search(t, s, turned, limit)
						states := s.States()
						own := engine.Result{Outcome: engine.Solved, Depth: want.Depth}
						own.Moves[0] = moves
						checkUnturned(t, s, turned, limit, own)
						if s.States() < states {
							spared++
						}
					}
				}
				if spared < 10 {
					t.Errorf("openings spared states in only %d searches of %d boards", spared, len(boards))
				}
			})
		})
	}
}
