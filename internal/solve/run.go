package solve

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

// peekEvery is how often the writer looks into a chunk that is slow to finish.
const peekEvery = 25 * time.Millisecond

// A run is one call of [Solver.Run]. Its methods are the stages.
type run struct {
	*Solver
	limits   Limits
	window   *semaphore.Weighted
	recorder *recorder // nil without a memo
}

// route decides which cases need a search, and links their chunks after last.
func (r *run) route(ctx context.Context, chunks <-chan *chunk, last *chunk) {
	for {
		var c *chunk
		select {
		case c = <-chunks:
		case <-ctx.Done():
			return
		}
		switch {
		case c == nil:
			last.link(nil)
			return
		case r.recorder != nil:
			r.consult(ctx, c)
		default:
			// The searchers inspect these themselves, which spreads that over the cores too.
			for i := range c.slots {
				c.queue(&c.slots[i])
			}
		}
		last.link(c)
		last = c
	}
}

// consult settles what the memo knows, and queues the first case of each other
// puzzle. Only the router does this, in input order, so sources do not depend
// on timing: the recorder forgets a job only once the memo has its result, and
// the memo is asked after the recorder.
func (r *run) consult(ctx context.Context, c *chunk) {
	var (
		unknown = make([]*slot, 0, len(c.slots))
		keys    = make([]engine.Key, 0, len(c.slots))
		boards  = make([]engine.Board, 0, len(c.slots))
	)
	for i := range c.slots {
		s := &c.slots[i]
		var form engine.Canonical
		if s.answer, form = corpus.Inspect(s.answer.Case); s.answer.Status != corpus.Pending {
			continue
		}
		s.orientation, s.job = form.Orientation, r.recorder.job(form.Key)
		if s.repeat = s.job != nil; !s.repeat {
			unknown, keys, boards = append(unknown, s), append(keys, form.Key), append(boards, form.Board)
		}
	}
	known := r.recorder.memo.lookup(ctx, keys)
	for i, s := range unknown {
		if known != nil && s.answer.Settle(known[i], s.orientation, r.limits.MaxMoves, corpus.FromMemo) {
			continue
		}
		if s.job, s.repeat = r.recorder.open(keys[i], boards[i]); !s.repeat {
			c.queue(s)
		}
	}
}

func (r *run) search(ctx context.Context, c *chunk) {
	for ; c != nil; c = c.following(ctx) {
		for s := c.claim(); s != nil; s = c.claim() {
			if r.solve(ctx, s) != nil {
				return
			}
			c.finish(s)
		}
	}
}

// solve finishes a slot. The error is ctx's.
func (r *run) solve(ctx context.Context, s *slot) (err error) {
	if s.job != nil {
		if s.job.finding, err = r.find(ctx, s.job.board, r.limits); err == nil {
			r.recorder.finish(s.job)
		}
		return err
	}
	var form engine.Canonical
	if s.answer, form = corpus.Inspect(s.answer.Case); s.answer.Status != corpus.Pending {
		return nil
	}
	found, err := r.find(ctx, form.Board, r.limits)
	if err == nil {
		found.settle(&s.answer, form.Orientation, r.limits, corpus.FromSearch)
	}
	return err
}

func (r *run) write(ctx context.Context, c *chunk, out Output) error {
	w := writer{Output: out}
	for {
		if !isClosed(c.linked) {
			if err := w.flush(); err != nil {
				return err
			}
		}
		if c = c.following(ctx); c == nil || ctx.Err() != nil {
			break
		}
		for i := range c.slots {
			if err := w.await(ctx, c, &c.slots[i]); err != nil {
				return err
			}
			if err := w.write(r.answer(&c.slots[i])); err != nil {
				return err
			}
		}
		r.window.Release(c.bytes)
	}
	if err := w.flush(); err != nil {
		return err
	}
	return ctx.Err()
}

// answer completes a finished slot.
func (r *run) answer(s *slot) corpus.Answer {
	switch {
	case s.repeat:
		s.job.settle(&s.answer, s.orientation, r.limits, corpus.FromMemo)
	case s.job != nil:
		s.job.settle(&s.answer, s.orientation, r.limits, corpus.FromSearch)
	}
	return s.answer
}

// A writer flushes its output before it waits, if it has written since the last time.
type writer struct {
	Output
	unflushed bool
}

func (w *writer) write(a corpus.Answer) error {
	w.unflushed = true
	return w.Write(a)
}

func (w *writer) flush() error {
	if !w.unflushed || w.Flush == nil {
		return nil
	}
	w.unflushed = false
	return w.Flush()
}

// await waits for a slot. Being woken for each one would cost more than an easy
// search, so it waits for the whole chunk, and peeks now and then.
func (w *writer) await(ctx context.Context, c *chunk, s *slot) error {
	for s.busy.Load() {
		if err := w.flush(); err != nil {
			return err
		}
		select {
		case <-c.finished:
		case <-time.After(peekEvery):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
