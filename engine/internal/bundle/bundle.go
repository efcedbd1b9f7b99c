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
	gems     kernel.Vector    // some gem is left
	cleared  kernel.Vector    // no gem is left
	live     kernel.Vector    // gems are left, and none is alone of its colour in its room
	stranded [2]kernel.Vector // no one move along the axis can clear the board

	active, spare kernel.Vector // scratch, kept here so that it does not escape to the heap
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
	first := len(b.Links)
	n := min(len(links), b.lanes()-len(b.Links))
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

// Settle finds the lanes that are cleared, and those that are live.
func (b *Bundle) Settle() {
	// No piece leaves its room, so a gem that is alone of its colour there can never vanish.
	hopeless := &b.active
	b.kernel.LoneGems(b.workspace, b.layout.rooms, b.layout.noNeighbours, hopeless, &b.gems)
	b.settle(hopeless)
}

// SettleBeforeLast is Settle and LookAhead, and leaves live only the lanes that one more move
// may clear. The rooms need no look, since a gem that is alone in one is stranded too.
func (b *Bundle) SettleBeforeLast() {
	b.LookAhead()
	hopeless := &b.active
	for w := range b.kernel.Width {
		hopeless[w] = b.stranded[puzzle.Horizontal][w] & b.stranded[puzzle.Vertical][w]
	}
	b.settle(hopeless)
}

func (b *Bundle) settle(hopeless *kernel.Vector) {
	for w := range b.kernel.Width {
		b.live[w] = b.gems[w] &^ hopeless[w]
		b.cleared[w] = b.used(w) &^ b.gems[w]
	}
}

// KeepAll leaves every lane live, in place of Settle.
func (b *Bundle) KeepAll() {
	for w := range b.kernel.Width {
		b.live[w] = b.used(w)
	}
}

// AnyLive reports whether the search goes on from some lane.
func (b *Bundle) AnyLive() bool { return b.live != (kernel.Vector{}) }

// Goals appends the links that cleared the board.
func (b *Bundle) Goals(goals []puzzle.Link) []puzzle.Link {
	for w, cleared := range b.cleared[:b.kernel.Width] {
		for ; cleared != 0; cleared &= cleared - 1 {
			goals = append(goals, b.Links[bits.TrailingZeros64(cleared)*b.kernel.Width+w])
		}
	}
	return goals
}

// used is word w of the lanes that make any move.
func (b *Bundle) used(w int) uint64 {
	return b.moving[puzzle.Down][w] | b.moving[puzzle.Left][w] | b.moving[puzzle.Right][w] | b.moving[puzzle.Up][w]
}

// move loads each lane's state, and makes its move with the whole cascade.
func (b *Bundle) move(states []uint64) {
	k := b.kernel
	l := b.layout
	for w := range l.words {
		clear(b.row(w)[len(b.Links):])
	}
	rows, stride := b.Rows()
	k.Gather(rows, stride, states, b.Links, l.words)
	k.Transpose(b.workspace, l.words, b.eighths(), false)

	b.stranded = [2]kernel.Vector{}
	b.active = kernel.Vector{}
	for w := range k.Width {
		b.active[w] = b.used(w)
	}
	// Each pass is a step of the cascade, in the lanes where gems last vanished.
	for first := true; ; first = false {
		for move := range b.moving {
			var some uint64
			for w := range k.Width {
				b.spare[w] = b.moving[move][w] & b.active[w]
				some |= b.spare[w]
			}
			if some != 0 {
				k.Slide(b.workspace, &b.spare, l.corridors[move], first)
			}
		}
		k.Touching(b.workspace, l.pairs, &b.active)
		if first {
			b.vanished = b.active
		}
		if b.active == (kernel.Vector{}) {
			return
		}
	}
}

// LookAhead finds the lanes that the next move cannot clear. Through a whole
// move, cascade and all, each piece stays in its corridor of that axis. So a
// gem can vanish only if another of its colour is in the same corridor or in
// one beside it.
//
//	#######
//	#1  2 #    neither L nor R can clear this:
//	# 2   #    the 1s are two rows apart
//	#   1 #
//	#######
func (b *Bundle) LookAhead() {
	for _, a := range [...]puzzle.Axis{puzzle.Horizontal, puzzle.Vertical} {
		b.kernel.LoneGems(b.workspace, b.layout.corridors[a.Forward()], b.layout.neighboursOn(a), &b.stranded[a], &b.gems)
	}
}

