package solve

import (
	"context"
	"slices"
	"time"

	"github.com/fangems/fangems/corpus"
)

// peekEvery is how often the writer looks into a chunk that is slow to finish.
// Being woken for each case would cost more than an easy search.
const peekEvery = 25 * time.Millisecond

// An Output takes answers, on the goroutine that called [Solver.Run].
type Output struct {
	Write func(corpus.Answer) error
	Flush func() error // if not nil, called when no further answer is ready
	// AnyOrder lets answers overtake a hard board. Otherwise they come in the order of their cases.
	AnyOrder bool
	// NoKeys lets answers lack their Key, which costs nearly as much as an easy search.
	NoKeys bool
	// Waiting, if not nil, is called many times a second while one search holds up the answers.
	Waiting func(corpus.Case, Progress)
}

// A writer is the last stage of a run.
type writer struct {
	*run
	out       Output
	open      []*chunk // routed and not yet written whole, in order
	unflushed bool
}

func (w *writer) writeAll(ctx context.Context) error {
	incoming := w.toWrite
	for incoming != nil || len(w.open) > 0 {
		var finished <-chan struct{}
		var peek <-chan time.Time
		if len(w.open) > 0 {
			finished = w.open[0].finished
			peek = time.After(peekEvery)
		}
		if len(incoming) == 0 {
			if err := w.flush(); err != nil {
				return err
			}
		}
		select {
		case c, more := <-incoming:
			if more {
				w.open = append(w.open, c)
			} else {
				incoming = nil
			}
		case <-finished:
		case <-peek:
			w.reportWait()
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			break
		}
		if err := w.writeReady(); err != nil {
			return err
		}
	}
	if err := w.flush(); err != nil {
		return err
	}
	return ctx.Err()
}

// reportWait tells of the search of the first case that is not written.
func (w *writer) reportWait() {
	c := w.open[0]
	s := &c.states[c.written]
	if w.out.Waiting == nil || !s.searching.Load() {
		return
	}
	waited := c.answers[c.written].Case
	board := waited.Board
	if s.job != nil {
		board = s.job.board
	}
	if progress, ok := w.pool.Progress(board); ok {
		w.out.Waiting(waited, progress)
	}
}

// writeReady writes what it can, and gives the room of finished chunks back to the reader.
func (w *writer) writeReady() error {
	for _, c := range w.open {
		if err := w.writeChunk(c); err != nil {
			return err
		}
		if c.written == len(c.answers) {
			c.recycle()
			w.room.Release(c.bytes)
		} else if !w.out.AnyOrder {
			break
		}
	}
	w.open = slices.DeleteFunc(w.open, func(c *chunk) bool { return c.written == len(c.answers) })
	return nil
}

func (w *writer) writeChunk(c *chunk) error {
	for i := c.written; i < len(c.answers); i++ {
		s := &c.states[i]
		if !s.written && s.ready() {
			s.written = true
			w.unflushed = true
			if err := w.out.Write(w.complete(&c.answers[i], s)); err != nil {
				return err
			}
		}
		if s.written && i == c.written {
			c.written++
		} else if !w.out.AnyOrder {
			break
		}
	}
	return nil
}

// complete gives an answer the result of its job, if it has one.
func (w *writer) complete(answer *corpus.Answer, s *caseState) corpus.Answer {
	switch {
	case s.repeat:
		s.job.settle(answer, s.orientation, w.limits, corpus.FromMemo)
	case s.job != nil:
		s.job.settle(answer, s.orientation, w.limits, corpus.FromSearch)
	}
	return *answer
}

func (w *writer) flush() error {
	if !w.unflushed || w.out.Flush == nil {
		return nil
	}
	w.unflushed = false
	return w.out.Flush()
}
