// Package audit checks what a memo holds and what it is offered.
//
// A replay shows only that a solution clears its board. That it is the shortest
// and the alphabetically first, or that there is none, takes a search.
package audit

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/store"
)

// groupSize is how many entries are checked between two calls of the memo.
const groupSize = 4096

// An Auditor works on one memo. It calls Report in order, on the caller's
// goroutine, and Progress from any.
type Auditor struct {
	Memo     store.Memo
	Pool     *solve.Pool
	Timeout  time.Duration // for one search; 0 means no limit
	Report   func(Fault)
	Progress func() // once for each entry
}

// A Fault is an entry that is wrong, or that a search could not confirm.
type Fault struct {
	Line  int        // of an import
	Key   engine.Key // of a verification
	Cause error
}

// ErrUnproved is wrapped by the cause of a fault whose search gave up. The entry may be right.
var ErrUnproved = errors.New("not proved")

// A claim is an entry under examination.
type claim struct {
	store.Entry
	line   int
	search bool // it is to be proved by a search
	fault  error
	truth  engine.Result // what a search found instead
}

// examine checks every claim that has no fault yet, on all of the pool's jobs.
func (a Auditor) examine(ctx context.Context, claims []claim) error {
	var (
		next    atomic.Int64
		workers sync.WaitGroup
	)
	for range a.Pool.Config().Jobs {
		workers.Go(func() {
			for ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= len(claims) {
					return
				}
				c := &claims[i]
				if c.fault == nil {
					c.fault = checkWithoutSearch(c.Entry)
				}
				if c.fault == nil && c.search {
					a.prove(ctx, c)
				}
				a.Progress()
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

func checkWithoutSearch(e store.Entry) error {
	if e.Board == (engine.Board{}) || e.Result.Outcome == engine.Unknown {
		return errors.New("the stored bytes are damaged")
	}
	switch form := e.Board.Canonical(); {
	case form.Key != e.Key:
		return fmt.Errorf("the key does not belong to the board, whose key is %v", form.Key)
	case form.Board != e.Board:
		return errors.New("the board is not in its canonical form")
	}
	return e.Result.Replay(e.Board)
}

// prove searches as deep as the claim reaches.
func (a Auditor) prove(ctx context.Context, c *claim) {
	truth, _, err := a.Pool.Search(ctx, c.Board, solve.Limits{MaxMoves: c.Result.Depth, Timeout: a.Timeout})
	if err != nil {
		c.fault = fmt.Errorf("%w: %w", ErrUnproved, err)
	} else if err := compare(c.Result, truth); err != nil {
		c.fault = fmt.Errorf("%w by a new search", err)
		c.truth = truth
	}
}

// compare fails unless both results can be true of one board.
func compare(claimed, other engine.Result) error {
	switch {
	case claimed == other || claimed.Improves(other) || other.Improves(claimed):
		return nil
	case claimed.Outcome == engine.Solved && other.Outcome == engine.Solved && claimed.Depth == other.Depth:
		o := 0
		for claimed.Moves[o] == other.Moves[o] {
			o++
		}
		return fmt.Errorf("it gives %.100s for orientation %d, but the alphabetically first is %.100s", claimed.Moves[o], o, other.Moves[o])
	}
	return fmt.Errorf("it says %s, but the board is %s", describe(claimed), describe(other))
}

func describe(r engine.Result) string {
	switch r.Outcome {
	case engine.Solved:
		return fmt.Sprintf("solved at length %d", r.Depth)
	case engine.BeyondLimit:
		return fmt.Sprintf("not solved up to length %d", r.Depth)
	default:
		return r.Outcome.String()
	}
}
