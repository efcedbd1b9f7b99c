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
	searcher := &lease{pool: r.pool}
	defer searcher.end()
	for c := range r.toSearch {
		for i, ok := c.claim(); ok; i, ok = c.claim() {
			if r.solve(ctx, searcher, &c.answers[i], &c.states[i]) != nil {
				return
			}
			c.finish(i)
		}
		searcher.end()
	}
}

// solve finishes a job, or without a memo an answer. The error is ctx's.
func (r *run) solve(ctx context.Context, searcher *lease, answer *corpus.Answer, s *caseState) (err error) {
	if r.work != nil {
		*answer, err = r.work(ctx, answer.Case)
		return err
	}
	if j := s.job; j != nil {
		s.searching.Store(true)
		j.finding, err = find(ctx, searcher, j.board, r.limits)
		if err != nil {
			return err
		}
		j.done.Store(true)
		if r.recorder.saves.Full() {
			searcher.end()
		}
		r.recorder.finish(ctx, j)
		return nil
	}
	Inspect(answer)
	if !r.keyless {
		AddKey(answer)
	}
	if answer.Status != corpus.Pending {
		return nil
	}
	// No memo wants the other orientations, so the board is searched as it lies.
	limits := r.limits
	limits.Unturned = true
	s.searching.Store(true)
	found, err := find(ctx, searcher, answer.Board, limits)
	if err == nil {
		found.settle(answer, 0, limits, corpus.FromSearch)
	}
	return err
}
