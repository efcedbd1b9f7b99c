package worker

import (
	"context"
	"errors"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/store"
)

func (w *worker) solveBoard(ctx context.Context, task wire.Task, job wire.Job) (result, error) {
	board, err := boardOf(job.Input, job.Key)
	if err != nil {
		return result{}, err
	}
	found, effort, err := w.pool.Search(ctx, board, task.Limits)
	if err != nil {
		return result{states: effort.States}, err
	}
	done, err := settle(task, job, board, found)
	done.states = effort.States
	return done, err
}

// boardOf checks the key, since an entry under another puzzle's would give wrong answers for good.
func boardOf(data []byte, key engine.Key) (board engine.Board, err error) {
	if board.UnmarshalBinary(data) == nil {
		if form := board.Canonical(); form.Key == key && form.Board == board {
			return board, nil
		}
	}
	return board, errors.New("the job is damaged: its board is not the one that its key names")
}

// settle answers a job with what has been proved of its board.
func settle(task wire.Task, job wire.Job, board engine.Board, found engine.Result) (result, error) {
	answer, ok := job.Answer(found, task.Limits.MaxMoves, corpus.FromSearch)
	if !ok {
		return result{}, errors.New("the search proved nothing")
	}
	entry := store.Entry{Key: job.Key, Engine: engine.Version, Board: board, Result: found}
	return result{answers: []wire.Answer{answer}, entries: []store.Entry{entry}}, nil
}
