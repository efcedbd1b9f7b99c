package engine

import (
	"context"
	"fmt"
	"math"
	"runtime"

	"github.com/fangems/fangems/engine/internal/bundle"
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/search"
	"github.com/fangems/fangems/engine/internal/search/breadth"
	"github.com/fangems/fangems/engine/internal/search/small"
)

// Options configure a [Solver].
type Options struct {
	Kernel string  // one of [Kernels]; "" and "auto" pick the fastest
	Budget *Budget // nil means no limit
	Cores  Cores   // nil means that a search uses only the goroutine that calls it
	// Pause, if not nil, is called about once a millisecond or more during a long search or
	// exploration, on the goroutine that called that. It may block, to lend the core out.
	Pause func()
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
	kernel  *kernel.Kernel
	general *breadth.Search
	small   *small.Search // made on first use
}

// Kernels lists the slide kernels that this machine can run, fastest first.
// They are among "avx512", "avx2" and "portable", and all give the same results.
func Kernels() []string { return kernel.Names() }

// NewSolver fails if this machine cannot run the kernel.
func NewSolver(opts Options) (*Solver, error) {
	k, err := kernel.Find(opts.Kernel)
	if err != nil {
		return nil, err
	}
	if opts.Budget == nil {
		opts.Budget = NewBudget(math.MaxInt64)
	}
	s := &Solver{kernel: k, general: breadth.New(k, opts.Budget.shared, opts.Cores)}
	s.general.Player.Pause = opts.Pause
	runtime.AddCleanup(s, (*breadth.Search).Release, s.general)
	return s, nil
}

// Search finds what can be proved of a board within a move limit, where 0
// means no limit. Every solution in the result has been replayed under the
// plain rules. The result is the same on every kernel and any number of cores.
//
// A higher limit loses no answer: a board that grows too fast to store is searched
// one move deeper at a time, in little memory, until ctx ends.
//
// The error is ctx's, or [ErrMemory]. Neither says anything about the board.
func (s *Solver) Search(ctx context.Context, b Board, limit int) (Result, error) {
	return s.solve(ctx, b, search.Request{Limit: limit, Orientations: Orientations})
}

// SearchUnturned is [Solver.Search] for the board only as it lies, which is
// quicker. Of a solution it gives only Moves[0], so its result cannot be stored.
func (s *Solver) SearchUnturned(ctx context.Context, b Board, limit int) (Result, error) {
	return s.solve(ctx, b, search.Request{Limit: limit, Orientations: 1})
}

// ErrPositions is the error of a search or an exploration that found more positions than it was allowed.
var ErrPositions = search.ErrPositions

// SearchNarrow is [Solver.Search], but fails with [ErrPositions] rather than go on
// from some hundreds of positions at one distance from the start.
func (s *Solver) SearchNarrow(ctx context.Context, b Board, limit int) (Result, error) {
	return s.solve(ctx, b, search.Request{Limit: limit, Orientations: Orientations, Bounds: search.Bounds{Layer: search.WideLayer}})
}

// SearchBriefly is [Solver.SearchUnturned], but fails with [ErrPositions] rather than
// try a further move once it has reached so many positions. That is the same on every machine.
func (s *Solver) SearchBriefly(ctx context.Context, b Board, limit, positions int) (Result, error) {
	return s.solve(ctx, b, search.Request{Limit: limit, Orientations: 1, Bounds: search.Bounds{States: max(positions, 1)}})
}

func (s *Solver) solve(ctx context.Context, b Board, r search.Request) (Result, error) {
	defer runtime.KeepAlive(s) // its cleanup would unmap the memory in use
	s.general.Progress.Reset()
	if r.Limit < 0 {
		return Result{}, fmt.Errorf("the move limit is %d, and must be 0 or more", r.Limit)
	}
	if result, ok := b.Inspect(); ok {
		return result, nil
	}
	r.Board = b.grid()
	found, err := s.run(ctx, r)
	result := Result{Outcome: Outcome(found.Outcome), Depth: found.Depth}
	if result.Outcome != Solved {
		return result, err
	}
	for o := range r.Orientations {
		result.Moves[o] = found.Moves[o*found.Depth:][:found.Depth]
	}
	if err := replay(b, result.Moves[:r.Orientations]); err != nil {
		return Result{}, fmt.Errorf("the %s kernel is at fault: %w", s.kernel.Name, err)
	}
	return result, nil
}

// run gives a board to the small search if it fits, and otherwise, or once it outgrows that, to the general one.
func (s *Solver) run(ctx context.Context, r search.Request) (search.Result, error) {
	if err := bundle.Interrupted(ctx); err != nil {
		return search.Result{}, err
	}
	if small.Fits(r.Board) {
		if s.small == nil {
			s.small = small.New(s.kernel)
		}
		found, err := s.small.Run(r)
		s.general.Progress.States.Store(int64(s.small.States()))
		if found.Outcome != search.Unknown || err != nil {
			return found, err
		}
	}
	return s.general.Run(ctx, r)
}

// States is the number of states that the last search reached, or that the
// present one has so far. Any goroutine may call it at any time.
func (s *Solver) States() int64 { return s.general.Progress.States.Load() }

// Depth is the length of the solutions that a long search is looking for at
// present. Any goroutine may call it at any time.
func (s *Solver) Depth() int { return int(s.general.Progress.Depth.Load()) }

// RuledOut is a number of moves that the last search, or the present one, has shown
// to be too few for any solution. It tells how far a search got that failed.
// Any goroutine may call it at any time.
func (s *Solver) RuledOut() int { return int(s.general.Progress.RuledOut.Load()) }

// Held is how many bytes of its budget the solver keeps for its next search.
func (s *Solver) Held() int64 { return s.general.Budget.Held() }

// Release gives what the solver holds back to its budget and to the system.
// The solver stays usable.
func (s *Solver) Release() {
	s.general.Release()
	runtime.KeepAlive(s)
}
