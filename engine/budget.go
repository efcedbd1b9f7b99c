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

// An account is one solver's use of a budget.
type account struct {
	*Budget
	held int64
	// crowded says that this search was refused memory while others had more than a
	// sixteenth of the budget. It may have taken a costlier way for that, and fail much later.
	crowded bool
}

func (a *account) take(bytes int) bool {
	for {
		free := a.free.Load()
		if free < int64(bytes) {
			a.crowded = a.crowded || a.size-free-a.held > a.size/16
			return false
		}
		if a.free.CompareAndSwap(free, free-int64(bytes)) {
			a.held += int64(bytes)
			return true
		}
	}
}

func (a *account) give(bytes int) {
	a.held -= int64(bytes)
	a.free.Add(int64(bytes))
}

// explain turns [ErrMemory] into [ErrCrowded] if other solvers are to blame.
// It clears the mark for the next search.
func (a *account) explain(err error) error {
	crowded := a.crowded
	a.crowded = false
	if crowded && errors.Is(err, ErrMemory) {
		return ErrCrowded
	}
	return err
}
