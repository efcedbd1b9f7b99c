package engine

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/fangems/fangems/engine/internal/puzzle"
)

// An Outcome is what a search proved. Giving up proves nothing, so it is an
// error and not an Outcome. The numbers are stored.
type Outcome uint8

// The outcomes.
const (
	Unknown     Outcome = iota // nothing is known
	BeyondLimit                // no solution within Depth moves
	Unsolvable                 // no solution of any length
	Solved                     // the shortest solutions have Depth moves
)

func (o Outcome) String() string {
	if o > Solved {
		return fmt.Sprintf("outcome %d", uint8(o))
	}
	return [...]string{"unknown", "beyond-limit", "unsolvable", "solved"}[o]
}

// A Result is knowledge about one board. The zero Result knows nothing.
type Result struct {
	Outcome Outcome
	Depth   int // see the outcomes; otherwise 0
	// Moves[o] is the answer for board.Orient(o) when the board is solved, so
	// Moves[0] is its own. All eight are kept because turning the
	// alphabetically first solution does not give the turned board's first.
	Moves [Orientations]string
}

// Within says what r proves under a move limit, where 0 means no limit. It is
// Unknown when only a deeper search can tell.
func (r Result) Within(limit int) Outcome {
	switch {
	case r.Outcome == Solved && limit > 0 && r.Depth > limit:
		return BeyondLimit
	case r.Outcome == BeyondLimit && (limit == 0 || limit > r.Depth):
		return Unknown
	}
	return r.Outcome
}

// Improves reports whether r knows more than old. Nothing improves on a solved
// or an unsolvable board, and a solution short enough to contradict old does
// not improve on it either.
func (r Result) Improves(old Result) bool {
	switch old.Outcome {
	case Unknown:
		return r.Outcome != Unknown
	case BeyondLimit:
		return r.Outcome == Unsolvable || r.Depth > old.Depth
	default:
		return false
	}
}

// Replay checks that r is well formed and that each of its solutions clears b
// under the plain rules. Only a search can check the rest of what r claims.
func (r Result) Replay(b Board) error {
	if err := r.checkShape(); err != nil || r.Outcome != Solved {
		return err
	}
	return replay(b, r.Moves[:])
}

// usualMoves sizes the buffers that spare most answers an allocation.
const usualMoves = 18

// replay checks the solutions of the first few orientations.
func replay(b Board, solutions []string) error {
	var (
		cells  [puzzle.MaxCells]byte
		pieces [64]piece
		buffer [Orientations * usualMoves]byte
	)
	turned := buffer[:0] // the solutions one after another, each as moves on b
	for o, moves := range solutions {
		earlier := turned
		back := puzzle.Turned[Orientation(o).inverse()]
		for i := range len(moves) {
			turned = append(turned, back[puzzle.MoveCodes[moves[i]]-1])
		}
		// The orientations mostly share a few paths, and each is played once.
		path := turned[len(earlier):]
		for len(earlier) > 0 && !bytes.HasPrefix(earlier, path) {
			earlier = earlier[len(path):]
		}
		if len(earlier) > 0 {
			continue
		}
		g := newGame(b, cells[:], pieces[:])
		for _, move := range path {
			g = g.play(move)
		}
		if !g.cleared() {
			return fmt.Errorf("the moves %q do not clear the board in orientation %d", moves, o)
		}
	}
	return nil
}

func (r Result) checkShape() error {
	length := 0
	switch r.Outcome {
	case Solved:
		length = r.Depth
	case BeyondLimit:
		if r.Depth < 1 {
			return errors.New("a beyond-limit result needs a depth of at least 1")
		}
	case Unknown, Unsolvable:
		if r.Depth != 0 {
			return fmt.Errorf("an %v result has no depth", r.Outcome)
		}
	default:
		return fmt.Errorf("no such %v", r.Outcome)
	}
	for o, moves := range r.Moves {
		if len(moves) != length {
			return fmt.Errorf("orientation %d has %d moves, not %d", o, len(moves), length)
		}
		for i := range len(moves) {
			if puzzle.MoveCodes[moves[i]] == 0 {
				return fmt.Errorf("orientation %d: %w", o, checkMoves(moves))
			}
		}
	}
	return nil
}
