//nolint:unused // the linter does not follow calls through a generic interface
package analyze

import (
	"context"
	"errors"
	"math"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

const moves = "DLRU"

// A space is the positions that a board can reach.
type space[P comparable] interface {
	start() P
	after(p P) [len(moves)]P
	// distance is the length of p's shortest solution, or corpus.NoSolution.
	distance(p P) (int, error)
	clearsWithin(p P, limit int) (bool, error)
	// longestForLuck is the longest solution whose luck is worth trying for.
	longestForLuck() int
}

// explored is a space that is known whole. It fails only when ctx ends.
type explored struct {
	*engine.Exploration
	ctx context.Context
}

func (e explored) longestForLuck() int { return math.MaxInt }

func (e explored) start() engine.Position { return 0 }

func (e explored) after(p engine.Position) [len(moves)]engine.Position { return e.After(p) }

func (e explored) distance(p engine.Position) (int, error) {
	if length, solvable := e.Distance(p); solvable {
		return length, nil
	}
	return corpus.NoSolution, nil
}

func (e explored) clearsWithin(p engine.Position, limit int) (bool, error) {
	length, solvable := e.Distance(p)
	return solvable && length <= limit, e.ctx.Err()
}

// searched is a space in which each distance takes a search.
type searched struct {
	ctx      context.Context
	solver   *engine.Solver
	board    engine.Board
	maxMoves int
}

var errNeedsExploration = errors.New("searches cannot give the figure")

// longestForLuck keeps the searches to about a second. Their work grows sixfold with each move of the solution.
func (s searched) longestForLuck() int { return 8 }

func (s searched) start() engine.Board { return s.board }

func (s searched) after(b engine.Board) (after [len(moves)]engine.Board) {
	for i := range after {
		after[i], _ = b.Play(moves[i : i+1]) // they are all moves
	}
	return after
}

func (s searched) distance(b engine.Board) (int, error) {
	result, err := s.solver.Search(s.ctx, b, s.maxMoves)
	switch {
	case err != nil:
		return 0, err
	case result.Outcome == engine.Solved:
		return result.Depth, nil
	case result.Outcome == engine.Unsolvable:
		return corpus.NoSolution, nil
	}
	return 0, errNeedsExploration // it is beyond the move limit
}

func (s searched) clearsWithin(b engine.Board, limit int) (bool, error) {
	if limit == 0 { // which a search takes for no limit
		return b.Gems() == 0, nil
	}
	result, err := s.solver.Search(s.ctx, b, limit)
	return result.Outcome == engine.Solved, err
}
