// Package breadth searches any board, a layer at a time, until a dive is the
// better way to go on. It finds every shortest solution, since each orientation
// has its own first one.
package breadth

import (
	"context"
	"errors"

	"github.com/fangems/fangems/engine/internal/bundle"
	"github.com/fangems/fangems/engine/internal/graph"
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/memory"
	"github.com/fangems/fangems/engine/internal/puzzle"
	"github.com/fangems/fangems/engine/internal/search"
	"github.com/fangems/fangems/engine/internal/search/dive"
)

// A Search serves one board after another, and reuses its memory.
type Search struct {
	Budget   *memory.Account
	Player   *bundle.Player
	Graph    graph.Graph
	Progress search.Progress
	DiveFrom Thresholds
	Divided  uint64 // a part adds to it a checksum of the layer that it divides

	source bundle.Source // the graph's states
	dives  dive.Search
	tracer search.Tracer

	request     search.Request
	goals       []puzzle.Link // the moves that clear the board
	keep        keep
	looksAhead  bool // whether new states are tested with LookAhead
	putOffUntil int  // the depth from which a dive will be cheap
	dividedAt   int  // the depth of the layer that a part has divided, or 0
}

// keep says which new states are stored.
type keep int

const (
	keepAll        keep = iota
	keepFinishable      // those that one more move may clear
	keepNone
)

// New returns a search that uses a kernel. The cores may be nil.
func New(k *kernel.Kernel, budget *memory.Budget, cores dive.Cores) *Search {
	s := &Search{Budget: &memory.Account{Budget: budget}, Player: bundle.NewPlayer(k), DiveFrom: usualThresholds}
	s.source.States = &s.Graph.States.Items
	s.source.ToTry = &s.Graph.ToTry.Items
	s.dives = dive.Search{Budget: s.Budget, Player: s.Player, Graph: &s.Graph, Progress: &s.Progress, Cores: cores}
	return s
}

// Release gives all of the search's memory back.
func (s *Search) Release() {
	s.Graph.Release(s.Budget)
	s.dives.Release()
}

// Run searches a board.
func (s *Search) Run(ctx context.Context, r search.Request) (search.Result, error) {
	s.request = r
	s.goals = s.goals[:0]
	s.keep = keepAll
	s.looksAhead = false
	s.putOffUntil = 0
	s.dividedAt = 0
	s.Progress.Reset()
	s.ruleOut(r.Part.RuledOut)
	s.Progress.States.Store(1)

	if err := s.Graph.Reset(s.Budget, s.Player.Start(r.Board)); err != nil {
		return search.Result{}, s.Budget.Explain(err)
	}
	result, err := s.searchLayers(ctx)
	err = s.Budget.Explain(err)
	if lacksMemory(err) && !r.Bounds.Any() {
		result, err = s.diveOnly(ctx, err)
		err = s.Budget.Explain(err)
	}
	if lacksMemory(err) && s.limitRuledOut() {
		// Only the attempt to prove more has failed.
		return s.beyondLimit(), nil
	}
	return result, err
}

// lacksMemory reports whether a search ran out of memory that it would not have even alone.
func lacksMemory(err error) bool {
	return errors.Is(err, memory.ErrMemory) && !errors.Is(err, memory.ErrCrowded)
}

func (s *Search) beyondLimit() search.Result {
	return search.Result{Outcome: search.BeyondLimit, Depth: s.request.Limit}
}

func (s *Search) searchLayers(ctx context.Context) (search.Result, error) {
	g := &s.Graph
	for {
		g.StartLayer()
		first, end := g.Layer(g.Depth())
		if s.request.Bounds.Reached(end-first, end) {
			return search.Result{}, search.ErrPositions
		}
		if 2*(end-first) >= s.Player.Lanes() {
			s.Player.Widen()
		}
		divided, err := s.followPart()
		if err != nil {
			return search.Result{}, err
		}
		if !divided {
			if result, err := s.diveWhileDue(ctx); err != nil || result.Outcome != search.Unknown {
				return result, err
			}
		}
		if result, err := s.fillLayer(ctx); err != nil || result.Outcome != search.Unknown {
			return result, err
		}
	}
}

