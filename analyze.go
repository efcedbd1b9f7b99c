package fangems

import (
	"context"
	"errors"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/levels/analyze"
)

// AnalyzeOptions configure [Solver.Analyze].
type AnalyzeOptions struct {
	MaxPositions int  // the most to explore; 0 means as many as the solver's memory holds
	Spare        bool // also find the spare pieces, which takes up to a search for each
	Steps        bool // also label the moves at each step of the answer
	Luck         bool // also count the chance that random moves clear the board
}

// Analyze is [Solver.Solve] with the answer's Analysis filled in, and without
// the memo. A figure that a limit puts out of reach is left out, and the
// answer's Error says why.
func (s *Solver) Analyze(ctx context.Context, board engine.Board, opts AnalyzeOptions) (corpus.Answer, error) {
	if board == (engine.Board{}) {
		return corpus.Answer{}, errors.New("the zero Board is no board: make one with engine.NewBoard")
	}
	if opts.MaxPositions < 0 {
		return corpus.Answer{}, errors.New("the option MaxPositions must not be negative")
	}
	analyzer := analyze.Analyzer{
		Pool:         s.pool,
		Figures:      analyze.Figures{Solutions: true, Next: true, Positions: true, Cascade: true, Spare: opts.Spare, Steps: opts.Steps, Luck: opts.Luck},
		Limits:       s.limits,
		MaxPositions: opts.MaxPositions,
	}
	return analyzer.Case(ctx, corpus.Case{Number: 1, Board: board})
}
