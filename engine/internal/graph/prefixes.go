package graph

import (
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/memory"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// A Prefix is the first few moves of the alphabetically first path to a state,
// two bits each. Among the states of one layer, prefixes compare as those moves do.
//
// A search for the board's own answer wants only the first shortest solution. Once
// it knows some solution, a state with a later prefix matters only if it leads
// to a shorter one, and so is searched a move less deep.
type Prefix = uint16

// The length of a prefix, and the one that comes after all others.
const (
	PrefixMoves = 6
	LastPrefix  = 1<<(2*PrefixMoves) - 1
)

// Prefixes gives one to each state of the whole layers. A search for all the
// orientations needs every solution, so there all states have the same one.
func (g *Graph) Prefixes(budget *memory.Account, orientations int) ([]Prefix, error) {
	_, states := g.Layer(g.Depth())
	if !g.prefixes.Reserve(budget, states) {
		return nil, memory.ErrMemory
	}
	prefixes := g.prefixes.Items[:states]
	if orientations > 1 {
		clear(prefixes)
		return prefixes, nil
	}
	prefixes[0] = 0
	for depth := 1; depth <= g.Depth(); depth++ {
		shift := 2 * kernel.OneIf(depth <= PrefixMoves)
		after := func(step puzzle.Link) Prefix { return prefixes[step.State()]<<shift | Prefix(step.Move()&(1<<shift-1)) }
		this, next := g.Layers[depth], g.Layers[depth+1]
		for state := this.State; state < next.State; state++ {
			prefixes[state] = after(g.Parent.Items[state])
		}
		for _, e := range g.Extra.Items[this.Extra:next.Extra] {
			prefixes[e.To] = min(prefixes[e.To], after(e.From))
		}
	}
	return prefixes, nil
}
