package engine

import (
	"context"
	"fmt"
	"math"
	"runtime"
)

// Options configure a [Solver].
type Options struct {
	Kernel string  // one of [Kernels]; "" and "auto" pick the fastest
	Budget *Budget // nil means no limit
}

// A Solver searches one board at a time, and reuses its memory from one to the
// next. It is not safe for concurrent use: make one for each goroutine.
type Solver struct{ search *search }

// NewSolver fails if this machine cannot run the kernel.
func NewSolver(opts Options) (*Solver, error) {
	k, err := findKernel(opts.Kernel)
	if err != nil {
		return nil, err
	}
	if opts.Budget == nil {
		opts.Budget = NewBudget(math.MaxInt64)
	}
	s := &Solver{search: &search{budget: opts.Budget, bundle: bundle{kernel: k}}}
	runtime.AddCleanup(s, func(s *search) { s.graph.release(s.budget) }, s.search)
	return s, nil
}

// Search finds what can be proved of a board within a move limit, where 0
// means no limit. Every solution in the result has been replayed under the
// plain rules. The result is the same on every kernel.
//
// The error is ctx's, or [ErrMemory]. Neither says anything about the board.
func (s *Solver) Search(ctx context.Context, b Board, limit int) (Result, error) {
	defer runtime.KeepAlive(s) // its cleanup would unmap the memory in use
	s.search.graph.count = 0
	if limit < 0 {
		return Result{}, fmt.Errorf("the move limit is %d, and must be 0 or more", limit)
	}
	if result, ok := b.Inspect(); ok {
		return result, nil
	}
	if s.search.bundle.workspace == nil {
		s.search.bundle.workspace = new(workspace)
	}
	result, err := s.search.run(ctx, b, limit)
	if err != nil {
		return Result{}, err
	}
	if err := result.Replay(b); err != nil {
		return Result{}, fmt.Errorf("the %s kernel is at fault: %w", s.search.bundle.kernel.name, err)
	}
	return result, nil
}

// States is the number of states that the last search stored.
func (s *Solver) States() int64 { return int64(s.search.graph.count) }

// Held is how many bytes of its budget the solver keeps for its next search.
func (s *Solver) Held() int64 { return int64(s.search.graph.bytes()) }

// Release gives what the solver holds back to its budget and to the system.
// The solver stays usable.
func (s *Solver) Release() {
	s.search.graph.release(s.search.budget)
	runtime.KeepAlive(s)
}
