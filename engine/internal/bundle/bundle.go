// Package bundle plays moves from hundreds of states at once, with a bit of each
// vector for each state.
package bundle

import (
	"math/bits"

	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// A Bundle plays one move in each of its lanes, all at once. Lanes may make
// different moves, but a bundle of a single move is the cheapest.
type Bundle struct {
	kernel    *kernel.Kernel
	layout    *layout
	workspace *kernel.Workspace

	Links  []puzzle.Link    // what each lane plays
	moving [4]kernel.Vector // the lanes of each move

	// What the moves led to.
	vanished kernel.Vector    // some gem vanished
	touched  [2]kernel.Vector // some gems touched along the axis
	gems     kernel.Vector    // some gem is left
	cleared  kernel.Vector    // no gem is left
	live     kernel.Vector    // gems are left, and may yet be cleared
	stranded [2]kernel.Vector // no move along the axis can clear the board
	facts    uint64           // those that hold in every lane

	// Scratch, kept here so that it does not escape to the heap.
	active, spare kernel.Vector
	touching      [2]kernel.Vector
}

func (b *Bundle) lanes() int { return 64 * b.kernel.Width }

// eighths is how many eighths of the lanes are in use, rounded up.
func (b *Bundle) eighths() int {
	return (len(b.Links)-1)>>bits.TrailingZeros(uint(8*b.kernel.Width)) + 1
}

// row returns word w of every lane.
func (b *Bundle) row(w int) []uint64 {
	return b.workspace[(kernel.RowsAt+w*kernel.RowStride)*b.kernel.Width:][:b.lanes()]
}

func (b *Bundle) reset() {
	b.Links = b.Links[:0]
	b.moving = [4]kernel.Vector{}
}

// add gives lanes to as many links as fit, all of one move, and returns the rest.
func (b *Bundle) add(links []puzzle.Link) []puzzle.Link {
	if len(links) == 0 {
		return nil
	}
	first := len(b.Links)
	n := min(len(links), b.lanes()-first)
	b.Links = append(b.Links, links[:n]...)
	width := b.kernel.Width
	moving := &b.moving[links[0].Move()]
	shift := bits.TrailingZeros(uint(width))
	for w := range width {
		// The new lanes are these bits of word w.
		from, to := (first+width-1-w)>>shift, (first+n+width-1-w)>>shift
		moving[w] |= (uint64(1)<<to - 1) &^ (uint64(1)<<from - 1)
	}
	return links[n:]
}

// used is word w of the lanes that make any move.
func (b *Bundle) used(w int) uint64 {
	return b.moving[puzzle.Down][w] | b.moving[puzzle.Left][w] | b.moving[puzzle.Right][w] | b.moving[puzzle.Up][w]
}

// load gathers each lane's state, and transposes the rows.
func (b *Bundle) load(states []uint64) {
	words := b.layout.words
	for w := range words {
		clear(b.row(w)[len(b.Links):])
	}
	rows, stride := b.Rows()
	b.kernel.Gather(rows, stride, states, b.Links, words)
	b.kernel.Transpose(b.workspace, words, b.eighths(), false)
}

// move makes each lane's move, with the whole cascade. The rows are left transposed.
func (b *Bundle) move() {
	k := b.kernel
	b.touched = [2]kernel.Vector{}
	b.stranded = [2]kernel.Vector{}
	b.facts = 0
	b.active = kernel.Vector{}
	for w := range k.Width {
		b.active[w] = b.used(w)
	}
	// Each pass is a step of the cascade, in the lanes where gems last vanished.
	for first := true; b.active != (kernel.Vector{}); first = false {
		for move := range b.moving {
			var some uint64
			for w := range k.Width {
				b.spare[w] = b.moving[move][w] & b.active[w]
				some |= b.spare[w]
			}
			if some != 0 {
				k.Slide(b.workspace, &b.spare, b.layout.corridors[move], first)
			}
		}
		k.Touching(b.workspace, b.layout.pairs, &b.touching)
		for w := range k.Width {
			across, down := b.touching[puzzle.Horizontal][w], b.touching[puzzle.Vertical][w]
			b.active[w] = across | down
			b.touched[puzzle.Horizontal][w] |= across
			b.touched[puzzle.Vertical][w] |= down
		}
		if first {
			b.vanished = b.active
		}
	}
}
