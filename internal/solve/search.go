package solve

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/fangems/fangems/engine"
)

// A Searcher behaves as [Pool.Search] does.
type Searcher interface {
	Search(ctx context.Context, b engine.Board, limits Limits) (engine.Result, Effort, error)
}

// SearchFunc makes a [Searcher] of a function.
type SearchFunc func(ctx context.Context, b engine.Board, limits Limits) (engine.Result, Effort, error)

// Search calls f.
func (f SearchFunc) Search(ctx context.Context, b engine.Board, limits Limits) (engine.Result, Effort, error) {
	return f(ctx, b, limits)
}

// Limits bound the search of one board. Zero means no limit.
type Limits struct {
	MaxMoves int
	Timeout  time.Duration
	// Unturned asks only for Moves[0] of a solution, as [engine.Solver.SearchUnturned]
	// does. It is for one call, and is never stored.
	Unturned bool
	// Brief is Unturned, but gives up on a board that is worth remembering.
	Brief bool
	// Remember is for where cases go in, and is never stored either.
	Remember Remember
}

// Effort is what a search cost.
type Effort struct {
	States int64
	Time   time.Duration // without its waits for a slot
}

// Progress is how far a search has come.
type Progress struct {
	Effort
	Depth    int     // the length of the solutions that it is looking for
	RuledOut int     // as [engine.Solver.RuledOut] has it
	DiveLeft float64 // likewise
}

// The reasons for reaching a limit begin with these.
const (
	OutOfMemory = "out of memory"
	OutOfTime   = "out of time"
	// A larger budget is no cure for this one.
	systemOutOfMemory = "the system is out of memory"
)

// A GaveUpError ends a search that proved nothing about its board.
type GaveUpError struct{ Reason string }

func (e *GaveUpError) Error() string { return e.Reason }

// TimedOut is the error of a search that reached its time limit, having ruled out so many moves.
func TimedOut(timeout time.Duration, ruledOut int) error {
	reason := fmt.Sprintf("%s: the search needs more than %v", OutOfTime, timeout)
	if ruledOut > 0 {
		reason += fmt.Sprintf(", and ruled out solutions of up to %d moves", ruledOut)
	}
	return &GaveUpError{Reason: reason}
}

// RanOutOfMemory reports whether a search was given up for lack of memory.
func RanOutOfMemory(err error) bool { return gaveUpFor(err, OutOfMemory) }

// RanOutOfTime reports whether a search was given up at its time limit.
func RanOutOfTime(err error) bool { return gaveUpFor(err, OutOfTime) }

// gaveUpFor goes by the reason's text, since that is all that a batch stores.
func gaveUpFor(err error, cause string) bool {
	gaveUp, ok := errors.AsType[*GaveUpError](err)
	return ok && strings.Contains(gaveUp.Reason, cause)
}
