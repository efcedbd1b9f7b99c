// Package search holds what the three searches share: what they are asked, what
// they answer, and the tracing of solutions. Each search is over exact states,
// and all give the same results.
//
//   - small plays a board the size of the game's, a state at a time.
//   - breadth plays any other board, a layer at a time.
//   - dive goes on depth-first from a layer that is too wide to store more.
package search

import (
	"errors"
	"sync/atomic"

	"github.com/fangems/fangems/engine/internal/puzzle"
)

// A Request is a board to search. It has gems.
type Request struct {
	Board        puzzle.Grid
	Limit        int // the most moves in a solution; 0 means no limit
	Orientations int // how many of the first are to be answered
	Bounds       Bounds
	Part         Part
}

// A Part is one of Count shares of a search, as package engine documents. The zero Part is the whole.
type Part struct{ Index, Count, RuledOut int }

// ErrIndivisible is the error of a part whose layers have stopped growing fast.
var ErrIndivisible = errors.New("the search cannot be split")

// Bounds end a search before it expands a layer. They count states, so they
// are a fact about the board, which is the same on every machine. Zero means none.
type Bounds struct {
	Layer  int // in the layer
	States int // so far
}

// ErrPositions is the error of a search that reached its bounds.
var ErrPositions = errors.New("too many positions")

// Any reports whether there is a bound. The search then neither dives nor cuts a
// layer short at a goal, since what those store depends on the order of the states.
func (b Bounds) Any() bool { return b != Bounds{} }

// Reached reports whether a search with so many states must end.
func (b Bounds) Reached(layer, states int) bool {
	return b.Layer > 0 && layer >= b.Layer || b.States > 0 && states >= b.States
}

// WideLayer is the size from which a layer near the move limit is cut short.
// Narrower ones are searched in full, which costs little and may prove the
// board unsolvable. The sizes of layers depend on neither the kernel nor the
// orientation, so neither does the outcome.
const WideLayer = 512

// An Outcome is what a search proved.
type Outcome uint8

// The outcomes, with the numbers that package engine gives them.
const (
	Unknown Outcome = iota
	BeyondLimit
	Unsolvable
	Solved
)

// A Result is what a search found.
type Result struct {
	Outcome Outcome
	Depth   int    // the length of the solutions, or the limit that they are beyond
	Moves   string // the answers that were asked for, one after another
}

// Progress is how far a search has come. Any goroutine may read it.
type Progress struct {
	States   atomic.Int64 // reached so far
	Depth    atomic.Int64 // the length of the solutions that it is looking for
	RuledOut atomic.Int64 // no solution has so many moves or fewer
	DiveLeft atomic.Int64 // the hundredths of a dive's roots that are still to be searched; 0 outside a dive
}

// Reset forgets the last search.
func (p *Progress) Reset() {
	p.States.Store(0)
	p.RuledOut.Store(0)
}
