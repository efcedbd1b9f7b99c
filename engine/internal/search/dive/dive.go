// Package dive goes on from the last whole layer of a search, depth-first and with
// no table. It plays repeated states again, but where layers grow fast few states
// are repeats, and storing one costs more than playing it. Its memory is small
// and fixed, and its roots can be shared out among cores.
package dive

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/fangems/fangems/engine/internal/bundle"
	"github.com/fangems/fangems/engine/internal/graph"
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/memory"
	"github.com/fangems/fangems/engine/internal/puzzle"
	"github.com/fangems/fangems/engine/internal/search"
)

// Cores lends idle cores, as package engine documents.
type Cores interface {
	Borrow() bool
	Return()
}

// A Search starts dives from a graph, and keeps their memory for the next.
type Search struct {
	Budget   *memory.Account
	Player   *bundle.Player
	Graph    *graph.Graph
	Progress *search.Progress
	Cores    Cores // may be nil

	lead  diver
	order order
}

// Release gives the memory of the dives back.
func (s *Search) Release() {
	s.lead.release(s.Budget)
	s.order.release(s.Budget)
}

// A Dive tries every path within its bound that the breadth-first search would, and
// lowers the bound at each better solution. So it ends with every answer that is wanted.
type Dive struct {
	*Search
	depth    int            // of the roots, which are the last whole layer
	room     int            // for states in each level
	roots    []uint32       // those that no beam has started from, and then those that no diver has claimed
	ruledOut int            // no solution has so many moves or fewer
	prefixes []graph.Prefix // of each state of the graph

	best     atomic.Int64 // the score to match
	sample   sample
	sampling bool // the sample is needed, since the dive may end the search with no solution

	mu    sync.Mutex    // guards roots too
	tails []search.Tail // of the shortest solutions so far
	idle  []*diver      // those of helpers that have left
	err   error         // a helper's
}

// Start readies a dive for the solutions of up to reach moves, and follows its first
// beam. The error is ctx's, or [memory.ErrMemory].
func (s *Search) Start(ctx context.Context, orientations, reach int) (*Dive, error) {
	prefixes, err := s.Graph.Prefixes(s.Budget, orientations)
	if err != nil {
		return nil, err
	}
	d := &Dive{Search: s, depth: s.Graph.Depth(), ruledOut: int(s.Progress.RuledOut.Load()), prefixes: prefixes}
	d.room = levelRoom(s.Budget)
	d.best.Store(score(reach, graph.LastPrefix))
	d.sample.depth = reach - 2
	s.Player.Widen()
	first, end := s.Graph.Layer(d.depth)
	if !s.order.reserve(s.Budget, end-first) || !s.lead.join(d, s.Player) {
		return nil, memory.ErrMemory
	}
	d.roots = s.order.byDifficulty(s.Graph, first, end)
	return d, d.beam(ctx)
}

// Finish returns the tails of the solutions that are wanted, if there are any.
// It is told whether the dive reaches the move limit.
func (d *Dive) Finish(ctx context.Context, toLimit bool) ([]search.Tail, error) {
	for n := 1; len(d.roots) > 0 && n < d.beams(); n++ {
		if err := d.beam(ctx); err != nil {
			return nil, err
		}
	}
	if len(d.tails) == 0 && toLimit {
		d.sampling = true
		d.sample.removeStored(d.Graph)
	}
	first, end := d.Graph.Layer(d.depth)
	d.roots = d.order.sort(first, d.prefixes[first:end])
	err := d.share(ctx)
	return d.tails, err
}

// beams is how many are worth their cost, which grows with the moves that the dive
// has to make. While there is no solution, it takes four to fill the sample.
func (d *Dive) beams() int { return max(1<<d.moves()/8, 4*kernel.OneIf(len(d.tails) == 0)) }

// Bound is the length of the shortest solution so far, or else the dive's reach.
func (d *Dive) Bound() int { return d.bound(0) }

// Sampled is how many states are sure to be in the layer two moves short of
// the limit, once a dive to there has found no solution.
func (d *Dive) Sampled() int { return d.sample.size() }

// score ranks a solution by its length and then its prefix. The lowest is the best.
func score(moves int, own graph.Prefix) int64 {
	return int64(moves)<<(2*graph.PrefixMoves) | int64(own)
}

// bound is the length of the longest solution with some prefix that is still worth
// finding, or 0 if all that short are ruled out.
func (d *Dive) bound(own graph.Prefix) int {
	moves := int((d.best.Load() - int64(own)) >> (2 * graph.PrefixMoves))
	return moves * kernel.OneIf(moves > d.ruledOut)
}

// moves is the most moves that are still worth making from any root.
func (d *Dive) moves() int { return d.Bound() - d.depth }

// solve records a solution with so many moves in all.
func (d *Dive) solve(t search.Tail, moves int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	own := d.prefixes[t.State]
	if moves > d.bound(own) {
		return
	}
	if moves < d.Bound() {
		d.tails = d.tails[:0]
	}
	d.best.Store(score(moves, own))
	if len(d.tails) == cap(d.tails) {
		d.tails = firstTails(d.tails, moves-d.depth)
		d.tails = slices.Grow(d.tails, len(d.tails))
	}
	d.tails = append(d.tails, t)
}

// firstTails keeps, of each root's tails of n moves, those that come first in
// some orientation. So a board with countless solutions needs little memory.
func firstTails(tails []search.Tail, n int) []search.Tail {
	slices.SortFunc(tails, func(a, b search.Tail) int { return cmp.Compare(a.State, b.State) })
	kept := tails[:0]
	for len(tails) > 0 {
		end := 1
		for end < len(tails) && tails[end].State == tails[0].State {
			end++
		}
		firsts := make([]search.Tail, 0, puzzle.Orientations)
		for o := range puzzle.Orientations {
			first := slices.MinFunc(tails[:end], func(a, b search.Tail) int { return cmp.Compare(a.Turned(o, n), b.Turned(o, n)) })
			if !slices.Contains(firsts, first) {
				firsts = append(firsts, first)
			}
		}
		kept = append(kept, firsts...)
		tails = tails[end:]
	}
	return kept
}
