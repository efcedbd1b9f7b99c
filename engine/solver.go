package engine

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"time"
)

// Options configure a [Solver].
type Options struct {
	Kernel string  // one of [Kernels]; "" and "auto" pick the fastest
	Budget *Budget // nil means no limit
	Cores  Cores   // nil means that a search uses only the goroutine that calls it
}

// Cores lends idle cores to a hard search, which runs a goroutine on each for
// some milliseconds at a time. Its methods must be safe for concurrent use.
type Cores interface {
	// Borrow takes a core if one is idle. It does not wait.
	Borrow() bool
	// Return gives back a core that was borrowed.
	Return()
}

// A Solver searches one board at a time, and reuses its memory from one to the
// next. It is not safe for concurrent use: make one for each goroutine.
type Solver struct {
	search *search
	small  *smallSearch // made on first use
}

// NewSolver fails if this machine cannot run the kernel.
func NewSolver(opts Options) (*Solver, error) {
	k, err := findKernel(opts.Kernel)
	if err != nil {
		return nil, err
	}
	if opts.Budget == nil {
		opts.Budget = NewBudget(math.MaxInt64)
	}
	s := &Solver{search: &search{budget: &account{Budget: opts.Budget}, cores: opts.Cores, bundle: bundle{widest: k}}}
	runtime.AddCleanup(s, (*search).release, s.search)
	return s, nil
}

// Search finds what can be proved of a board within a move limit, where 0
// means no limit. Every solution in the result has been replayed under the
// plain rules. The result is the same on every kernel and any number of cores.
//
// The error is ctx's, or [ErrMemory]. Neither says anything about the board.
func (s *Solver) Search(ctx context.Context, b Board, limit int) (Result, error) {
	return s.solve(ctx, b, limit, Orientations, bounds{})
}

// SearchUnturned is [Solver.Search] for the board only as it lies, which is
// quicker. Of a solution it gives only Moves[0], so its result cannot be stored.
func (s *Solver) SearchUnturned(ctx context.Context, b Board, limit int) (Result, error) {
	return s.solve(ctx, b, limit, 1, bounds{})
}

// solve gives the answers of the first few orientations.
func (s *Solver) solve(ctx context.Context, b Board, limit, orientations int, most bounds) (result Result, err error) {
	defer runtime.KeepAlive(s) // its cleanup would unmap the memory in use
	s.search.progress.states.Store(0)
	if limit < 0 {
		return Result{}, fmt.Errorf("the move limit is %d, and must be 0 or more", limit)
	}
	if result, ok := b.Inspect(); ok {
		return result, nil
	}
	s.search.deadline = time.Time{}
	if deadline, ok := ctx.Deadline(); ok {
		s.search.deadline = deadline
	}
	if err := s.search.interrupted(ctx); err != nil {
		return Result{}, err
	}

	s.search.bounds = most
	if b.isSmall() {
		result, err = s.solveSmall(b, limit, orientations)
	}
	if result.Outcome == Unknown && err == nil {
		s.search.progress.states.Store(1)
		result, err = s.search.run(ctx, b, limit, orientations)
	}
	if result.Outcome != Solved {
		return result, err
	}
	if err := replay(b, result.Moves[:orientations]); err != nil {
		return Result{}, fmt.Errorf("the %s kernel is at fault: %w", s.search.bundle.widest.name, err)
	}
	return result, nil
}

// solveSmall returns the zero Result if the board needs the general search after all.
func (s *Solver) solveSmall(b Board, limit, orientations int) (Result, error) {
	if s.small == nil {
		s.small = newSmallSearch()
	}
	small := s.small
	small.board.reset(b)
	outcome, err := small.run(s.search.bundle.widest, limit, s.search.bounds, orientations == 1)
	s.search.progress.states.Store(int64(small.count))
	switch outcome {
	case Solved:
		t := &s.search.tracer
		return t.answers(small.paths(), t.goalTails(small.goals), len(small.layers)-1, orientations), nil
	case BeyondLimit:
		return Result{Outcome: BeyondLimit, Depth: limit}, nil
	default:
		return Result{Outcome: outcome}, err
	}
}

// States is the number of states that the last search reached, or that the
// present one has so far. Any goroutine may call it at any time.
func (s *Solver) States() int64 { return s.search.progress.states.Load() }

// Depth is the length of the solutions that a long search is looking for at
// present. Any goroutine may call it at any time.
func (s *Solver) Depth() int { return int(s.search.progress.depth.Load()) }

// Held is how many bytes of its budget the solver keeps for its next search.
func (s *Solver) Held() int64 { return s.search.budget.held }

// Release gives what the solver holds back to its budget and to the system.
// The solver stays usable.
func (s *Solver) Release() {
	s.search.release()
	runtime.KeepAlive(s)
}
