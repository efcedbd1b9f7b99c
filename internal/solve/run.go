package solve

import (
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/fangems/fangems/corpus"
)

// A run is one call of [Solver.Run] or [Solver.Each]. Its methods are the stages.
type run struct {
	*Solver
	limits   Limits
	keyless  bool                // see [Output.NoKeys]
	work     Work                // if not nil, it takes the place of solving
	room     *semaphore.Weighted // the window, in bytes
	recorder *recorder           // nil without a memo

	toSearch, toWrite chan *chunk // closed after the last
}

// search claims a case at a time, so a hard board holds up only the searcher that has it.
func (r *run) search(ctx context.Context) {
	for c := range r.toSearch {
		for i, ok := c.claim(); ok; i, ok = c.claim() {
			if r.solve(ctx, &c.answers[i], &c.slots[i]) != nil {
				return
			}
			c.finish(i)
		}
	}
}

// solve finishes a job, or without a memo an answer. The error is ctx's.
func (r *run) solve(ctx context.Context, answer *corpus.Answer, s *slot) (err error) {
	if r.work != nil {
		*answer, err = r.work(ctx, answer.Case)
		return err
	}
	if j := s.job; j != nil {
		s.searching.Store(true)
		j.finding, err = r.find(ctx, j.board, r.limits)
		if err == nil {
			j.done.Store(true)
			r.recorder.finish(j)
		}
		return err
	}
	inspect(answer)
	if !r.keyless {
		addKey(answer)
	}
	if answer.Status != corpus.Pending {
		return nil
	}
	// No memo wants the other orientations, so the board is searched as it lies.
	limits := r.limits
	limits.Unturned = true
	s.searching.Store(true)
	found, err := r.find(ctx, answer.Board, limits)
	if err == nil {
		found.settle(answer, 0, limits, corpus.FromSearch)
	}
	return err
}
