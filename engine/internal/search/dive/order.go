package dive

import (
	"github.com/fangems/fangems/engine/internal/graph"
	"github.com/fangems/fangems/engine/internal/memory"
)

// An order sorts the roots of a dive. Each list that it makes lasts until the next.
type order struct {
	difficulties memory.Arena[uint16]
	sorted       memory.Arena[uint32]
}

// reserve makes room to sort so many states. It reports false if the budget cannot pay.
func (o *order) reserve(budget *memory.Account, n int) bool {
	return o.difficulties.Reserve(budget, n) && o.sorted.Reserve(budget, n)
}

// byDifficulty lists the states from first up to end, the easiest first.
func (o *order) byDifficulty(g *graph.Graph, first, end int) []uint32 {
	difficulties := o.difficulties.Items[:end-first]
	for i := range difficulties {
		difficulties[i] = difficulty(g.State(first + i))
	}
	return o.sort(first, difficulties)
}

// sort is a counting sort of consecutive states, by keys that are no more than the last prefix.
func (o *order) sort(first int, keys []uint16) []uint32 {
	var next [graph.LastPrefix + 2]uint32 // the place of the next state with each key
	for _, key := range keys {
		next[key+1]++
	}
	place := uint32(0)
	for key, n := range &next {
		place += n
		next[key] = place
	}
	sorted := o.sorted.Items[:len(keys)]
	for i, key := range keys {
		sorted[next[key]] = uint32(first + i)
		next[key]++
	}
	return sorted
}

func (o *order) release(budget *memory.Account) {
	o.difficulties.Release(budget)
	o.sorted.Release(budget)
}
