package engine

import "math/bits"

// A graph holds the states found so far, numbered in order of discovery, and
// every edge from one layer to the next. Nothing in it is a pointer, and its
// memory is reused from board to board.
type graph struct {
	words      int // to a state
	count      int
	states     arena[uint64]
	parent     arena[link]    // the edge that found each state
	toTry      arena[moveSet] // the moves to try from each state
	extra      arena[edge]    // the other edges into states, in order of layer
	extraCount int            // how many of those there are

	// table is an open-addressed set of the states. The top tableBits of a hash are its
	// home slot. An entry is the rest of the hash, and then the state's number plus one.
	table     arena[uint32]
	tableBits int
	hashes    arena[uint32] // of each state

	arrivals arrivals // scratch for insert
}

// An edge leads from a state by a move to a state of the next layer.
type edge struct {
	from link
	to   uint32
}

const (
	firstTableBits = 11
	// Up to here the table grows fourfold and is at most a quarter full, since
	// rehashing and collisions cost more than the memory saved.
	smallTableBits = 17
)

// reset leaves only state 0, the start.
func (g *graph) reset(budget *account, start []uint64) error {
	g.words = len(start)
	g.count = 0
	g.extraCount = 0
	g.tableBits = 0
	if err := g.reserve(budget, 1); err != nil {
		return err
	}
	copy(g.states.items, start)
	g.toTry.items[0] = everyMove
	g.count = 1
	g.hashes.items[0] = hash32(hashState(start))
	g.fillTable()
	return nil
}

// reserve makes room for n more states and edges.
func (g *graph) reserve(budget *account, n int) error {
	total := g.count + n
	if total > maxStates {
		return ErrMemory
	}
	reserved := g.states.reserve(budget, total*g.words) &&
		g.parent.reserve(budget, total) &&
		g.toTry.reserve(budget, total) &&
		g.hashes.reserve(budget, total) &&
		g.extra.reserve(budget, g.extraCount+n)
	if !reserved {
		return ErrMemory
	}
	growth := 1 + oneIf(g.tableBits < smallTableBits) // in bits
	slots := total << growth
	if slots <= 1<<g.tableBits {
		return nil
	}
	return g.growTable(budget, max(bits.Len(uint(slots-1)), g.tableBits+growth, firstTableBits))
}

func (g *graph) growTable(budget *account, size int) error {
	if !g.table.reserve(budget, 1<<size) {
		return ErrMemory
	}
	g.tableBits = size
	clear(g.table.items[:1<<size])
	g.fillTable()
	return nil
}

// fillTable enters every state in an empty table.
func (g *graph) fillTable() {
	table := g.table.items[:1<<g.tableBits]
	size := uint(g.tableBits) & 31
	for state, hash := range g.hashes.items[:g.count] {
		slot := int(hash >> (-size & 31))
		for table[slot] != 0 {
			slot = (slot + 1) & (len(table) - 1)
		}
		table[slot] = hash<<size | uint32(state+1)
	}
}

// hashState is the kernels' hash, of a single state.
func hashState(state []uint64) (hash uint64) {
	for w, word := range state {
		word += hashKeys[w]
		hash += (word >> 32) * (word & 0xffffffff)
	}
	return hash
}

// hash32 mixes a hash down to 32 bits.
func hash32(hash uint64) uint32 { return uint32((hash ^ hash>>29) * 0xd6e8feb86659fd93 >> 32) }

func (g *graph) release(budget *account) {
	g.states.release(budget)
	g.parent.release(budget)
	g.toTry.release(budget)
	g.extra.release(budget)
	g.table.release(budget)
	g.hashes.release(budget)
}
