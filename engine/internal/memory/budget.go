// Package memory gives searches arrays that grow, and pays for them from a shared budget.
package memory

import (
	"errors"
	"fmt"
	"sync/atomic"
)

// The errors of a search that lacks memory, as package engine documents them.
var (
	ErrMemory       = errors.New("out of memory")
	ErrCrowded      = fmt.Errorf("%w beside other searches", ErrMemory)
	ErrSystemMemory = fmt.Errorf("%w, since the system refused more", ErrMemory)
)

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

// Size is how many bytes there are in all.
func (b *Budget) Size() int64 { return b.size }

// Free is how many bytes no solver holds.
func (b *Budget) Free() int64 { return b.free.Load() }

// HalfFree reports whether solvers hold no more than half of the budget.
func (b *Budget) HalfFree() bool { return b.Free() >= b.size/2 }

// An Account is one solver's use of a budget.
type Account struct {
	*Budget
	held int64
	// contended says that this search was refused memory while others had more than a
	// sixteenth of the budget. It may have taken a costlier way for that, and fail much later.
	contended bool
	refused   bool // the last shortage was the system's, and not the budget's
}

// Held is how many bytes the solver holds.
func (a *Account) Held() int64 { return a.held }

func (a *Account) take(bytes int) bool {
	for {
		free := a.free.Load()
		if free < int64(bytes) {
			a.contended = a.contended || a.size-free-a.held > a.size/16
			a.refused = false
			return false
		}
		if a.free.CompareAndSwap(free, free-int64(bytes)) {
			a.held += int64(bytes)
			return true
		}
	}
}

func (a *Account) give(bytes int) {
	a.held -= int64(bytes)
	a.free.Add(int64(bytes))
}

// Explain names the cause of an [ErrMemory]: other solvers, the system or the budget.
// It clears the marks for the next search.
func (a *Account) Explain(err error) error {
	contended, refused := a.contended, a.refused
	a.contended, a.refused = false, false
	switch {
	case !errors.Is(err, ErrMemory):
		return err
	case contended:
		return ErrCrowded
	case refused:
		return ErrSystemMemory
	}
	return err
}
