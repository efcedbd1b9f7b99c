package analyze

import "github.com/fangems/fangems/engine"

// Cascade is the most times that gems vanish within one of some valid moves.
// On this board it is 3 for L:
//
//	#123 321#
func Cascade(b engine.Board, moves string) int {
	most := 0
	for i := range len(moves) {
		steps, _ := b.Steps(moves[i])
		last := len(steps) - 1 // the only step in which nothing vanishes
		most = max(most, last)
		b = steps[last].After
	}
	return most
}
