package engine

import (
	"cmp"
	"math/bits"
)

// A link is a state's number and a move from it.
type link uint32

// maxStates keeps a state's number within a link.
const maxStates = 1<<30 - 1

func newLink(state uint32, move int) link { return link(state<<2 | uint32(move)) }
func (l link) state() uint32              { return uint32(l >> 2) }
func (l link) move() int                  { return int(l & 3) }

// A bundle plays one move in each of its lanes, all at once. Lanes may make
// different moves, but a bundle of a single move is the cheapest.
type bundle struct {
	kernel    *kernel // the one in use
	layout    layout
	workspace *workspace

	widest     *kernel                  // the solver's
	workspaces [maxWidth + 1]*workspace // by the kernel's width; made on first use

	links  []link    // what each lane plays
	moving [4]vector // the lanes of each move

	// What play found.
	vanished vector    // some gem vanished
	gems     vector    // some gem is left
	cleared  vector    // no gem is left
	live     vector    // gems are left, and none is alone of its colour in its room
	stranded [2]vector // no one move along the axis can clear the board

	active, spare vector // scratch, kept here so that it does not escape to the heap
}

// start readies the bundle for a board's first few states.
func (b *bundle) start(board Board) { b.use(cmp.Or(b.widest.forFew, b.widest), board) }

// widen changes to the widest kernel. A stored state is the same in every kernel.
func (b *bundle) widen() {
	if b.kernel != b.widest {
		b.use(b.widest, b.layout.board)
	}
}

func (b *bundle) use(k *kernel, board Board) {
	if b.workspaces[k.width] == nil {
		b.workspaces[k.width] = new(workspace)
	}
	b.kernel = k
	b.workspace = b.workspaces[k.width]
	b.layout.reset(board, k.width)
}

func (b *bundle) lanes() int { return 64 * b.kernel.width }

// lane is the number of the lowest lane in some bits from word w of a vector.
func (b *bundle) lane(w int, some uint64) int { return bits.TrailingZeros64(some)*b.kernel.width + w }

// eighths is how many eighths of the lanes are in use, rounded up.
func (b *bundle) eighths() int {
	return (len(b.links)-1)>>bits.TrailingZeros(uint(8*b.kernel.width)) + 1
}

// row returns word w of every lane.
func (b *bundle) row(w int) []uint64 {
	return b.workspace[(rowsAt+w*rowStride)*b.kernel.width:][:b.lanes()]
}

func (b *bundle) reset() {
	b.links = b.links[:0]
	b.moving = [4]vector{}
}

// add gives lanes to as many links as fit, all of one move, and returns the rest.
func (b *bundle) add(links []link) []link {
	first := len(b.links)
	n := min(len(links), b.lanes()-len(b.links))
	b.links = append(b.links, links[:n]...)
	width := b.kernel.width
	moving := &b.moving[links[0].move()]
	shift := bits.TrailingZeros(uint(width))
	for w := range width {
		// The new lanes are these bits of word w.
		from, to := (first+width-1-w)>>shift, (first+n+width-1-w)>>shift
		moving[w] |= (uint64(1)<<to - 1) &^ (uint64(1)<<from - 1)
	}
	return links[n:]
}

// play makes each lane's move, and sets vanished, cleared and live. The rows are left transposed.
func (b *bundle) play(states []uint64) {
	b.move(states)
	// No piece leaves its room, so a gem that is alone of its colour there can never vanish.
	hopeless := &b.active
	b.kernel.loneGems(b.workspace, b.layout.rooms, b.layout.noNeighbours, hopeless, &b.gems)
	for w := range b.kernel.width {
		b.live[w] = b.gems[w] &^ hopeless[w]
		b.cleared[w] = b.used(w) &^ b.gems[w]
	}
}

// playNextToLast is play and lookAhead, and leaves live only the lanes that one more move
// may clear. The rooms need no look, since a gem that is alone in one is stranded too.
func (b *bundle) playNextToLast(states []uint64) {
	b.move(states)
	b.lookAhead()
	for w := range b.kernel.width {
		b.live[w] = b.gems[w] &^ (b.stranded[horizontal][w] & b.stranded[vertical][w])
		b.cleared[w] = b.used(w) &^ b.gems[w]
	}
}

// used is word w of the lanes that make any move.
func (b *bundle) used(w int) uint64 {
	return b.moving[down][w] | b.moving[left][w] | b.moving[right][w] | b.moving[up][w]
}

