package engine

import "context"

// SearchNarrow is [Solver.Search], but fails with [ErrPositions] rather than go on
// from some hundreds of positions at one distance from the start. That bounds its
// work by a fact about the board, which is the same on every machine.
func (s *Solver) SearchNarrow(ctx context.Context, b Board, limit int) (Result, error) {
	s.search.narrowOnly = true
	defer func() { s.search.narrowOnly = false }()
	return s.Search(ctx, b, limit)
}
