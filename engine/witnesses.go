package engine

import (
	"slices"
	"sync/atomic"
)

// witnesses show that a dive which finds no solution has missed no proof that
// there is none at all. A dive cannot tell when it has run out of new states.
// But a breadth-first search proves no board unsolvable either if its layer two
// moves short of the limit is wide, since it then drops states.
//
// The witnesses are the states that the beams reach at that depth, known by their hashes. Each is
// struck off if a state with its hash turns up at a lesser depth, so those left
// at the end are different states of that layer. Equal hashes can only lose a witness.
type witnesses struct {
	depth  int
	hashes [1 << witnessBits]atomic.Uint32 // each at the slot of its top bits; 0 for none
}

const witnessBits = 13

// call takes some states at the witnesses' depth.
func (w *witnesses) call(states []uint64, words int) {
	for state := range slices.Chunk(states, words) {
		hash := hash32(hashState(state))
		w.hashes[hash>>(32-witnessBits)].Store(hash)
	}
}

func (w *witnesses) strike(hash uint32) {
	if slot := &w.hashes[hash>>(32-witnessBits)]; slot.Load() == hash {
		slot.Store(0)
	}
}

func (w *witnesses) strikeStored(g *graph) {
	for _, hash := range g.hashes.items[:g.count] {
		w.strike(hash)
	}
}

func (w *witnesses) strikeLanes(hashes []uint64, lanes []uint16) {
	for _, lane := range lanes {
		w.strike(hash32(hashes[lane]))
	}
}

func (w *witnesses) left() (n int) {
	for i := range w.hashes {
		n += oneIf(w.hashes[i].Load() != 0)
	}
	return n
}
