package engine

import (
	"context"
	"time"
)

// A search is breadth-first over exact states, a layer at a time. It finds
// every shortest solution, since each orientation has its own first one.
type search struct {
	budget *Budget
	bundle bundle
	graph  graph
	queues [4][maxLanes + 1]link // for each move, the links that wait for a bundle

	layers     []layer // the last is being filled
	goals      []link  // the moves that clear the board
	keep       keep
	looksAhead bool // whether new states are tested with lookAhead

	deadline time.Time // the context's, if it has one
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

func (s *search) run(ctx context.Context, b Board, limit int) (Result, error) {
	s.deadline = time.Time{}
	if deadline, ok := ctx.Deadline(); ok {
		s.deadline = deadline
	}
	l := &s.bundle.layout
	l.reset(b, s.bundle.kernel.width)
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
		wide := end-first >= wideLayer
		switch {
		case depth == limit && (wide || s.keep != keepAll):
			s.keep = keepNone
		case depth == limit-1 && wide:
			// With one move to go after this, a state that no one move can clear is of no use.
			s.keep = keepFinishable
		}
		// Looking ahead pays once the next layer needs several bundles.
		s.looksAhead = s.keep == keepFinishable || 2*(end-first) >= s.bundle.lanes()

		// The moves that may clear the board go first. If one does, the rest of the
		// layer, which is the largest of all, is never played.
		if err := s.expand(ctx, first, end, true); err != nil {
			return Result{}, err
		}
		if len(s.goals) > 0 {
			return s.tracer.answers(s), nil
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

// goalCheckEvery is how many states are expanded between looks for a goal.
const goalCheckEvery = 2048

// expandOthers plays the moves that cannot clear the board. In a large layer it
// tries the finishers of the new states as it goes. Once one of those clears
// the board, the next layer is known to be the last, and of that only the
// states that one move can clear need to be stored.
func (s *search) expandOthers(ctx context.Context, first, end int) error {
	checked := end // the new states before this one have had their finishers tried
	for s.keep == keepAll && end-first > goalCheckEvery {
		s.keep = keepNone
		if err := s.expand(ctx, checked, s.graph.count, true); err != nil {
			return err
		}
		if len(s.goals) > 0 {
			s.keep = keepFinishable
			s.goals = s.goals[:0] // the next depth finds them all again
			break
		}
		s.keep = keepAll
		checked = s.graph.count
		if err := s.expand(ctx, first, first+goalCheckEvery, false); err != nil {
			return err
		}
		first += goalCheckEvery
	}
	return s.expand(ctx, first, end, false)
}

// expand plays the finishers, or the other moves, from each of some states.
func (s *search) expand(ctx context.Context, first, end int, finishers bool) error {
	var waiting [4]int
	b := &s.bundle
	for state := first; state < end; {
		state = s.queueMoves(state, end, finishers, &waiting)
		for move, n := range waiting {
			if n == b.lanes() {
				b.reset()
				b.add(s.queues[move][:n])
				waiting[move] = 0
				if err := s.playBundle(ctx); err != nil {
					return err
				}
			}
		}
	}

	// The queues that did not fill are played together.
	b.reset()
	for move, n := range waiting {
		links := s.queues[move][:n]
		for len(links) > 0 {
			links = b.add(links)
			if len(links) > 0 {
				if err := s.playBundle(ctx); err != nil {
					return err
				}
				b.reset()
			}
		}
	}
	if len(b.links) == 0 {
		return nil
	}
	return s.playBundle(ctx)
}

// queueMoves sorts moves into the queues until one is full, and returns the next state.
func (s *search) queueMoves(state, end int, finishers bool, waiting *[4]int) int {
	toTry := s.graph.toTry.items[:end]
	lanes := s.bundle.lanes()
	d, l, r, u := waiting[down], waiting[left], waiting[right], waiting[up]
	// lanes is a power of two, so only a full queue's count has that bit.
	for ; state < end && (d|l|r|u)&lanes == 0; state++ {
		moves := toTry[state].others()
		if finishers {
			moves = toTry[state].finishers()
		}
		if moves == 0 {
			continue
		}
		// Writing to every queue and counting only some needs no branch.
		from := newLink(uint32(state), 0)
		s.queues[down][d] = from + down
		s.queues[left][l] = from + left
		s.queues[right][r] = from + right
		s.queues[up][u] = from + up
		d += int(moves >> down & 1)
		l += int(moves >> left & 1)
		r += int(moves >> right & 1)
		u += int(moves >> up & 1)
	}
	*waiting = [4]int{down: d, left: l, right: r, up: u}
	return state
}

// playBundle plays the bundle, and records the goals or the states that it reaches.
func (s *search) playBundle(ctx context.Context) error {
	// While every core is searching, a context's timer can fire many milliseconds
	// late. Blocking frees this core to run it.
	if !s.deadline.IsZero() && time.Until(s.deadline) <= 0 {
		<-ctx.Done()
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	b := &s.bundle
	b.play(s.graph.states.items)
	for w, cleared := range b.cleared[:b.kernel.width] {
		for ; cleared != 0; cleared &= cleared - 1 {
			s.goals = append(s.goals, b.links[b.lane(w, cleared)])
		}
	}
	if len(s.goals) > 0 || s.keep == keepNone || b.live == (vector{}) {
		return nil
	}

	if s.looksAhead {
		b.lookAhead()
	}
	if s.keep == keepFinishable {
		for w := range b.live {
			b.live[w] &^= b.stranded[horizontal][w] & b.stranded[vertical][w]
		}
	}
	if err := s.graph.reserve(s.budget, len(b.links)); err != nil {
		return err
	}
	s.graph.insert(b, &b.live, s.layers[len(s.layers)-1].state)
	return nil
}
