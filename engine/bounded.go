package engine

import "context"

// bounds end a search before it expands a layer. They count states, so they
// are a fact about the board, which is the same on every machine. Zero means none.
type bounds struct {
	layer  int // in the layer
	states int // so far
}

// some reports whether there is any bound. The search then neither dives nor cuts a
// layer short at a goal, since what those store depends on the order of the states.
func (b bounds) some() bool { return b != bounds{} }

func (b bounds) reached(layer, states int) bool {
	return b.layer > 0 && layer >= b.layer || b.states > 0 && states >= b.states
}

// SearchNarrow is [Solver.Search], but fails with [ErrPositions] rather than go on
// from some hundreds of positions at one distance from the start.
func (s *Solver) SearchNarrow(ctx context.Context, b Board, limit int) (Result, error) {
	return s.solve(ctx, b, limit, Orientations, bounds{layer: wideLayer})
}

// SearchBriefly is [Solver.SearchUnturned], but fails with [ErrPositions] rather than
// try a further move once it has reached so many positions. That is the same on every machine.
func (s *Solver) SearchBriefly(ctx context.Context, b Board, limit, positions int) (Result, error) {
	return s.solve(ctx, b, limit, 1, bounds{states: max(positions, 1)})
}
