package puzzle

import "math/bits"

// A MoveSet holds the moves to try from a state. Bit m is set if move m may lead to a
// new state, and bit 4+m is clear if move m is sure not to clear the board.
type MoveSet uint8

// EveryMove is the MoveSet of the start. No other state has it, as each
// rules out the move that led to it.
const EveryMove MoveSet = 0xff

// Finishers are the moves that may clear the board.
func (m MoveSet) Finishers() MoveSet { return m & (m >> 4) }

// Others are the rest of the moves to try.
func (m MoveSet) Others() MoveSet { return m &^ (m >> 4) & 15 }

// All are the finishers and the others.
func (m MoveSet) All() MoveSet { return m & 15 }

// First is the first of some moves in the alphabet.
func (m MoveSet) First() int { return bits.TrailingZeros8(uint8(m)) & 3 }

// The facts about a new state, as bits.
const (
	FactMove                 = 3      // the move that led to it
	FactVanished             = 1 << 2 // gems vanished on the way that the opposite move might have kept
	FactStrandedHorizontally = 1 << 3 // no move along that axis can clear the board
	FactStrandedVertically   = 1 << 4
	FactTwoMovesLeft         = 1 << 5 // and then "stranded" means that no further move can either
)

// MovesToTry gives the moves to try from a new state, by the facts about it.
var MovesToTry = func() (table [64]MoveSet) {
	for facts := range table {
		move := facts & FactMove
		// A move ends with everything at rest, so repeating it changes nothing.
		moves := EveryMove &^ (1 << move)
		if facts&FactVanished == 0 {
			// Sliding keeps the order within each corridor. If nothing vanished, then
			// L and R end where R alone would, a move sooner.
			moves &^= 1 << Opposite(move)
		}
		var stranded MoveSet
		if facts&FactStrandedHorizontally != 0 {
			stranded |= Horizontal.Moves()
		}
		if facts&FactStrandedVertically != 0 {
			stranded |= Vertical.Moves()
		}
		moves &^= stranded << 4
		if facts&FactTwoMovesLeft != 0 {
			moves &^= stranded
		}
		table[facts] = moves
	}
	return table
}()