// List writes the numbers of the live lanes, and the moves to try from each. It returns how many there are.
func (b *Bundle) List(lanes *[kernel.MaxLanes]uint16, toTry *[kernel.MaxLanes]puzzle.MoveSet) int {
	n := uint(0)
	width := b.kernel.Width
	for w, chosen := range b.live[:width] {
		moveLow, moveHigh := b.moving[puzzle.Left][w]|b.moving[puzzle.Up][w], b.moving[puzzle.Right][w]|b.moving[puzzle.Up][w]
		for bit := uint(0); bit < 64 && chosen>>bit != 0; bit += 8 {
			// Each of eight lanes gets a byte of facts.
			eight := func(word uint64) uint64 { return bitsToBytes[uint8(word>>bit)] }
			facts := eight(moveLow) | eight(moveHigh)<<1 | eight(b.vanished[w])*puzzle.FactVanished |
				eight(b.stranded[puzzle.Horizontal][w])*puzzle.FactStrandedHorizontally | eight(b.stranded[puzzle.Vertical][w])*puzzle.FactStrandedVertically
			n = listEight(facts, uint(chosen>>bit), uint16(int(bit)*width+w), uint16(width), n, lanes, toTry)
		}
	}
	return int(n)
}

// listEight adds the chosen ones of eight lanes to lists of n, and returns their new length.
// Writing every lane and counting only some needs no branch.
func listEight(facts uint64, chosen uint, lane, apart uint16, n uint, lanes *[kernel.MaxLanes]uint16, toTry *[kernel.MaxLanes]puzzle.MoveSet) uint {
	add := func(k uint) {
		lanes[n%kernel.MaxLanes] = lane
		toTry[n%kernel.MaxLanes] = puzzle.MovesToTry[facts>>(8*k)&31]
		n += chosen >> k & 1
		lane += apart
	}
	add(0)
	add(1)
	add(2)
	add(3)
	add(4)
	add(5)
	add(6)
	add(7)
	return n
}

// bitsToBytes gives each bit of a byte a byte of its own.
var bitsToBytes = func() (table [256]uint64) {
	for i := range table {
		for bit := range 8 {
			table[i] |= uint64(i>>bit&1) << (8 * bit)
		}
	}
	return table
}()

// Unload turns the rows back into states.
func (b *Bundle) Unload() { b.kernel.Transpose(b.workspace, b.layout.words, b.eighths(), true) }

// Hashes returns a hash of each lane of an unloaded bundle.
func (b *Bundle) Hashes() []uint64 {
	b.kernel.Hash(b.workspace, HashKeys[:b.layout.words], b.eighths())
	return b.workspace[kernel.HashesAt*b.kernel.Width:][:b.lanes()]
}

// Store copies some lanes of an unloaded bundle into consecutive states.
func (b *Bundle) Store(states []uint64, lanes []uint16) {
	rows, stride := b.Rows()
	b.kernel.Scatter(states, rows, stride, lanes, b.layout.words)
}

// Rows returns the words of an unloaded bundle. Word w of a lane is at w*stride+lane.
func (b *Bundle) Rows() (rows []uint64, stride int) {
	return b.workspace[kernel.RowsAt*b.kernel.Width:], kernel.RowStride * b.kernel.Width
}

// Hash is the kernels' hash, of a single state.
func Hash(state []uint64) (hash uint64) {
	for w, word := range state {
		word += HashKeys[w]
		hash += (word >> 32) * (word & 0xffffffff)
	}
	return hash
}

// Mix brings a hash down to 32 bits.
func Mix(hash uint64) uint32 { return uint32((hash ^ hash>>29) * 0xd6e8feb86659fd93 >> 32) }

// HashKeys are fixed arbitrary numbers. No result depends on them.
var HashKeys = func() (keys [kernel.MaxWords]uint64) {
	x := uint64(0)
	for i := range keys {
		x = (x ^ x>>31 + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
		keys[i] = x
	}
	return keys
}()
