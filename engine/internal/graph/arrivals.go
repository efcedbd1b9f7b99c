package graph

import (
	"github.com/fangems/fangems/engine/internal/bundle"
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/memory"
	"github.com/fangems/fangems/engine/internal/puzzle"
	"github.com/fangems/fangems/engine/internal/search"
)

// arrivals are the lanes of a bundle on their way into the graph.
type arrivals struct {
	lanes  [kernel.MaxLanes]uint16
	toTry  [kernel.MaxLanes]puzzle.MoveSet
	hashes [kernel.MaxLanes]uint32

	// These list arrivals by their places above.
	fresh    [kernel.MaxLanes]uint16 // the new states, in the order of their numbers
	collided [kernel.MaxLanes]uint16 // those whose home cells were taken

	freshLanes [kernel.MaxLanes]uint16
}

// Insert adds the live lanes of a bundle to the layer that is being filled.
func (g *Graph) Insert(budget *memory.Account, b *bundle.Bundle) error {
	if err := g.reserve(budget, len(b.Links)); err != nil {
		return err
	}
	layer := g.Layers[len(g.Layers)-1].State
	a := &g.arrivals
	b.Unload()
	hashes := b.Hashes()
	n := b.List(&a.lanes, &a.toTry)
	for i, lane := range a.lanes[:n] {
		a.hashes[i] = bundle.Mix(hashes[lane])
	}
	fresh := g.takeHomeCells(n)
	fresh = g.probe(b, a.collided[:n-fresh], fresh, layer)

	parent := g.Parent.Items[g.Count:][:fresh]
	toTry := g.ToTry.Items[g.Count:][:fresh]
	stored := g.hashes.Items[g.Count:][:fresh]
	links := b.Links
	for k, i := range a.fresh[:fresh] {
		lane := a.lanes[i%kernel.MaxLanes]
		a.freshLanes[k] = lane
		parent[k] = links[lane]
		toTry[k] = a.toTry[i%kernel.MaxLanes]
		stored[k] = a.hashes[i%kernel.MaxLanes]
	}
	b.Store(g.States.Items[g.Count*g.Words:], a.freshLanes[:fresh])
	g.Count += fresh
	return nil
}

// takeHomeCells enters in the table each of n arrivals whose home cell is empty,
// which shows that it is new, and returns how many those are. Nothing branches on
// a cell, so nothing is mispredicted and the cache misses overlap.
func (g *Graph) takeHomeCells(n int) (fresh int) {
	a := &g.arrivals
	table := g.table.Items
	size := uint(g.tableBits) & 31
	number := uint32(g.Count + 1)
	for i, hash := range a.hashes[:n] {
		turned := uint64(hash) << size
		cell := &table[turned>>32]
		empty := kernel.OneIf(*cell == 0)
		*cell |= (uint32(turned) + number + uint32(fresh)) & -uint32(empty)
		a.fresh[uint(fresh)%kernel.MaxLanes] = uint16(i)
		a.collided[uint(i-fresh)%kernel.MaxLanes] = uint16(i)
		fresh += empty
	}
	return fresh
}

// probe finds each of some arrivals in the table, or enters it. It returns the new number of fresh states.
func (g *Graph) probe(b *bundle.Bundle, some []uint16, fresh, layer int) int {
	a := &g.arrivals
	table := g.table.Items[:1<<g.tableBits]
	size := uint(g.tableBits) & 31
	for _, i := range some {
		turned := uint64(a.hashes[i%kernel.MaxLanes]) << size
		for cell := int(turned >> 32); ; cell = (cell + 1) & (len(table) - 1) {
			entry := table[cell]
			if entry == 0 {
				table[cell] = uint32(turned) + uint32(g.Count+fresh+1)
				a.fresh[uint(fresh)%kernel.MaxLanes] = i
				fresh++
				break
			}
			// The other bits cancel out only if the rest of the hash is equal.
			state := int(entry^uint32(turned)) - 1
			if uint(state) < uint(len(table)-1) && g.merge(b, i%kernel.MaxLanes, state, layer) {
				break
			}
		}
	}
	return fresh
}

// merge compares every bit of an arrival with a state, since a matching hash is never
// enough. If they are equal it reports true, and records the edge if it leads into the layer.
func (g *Graph) merge(b *bundle.Bundle, i uint16, state, layer int) bool {
	a := &g.arrivals
	lane := a.lanes[i]
	rows, stride := b.Rows()
	at := int(lane)
	differ := uint64(0)
	var toTry *puzzle.MoveSet
	if state < g.Count {
		for _, word := range g.State(state) {
			differ |= word ^ rows[at]
			at += stride
		}
		toTry = &g.ToTry.Items[state]
	} else {
		// The state came in this bundle, and is still in its lane.
		earlier := a.fresh[state-g.Count]
		other := int(a.lanes[earlier])
		for range g.Words {
			differ |= rows[other] ^ rows[at]
			at += stride
			other += stride
		}
		toTry = &a.toTry[earlier]
	}
	if differ == 0 && state >= layer {
		// A move that any edge into the state rules out need not be tried.
		*toTry &= a.toTry[i]
		g.Extra.Items[g.ExtraCount] = search.Edge{From: b.Links[lane], To: uint32(state)}
		g.ExtraCount++
	}
	return differ == 0
}
