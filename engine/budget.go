package engine

import (
	"errors"
	"sync/atomic"
)

// ErrMemory is the error of a search that outgrew its [Budget].
var ErrMemory = errors.New("out of memory")

// A Budget is memory that solvers share for the states that they find. It is
// safe for concurrent use.
type Budget struct{ free atomic.Int64 }

// NewBudget returns a budget of so many bytes.
func NewBudget(bytes int64) *Budget {
	b := new(Budget)
	b.free.Store(bytes)
	return b
}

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
