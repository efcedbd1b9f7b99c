package engine

import (
	"context"
	"errors"
	"math/bits"
	"runtime"
)

// ErrPositions is the error of an exploration that found more positions than it was allowed.
var ErrPositions = errors.New("too many positions")

// Explore finds every position that a board can reach, and how far each is from
// being cleared. It takes at most maxPositions of them, where 0 means no limit.
// The exploration lies in the solver's memory, so it lasts only as long as the
// call of read. It is the same on every kernel, but for the positions' numbers.
//
// The error is ctx's, [ErrMemory] or [ErrPositions], and then read is not called.
func (s *Solver) Explore(ctx context.Context, b Board, maxPositions int, read func(*Exploration)) error {
	defer runtime.KeepAlive(s) // its cleanup would unmap the memory in use
	e := explorer{budget: s.search.budget, bundle: &s.search.bundle, graph: &s.search.graph, queues: &s.search.queues}
	if err := e.discover(ctx, b, maxPositions); err != nil {
		return s.search.budget.explain(err)
	}
	exploration, err := e.measure(ctx)
	if err != nil {
		return s.search.budget.explain(err)
	}
	read(exploration)
	return nil
}

// An explorer is a search that keeps every state and every edge, hopeless and
// cleared ones too, and so needs no layers.
type explorer struct {
	budget *account
	bundle *bundle
	graph  *graph
	queues *queues

	waiting [4]int // how many links each queue holds
}

func (e *explorer) discover(ctx context.Context, b Board, maxPositions int) error {
	e.bundle.start(b)
	l := &e.bundle.layout
	if err := e.graph.reset(e.budget, l.start[:l.words]); err != nil {
		return err
	}
	for next := 0; ; {
		next = e.queueMoves(next)
		if next < e.graph.count {
			e.bundle.widen() // a queue is full
		}
		if e.waiting == [4]int{} {
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := e.playBundle(); err != nil {
			return err
		}
		if maxPositions > 0 && e.graph.count > maxPositions {
			return ErrPositions
		}
	}
}

// queueMoves queues the moves of the states from next on, until some queue fills
// a bundle or no state is left. It returns the first state that it did not take.
func (e *explorer) queueMoves(next int) int {
	lanes := e.bundle.lanes()
	for ; next < e.graph.count && max(e.waiting[0], e.waiting[1], e.waiting[2], e.waiting[3]) < lanes; next++ {
		for moves := e.movesToPlay(next); moves != 0; moves &= moves - 1 {
			move := bits.TrailingZeros8(uint8(moves)) & 3
			e.queues[move][e.waiting[move]] = newLink(uint32(next), move)
			e.waiting[move]++
		}
	}
	return next
}

// movesToPlay leaves out the moves whose ends are known without playing them,
// for the reasons in movesToTry. [explorer.connect] fills those in.
func (e *explorer) movesToPlay(state int) moveSet {
	if e.cleared(state) {
		return 0
	}
	if state == 0 {
		return 0b1111
	}
	arrival := e.graph.parent.items[state]
	facts := arrival.move()
	// A slide only moves the bits of a state about, so it has fewer only if gems vanished.
	if e.onesCount(state) < e.onesCount(int(arrival.state())) {
		facts |= factVanished
	}
	return movesToTry[facts] & 0b1111
}

func (e *explorer) words(state int) []uint64 {
	return e.graph.states.items[state*e.graph.words:][:e.graph.words]
}

func (e *explorer) onesCount(state int) (n int) {
	for _, word := range e.words(state) {
		n += bits.OnesCount64(word)
	}
	return n
}

// colourBits are the two bits of each square that only a gem has.
const colourBits = 0o666_666_666_666_666_666_666

func (e *explorer) cleared(state int) bool {
	for _, word := range e.words(state) {
		if word&colourBits != 0 {
			return false
		}
	}
	return true
}

// playBundle plays the longest queue, and fills any lanes that are left from the others.
func (e *explorer) playBundle() error {
	longest := 0
	for move, n := range e.waiting {
		if n > e.waiting[longest] {
			longest = move
		}
	}
	b := e.bundle
	b.reset()
	for i := range e.waiting {
		move := (longest + i) % 4
		taken := min(e.waiting[move], b.lanes()-len(b.links))
		if taken > 0 {
			e.waiting[move] -= taken
			b.add(e.queues[move][e.waiting[move]:][:taken])
		}
	}
	b.move(e.graph.states.items)

	if err := e.graph.reserve(e.budget, len(b.links)); err != nil {
		return err
	}
	for w := range b.live {
		b.live[w] = b.used(w)
	}
	e.graph.insert(b, &b.live, 0) // as one layer, so that no edge is dropped
	return nil
}
