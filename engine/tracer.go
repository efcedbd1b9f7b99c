package engine

// paths are the edges from each layer of a finished search to the next.
type paths struct {
	parent []link
	extra  []edge
	layers []layer   // the last holds no state of a solution
	marks  []moveSet // the moves to try, which are no longer needed
}

// A tail is the end of a shortest solution: the moves that clear the board from
// a state of the last whole layer.
type tail struct {
	state uint32
	moves uint32 // two bits each, with the last move lowest
}

// turned returns the tail's n moves in another orientation. They compare as their letters do.
func (t tail) turned(o, n int) uint32 {
	var moves uint32
	for i := range n {
		letter := turnedMoves[o][t.moves>>(2*i)&3]
		moves |= uint32(moveCodes[letter]-1) << (2 * i)
	}
	return moves
}

// A tracer reads the answers out of a finished search.
type tracer struct {
	tails []tail
	edges []edge // those on a shortest path, from the last layer back to the first
	ends  []int  // where each layer's edges end
	moves []byte
}

// goalTails returns the tails of one move.
func (t *tracer) goalTails(goals []link) []tail {
	t.tails = t.tails[:0]
	for _, goal := range goals {
		t.tails = append(t.tails, tail{state: goal.state(), moves: uint32(goal.move())})
	}
	return t.tails
}

// answers marks backwards every edge that lies on a shortest path. It then walks
// forwards once for each of the first few orientations, taking the move that
// comes first in the alphabet once it is turned.
func (t *tracer) answers(p paths, tails []tail, depth, orientations int) Result {
	t.markPaths(p, tails)
	t.moves = t.moves[:0]
	for o := range orientations {
		state := t.walk(turnedMoves[o])
		n := (o+1)*depth - len(t.moves)
		first := ^uint32(0)
		for _, tail := range tails {
			if tail.state == state {
				first = min(first, tail.turned(o, n))
			}
		}
		for i := n - 1; i >= 0; i-- {
			t.moves = append(t.moves, directions[first>>(2*i)&3])
		}
	}
	result := Result{Outcome: Solved, Depth: depth}
	all := string(t.moves)
	for o := range orientations {
		result.Moves[o] = all[o*depth:][:depth]
	}
	return result
}

// walk follows the marked edges from the start, and returns the state where they end.
func (t *tracer) walk(turned string) (state uint32) {
	for back := len(t.ends) - 1; back > 0; back-- {
		first := byte(0xff)
		next := uint32(0)
		for _, e := range t.edges[t.ends[back-1]:t.ends[back]] {
			move := turned[e.from.move()]
			if e.from.state() == state && move < first {
				first = move
				next = e.to
			}
		}
		t.moves = append(t.moves, first)
		state = next
	}
	return state
}

func (t *tracer) markPaths(p paths, tails []tail) {
	// Only the start, which is on every path, has this value already.
	const marked = everyMove
	mark := func(state uint32) {
		if p.marks[state] != marked {
			p.marks[state] = marked
			t.edges = append(t.edges, edge{from: p.parent[state], to: state})
		}
	}
	t.edges = t.edges[:0]
	t.ends = append(t.ends[:0], 0)
	for _, tail := range tails {
		mark(tail.state)
	}
	for depth := len(p.layers) - 2; depth > 0; depth-- {
		for _, e := range p.extra[p.layers[depth].extra:p.layers[depth+1].extra] {
			if p.marks[e.to] == marked {
				t.edges = append(t.edges, e)
			}
		}
		inward := t.edges[t.ends[len(t.ends)-1]:]
		t.ends = append(t.ends, len(t.edges))
		for _, e := range inward {
			mark(e.from.state())
		}
	}
}
