package search

import "github.com/fangems/fangems/engine/internal/puzzle"

// Paths are the edges from each layer of a finished search to the next.
type Paths struct {
	Parent []puzzle.Link    // the edge that found each state
	Extra  []Edge           // the other edges, in order of layer
	Layers []Layer          // the last holds no state of a solution
	Marks  []puzzle.MoveSet // the moves to try, which the tracer overwrites
}

// A Layer is the states at one distance from the start. It runs from its first
// state, and its first extra edge, to those of the next.
type Layer struct{ State, Extra int }

// An Edge leads from a state by a move to a state of the next layer.
type Edge struct {
	From puzzle.Link
	To   uint32
}

// A Tail is the end of a solution: the moves that clear the board from a state of the last whole layer.
type Tail struct {
	State uint32
	Moves uint64 // two bits each, with the last move lowest
}

// LongestTail is the most moves that a tail holds.
const LongestTail = 32

// Turned returns the tail's n moves in another orientation. They compare as their letters do.
func (t Tail) Turned(o, n int) uint64 {
	var moves uint64
	for i := range n {
		letter := puzzle.Turned[o][t.Moves>>(2*i)&3]
		moves |= uint64(puzzle.MoveCodes[letter]-1) << (2 * i)
	}
	return moves
}

// A Tracer reads the answers out of a finished search.
type Tracer struct {
	tails []Tail
	edges []Edge // those on a shortest path, from the last layer back to the first
	ends  []int  // where each layer's edges end
	moves []byte
}

// Goals is [Tracer.Answers] for the moves that clear the board from the last whole layer.
func (t *Tracer) Goals(p Paths, goals []puzzle.Link, orientations int) Result {
	t.tails = t.tails[:0]
	for _, goal := range goals {
		t.tails = append(t.tails, Tail{State: goal.State(), Moves: uint64(goal.Move())})
	}
	return t.Answers(p, t.tails, len(p.Layers)-1, orientations)
}

// Answers marks backwards every edge that lies on a shortest path. It then walks
// forwards once for each of the first few orientations, taking the move that
// comes first in the alphabet once it is turned.
func (t *Tracer) Answers(p Paths, tails []Tail, depth, orientations int) Result {
	t.markPaths(p, tails)
	t.moves = t.moves[:0]
	for o := range orientations {
		state := t.walk(puzzle.Turned[o])
		n := (o+1)*depth - len(t.moves)
		first := ^uint64(0)
		for _, tail := range tails {
			if tail.State == state {
				first = min(first, tail.Turned(o, n))
			}
		}
		for i := n - 1; i >= 0; i-- {
			t.moves = append(t.moves, puzzle.Letters[first>>(2*i)&3])
		}
	}
	return Result{Outcome: Solved, Depth: depth, Moves: string(t.moves)}
}

// walk follows the marked edges from the start, and returns the state where they end.
func (t *Tracer) walk(turned string) (state uint32) {
	for back := len(t.ends) - 1; back > 0; back-- {
		first := byte(0xff)
		next := uint32(0)
		for _, e := range t.edges[t.ends[back-1]:t.ends[back]] {
			move := turned[e.From.Move()]
			if e.From.State() == state && move < first {
				first = move
				next = e.To
			}
		}
		t.moves = append(t.moves, first)
		state = next
	}
	return state
}

func (t *Tracer) markPaths(p Paths, tails []Tail) {
	// Only the start, which is on every path, has this value already.
	const marked = puzzle.EveryMove
	mark := func(state uint32) {
		if p.Marks[state] != marked {
			p.Marks[state] = marked
			t.edges = append(t.edges, Edge{From: p.Parent[state], To: state})
		}
	}
	t.edges = t.edges[:0]
	t.ends = append(t.ends[:0], 0)
	for _, tail := range tails {
		mark(tail.State)
	}
	for depth := len(p.Layers) - 2; depth > 0; depth-- {
		for _, e := range p.Extra[p.Layers[depth].Extra:p.Layers[depth+1].Extra] {
			if p.Marks[e.To] == marked {
				t.edges = append(t.edges, e)
			}
		}
		inward := t.edges[t.ends[len(t.ends)-1]:]
		t.ends = append(t.ends, len(t.edges))
		for _, e := range inward {
			mark(e.From.State())
		}
	}
}
