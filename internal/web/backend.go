package web

import (
	"context"
	"iter"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/solve"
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
	// but in the memo. Its searches end with ctx. It may fail with
	// [batch.ErrNoWorkers] or [batch.ErrWorkersStalled].
	Solve(ctx context.Context, cases corpus.Cases, limits solve.Limits, out solve.Output) error

	// Ping checks that the storage, and any queue, answers.
	Ping(ctx context.Context) error
	// Status describes the batches, the workers and the queue.
	Status(ctx context.Context) (batch.Status, error)
}

// Batches is a [batch.Service], or something that adds to one.
type Batches interface {
	Submit(ctx context.Context, cases corpus.Cases, options batch.SubmitOptions) (batch.Batch, error)
	Find(ctx context.Context, idOrName string) (string, error)
	Batches(ctx context.Context) ([]batch.Batch, error)
	Batch(ctx context.Context, id string) (batch.Batch, error)
	Collect(ctx context.Context, id string, options batch.CollectOptions) iter.Seq2[corpus.Answer, error]
	Outlines(ctx context.Context, id string) iter.Seq2[batch.Outline, error]
	Pick(ctx context.Context, id string, positions []int64, mostText int) ([]corpus.Answer, error)
	Cancel(ctx context.Context, id string) (batch.Batch, error)
	Retry(ctx context.Context, id string, options batch.RetryOptions) (int64, error)
	Delete(ctx context.Context, id string) error
}
