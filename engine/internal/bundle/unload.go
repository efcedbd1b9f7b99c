package bundle

import (
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// List writes the numbers of the live lanes, and the moves to try from each. It returns how many there are.
func (b *Bundle) List(lanes *[kernel.MaxLanes]uint16, toTry *[kernel.MaxLanes]puzzle.MoveSet) int {
	n := uint(0)
	width := b.kernel.Width
	for w, chosen := range b.live[:width] {
		moveLow, moveHigh := b.moving[puzzle.Left][w]|b.moving[puzzle.Up][w], b.moving[puzzle.Right][w]|b.moving[puzzle.Up][w]
		for bit := uint(0); bit < 64 && chosen>>bit != 0; bit += 8 {
			if uint8(chosen>>bit) == 0 {
				continue
			}
			// Each of eight lanes gets a byte of facts.
			eight := func(word uint64) uint64 { return bitsToBytes[uint8(word>>bit)] }
			facts := eight(moveLow) | eight(moveHigh)<<1 | eight(b.vanished[w])*puzzle.FactVanished |
				eight(b.stranded[puzzle.Horizontal][w])*puzzle.FactStrandedHorizontally | eight(b.stranded[puzzle.Vertical][w])*puzzle.FactStrandedVertically |
				b.facts*oneInEachByte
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
		toTry[n%kernel.MaxLanes] = puzzle.MovesToTry[facts>>(8*k)&63]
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

const oneInEachByte = 0x0101_0101_0101_0101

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
