package explore

import (
	"context"
	"math"

	"github.com/fangems/fangems/engine/internal/puzzle"
)

// A Map is what an exploration found. It lies in the memory of the graph.
type Map struct {
	After    []uint32 // for each link, the position that it leads to
	Distance []uint32 // for each position; None if it is dead
	Dead     int
}

// None is no position, no link and no distance.
const None = math.MaxUint32

// measure turns the graph into a map, by a breadth-first search
// backwards from the cleared positions.
func (e *explorer) measure(ctx context.Context) (Map, error) {
	const perState = 4 + 1 + 4 + 1 + 1
	n := e.graph.Count
	memory, err := e.graph.Scratch(e.budget, perState*n)
	if err != nil {
		return Map{}, err
	}
	for i := range memory {
		memory[i] = None
	}
	x := Map{After: memory[:4*n], Distance: memory[4*n : 5*n]}
	// The links into a position are a list: lastInto has its head, and earlier the rest.
	earlier := memory[5*n : 9*n]
	lastInto := memory[9*n : 10*n]
	queue := memory[10*n : 10*n : 11*n]

	e.connect(x.After)
	for from, to := range x.After {
		earlier[from] = lastInto[to]
		lastInto[to] = uint32(from)
	}
	for state := range n {
		if e.cleared(state) {
			x.Distance[state] = 0
			queue = append(queue, uint32(state))
		}
	}
	for next := 0; next < len(queue); next++ {
		if next%(1<<12) == 0 && e.player.Yield(ctx) != nil {
			return Map{}, ctx.Err()
		}
		to := queue[next]
		for into := lastInto[to]; into != None; into = earlier[into] {
			from := puzzle.Link(into).State()
			if x.Distance[from] == None {
				x.Distance[from] = x.Distance[to] + 1
				queue = append(queue, from)
			}
		}
	}
	x.Dead = n - len(queue)
	return x, nil
}

// connect sets where each link leads.
func (e *explorer) connect(after []uint32) {
	g := e.graph
	for state := 1; state < g.Count; state++ {
		after[g.Parent.Items[state]] = uint32(state)
	}
	for _, edge := range g.Extra.Items[:g.ExtraCount] {
		after[edge.From] = edge.To
	}
	// The rest were not played. A parent is numbered before its children, so its links are set by then.
	for state := range uint32(g.Count) {
		if e.cleared(int(state)) {
			copy(after[puzzle.NewLink(state, 0):], []uint32{state, state, state, state})
			continue
		}
		if state == 0 {
			continue
		}
		arrival := g.Parent.Items[state]
		after[puzzle.NewLink(state, arrival.Move())] = state
		back := puzzle.Opposite(arrival.Move())
		if after[puzzle.NewLink(state, back)] == None {
			after[puzzle.NewLink(state, back)] = after[puzzle.NewLink(arrival.State(), back)]
		}
	}
}
