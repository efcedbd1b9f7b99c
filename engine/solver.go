package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// ErrMemory is the error of a search that outgrew its [Budget].
var ErrMemory = errors.New("out of memory")

// A Budget is memory that solvers share.
type Budget struct{ limit int64 }

// NewBudget returns a budget of so many bytes.
func NewBudget(bytes int64) *Budget { return &Budget{limit: bytes} }

// Kernels lists the slide kernels that this machine can run, fastest first.
func Kernels() []string { return []string{"portable"} }

// Options configure a [Solver].
type Options struct {
	Kernel string  // one of [Kernels]; "" and "auto" pick the fastest
	Budget *Budget // nil means no limit
}

// A Solver searches one board at a time.
type Solver struct {
	budget *Budget
	states int64
}

// NewSolver fails if this machine cannot run the kernel.
func NewSolver(opts Options) (*Solver, error) {
	if opts.Kernel != "" && opts.Kernel != "auto" && !slices.Contains(Kernels(), opts.Kernel) {
		return nil, fmt.Errorf("this machine has no %q kernel", opts.Kernel)
	}
	return &Solver{budget: opts.Budget}, nil
}

// States is the number of states that the last search stored.
func (s *Solver) States() int64 { return s.states }

// Search finds the answers to a board within a move limit, where 0 means no limit.
func (s *Solver) Search(ctx context.Context, b Board, limit int) (Result, error) {
	if r, ok := b.Inspect(); ok {
		return r, nil
	}
	type reached struct {
		board Board
		moves [Orientations]string
	}
	seen, layer := map[Board]int{b: -1}, []reached{{board: b}}
	for depth, base := 1, 0; len(layer) > 0; depth++ {
		var next []reached
		result := Result{}
		for _, from := range layer {
			if err := ctx.Err(); err != nil {
				return Result{}, err
			}
			if s.states = int64(len(seen)); s.budget != nil && s.states*400 > s.budget.limit {
				return Result{}, ErrMemory
			}
			for d := range directions {
				to, _ := from.board.Play(directions[d : d+1])
				known, settled := to.Inspect()
				best := &result.Moves
				if known.Outcome == Solved {
					result.Outcome, result.Depth = Solved, depth
				} else {
					at, ok := seen[to]
					if settled || ok && at < base {
						continue
					}
					if !ok {
						at, next = base+len(next), append(next, reached{board: to})
						seen[to] = at
					}
					best = &next[at-base].moves
				}
				for o := range best {
					if moves := from.moves[o] + turnedMoves[o][d:d+1]; best[o] == "" || moves < best[o] {
						best[o] = moves
					}
				}
			}
		}
		if result.Outcome == Solved {
			return result, result.Replay(b)
		}
		if layer, base = next, base+len(next); depth == limit && len(layer) > 0 {
			return Result{Outcome: BeyondLimit, Depth: limit}, nil
		}
	}
	return Result{Outcome: Unsolvable}, nil
}
