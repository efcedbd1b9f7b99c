// Package graph stores the states that a search has found, and the edges between them.
package graph

import (
	"math/bits"

	"github.com/fangems/fangems/engine/internal/bundle"
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/memory"
	"github.com/fangems/fangems/engine/internal/puzzle"
	"github.com/fangems/fangems/engine/internal/search"
)

// A Graph holds the states found so far, numbered in order of discovery, and
// every edge from one layer to the next. Nothing in it is a pointer, and its
// memory is reused from board to board.
type Graph struct {
	Words      int // to a state
	Count      int
	States     memory.Arena[uint64]
	Parent     memory.Arena[puzzle.Link]    // the edge that found each state
	ToTry      memory.Arena[puzzle.MoveSet] // the moves to try from each state
	Extra      memory.Arena[search.Edge]    // the other edges into states, in order of layer
	ExtraCount int                          // how many of those there are
	// Layers are the states at each distance from the start. The last is being filled.
	Layers []search.Layer

	// table is an open-addressed set of the states. The top tableBits of a hash are its
	// home cell. An entry is the rest of the hash, and then the state's number plus one.
	table     memory.Arena[uint32]
	tableBits int
	hashes    memory.Arena[uint32] // of each state

	prefixes memory.Arena[Prefix]
	arrivals arrivals // scratch for insert
}

const (
	firstTableBits = 13
	// Up to here the table grows fourfold and is at most a quarter full, since
	// rehashing and collisions cost more than the memory saved.
	smallTableBits = 17
)

// Reset leaves only state 0, the start.
func (g *Graph) Reset(budget *memory.Account, start []uint64) error {
	g.Words = len(start)
	g.Count = 0
	g.ExtraCount = 0
	g.tableBits = 0
	g.Layers = append(g.Layers[:0], search.Layer{})
	if err := g.reserve(budget, 1); err != nil {
		return err
	}
	copy(g.States.Items, start)
	g.ToTry.Items[0] = puzzle.EveryMove
	g.Count = 1
	g.hashes.Items[0] = bundle.Mix(bundle.Hash(start))
	g.fillTable()
	return nil
}

// reserve makes room for n more states and edges.
func (g *Graph) reserve(budget *memory.Account, n int) error {
	total := g.Count + n
	if total > puzzle.MaxStates {
		return memory.ErrMemory
	}
	reserved := g.States.Reserve(budget, total*g.Words) &&
		g.Parent.Reserve(budget, total) &&
		g.ToTry.Reserve(budget, total) &&
		g.hashes.Reserve(budget, total) &&
		g.Extra.Reserve(budget, g.ExtraCount+n)
	if !reserved {
		return memory.ErrMemory
	}
	growth := 1 + kernel.OneIf(g.tableBits < smallTableBits) // in bits
	cells := total << growth
	if cells <= 1<<g.tableBits {
		return nil
	}
	return g.growTable(budget, max(bits.Len(uint(cells-1)), g.tableBits+growth, firstTableBits))
}

func (g *Graph) growTable(budget *memory.Account, size int) error {
	if !g.table.Reserve(budget, 1<<size) {
		return memory.ErrMemory
	}
	g.tableBits = size
	clear(g.table.Items[:1<<size])
	g.fillTable()
	return nil
}

// fillTable enters every state in an empty table.
func (g *Graph) fillTable() {
	table := g.table.Items[:1<<g.tableBits]
	size := uint(g.tableBits) & 31
	for state, hash := range g.hashes.Items[:g.Count] {
		cell := int(hash >> (-size & 31))
		for table[cell] != 0 {
			cell = (cell + 1) & (len(table) - 1)
		}
		table[cell] = hash<<size | uint32(state+1)
	}
}

// StartLayer closes the layer that was being filled.
func (g *Graph) StartLayer() {
	g.Layers = append(g.Layers, search.Layer{State: g.Count, Extra: g.ExtraCount})
}

// Depth is the distance of the last whole layer from the start.
func (g *Graph) Depth() int { return len(g.Layers) - 2 }

// Layer returns the number of a whole layer's first state, and that of the next layer's.
func (g *Graph) Layer(depth int) (first, end int) {
	return g.Layers[depth].State, g.Layers[depth+1].State
}

// State returns the words of a state.
func (g *Graph) State(number int) []uint64 { return g.States.Items[number*g.Words:][:g.Words] }

// Paths lends the edges to a tracer, which ends the search.
func (g *Graph) Paths() search.Paths {
	return search.Paths{Parent: g.Parent.Items, Marks: g.ToTry.Items, Extra: g.Extra.Items, Layers: g.Layers}
}

// Scratch ends the graph's growth, and lends the memory of its table for n numbers.
func (g *Graph) Scratch(budget *memory.Account, n int) ([]uint32, error) {
	if !g.table.Reserve(budget, n) {
		return nil, memory.ErrMemory
	}
	return g.table.Items[:n], nil
}

// Freeze ends the graph's growth, and gives back the memory that only that needs.
func (g *Graph) Freeze(budget *memory.Account) {
	g.table.Release(budget)
	g.hashes.Release(budget)
}

// Release gives all of the graph's memory back.
func (g *Graph) Release(budget *memory.Account) {
	g.States.Release(budget)
	g.Parent.Release(budget)
	g.ToTry.Release(budget)
	g.Extra.Release(budget)
	g.Freeze(budget)
	g.prefixes.Release(budget)
}
