// Package fangems solves Fans and Gems boards (UVa 10274) on every core of one machine.
//
// The answer to a board is the shortest sequence of the moves D, L, R and U
// that leaves no gem, and among the shortest the first in alphabetical order.
//
// Boards come from package engine, streams of them from package corpus, and a
// memo from store/sqlite or store/postgres. Package scheduler solves on a cluster.
package fangems

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/store"
)

// JudgeMaxMoves is the move limit of the original problem.
const JudgeMaxMoves = 18

// Remember says which boards go through the memo.
type Remember = solve.Remember

// The choices.
const (
	// RememberAll looks up and stores every board that needs a search.
	RememberAll = solve.RememberAll
	// RememberCostly leaves out the boards that a search settles for less than
	// the memo would cost. Their source is [corpus.FromSearch] every time.
	RememberCostly = solve.RememberCostly
	// RememberAuto is RememberAll for the first 4,096 cases of a stream, and
	// then RememberCostly for as long as most boards are cheap.
	RememberAuto = solve.RememberAuto
)

// Options configure a [Solver]. The zero Options use the whole machine, with no
// limit on moves or time, and no memo.
type Options struct {
	MaxMoves int           // the longest solution to look for, up to math.MaxInt32; 0 means no limit
	Timeout  time.Duration // for one board; 0 means no limit

	Jobs   int    // searches at once, up to 1,024; 0 means one for each core
	Memory int64  // bytes for all searches together; 0 means half of what the machine or container allows
	Kernel string // one of engine.Kernels; "" means the fastest

	// Memo, if not nil, answers the boards that it knows and learns the rest.
	// The caller closes it.
	Memo store.Memo
	// Remember says which boards go through Memo.
	Remember Remember
	// OnMemoError, if not nil, hears of the memo's first failure in each call,
	// perhaps on another goroutine. Such a failure never costs an answer.
	OnMemoError func(error)
}

// A Solver is safe for concurrent use. Its calls share its jobs and its memory,
// so a program needs only one.
type Solver struct {
	pool   *solve.Pool
	solver *solve.Solver
	limits solve.Limits
}

// New fails if an option is out of range, or if this machine cannot run the kernel.
func New(opts Options) (*Solver, error) {
	if opts.MaxMoves < 0 || opts.Timeout < 0 || opts.Jobs < 0 || opts.Memory < 0 {
		return nil, errors.New("the options MaxMoves, Timeout, Jobs and Memory must not be negative")
	}
	if opts.MaxMoves > math.MaxInt32 {
		return nil, fmt.Errorf("the option MaxMoves is %d, and must be at most %d", opts.MaxMoves, math.MaxInt32)
	}
	if opts.Remember > RememberAuto {
		return nil, errors.New("the option Remember must be RememberAll, RememberCostly or RememberAuto")
	}
	config := solve.PoolConfig{Jobs: opts.Jobs, Memory: opts.Memory, Kernel: opts.Kernel}
	searches, err := solve.NewPool(config)
	if err != nil {
		return nil, err
	}
	return &Solver{
		pool:   searches,
		solver: solve.NewSolver(searches, opts.Memo, opts.OnMemoError),
		limits: solve.Limits{MaxMoves: opts.MaxMoves, Timeout: opts.Timeout, Remember: opts.Remember},
	}, nil
}

// Solve answers one board. A search that runs out of time or memory gives an
// answer with the status [corpus.GaveUp]. The error is ctx's, or says that the
// board is the zero Board.
func (s *Solver) Solve(ctx context.Context, board engine.Board) (corpus.Answer, error) {
	if board == (engine.Board{}) {
		return corpus.Answer{}, errors.New("the zero Board is no board: make one with engine.NewBoard")
	}
	return s.solver.One(ctx, corpus.Case{Number: 1, Board: board}, s.limits)
}

// Stream yields one answer for each case, in order, while it searches ahead on
// every job in bounded memory. An error, from cases or ctx, is the last thing
// yielded. However the loop ends, every finished search is in the memo by then.
//
// Stream calls cases.Next on another goroutine. If the loop ends early while
// such a call is blocked, that call is left to return by itself.
func (s *Solver) Stream(ctx context.Context, cases corpus.Cases) iter.Seq2[corpus.Answer, error] {
	return func(yield func(corpus.Answer, error) bool) {
		err := s.solver.Run(ctx, cases, s.limits, solve.Output{Write: func(a corpus.Answer) error {
			if !yield(a, nil) {
				return errLoopEnded
			}
			return nil
		}})
		if err != nil && !errors.Is(err, errLoopEnded) {
			yield(corpus.Answer{}, err)
		}
	}
}

var errLoopEnded = errors.New("the loop over the answers ended")
