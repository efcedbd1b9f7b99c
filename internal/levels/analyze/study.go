package analyze

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
)

// A study is the analysis of one case.
type study struct {
	*Analyzer
	answer   *corpus.Answer
	causes   []string      // of the missing figures, each once
	explored bool          // so the figures need no searches
	spent    time.Duration // of the timeout, which leaves out the waits for a solver
}

// stage runs a task within the time that is left. If more stages may follow it
// gets only half of that, so that a figure out of reach does not cost them all.
func (s *study) stage(ctx context.Context, more bool, task solve.Task) error {
	if s.Timeout == 0 {
		return s.Pool.Borrow(ctx, 0, task)
	}
	share := s.Timeout - s.spent
	if more {
		share /= 2
	}
	share = max(share, time.Nanosecond) // 0 would be no limit
	err := s.Pool.Borrow(ctx, share, func(ctx context.Context, solver *engine.Solver) error {
		start := time.Now()
		defer func() { s.spent += min(time.Since(start), share) }()
		return task(ctx, solver)
	})
	if solve.RanOutOfTime(err) {
		return fmt.Errorf("%s: the analysis does not fit in %v", solve.OutOfTime, s.Timeout)
	}
	return err
}

// note keeps the cause of a missing figure, if there is one.
func (s *study) note(failure error) {
	if failure != nil && !slices.Contains(s.causes, failure.Error()) {
		s.causes = append(s.causes, failure.Error())
	}
}

func (s *study) run(ctx context.Context) {
	if s.answer.Status == corpus.Pending {
		if err := s.stage(ctx, false, s.solve); err != nil {
			// Every figure takes at least the work of the answer.
			s.answer.Status = corpus.GaveUp
			s.note(err)
			return
		}
	}
	if s.Cascade && s.answer.Status == corpus.Solved {
		s.answer.Analysis.Cascade = new(Cascade(s.answer.Board, s.answer.Moves))
	}
	searchable := s.Solutions || s.Next || s.Steps || s.Luck
	if searchable || s.Positions {
		failure := s.stage(ctx, searchable || s.Spare, s.explore)
		if s.explored || s.Positions {
			s.note(failure)
		}
		if !s.explored {
			s.searchInstead(ctx, failure)
		}
	}
	if s.Spare {
		s.note(s.stage(ctx, false, s.findSpare))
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
	if !s.Positions && !s.Luck && s.MaxMoves == 0 {
		most = min(cmp.Or(most, searchesSuffice), searchesSuffice)
	}
	var unfinished error
	err := solver.Explore(ctx, s.answer.Board, most, func(x *engine.Exploration) {
		s.explored = true
		if s.Positions {
			s.answer.Analysis.Positions = x.Positions()
			s.answer.Analysis.Dead = x.Dead()
		}
		for _, figure := range wanted[engine.Position](s.Figures) {
			unfinished = cmp.Or(figure(explored{x, ctx}, s.answer), unfinished)
		}
	})
	if errors.Is(err, engine.ErrPositions) {
		return fmt.Errorf("%w: the board has more than %s", err, humanize.Comma(int64(most)))
	}
	return cmp.Or(err, unfinished)
}

// searchInstead finds what it can of a board that could not be explored.
func (s *study) searchInstead(ctx context.Context, unexplored error) {
	figures := wanted[engine.Board](s.Figures)
	for i, figure := range figures {
		s.note(s.stage(ctx, i < len(figures)-1 || s.Spare, func(ctx context.Context, solver *engine.Solver) error {
			err := figure(searched{ctx: ctx, solver: solver, board: s.answer.Board, maxMoves: s.MaxMoves}, s.answer)
			if errors.Is(err, errNeedsExploration) {
				return unexplored
			}
			return err
		}))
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
