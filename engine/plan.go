package engine

// A plan says what to try from a state. Bit m is set if move m may lead to a
// new state, and bit 4+m is clear if move m is sure not to clear the board.
type plan uint8

// everyMove is the plan of the start. No other state has it, as each rules out
// the move that led to it.
const everyMove plan = 0xff

// finishers are the moves that may clear the board.
func (p plan) finishers() plan { return p & (p >> 4) }

// others are the rest of the moves to try.
func (p plan) others() plan { return p &^ (p >> 4) & 15 }

// planFor gives the plan of a new state from the facts about it: in bits 0 and
// 1 the move that led to it, in bit 2 whether gems vanished on the way, and in
// bits 3 and 4 whether it is stranded horizontally and vertically.
var planFor = func() (plans [32]plan) {
	for facts := range plans {
		move := facts & 3
		// A move ends with everything at rest, so repeating it changes nothing.
		p := everyMove &^ (1 << move)
		if facts&4 == 0 {
			// Sliding keeps the order within each corridor. If nothing vanished, then
			// L and R end where R alone would, a move sooner.
			p &^= 1 << (3 - move)
		}
		if facts&8 != 0 {
			p &^= (1<<left | 1<<right) << 4
		}
		if facts&16 != 0 {
			p &^= (1<<down | 1<<up) << 4
		}
		plans[facts] = p
	}
	return plans
}()
