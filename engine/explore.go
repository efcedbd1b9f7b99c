package engine

import (
	"context"
	"runtime"

	"github.com/fangems/fangems/engine/internal/explore"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// Explore finds every position that a board can reach, and how far each is from
// being cleared. It takes at most maxPositions of them, where 0 means no limit.
// The exploration lies in the solver's memory, so it lasts only as long as the
// call of read. It is the same on every kernel, but for the positions' numbers.
//
// The error is ctx's, [ErrMemory] or [ErrPositions], and then read is not called.
func (s *Solver) Explore(ctx context.Context, b Board, maxPositions int, read func(*Exploration)) error {
	defer runtime.KeepAlive(s) // its cleanup would unmap the memory in use
	general := s.general
	general.Progress.Reset()
	found, err := explore.Run(ctx, general.Budget, general.Player, &general.Graph, b.grid(), maxPositions)
	if err = general.Budget.Explain(err); err != nil {
		return err
	}
	read(&Exploration{found})
	return nil
}

// A Position is what the squares hold between moves, leaving out the rooms that
// hold no gem at the start. An [Exploration] numbers them from 0, which is the start.
type Position uint32

// An Exploration is every position that a board can reach. [Solver.Explore] makes one.
type Exploration struct {
	found explore.Map
}

// Positions counts the positions, with the start and the cleared ones.
func (x *Exploration) Positions() int { return len(x.found.Distance) }

// Dead counts the positions that can never be cleared.
func (x *Exploration) Dead() int { return x.found.Dead }

// After returns the positions after D, L, R and U. A cleared position has no
// moves, and stays as it is.
func (x *Exploration) After(p Position) (after [4]Position) {
	for move := range after {
		after[move] = Position(x.found.After[puzzle.NewLink(uint32(p), move)])
	}
	return after
}

// Distance is the length of a position's shortest solution, if it has one.
func (x *Exploration) Distance(p Position) (moves int, solvable bool) {
	if x.found.Distance[p] == explore.None {
		return 0, false
	}
	return int(x.found.Distance[p]), true
}
