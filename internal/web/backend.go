package web

import (
	"context"
	"errors"
	"iter"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/scheduler"
	"github.com/fangems/fangems/store"
)

// A Backend does a server's work: in this process, or on a cluster.
type Backend interface {
	Batches

	// Mode is "embedded" or "cluster".
	Mode() string
	// Memo returns nil if there is none.
	Memo() store.Memo
	// Solve writes an answer for each case, in order, and leaves nothing behind
	// but in the memo. Its searches end with ctx. It may fail with [ErrNoWorkers].
	Solve(ctx context.Context, cases corpus.Cases, limits solve.Limits, out solve.Output) error

	// Ping checks that the storage, and any queue, answers.
	Ping(ctx context.Context) error
	// Status describes the batches, the workers and the queue.
	Status(ctx context.Context) (scheduler.Status, error)
}

// Batches keeps batches. The methods are those of [scheduler.Cluster], which
// documents them and their errors.
type Batches interface {
	Submit(ctx context.Context, cases corpus.Cases, options scheduler.SubmitOptions) (scheduler.Batch, error)
	Batches(ctx context.Context) ([]scheduler.Batch, error)
	Batch(ctx context.Context, id string) (scheduler.Batch, error)
	Collect(ctx context.Context, id string, options scheduler.CollectOptions) iter.Seq2[corpus.Answer, error]
	Outlines(ctx context.Context, id string) iter.Seq2[scheduler.Outline, error]
	Pick(ctx context.Context, id string, positions []int64) ([]corpus.Answer, error)
	Cancel(ctx context.Context, id string) (scheduler.Batch, error)
	Retry(ctx context.Context, id string, options scheduler.RetryOptions) (int64, error)
	Delete(ctx context.Context, id string) error
}

// ErrNoWorkers ends a request that needs a search and has nobody to run it.
var ErrNoWorkers = errors.New("a board needs a search, and no worker is running: start one with `fangems worker`")

// collect writes a batch's answers to out, and flushes it before each wait.
func collect(ctx context.Context, from Batches, id string, options scheduler.CollectOptions, out solve.Output) error {
	also := options.BeforeWait
	options.BeforeWait = func(b scheduler.Batch) error {
		if err := out.Flush(); err != nil || also == nil {
			return err
		}
		return also(b)
	}
	for answer, err := range from.Collect(ctx, id, options) {
		if err == nil {
			err = out.Write(answer)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
