package bundle_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/engine/internal/bundle"
	"github.com/fangems/fangems/engine/internal/puzzle"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// eachPruning plays positions at rest, of some boards in every orientation, with all the moves but
// their last. It calls pruned for each further move that is left out, other than a repeat.
func eachPruning(t *testing.T, s *bundle.Player, settle func(*bundle.Bundle), pruned func(from engine.Board, lane bundle.Lane, next int)) {
	t.Helper()
	rng := rand.New(rand.NewPCG(5, 0))
	boards := slices.Concat(boardtest.Boards(boardtest.Level, 4, 1), boardtest.Boards(boardtest.Judge, 4, 2), boardtest.Boards(boardtest.Wild(8, 9), 4, 3))
	for _, board := range boards {
		if board.Gems() == 0 {
			continue
		}
		for o := range engine.Orientation(engine.Orientations) {
			start := board.Canonical().Board.Orient(o)
			s.Start(grid(start))
			s.Widen()
			positions := make([]engine.Board, s.Lanes()-rng.IntN(8))
			toTry := make([]puzzle.MoveSet, len(positions))
			for i := range positions {
				last := rng.IntN(4)
				positions[i] = after(shuffled(rng, start), last)
				toTry[i] = puzzle.EveryMove.All() &^ (1 << last)
			}
			for _, lane := range play(t, s, positions, toTry, settle) {
				for next := range 4 {
					if !lane.Cleared && next != lane.Move && lane.ToTry>>next&1 == 0 {
						pruned(positions[lane.From], lane, next)
					}
				}
			}
		}
	}
}

// isShortcut reports whether a second move ends where it would have without the first.
func isShortcut(from engine.Board, first, second int) bool {
	return after(after(from, first), second) == after(from, second)
}

func TestAMoveBackIsLeftOutOnlyIfItsSiblingEndsThere(t *testing.T) {
	t.Parallel()
	onEveryKernel(t, func(t *testing.T, s *bundle.Player) {
		afterVanishing := 0
		eachPruning(t, s, (*bundle.Bundle).Settle, func(from engine.Board, lane bundle.Lane, next int) {
			if !lane.Live {
				return
			}
			if next != puzzle.Opposite(lane.Move) || !isShortcut(from, lane.Move, next) {
				t.Fatalf("move %d is left out after move %d from\n%v", next, lane.Move, from)
			}
			if after(from, lane.Move).Gems() < from.Gems() {
				afterVanishing++
			}
		})
		if afterVanishing < 100 {
			t.Errorf("the rule spared only %d moves", afterVanishing)
		}
	})
}

func TestNoSolutionOfTwoMovesIsLeftOut(t *testing.T) {
	t.Parallel()
	onEveryKernel(t, func(t *testing.T, s *bundle.Player) {
		spared := 0
		eachPruning(t, s, (*bundle.Bundle).SettleTwoMovesLeft, func(from engine.Board, lane bundle.Lane, next int) {
			if next == puzzle.Opposite(lane.Move) && isShortcut(from, lane.Move, next) {
				return
			}
			reached := after(from, lane.Move)
			beforeLast := after(reached, next)
			for last := range 4 {
				if after(beforeLast, last).Gems() == 0 {
					t.Fatalf("moves %d and %d are left out, yet clear\n%v", next, last, reached)
				}
			}
			if !boardtest.HasLoneGem(reached) {
				spared++
			}
		})
		if spared < 100 {
			t.Errorf("the rule spared only %d moves", spared)
		}
	})
}