// move loads each lane's state, and makes its move with the whole cascade.
func (b *bundle) move(states []uint64) {
	k := b.kernel
	l := &b.layout
	for w := range l.words {
		clear(b.row(w)[len(b.links):])
	}
	k.gather(b.workspace[rowsAt*k.width:], rowStride*k.width, states, b.links, l.words)
	k.transpose(b.workspace, l.words, b.eighths(), false)

	b.stranded = [2]vector{}
	b.active = vector{}
	for w := range k.width {
		b.active[w] = b.used(w)
	}
	// Each pass is a step of the cascade, in the lanes where gems last vanished.
	for first := true; ; first = false {
		for move := range b.moving {
			var some uint64
			for w := range k.width {
				b.spare[w] = b.moving[move][w] & b.active[w]
				some |= b.spare[w]
			}
			if some != 0 {
				k.slide(b.workspace, &b.spare, l.corridors[move], first)
			}
		}
		k.touching(b.workspace, l.pairs, &b.active)
		if first {
			b.vanished = b.active
		}
		if b.active == (vector{}) {
			return
		}
	}
}

// lookAhead finds the lanes that the next move cannot clear. Through a whole
// move, cascade and all, each piece stays in its corridor of that axis. So a
// gem can vanish only if another of its colour is in the same corridor or in
// one beside it.
//
//	#######
//	#1  2 #    neither L nor R can clear this:
//	# 2   #    the 1s are two rows apart
//	#   1 #
//	#######
func (b *bundle) lookAhead() {
	for _, a := range [...]axis{horizontal, vertical} {
		b.kernel.loneGems(b.workspace, b.layout.corridors[a.forward()], b.layout.neighboursOn(a), &b.stranded[a], &b.gems)
	}
}

// list writes the numbers of some lanes, and the moves to try from each. It returns how many there are.
func (b *bundle) list(some *vector, lanes *[maxLanes]uint16, toTry *[maxLanes]moveSet) int {
	n := uint(0)
	width := b.kernel.width
	for w, chosen := range some[:width] {
		moveLow, moveHigh := b.moving[left][w]|b.moving[up][w], b.moving[right][w]|b.moving[up][w]
		for bit := uint(0); bit < 64 && chosen>>bit != 0; bit += 8 {
			// Each of eight lanes gets a byte of facts.
			eight := func(word uint64) uint64 { return bitsToBytes[uint8(word>>bit)] }
			facts := eight(moveLow) | eight(moveHigh)<<1 | eight(b.vanished[w])*factVanished |
				eight(b.stranded[horizontal][w])*factStrandedHorizontally | eight(b.stranded[vertical][w])*factStrandedVertically
			n = listEight(facts, uint(chosen>>bit), uint16(int(bit)*width+w), uint16(width), n, lanes, toTry)
		}
	}
	return int(n)
}

// listEight adds the chosen ones of eight lanes to lists of n, and returns their new length.
// Writing every lane and counting only some needs no branch.
func listEight(facts uint64, chosen uint, lane, apart uint16, n uint, lanes *[maxLanes]uint16, toTry *[maxLanes]moveSet) uint {
	add := func(k uint) {
		lanes[n%maxLanes] = lane
		toTry[n%maxLanes] = movesToTry[facts>>(8*k)&31]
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

// unload turns the rows back into states.
func (b *bundle) unload() { b.kernel.transpose(b.workspace, b.layout.words, b.eighths(), true) }

// hashes returns a hash of each lane of an unloaded bundle.
func (b *bundle) hashes() []uint64 {
	b.kernel.hash(b.workspace, hashKeys[:b.layout.words], b.eighths())
	return b.workspace[hashesAt*b.kernel.width:][:b.lanes()]
}

// store copies some lanes of an unloaded bundle into consecutive states.
func (b *bundle) store(states []uint64, lanes []uint16) {
	width := b.kernel.width
	b.kernel.scatter(states, b.workspace[rowsAt*width:], rowStride*width, lanes, b.layout.words)
}

// hashKeys are fixed arbitrary numbers. No result depends on them.
var hashKeys = func() (keys [maxWords]uint64) {
	x := uint64(0)
	for i := range keys {
		x = (x ^ x>>31 + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
		keys[i] = x
	}
	return keys
}()
