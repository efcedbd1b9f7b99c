package local

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/scheduler"
)

// errStopped is how a loop's break travels through code that returns errors.
var errStopped = errors.New("the caller has stopped")

// sequence yields what produce emits, and then its error, if any.
func sequence[T any](b *Backend, produce func(emit func(T) bool) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := produce(func(item T) bool { return yield(item, nil) })
		if errors.Is(err, sql.ErrNoRows) {
			err = scheduler.ErrNotFound // it was deleted on the way
		}
		if err != nil && !errors.Is(err, errStopped) {
			var none T
			yield(none, b.db.Fail("read", err))
		}
	}
}

// Collect yields a batch's answers in order, each as soon as all before it are there.
func (b *Backend) Collect(ctx context.Context, id string, options scheduler.CollectOptions) iter.Seq2[corpus.Answer, error] {
	return sequence(b, func(emit func(corpus.Answer) bool) error {
		for next := options.From; ; {
			changed := b.nextChange()
			batch, err := b.Batch(ctx, id)
			if err != nil {
				return err
			}
			loaded, final := batch.Files != nil, options.NoWait || batch.State == scheduler.Cancelled
			if final && !loaded {
				return scheduler.ErrLoading
			}
			if next, err = b.emitReady(ctx, batch, next, final, emit); err != nil || loaded && next >= batch.Total {
				return err
			}
			if options.BeforeWait != nil {
				if err := options.BeforeWait(batch); err != nil {
					return err
				}
			}
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-changed:
			case <-time.After(reviewEvery): // another server may share the file
			}
		}
	})
}

// emitReady emits the answers from next on, and returns the position where it had to stop.
func (b *Backend) emitReady(ctx context.Context, batch scheduler.Batch, next int64, pendingToo bool, emit func(corpus.Answer) bool) (int64, error) {
	for next < batch.Total {
		s, cases, err := b.readWithCases(ctx, batch.ID, next)
		if err != nil {
			return next, err
		}
		for ; next < s.end(); next++ {
			a := s.answer(cases, next)
			if a.Status == corpus.Pending && !pendingToo {
				return next, nil
			}
			if !emit(a) {
				return next, errStopped
			}
		}
	}
	return next, nil
}

func (b *Backend) readWithCases(ctx context.Context, id string, position int64) (*sheet, []corpus.Answer, error) {
	s, err := sheetHolding(ctx, b.db.Reader, id, position)
	if err != nil {
		return nil, nil, err
	}
	cases, err := s.cases(ctx, b.db.Reader)
	return s, cases, err
}

// Outlines yields an outline of every case so far, and reads no board.
func (b *Backend) Outlines(ctx context.Context, id string) iter.Seq2[scheduler.Outline, error] {
	return sequence(b, func(emit func(scheduler.Outline) bool) error {
		batch, err := b.Batch(ctx, id)
		if err != nil {
			return err
		}
		for next := int64(0); next < batch.Total; {
			s, err := sheetHolding(ctx, b.db.Reader, id, next)
			if err != nil {
				return err
			}
			for _, r := range s.results {
				if !emit(scheduler.Outline{Position: next, Status: r.status, Length: len(r.moves)}) {
					return errStopped
				}
				next++
			}
		}
		return nil
	})
}

// Pick returns the answers at some positions, in the order given. It reads each page once.
func (b *Backend) Pick(ctx context.Context, id string, positions []int64) ([]corpus.Answer, error) {
	order := make([]int, len(positions))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(positions[i], positions[j]) })
	picked := make([]corpus.Answer, len(positions))
	for len(order) > 0 {
		s, cases, err := b.readWithCases(ctx, id, positions[order[0]])
		if errors.Is(err, sql.ErrNoRows) {
			return nil, scheduler.ErrNotFound
		} else if err != nil {
			return nil, b.db.Fail("read", err)
		}
		for ; len(order) > 0 && positions[order[0]] < s.end(); order = order[1:] {
			picked[order[0]] = s.answer(cases, positions[order[0]])
		}
	}
	return picked, nil
}