// fillLayer plays the moves from the last whole layer. The outcome is Unknown if the search must go on.
func (s *Search) fillLayer(ctx context.Context) (search.Result, error) {
	g := &s.Graph
	first, end := g.Layer(g.Depth())
	depth := g.Depth() + 1 // of the new states
	limit := s.request.Limit
	s.Progress.Depth.Store(int64(depth))

	wide := end-first >= search.WideLayer
	switch {
	case depth == limit && (wide || s.keep != keepAll):
		s.keep = keepNone
	case depth == limit-1 && wide:
		// With one move to go after this, a state that no one move can clear is of no use.
		s.keep = keepFinishable
	}
	// Every move from a state is a finisher unless the search has looked ahead from there.
	hasOthers := s.looksAhead
	// Looking ahead pays once the next layer needs several bundles.
	s.looksAhead = wide

	// The moves that may clear the board go first. If one does, the rest of the
	// layer, which is the largest of all, is never played.
	if err := s.expand(ctx, first, end, bundle.Finishers); err != nil {
		return search.Result{}, err
	}
	if len(s.goals) > 0 {
		return s.tracer.Goals(g.Paths(), s.goals, s.request.Orientations), nil
	}
	s.ruleOut(depth)
	if hasOthers && s.keep != keepNone {
		if err := s.expandOthers(ctx, first, end); err != nil {
			return search.Result{}, err
		}
	}

	exhausted := g.Count == end
	if exhausted && s.keep == keepAll {
		// Only hopeless states were ever dropped, so this holds for any limit.
		return search.Result{Outcome: search.Unsolvable}, nil
	}
	if exhausted || depth == limit {
		return s.beyondLimit(), nil
	}
	return search.Result{}, nil
}

// goalCheckEvery is how many states are expanded between looks for a goal. It is
// no less than a wide layer, so that no look goes past the move limit, and fills
// several bundles, since each look leaves some that mix moves.
const goalCheckEvery = 3 * search.WideLayer

// expandOthers plays the moves that cannot clear the board. In a large layer it
// tries the finishers of the new states as it goes. Once one of those clears
// the board, the next layer is known to be the last, and of that only the
// states that one move can clear need to be stored.
func (s *Search) expandOthers(ctx context.Context, first, end int) error {
	checked := end // the new states before this one have had their finishers tried
	for s.keep == keepAll && end-first > goalCheckEvery && !s.request.Bounds.Any() {
		s.keep = keepNone
		if err := s.expand(ctx, checked, s.Graph.Count, bundle.Finishers); err != nil {
			return err
		}
		if len(s.goals) > 0 {
			s.keep = keepFinishable
			s.dropLater(first, end)
			s.goals = s.goals[:0] // the next depth finds them all again
			break
		}
		s.keep = keepAll
		checked = s.Graph.Count
		if err := s.expand(ctx, first, first+goalCheckEvery, bundle.Others); err != nil {
			return err
		}
		first += goalCheckEvery
	}
	return s.expand(ctx, first, end, bundle.Others)
}

// dropLater leaves no moves to try from those of some states whose prefixes come after
// a goal's. The goals are two moves on from these states, and none is nearer.
func (s *Search) dropLater(first, end int) {
	g := &s.Graph
	prefixes, err := g.Prefixes(s.Budget, s.request.Orientations)
	if err != nil {
		return // it is only a saving
	}
	best := graph.Prefix(graph.LastPrefix)
	for _, goal := range s.goals {
		best = min(best, prefixes[g.Parent.Items[goal.State()].State()])
	}
	for state := first; state < end; state++ {
		g.ToTry.Items[state] *= puzzle.MoveSet(kernel.OneIf(prefixes[state] <= best))
	}
}

// expand plays the chosen moves from each of some states.
func (s *Search) expand(ctx context.Context, first, end int, chosen *bundle.Choice) error {
	return s.Player.Expand(ctx, bundle.Expansion{From: &s.source, First: first, End: end, Chosen: chosen, Take: s.recordAll})
}

func (s *Search) recordAll(bundles []bundle.Bundle) error {
	for i := range bundles {
		if err := s.record(&bundles[i]); err != nil {
			return err
		}
	}
	return nil
}

// record keeps the goals or the states that a bundle has reached.
func (s *Search) record(b *bundle.Bundle) error {
	if s.keep == keepFinishable {
		b.SettleOneMoveLeft()
	} else {
		b.Settle()
	}
	s.goals = b.Goals(s.goals)
	if len(s.goals) > 0 || s.keep == keepNone || !b.AnyLive() {
		return nil
	}
	if s.looksAhead && s.keep == keepAll {
		b.LookAhead()
	}
	before := s.Graph.Count
	err := s.Graph.Insert(s.Budget, b)
	s.Progress.States.Add(int64(s.Graph.Count - before))
	return err
}
