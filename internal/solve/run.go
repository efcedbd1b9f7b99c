package solve

import (
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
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

// route decides which cases need a search, and passes their chunks on.
func (r *run) route(ctx context.Context, chunks <-chan *chunk) {
	defer close(r.toSearch)
	defer close(r.toWrite)
	for {
		var c *chunk
		select {
		case c = <-chunks:
		case <-ctx.Done():
		}
		if c == nil {
			return
		}
		c.slots = make([]slot, len(c.answers))
		c.work = make([]int, 0, len(c.answers))
		if r.recorder != nil {
			r.consult(ctx, c)
		} else {
			// The searchers inspect these themselves, which spreads that over the cores too.
			for i := range c.answers {
				c.queue(i)
			}
		}
		send(ctx, r.toWrite, c)
		// Each searcher that could find work in the chunk is offered it.
		for range min(r.jobs, len(c.work)) {
			send(ctx, r.toSearch, c)
		}
	}
}

// send gives up if ctx ends.
func send(ctx context.Context, to chan<- *chunk, c *chunk) {
	select {
	case to <- c:
	case <-ctx.Done():
	}
}

// consult settles what the memo knows, and queues the first case of each other
// puzzle. Only the router does this, in input order, so sources do not depend
// on timing: the recorder forgets a job only once the memo has its result, and
// the memo is asked after the recorder.
func (r *run) consult(ctx context.Context, c *chunk) {
	var underWay map[engine.Key]*job
	lookup := func(ctx context.Context, keys []engine.Key) ([]engine.Result, error) {
		underWay = r.recorder.among(keys)
		return r.recorder.memo.lookup(ctx, keys)
	}
	misses, _ := Recall(ctx, lookup, c.answers, r.limits) // a guard never fails
	for _, miss := range misses {
		s := &c.slots[miss.Index]
		s.orientation = miss.Orientation
		s.job, s.repeat = underWay[miss.Key]
		if !s.repeat {
			s.job, s.repeat = r.recorder.open(miss.Key, miss.Board)
		}
		if !s.repeat {
			c.queue(miss.Index)
		}
	}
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
	if r.keyless && answer.Invalid == "" && answer.Board != (engine.Board{}) {
		answer.Status = corpus.Pending
		if result, ok := answer.Board.Inspect(); ok {
			answer.Settle(result, 0, 0, corpus.FromInspection)
		}
	} else {
		*answer, _ = corpus.Inspect(answer.Case)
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
