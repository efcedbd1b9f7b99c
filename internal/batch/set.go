package batch

import (
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/wire"
)

// A batch of the kind [wire.Generate] has a case for each board of its set, which is blank until that is made.

// Blanks returns the cases that such a batch is submitted with.
func Blanks(total int64) corpus.Cases { return &blanks{left: total} }

type blanks struct{ left int64 }

func (b *blanks) Next() (corpus.Case, error) {
	if b.left == 0 {
		return corpus.Case{}, io.EOF
	}
	b.left--
	return corpus.Case{}, nil
}

func (*blanks) Files() []corpus.File { return nil }

// A Source is a [Service], or something that adds to one.
type Source interface {
	Batch(ctx context.Context, id string) (Batch, error)
	Collect(ctx context.Context, id string, options CollectOptions) iter.Seq2[corpus.Answer, error]
}

// SetSize is the number of boards that [CollectSet] writes: all, or so many as are made if no more will be waited for.
func SetSize(b Batch, noWait bool) int64 {
	if noWait || b.State == Cancelled {
		return b.Finished - b.GaveUp
	}
	return b.Total
}

// CollectSet writes a generated set as one process would, and fails with the message that one would.
func CollectSet(ctx context.Context, from Source, b Batch, options CollectOptions, write func(corpus.Answer) error) error {
	return b.Settings.Set.Deliver(write, func(keep func(wire.Answer) error) error {
		left := SetSize(b, options.NoWait)
		for a, err := range from.Collect(ctx, b.ID, options) {
			switch {
			case err != nil || left == 0:
				return err
			case a.Board == engine.Board{}:
				return whyUnmade(ctx, from, b.ID)
			}
			left--
			board := wire.AnswerAt(0, &a)
			board.Detail = &wire.Detail{Board: a.Board, Key: a.Key, Error: a.Error, Analysis: a.Analysis}
			if err := keep(board); err != nil {
				return err
			}
		}
		return nil
	})
}

// A SetError says why a batch has ended without all of its set.
type SetError struct{ Reason string }

func (e SetError) Error() string { return e.Reason }

func whyUnmade(ctx context.Context, from Source, id string) error {
	b, err := from.Batch(ctx, id)
	switch {
	case err != nil:
		return err
	case len(b.Failures) > 0:
		return SetError{b.Failures[0].Reason}
	}
	return SetError{fmt.Sprintf("batch %s was stopped before its set was complete", id)}
}
