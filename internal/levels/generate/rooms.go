package generate

import (
	"bytes"
	"iter"
	"slices"

	"github.com/fangems/fangems/engine"
)

// gemRooms yields the squares of each room that holds a gem. A room is squares
// that join, so no piece ever leaves its own.
func (g grid) gemRooms() iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		found := make([]bool, len(g.cells))
		for start, piece := range g.cells {
			if found[start] || !isGem(piece) {
				continue
			}
			found[start] = true
			room := append(make([]int, 0, len(g.cells)), start)
			for i := 0; i < len(room); i++ {
				for _, next := range g.neighbours(room[i]) {
					if !found[next] && g.cells[next] != engine.Wall {
						found[next] = true
						room = append(room, next)
					}
				}
			}
			if !yield(room) {
				return
			}
		}
	}
}

// hasLoneGem reports whether some gem is the only one of its colour in its room.
func hasLoneGem(b engine.Board) bool {
	g := gridOf(b)
	for room := range g.gemRooms() {
		var count ['@' + 1]int
		for _, at := range room {
			count[g.cells[at]]++
		}
		if slices.Contains(count['1':'3'+1], 1) {
			return true
		}
	}
	return false
}

// roomShapes returns a key for each room that holds a gem. It is the same for
// all rooms of that shape, however they lie and whatever they hold.
func roomShapes(b engine.Board) []engine.Key {
	g := gridOf(b)
	var shapes []engine.Key
	for room := range g.gemRooms() {
		alone := grid{cells: bytes.Repeat([]byte{engine.Wall}, len(g.cells)), width: g.width}
		for _, at := range room {
			alone.cells[at] = '1'
		}
		shapes = append(shapes, alone.board().Canonical().Key)
	}
	return shapes
}
