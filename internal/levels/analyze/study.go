package analyze

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
)

// A study is the analysis of one case.
type study struct {
	*Analyzer
	answer  *corpus.Answer
	failure error         // why the first missing figure is missing
	spent   time.Duration // of the timeout, which leaves out the waits for a solver
}

// stage runs a task within the time that is left. If more stages may follow it
// gets only half of that, so that a figure out of reach does not cost them all.
func (s *study) stage(ctx context.Context, more bool, task solve.Task) error {
	if s.Timeout == 0 {
		return s.Pool.Borrow(ctx, 0, task)
	}
	return s.Pool.Borrow(ctx, 0, func(ctx context.Context, solver *engine.Solver) error {
		share := s.Timeout - s.spent
		if more {
			share /= 2
		}
		ctx, cancel := context.WithTimeout(ctx, share)
		defer cancel()
		start := time.Now()
		err := task(ctx, solver)
		s.spent += time.Since(start)
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("%s: the analysis does not fit in %v", solve.OutOfTime, s.Timeout)
		}
		return err
	})
}

func (s *study) run(ctx context.Context) {
	if s.answer.Status == corpus.Pending {
		s.failure = s.stage(ctx, false, s.solve)
	}
	if s.failure != nil {
		// Every figure takes at least the work of the answer.
		s.answer.Status = corpus.GaveUp
		return
	}
	searchable := s.Solutions || s.Next || s.Steps
	if searchable || s.Positions {
		unexplored := s.stage(ctx, searchable || s.Spare, s.explore)
		if unexplored != nil {
			s.searchInstead(ctx, unexplored)
		}
	}
	if s.Spare {
		err := s.stage(ctx, false, s.findSpare)
		s.failure = cmp.Or(s.failure, err)
	}
}

func (s *study) solve(ctx context.Context, solver *engine.Solver) error {
	result, err := solver.Search(ctx, s.answer.Board, s.MaxMoves)
	s.answer.Settle(result, 0, s.MaxMoves, corpus.FromSearch)
	return err
}

// searchesSuffice is the number of positions past which searches give the
// solutions and the labels sooner than an exploration, as a rule.
const searchesSuffice = 100_000

func (s *study) explore(ctx context.Context, solver *engine.Solver) error {
	most := s.MaxPositions
	if !s.Positions && s.MaxMoves == 0 {
		most = min(cmp.Or(most, searchesSuffice), searchesSuffice)
	}
	err := solver.Explore(ctx, s.answer.Board, most, func(x *engine.Exploration) {
		if s.Positions {
			s.answer.Analysis.Positions = x.Positions()
			s.answer.Analysis.Dead = x.Dead()
		}
		for _, figure := range wanted[engine.Position](s.Figures) {
			_ = figure(explored{x}, s.answer) // an exploration knows every distance
		}
	})
	if errors.Is(err, engine.ErrPositions) {
		return fmt.Errorf("%w: the board has more than %s", err, humanize.Comma(int64(most)))
	}
	return err
}

// searchInstead finds what it can of a board that could not be explored.
func (s *study) searchInstead(ctx context.Context, unexplored error) {
	if s.Positions {
		s.failure = unexplored
	}
	figures := wanted[engine.Board](s.Figures)
	for i, figure := range figures {
		err := s.stage(ctx, i < len(figures)-1 || s.Spare, func(ctx context.Context, solver *engine.Solver) error {
			err := figure(searched{ctx: ctx, solver: solver, board: s.answer.Board, maxMoves: s.MaxMoves}, s.answer)
			if errors.Is(err, errBeyondLimit) {
				return unexplored
			}
			return err
		})
		s.failure = cmp.Or(s.failure, err)
	}
}

func (s *study) findSpare(ctx context.Context, solver *engine.Solver) error {
	spare := []engine.Point{}
	for _, at := range Removable(s.answer.Board) {
		same, err := IsSpare(ctx, solver, s.answer, at, s.MaxMoves)
		if err != nil {
			return err
		}
		if same {
			spare = append(spare, at)
		}
	}
	s.answer.Analysis.Spare = spare
	return nil
}
