package dive

import (
	"slices"
	"sync/atomic"

	"github.com/fangems/fangems/engine/internal/bundle"
	"github.com/fangems/fangems/engine/internal/graph"
	"github.com/fangems/fangems/engine/internal/kernel"
)

// A sample shows that a dive which finds no solution has missed no proof that
// there is none at all. A dive cannot tell when it has run out of new states.
// But a breadth-first search proves no board unsolvable either if its layer two
// moves short of the limit is wide, since it then drops states.
//
// The sample is the states that the beams reach at that depth, known by their hashes. Each
// is removed if a state with its hash turns up at a lesser depth, so those left at
// the end are different states of that layer. Equal hashes can only make it smaller.
type sample struct {
	depth  int
	hashes [1 << sampleBits]atomic.Uint32 // each at the index of its top bits; 0 for none
}

const sampleBits = 13

// add takes some states at the sample's depth.
func (s *sample) add(states []uint64, words int) {
	for state := range slices.Chunk(states, words) {
		hash := bundle.Mix(bundle.Hash(state))
		s.hashes[hash>>(32-sampleBits)].Store(hash)
	}
}

func (s *sample) remove(hash uint32) {
	if cell := &s.hashes[hash>>(32-sampleBits)]; cell.Load() == hash {
		cell.Store(0)
	}
}

// removeStored removes the states of a graph's whole layers.
func (s *sample) removeStored(g *graph.Graph) {
	_, end := g.Layer(g.Depth())
	for state := range end {
		s.remove(bundle.Mix(bundle.Hash(g.State(state))))
	}
}

func (s *sample) removeLanes(hashes []uint64, lanes []uint16) {
	for _, lane := range lanes {
		s.remove(bundle.Mix(hashes[lane]))
	}
}

func (s *sample) size() (n int) {
	for i := range s.hashes {
		n += kernel.OneIf(s.hashes[i].Load() != 0)
	}
	return n
}
