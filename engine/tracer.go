package engine

// A tracer reads the answers out of a finished search.
type tracer struct {
	edges []edge // those on a shortest path, from the last layer back to the first
	ends  []int  // where each layer's edges end
	moves []byte
}

// answers marks backwards every edge that lies on a shortest path, and then
// walks forwards once for each orientation, taking the move that comes first
// in the alphabet once it is turned.
func (t *tracer) answers(s *search) Result {
	t.markPaths(s)
	depth := len(t.ends) - 1
	t.moves = t.moves[:0]
	for _, turned := range turnedMoves {
		state := uint32(0)
		for back := depth; back > 0; back-- {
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
	}
	result := Result{Outcome: Solved, Depth: depth}
	all := string(t.moves)
	for o := range result.Moves {
		result.Moves[o] = all[o*depth:][:depth]
	}
	return result
}

func (t *tracer) markPaths(s *search) {
	// The search is over, so a state's moves to try can be overwritten with a
	// mark. Only the start, which is on every path, has this value already.
	const marked = everyMove
	g := &s.graph
	t.edges = t.edges[:0]
	t.ends = append(t.ends[:0], 0)
	for _, goal := range s.goals {
		t.edges = append(t.edges, edge{from: goal})
	}
	for depth := len(s.layers) - 2; ; depth-- {
		onward := t.edges[t.ends[len(t.ends)-1]:]
		t.ends = append(t.ends, len(t.edges))
		if depth == 0 {
			return
		}
		for _, e := range onward {
			if state := e.from.state(); g.toTry.items[state] != marked {
				g.toTry.items[state] = marked
				t.edges = append(t.edges, edge{from: g.parent.items[state], to: state})
			}
		}
		for _, e := range g.extra.items[s.layers[depth].extra:s.layers[depth+1].extra] {
			if g.toTry.items[e.to] == marked {
				t.edges = append(t.edges, e)
			}
		}
	}
}
