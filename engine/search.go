package engine

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// A search is breadth-first over exact states, a layer at a time, until a [dive]
// is the better way to go on. It finds every shortest solution, since each
// orientation has its own first one.
type search struct {
	budget *account
	cores  Cores // may be nil
	bundle bundle
	graph  graph
	queues queues
	diver  diver
	order  order

	layers       []layer // the last is being filled
	goals        []link  // the moves that clear the board
	keep         keep
	looksAhead   bool // whether new states are tested with lookAhead
	ruledOut     bool // a dive has shown that no solution is within the limit
	diveDepth    int  // where a dive that was put off should start
	bounds       bounds
	orientations int // how many of the first are to be answered

	deadline time.Time // the context's, if it has one
	progress struct{ depth, states atomic.Int64 }
	tracer   tracer
}

// A layer is the states at one distance from the start. It runs from its first
// state, and its first extra edge, to those of the next.
type layer struct{ state, extra int }

// keep says which new states are stored.
type keep int

const (
	keepAll        keep = iota
	keepFinishable      // those that one more move may clear
	keepNone
)

// wideLayer is the size from which a layer near the move limit is cut short.
// Narrower ones are searched in full, which costs little and may prove the
// board unsolvable. The sizes of layers depend on neither the kernel nor the
// orientation, so neither does the outcome.
const wideLayer = 512

// run gives the answers of the first few orientations.
func (s *search) run(ctx context.Context, b Board, limit, orientations int) (Result, error) {
	s.orientations = orientations
	result, err := s.deepen(ctx, b, limit)
	err = s.budget.explain(err)
	if s.ruledOut && errors.Is(err, ErrMemory) && !errors.Is(err, ErrCrowded) {
		// Only the attempt to prove more has failed.
		return Result{Outcome: BeyondLimit, Depth: limit}, nil
	}
	return result, err
}

func (s *search) deepen(ctx context.Context, b Board, limit int) (Result, error) {
	s.ruledOut = false
	s.diveDepth = 0
	s.bundle.start(b)
	l := &s.bundle.layout
	if err := s.graph.reset(s.budget, l.start[:l.words]); err != nil {
		return Result{}, err
	}
	s.layers = append(s.layers[:0], layer{})
	s.goals = s.goals[:0]
	s.keep = keepAll

	// Each pass makes the move that is number depth in a solution.
	for depth := 1; ; depth++ {
		first, end := s.layers[depth-1].state, s.graph.count
		s.layers = append(s.layers, layer{state: end, extra: s.graph.extraCount})
		s.progress.depth.Store(int64(depth))
		if s.bounds.reached(end-first, end) {
			return Result{}, ErrPositions
		}
		if end-first >= s.bundle.lanes() {
			s.bundle.widen()
		}
		if result, err := s.tryDive(ctx, limit); err != nil || result.Outcome != Unknown {
			return result, err
		}

		wide := end-first >= wideLayer
		switch {
		case depth == limit && (wide || s.keep != keepAll):
			s.keep = keepNone
		case depth == limit-1 && wide:
			// With one move to go after this, a state that no one move can clear is of no use.
			s.keep = keepFinishable
		}
		// Looking ahead pays once the next layer needs several bundles.
		s.looksAhead = wide

		// The moves that may clear the board go first. If one does, the rest of the
		// layer, which is the largest of all, is never played.
		if err := s.expand(ctx, first, end, finishers); err != nil {
			return Result{}, err
		}
		if len(s.goals) > 0 {
			return s.tracer.answers(s.paths(), s.tracer.goalTails(s.goals), depth, s.orientations), nil
		}
		if s.keep != keepNone {
			if err := s.expandOthers(ctx, first, end); err != nil {
				return Result{}, err
			}
		}

		exhausted := s.graph.count == end
		if exhausted && s.keep == keepAll {
			// Only hopeless states were ever dropped, so this holds for any limit.
			return Result{Outcome: Unsolvable}, nil
		}
		if exhausted || depth == limit {
			return Result{Outcome: BeyondLimit, Depth: limit}, nil
		}
	}
}

