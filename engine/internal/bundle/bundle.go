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
	moves  puzzle.MoveSet   // those that lanes are given to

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
	b.moves = 0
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
	b.moves |= 1 << links[0].Move()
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
	read := 8 * b.kernel.Width << bits.Len(uint(b.eighths()-1)) // the lanes that a transposition may read
	for w := range words {
		clear(b.row(w)[len(b.Links):read])
	}
	rows, stride := b.Rows()
	b.kernel.Gather(rows, stride, states, b.Links, words)
	b.kernel.Transpose(b.workspace, words, b.eighths(), false)
}

// move makes each lane's move, with the whole cascade. The rows are left transposed.
func (b *Bundle) move() {
	b.touched = [2]kernel.Vector{}
	b.stranded = [2]kernel.Vector{}
	b.facts = 0
	b.slideFirst(puzzle.Horizontal)
	b.slideFirst(puzzle.Vertical)
	more := b.touch()
	b.vanished = b.active
	// Each pass is a step of the cascade, in the lanes where gems last vanished.
	for ; more; more = b.touch() {
		for moves := b.moves; moves != 0; moves &= moves - 1 {
			if intersect(&b.spare, &b.moving[moves.First()], &b.active, b.kernel.Width) {
				b.kernel.Slide(b.workspace, &b.spare, b.layout.corridors[moves.First()], false)
			}
		}
	}
}

// slideFirst makes the first slide of the moves along an axis.
func (b *Bundle) slideFirst(a puzzle.Axis) {
	moves := b.moves & a.Moves()
	if forward := a.Forward(); moves == a.Moves() && b.kernel.SlideBothWays != nil {
		b.kernel.SlideBothWays(b.workspace, &b.moving[forward], &b.moving[puzzle.Opposite(forward)], b.layout.corridors[forward])
		return
	}
	for ; moves != 0; moves &= moves - 1 {
		b.kernel.Slide(b.workspace, &b.moving[moves.First()], b.layout.corridors[moves.First()], true)
	}
}

// touch marks the gems that vanish, makes their lanes the active ones, and reports whether there are any.
func (b *Bundle) touch() bool {
	b.kernel.Touching(b.workspace, b.layout.pairs, &b.touching)
	var some uint64
	for w, across := range b.touching[puzzle.Horizontal][:b.kernel.Width] {
		down := b.touching[puzzle.Vertical][w]
		b.touched[puzzle.Horizontal][w] |= across
		b.touched[puzzle.Vertical][w] |= down
		b.active[w] = across | down
		some |= across | down
	}
	return some != 0
}

// intersect reports whether two sets of lanes have any in common.
func intersect(common, one, other *kernel.Vector, width int) bool {
	var some uint64
	for w, word := range one[:width] {
		common[w] = word & other[w]
		some |= common[w]
	}
	return some != 0
}
