package batch

import (
	"context"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/wire"
)

// A Store keeps batches, and sees to it that the pending cases of the running
// ones are searched. It is safe for concurrent use. Any method fails when the
// storage does, and those that read one batch fail with [ErrNotFound].
type Store interface {
	// Create adds an empty batch. A Lifetime other than 0 asks for one that is
	// left out of Records and deleted after so long.
	Create(ctx context.Context, r Record, options SubmitOptions) (Loader, error)

	Record(ctx context.Context, id ID) (Record, error)
	// Records lists the batches, newest first.
	Records(ctx context.Context) ([]Record, error)
	// Input returns what a batch was sealed with.
	Input(ctx context.Context, id ID) (wire.Input, error)
	// Failures lists at most so many reasons for giving up, commonest first.
	Failures(ctx context.Context, id ID, most int) ([]Failure, error)
	// Page reads the page that holds a position.
	Page(ctx context.Context, id ID, position int64, withCases bool) (Page, error)
	// Watch signals changes to a batch. A signal may be lost, so watchers also poll.
	Watch(id ID) (changed <-chan struct{}, stop func())

	// Cancel ends a batch, unless it has ended meanwhile.
	Cancel(ctx context.Context, id ID) error
	// Reopen starts a batch's next round: it is no longer cancelled, and its
	// given-up cases are pending. A nil timeout keeps the old one. It returns
	// the number of pending cases.
	Reopen(ctx context.Context, id ID, timeout *time.Duration) (int64, error)
	// Delete stops a batch and forgets it.
	Delete(ctx context.Context, id ID) error
}

// A Loader fills a new batch. Once the batch is cancelled or deleted, its
// writes fail with [ErrNotFound].
type Loader interface {
	// Lookup asks the store's memo, as a solve.Lookup does. It is called concurrently.
	Lookup(ctx context.Context, keys []engine.Key) ([]engine.Result, error)
	// Add appends the page that follows the last.
	Add(ctx context.Context, page NewPage) error
	// Touch is called every second, beside the other methods. A store deletes a
	// loading batch that goes untouched for long.
	Touch(ctx context.Context) error
	// Seal marks the input as whole. From then on the batch needs no loader.
	Seal(ctx context.Context, total int64, input wire.Input) (Record, error)
	// Close is called last, whether or not the batch was sealed.
	Close()
}
