package worker

import (
	"context"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/levels/analyze"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
)

func (w *worker) analyzeBoard(ctx context.Context, task wire.Task, job wire.Job) (result, error) {
	batch, err := w.loaded.get(ctx, w, task)
	if err != nil {
		return result{}, err
	}
	var c corpus.Case
	if err := c.Board.UnmarshalBinary(job.Input); err != nil {
		return result{}, err
	}
	analyzer := analyze.Analyzer{Pool: w.pool, Figures: analyze.FiguresFor(batch.Output), Limits: task.Limits, MaxPositions: batch.MaxPositions}
	a, err := analyzer.Case(ctx, c)
	if err != nil {
		return result{}, err
	}
	if a.Status == corpus.GaveUp {
		return result{}, &solve.GaveUpError{Reason: a.Error}
	}
	answer := wire.AnswerAt(job.Position, &a)
	answer.Detail = &wire.Detail{Error: a.Error, Analysis: a.Analysis}
	return result{answers: []wire.Answer{answer}}, nil
}
