package engine

import (
	"errors"
	"fmt"
	"sync/atomic"
)

// ErrMemory is the error of a search that outgrew its [Budget].
var ErrMemory = errors.New("out of memory")

// ErrCrowded is the [ErrMemory] of a search that had to do without a good part of
// its budget, because other solvers held that. With all of it, it may succeed.
var ErrCrowded = fmt.Errorf("%w beside other searches", ErrMemory)

// A Budget is memory that solvers share for the states that they find. It is
// safe for concurrent use.
type Budget struct {
	size int64
	free atomic.Int64
}

// NewBudget returns a budget of so many bytes.
func NewBudget(bytes int64) *Budget {
	b := &Budget{size: bytes}
	b.free.Store(bytes)
	return b
}

// crowded reports whether others have more than a sixteenth of the budget, beside a solver that holds so much.
func (b *Budget) crowded(held int64) bool { return b.size-b.free.Load()-held > b.size/16 }

func (b *Budget) take(bytes int) bool {
	for {
		free := b.free.Load()
		if free < int64(bytes) {
			return false
		}
		if b.free.CompareAndSwap(free, free-int64(bytes)) {
			return true
		}
	}
}

func (b *Budget) give(bytes int) { b.free.Add(int64(bytes)) }
