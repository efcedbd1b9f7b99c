package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fangems/fangems/engine/internal/search"
)

// A Part is one of Count shares of a search, which need nothing of each other.
// They divide the positions at the first distance from the start that has thousands.
type Part struct {
	Index, Count int
	RuledOut     int // the board is known to have no solution of so many moves or fewer
}

// A PartResult says nothing about the board until [Join] has them all.
type PartResult struct {
	Result
	Divided uint64 // a checksum of the positions that were divided
}

// ErrIndivisible is the error of a board whose positions do not keep multiplying.
// Its parts would each meet the same ones, so it must be searched whole.
var ErrIndivisible = search.ErrIndivisible

// DiveLeft is about how much is left, from 0 to 1, of the present search's depth-first pass
// for solutions of up to [Solver.Depth] moves. It is 0 outside such a pass, and only those
// gain by being split into parts. Any goroutine may call it at any time.
func (s *Solver) DiveLeft() float64 { return float64(s.general.Progress.DiveLeft.Load()) / 100 }

// SearchPart is [Solver.Search] for the solutions that pass through one share of
// the positions. It may also fail with [ErrIndivisible].
func (s *Solver) SearchPart(ctx context.Context, b Board, limit int, part Part) (PartResult, error) {
	if part.Index < 0 || part.Index >= part.Count {
		return PartResult{}, fmt.Errorf("there is no part %d of %d", part.Index, part.Count)
	}
	s.general.Divided = 0
	result, err := s.solve(ctx, b, search.Request{Limit: limit, Orientations: Orientations, Part: search.Part(part)})
	return PartResult{Result: result, Divided: s.general.Divided}, err
}

// Join returns what [Solver.Search] would, given the results of all the parts under one limit.
// It fails with [ErrIndivisible] if they did not divide the same positions.
func Join(parts []PartResult) (Result, error) {
	if len(parts) == 0 {
		return Result{}, errors.New("there are no parts to join")
	}
	if slices.ContainsFunc(parts, func(p PartResult) bool { return p.Divided != parts[0].Divided }) {
		return Result{}, ErrIndivisible
	}
	whole := parts[0].Result
	for _, part := range parts[1:] {
		whole = whole.either(part.Result)
	}
	return whole, nil
}

// either is the result for the solutions of two parts together.
func (r Result) either(other Result) Result {
	switch {
	case r.Outcome == Solved && other.Outcome == Solved && r.Depth == other.Depth:
		for o := range r.Moves {
			r.Moves[o] = min(r.Moves[o], other.Moves[o])
		}
		return r
	case r.Outcome == Solved && (other.Outcome != Solved || r.Depth < other.Depth):
		return r
	case other.Outcome == Unsolvable:
		return r
	}
	return other
}
