package worker

import (
	"context"
	"errors"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/store"
)

// A handler does one job of a task. It stops when ctx ends, and any other error
// gives the job up. It may be run again for the same job, on any worker.
type handler func(ctx context.Context, pool *solve.Pool, task wire.Task, job wire.Job) (result, error)

// handlers has one for each kind of work.
var handlers = map[wire.Kind]handler{
	wire.Solve: solveBoard,
}

// A result is what a job comes to.
type result struct {
	answer  wire.Answer
	entries []store.Entry // for the memo
	states  int64         // that its searches stored, even if it failed
}

func solveBoard(ctx context.Context, pool *solve.Pool, task wire.Task, job wire.Job) (result, error) {
	entry := store.Entry{Key: job.Key, Engine: engine.Version}
	// An entry under another puzzle's key would give wrong answers for good.
	err := entry.Board.UnmarshalBinary(job.Board)
	if err != nil || !isCanonical(entry.Board, job.Key) {
		return result{}, errors.New("the job is damaged: its board is not the one that its key names")
	}
	var effort solve.Effort
	entry.Result, effort, err = pool.Search(ctx, entry.Board, task.Limits)
	answer, ok := job.Answer(entry.Result, task.Limits.MaxMoves, corpus.FromSearch)
	if err == nil && !ok {
		err = errors.New("the search proved nothing")
	}
	return result{answer: answer, entries: []store.Entry{entry}, states: effort.States}, err
}

func isCanonical(b engine.Board, key engine.Key) bool {
	form := b.Canonical()
	return form.Key == key && form.Board == b
}
