package batch

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/fangems/fangems/corpus"
)

// An Outline is an answer without its case and its moves.
type Outline struct {
	Position int64 // in the batch, from 0
	Status   corpus.Status
	Length   int // of the solution, when there is one
}

// Outlines yields an outline of every case so far, and reads no board.
func (s *Service) Outlines(ctx context.Context, id string) iter.Seq2[Outline, error] {
	return sequence(func(yield func(Outline) bool) error {
		r, err := s.find(ctx, id)
		if err != nil {
			return err
		}
		var answers []corpus.Answer
		for next := int64(0); ; {
			page, err := s.store.Page(ctx, r.ID, next, false)
			if err != nil || page.Size == 0 {
				return about(id, err)
			}
			answers = page.blank(answers)
			for i := range answers {
				if !yield(Outline{Position: next, Status: answers[i].Status, Length: len(answers[i].Moves)}) {
					return nil
				}
				next++
			}
		}
	})
}

// ErrTooMuchText ends a [Service.Pick] that would take too much memory.
var ErrTooMuchText = errors.New("the cases have too much text")

// Pick returns the answers at some positions, in the order given. It reads each
// page once. It fails with [ErrTooMuchText] if their IDs and messages come to
// more than mostText bytes.
func (s *Service) Pick(ctx context.Context, id string, positions []int64, mostText int) ([]corpus.Answer, error) {
	r, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	picked := make([]corpus.Answer, len(positions))
	for i, position := range positions {
		if picked[i].Status != "" {
			continue
		}
		page, err := s.store.Page(ctx, r.ID, position, true)
		if err != nil {
			return nil, about(id, err)
		}
		if page.Size == 0 {
			return nil, fmt.Errorf("batch %s has no case at position %d", id, position)
		}
		cases, err := page.Decode()
		if err != nil {
			return nil, err
		}
		for j, other := range positions {
			if page.Holds(other) {
				picked[j] = cases[other-page.First]
				mostText -= len(picked[j].ID) + len(picked[j].Error)
			}
		}
		if mostText < 0 {
			return nil, ErrTooMuchText
		}
	}
	return picked, nil
}

// sequence yields what produce does, and then its error, if it has one.
func sequence[T any](produce func(yield func(T) bool) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := produce(func(item T) bool { return yield(item, nil) })
		if err != nil {
			var none T
			yield(none, err)
		}
	}
}
