package small

import (
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// Play returns the cells after each move on a small board.
func Play(k *kernel.Kernel, b puzzle.Grid) (after [4]string, vanished [4]bool) {
	var small board
	var played [kernel.SmallBatch]kernel.SmallMoves
	small.reset(b)
	k.PlaySmall(small.floor, []kernel.SmallState{{}, small.start}, &played)
	got := played[1]
	for move := range after {
		cells := []byte(b.Cells)
		for square := range 64 {
			if small.floor>>square&1 == 1 {
				value := got.Pieces[move]>>square&1 | got.Low[move]>>square&1<<1 | got.High[move]>>square&1<<2
				cells[(square/8+1)*b.Width+square%8+1] = " @?1?2?3"[value]
			}
		}
		after[move] = string(cells)
		vanished[move] = got.Vanished>>move&1 == 1
	}
	return after, vanished
}
