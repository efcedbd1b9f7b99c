package engine

import "math/bits"

// A moveSet holds the moves to try from a state. Bit m is set if move m may lead to a
// new state, and bit 4+m is clear if move m is sure not to clear the board.
type moveSet uint8

// everyMove is the moveSet of the start. No other state has it, as each
// rules out the move that led to it.
const everyMove moveSet = 0xff

// finishers are the moves that may clear the board.
func (m moveSet) finishers() moveSet { return m & (m >> 4) }

// others are the rest of the moves to try.
func (m moveSet) others() moveSet { return m &^ (m >> 4) & 15 }

// all are the finishers and the others.
func (m moveSet) all() moveSet { return m & 15 }

// first is the first of some moves in the alphabet.
func (m moveSet) first() int { return bits.TrailingZeros8(uint8(m)) & 3 }

// The facts about a new state, as bits.
const (
	factMove                 = 3      // the move that led to it
	factVanished             = 1 << 2 // gems vanished on the way
	factStrandedHorizontally = 1 << 3
	factStrandedVertically   = 1 << 4
)

// movesToTry gives the moves to try from a new state, by the facts about it.
var movesToTry = func() (table [32]moveSet) {
	for facts := range table {
		move := facts & factMove
		// A move ends with everything at rest, so repeating it changes nothing.
		moves := everyMove &^ (1 << move)
		if facts&factVanished == 0 {
			// Sliding keeps the order within each corridor. If nothing vanished, then
			// L and R end where R alone would, a move sooner.
			moves &^= 1 << opposite(move)
		}
		if facts&factStrandedHorizontally != 0 {
			moves &^= (1<<left | 1<<right) << 4
		}
		if facts&factStrandedVertically != 0 {
			moves &^= (1<<down | 1<<up) << 4
		}
		table[facts] = moves
	}
	return table
}()