// tryDive leaves the rest of the search to a dive if that is worth while. The
// result is Unknown if the search must go on breadth-first.
func (s *search) tryDive(ctx context.Context, limit int) (Result, error) {
	reach := s.diveReach(limit)
	if reach == 0 || s.ruledOut || s.bounds.some() {
		return Result{}, nil
	}
	s.bundle.widen()
	d := s.newDive(reach)
	end, err := d.run(ctx, limit)
	switch end {
	case divedSolved:
		return s.tracer.answers(s.paths(), d.tails, d.bound(0), s.orientations), nil
	case divedBeyond:
		return Result{Outcome: BeyondLimit, Depth: limit}, nil
	case divedNothing:
		s.ruledOut = true
	case putOff:
		return Result{}, nil
	case notDived:
	}
	// The graph may need the memory.
	s.diver.release(s.budget)
	s.order.release(s.budget)
	return Result{}, err
}

func (s *search) paths() paths {
	g := &s.graph
	return paths{parent: g.parent.items, marks: g.toTry.items, extra: g.extra.items, layers: s.layers}
}

func (s *search) release() {
	s.graph.release(s.budget)
	s.order.release(s.budget)
	s.diver.release(s.budget)
}

// goalCheckEvery is how many states are expanded between looks for a goal. It is
// no less than wideLayer, so that no look goes past the move limit, and fills
// several bundles, since each look leaves some that mix moves.
const goalCheckEvery = 3 * wideLayer

// expandOthers plays the moves that cannot clear the board. In a large layer it
// tries the finishers of the new states as it goes. Once one of those clears
// the board, the next layer is known to be the last, and of that only the
// states that one move can clear need to be stored.
func (s *search) expandOthers(ctx context.Context, first, end int) error {
	checked := end // the new states before this one have had their finishers tried
	for s.keep == keepAll && end-first > goalCheckEvery && !s.bounds.some() {
		s.keep = keepNone
		if err := s.expand(ctx, checked, s.graph.count, finishers); err != nil {
			return err
		}
		if len(s.goals) > 0 {
			s.keep = keepFinishable
			s.dropLater(first, end)
			s.goals = s.goals[:0] // the next depth finds them all again
			break
		}
		s.keep = keepAll
		checked = s.graph.count
		if err := s.expand(ctx, first, first+goalCheckEvery, others); err != nil {
			return err
		}
		first += goalCheckEvery
	}
	return s.expand(ctx, first, end, others)
}

// dropLater leaves no moves to try from those of some states whose openings come after
// a goal's. The goals are two moves on from these states, and none is nearer.
func (s *search) dropLater(first, end int) {
	if !s.order.findOpenings(s.budget, s.paths(), s.orientations) {
		return
	}
	openings := s.order.openings.items
	best := opening(lastOpening)
	for _, goal := range s.goals {
		best = min(best, openings[s.graph.parent.items[goal.state()].state()])
	}
	for state := first; state < end; state++ {
		s.graph.toTry.items[state] *= moveSet(oneIf(openings[state] <= best))
	}
}

// expand plays the chosen moves from each of some states.
func (s *search) expand(ctx context.Context, first, end int, chosen *choice) error {
	return s.queues.expand(&s.bundle, &s.graph.toTry.items, first, end, chosen, func() error { return s.playBundle(ctx) })
}

// interrupted returns ctx's error.
func (s *search) interrupted(ctx context.Context) error {
	// While every core is searching, a context's timer can fire many milliseconds
	// late. Blocking frees this core to run it.
	if !s.deadline.IsZero() && time.Until(s.deadline) <= 0 {
		<-ctx.Done()
	}
	return ctx.Err()
}

// playBundle plays the bundle, and records the goals or the states that it reaches.
func (s *search) playBundle(ctx context.Context) error {
	if err := s.interrupted(ctx); err != nil {
		return err
	}
	b := &s.bundle
	if s.keep == keepFinishable {
		b.playNextToLast(s.graph.states.items)
	} else {
		b.play(s.graph.states.items)
	}
	for w, cleared := range b.cleared[:b.kernel.width] {
		for ; cleared != 0; cleared &= cleared - 1 {
			s.goals = append(s.goals, b.links[b.lane(w, cleared)])
		}
	}
	if len(s.goals) > 0 || s.keep == keepNone || b.live == (vector{}) {
		return nil
	}

	if s.looksAhead && s.keep == keepAll {
		b.lookAhead()
	}
	if err := s.graph.reserve(s.budget, len(b.links)); err != nil {
		return err
	}
	before := s.graph.count
	s.graph.insert(b, &b.live, s.layers[len(s.layers)-1].state)
	s.progress.states.Add(int64(s.graph.count - before))
	return nil
}
