package corpus

import (
	"math/big"

	"github.com/fangems/fangems/engine"
)

// An Analysis is what is known of a board beyond its answer. A figure that was
// not asked for, or was out of reach, has its zero value.
//
// A position is what the squares hold between moves, leaving out the rooms that
// hold no gem at the start. A cleared position has no moves.
type Analysis struct {
	Solutions *big.Int // how many sequences of moves are shortest solutions
	Next      *Next
	Positions int // how many can be reached, with the start and the cleared ones
	Dead      int // how many of those can never be cleared; known whenever Positions is

	Cascade *int     // the most times that gems vanish within one move of the answer
	Luck    *big.Rat // the chance that random moves, twice as many as the answer has, clear the board

	// Spare lists, in reading order, each flyer and each wall inside the border
	// whose removal alone leaves the same answer. With none it is empty, not nil.
	Spare []engine.Point
	// Steps has the Next of the position before each move of the answer. One that
	// was out of reach is nil.
	Steps []*Next
}

// Next is the length of the shortest solution after each of D, L, R and U. It
// is 0 if the move clears the board, and [NoSolution] if none is left.
type Next [4]int

// NoSolution stands in a [Next] for a move after which the board can never be cleared.
const NoSolution = -1

func (n *Next) appendJSON(line []byte) []byte {
	for move, key := range [...]string{`{"D":`, `,"L":`, `,"R":`, `,"U":`} {
		line = append(line, key...)
		if n[move] == NoSolution {
			line = append(line, "null"...)
		} else {
			line = appendNumber(line, n[move])
		}
	}
	return append(line, '}')
}

// appendPoints writes a JSON list of [row, column], each from 1.
func appendPoints(line []byte, points []engine.Point) []byte {
	line = append(line, '[')
	for i, p := range points {
		if i > 0 {
			line = append(line, ',')
		}
		line = appendNumber(append(line, '['), p.Row+1)
		line = appendNumber(append(line, ','), p.Column+1)
		line = append(line, ']')
	}
	return append(line, ']')
}
