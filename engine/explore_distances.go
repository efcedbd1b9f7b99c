package engine

import (
	"context"
	"math"
)

// A Position is what the squares hold between moves, leaving out the rooms that
// hold no gem at the start. An [Exploration] numbers them from 0, which is the start.
type Position uint32

// An Exploration is every position that a board can reach. [Solver.Explore] makes one.
type Exploration struct {
	after    []uint32 // for each link, the position that it leads to
	distance []uint32 // for each position; none if it is dead
	dead     int
}

// none is no position, no link and no distance.
const none = math.MaxUint32

// Positions counts the positions, with the start and the cleared ones.
func (x *Exploration) Positions() int { return len(x.distance) }

// Dead counts the positions that can never be cleared.
func (x *Exploration) Dead() int { return x.dead }

// After returns the positions after D, L, R and U. A cleared position has no
// moves, and stays as it is.
func (x *Exploration) After(p Position) (after [4]Position) {
	for move := range after {
		after[move] = Position(x.after[newLink(uint32(p), move)])
	}
	return after
}

// Distance is the length of a position's shortest solution, if it has one.
func (x *Exploration) Distance(p Position) (moves int, solvable bool) {
	if x.distance[p] == none {
		return 0, false
	}
	return int(x.distance[p]), true
}

// measure turns the graph into an exploration, by a breadth-first search
// backwards from the cleared positions.
func (e *explorer) measure(ctx context.Context) (*Exploration, error) {
	// No more states will come, so the table is free to hold these lists.
	const perState = 4 + 1 + 4 + 1 + 1
	n := e.graph.count
	if !e.graph.table.reserve(e.budget, perState*n) {
		return nil, ErrMemory
	}
	memory := e.graph.table.items[:perState*n]
	for i := range memory {
		memory[i] = none
	}
	x := &Exploration{after: memory[:4*n], distance: memory[4*n : 5*n]}
	// The links into a position are a list: lastInto has its head, and earlier the rest.
	earlier := memory[5*n : 9*n]
	lastInto := memory[9*n : 10*n]
	queue := memory[10*n : 10*n : 11*n]

	e.connect(x.after)
	for from, to := range x.after {
		earlier[from] = lastInto[to]
		lastInto[to] = uint32(from)
	}
	for state := range n {
		if e.cleared(state) {
			x.distance[state] = 0
			queue = append(queue, uint32(state))
		}
	}
	for next := 0; next < len(queue); next++ {
		if next%(1<<16) == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		to := queue[next]
		for into := lastInto[to]; into != none; into = earlier[into] {
			from := link(into).state()
			if x.distance[from] == none {
				x.distance[from] = x.distance[to] + 1
				queue = append(queue, from)
			}
		}
	}
	x.dead = n - len(queue)
	return x, nil
}

// connect sets where each link leads.
func (e *explorer) connect(after []uint32) {
	g := e.graph
	for state := 1; state < g.count; state++ {
		after[g.parent.items[state]] = uint32(state)
	}
	for _, edge := range g.extra.items[:g.extraCount] {
		after[edge.from] = edge.to
	}
	// The rest were not played. A parent is numbered before its children, so its links are set by then.
	for state := range uint32(g.count) {
		if e.cleared(int(state)) {
			copy(after[newLink(state, 0):], []uint32{state, state, state, state})
			continue
		}
		if state == 0 {
			continue
		}
		arrival := g.parent.items[state]
		after[newLink(state, arrival.move())] = state
		back := opposite(arrival.move())
		if after[newLink(state, back)] == none {
			after[newLink(state, back)] = after[newLink(arrival.state(), back)]
		}
	}
}
