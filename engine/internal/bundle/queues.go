package bundle

import (
	"context"
	"iter"
	"slices"

	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// A Source is a list of states. Its slices may move while it is being expanded.
type Source struct {
	States *[]uint64
	ToTry  *[]puzzle.MoveSet // one for each state

	queues  [2][queueRoom]entry // for each axis, the states that wait to make its moves
	waiting [2]int
	links   [2][kernel.MaxLanes]puzzle.Link // scratch for split
}

const (
	// statesAtOnce is how many states are queued in one step. Their picks fill a word.
	statesAtOnce = 16
	// queueRoom is a power of two that holds a bundle's states and those of one more step.
	queueRoom = 2 * kernel.MaxLanes
)

// An entry of a queue is a state's number, and then a bit each for the backward and the forward move of the axis.
type entry uint32

func (e entry) state() uint32 { return uint32(e >> 2) }

func (e entry) forward() uint64 { return uint64(e & 1) }

func (e entry) backward() uint64 { return uint64(e >> 1 & 1) }

// A Choice picks some of the moves to try, from each set of them. It has the two bits of an entry for each axis.
type Choice [256]uint8

// The choices.
var (
	Finishers = newChoice(puzzle.MoveSet.Finishers)
	Others    = newChoice(puzzle.MoveSet.Others)
	AllMoves  = newChoice(puzzle.MoveSet.All)
	NoMoves   = new(Choice)
)

func newChoice(pick func(puzzle.MoveSet) puzzle.MoveSet) *Choice {
	c := new(Choice)
	for set := range c {
		for moves := pick(puzzle.MoveSet(set)); moves != 0; moves &= moves - 1 {
			a := puzzle.Axes[moves.First()]
			c[set] |= 1 << (2*int(a) + kernel.OneIf(moves.First() != a.Forward()))
		}
	}
	return c
}

// An Expansion is some moves to make from the states of a source.
type Expansion struct {
	From       *Source
	First, End int // the numbers of the states
	Chosen     *Choice
	// Take is given the one or two bundles that were played together. It may
	// expand another source once it is done with them.
	Take func([]Bundle) error
}

// Expand makes all the moves of an expansion.
func (p *Player) Expand(ctx context.Context, e Expansion) error {
	if err := p.ExpandFull(ctx, e); err != nil {
		return err
	}
	for a, n := range e.From.waiting {
		// Above half full, two bundles of one move each cost less than mixed ones.
		if 2*n <= p.Lanes() {
			continue
		}
		if err := p.playBothWays(ctx, e, puzzle.Axis(a)); err != nil {
			return err
		}
	}
	return p.playMixed(ctx, e)
}

// ExpandFull makes only the moves that fill bundles. [Source.Unplayed] tells the rest.
func (p *Player) ExpandFull(ctx context.Context, e Expansion) error {
	e.From.waiting = [2]int{}
	for state := e.First; state < e.End; {
		state = e.From.fill(state, e.End, e.Chosen, p.Lanes())
		for a, n := range e.From.waiting {
			if n < p.Lanes() {
				continue
			}
			if err := p.playBothWays(ctx, e, puzzle.Axis(a)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Unplayed yields, in order, the states that [Player.ExpandFull] left moves to try from, with those moves.
func (s *Source) Unplayed() iter.Seq2[int, puzzle.MoveSet] {
	return func(yield func(int, puzzle.MoveSet) bool) {
		queues := [2][]entry{s.queue(puzzle.Horizontal), s.queue(puzzle.Vertical)}
		for len(queues[0])+len(queues[1]) > 0 {
			state := uint32(puzzle.MaxStates)
			for _, queue := range queues {
				if len(queue) > 0 {
					state = min(state, queue[0].state())
				}
			}
			moves := (*s.ToTry)[state]
			for a, queue := range queues {
				if len(queue) > 0 && queue[0].state() == state {
					queues[a] = queue[1:]
				} else {
					moves &^= puzzle.Axis(a).Moves()
				}
			}
			if !yield(int(state), moves) {
				return
			}
		}
	}
}

func (s *Source) queue(a puzzle.Axis) []entry { return s.queues[a][:s.waiting[a]] }

// fill sorts states into the queues until one has enough for a bundle, and returns the next state.
func (s *Source) fill(state, end int, chosen *Choice, lanes int) int {
	toTry := (*s.ToTry)[:end]
	for state < end && max(s.waiting[puzzle.Horizontal], s.waiting[puzzle.Vertical]) < lanes {
		next := min(state+statesAtOnce, end)
		var picks uint64
		for _, moves := range slices.Backward(toTry[state:next]) {
			picks = picks<<4 | uint64(chosen[moves])
		}
		s.enqueue(state, picks)
		state = next
	}
	return state
}

// enqueue takes consecutive states, with four bits of picks for each. Writing to
// both queues and counting only some needs no branch.
func (s *Source) enqueue(first int, picks uint64) {
	across, down := uint(s.waiting[puzzle.Horizontal]), uint(s.waiting[puzzle.Vertical])
	for state := entry(first << 2); picks != 0; state += 1 << 2 {
		s.queues[puzzle.Horizontal][across%queueRoom] = state | entry(picks&3)
		s.queues[puzzle.Vertical][down%queueRoom] = state | entry(picks>>2&3)
		some := uint(picks | picks>>1)
		across += some & 1
		down += some >> 2 & 1
		picks >>= 4
	}
	s.waiting = [2]int{puzzle.Horizontal: int(across), puzzle.Vertical: int(down)}
}

// playMixed empties the queues into as few bundles as hold their moves.
func (p *Player) playMixed(ctx context.Context, e Expansion) error {
	b := &p.bundles[0]
	b.reset()
	for _, a := range [...]puzzle.Axis{puzzle.Horizontal, puzzle.Vertical} {
		for _, links := range e.From.split(a) {
			for links = b.add(links); len(links) > 0; links = b.add(links) {
				if err := p.playOne(ctx, e); err != nil {
					return err
				}
				b.reset()
			}
		}
	}
	if len(b.Links) == 0 {
		return nil
	}
	return p.playOne(ctx, e)
}

// split lists the waiting states that make each move of an axis.
func (s *Source) split(a puzzle.Axis) [2][]puzzle.Link {
	forward, backward := a.Forward(), puzzle.Opposite(a.Forward())
	var forwards, backwards uint64
	for _, waiting := range s.queue(a) {
		s.links[0][forwards%kernel.MaxLanes] = puzzle.NewLink(waiting.state(), forward)
		s.links[1][backwards%kernel.MaxLanes] = puzzle.NewLink(waiting.state(), backward)
		forwards += waiting.forward()
		backwards += waiting.backward()
	}
	return [2][]puzzle.Link{s.links[0][:forwards], s.links[1][:backwards]}
}

func (p *Player) playOne(ctx context.Context, e Expansion) error {
	if err := p.Yield(ctx); err != nil {
		return err
	}
	p.bundles[0].load(*e.From.States)
	p.bundles[0].move()
	return e.Take(p.bundles[:1])
}

// playBothWays plays the front of a queue in two bundles, one for each move of its axis.
// Their lanes hold the same states, which are so loaded and transposed only once.
func (p *Player) playBothWays(ctx context.Context, e Expansion, a puzzle.Axis) error {
	if err := p.Yield(ctx); err != nil {
		return err
	}
	one, other := &p.bundles[0], &p.bundles[1]
	queue := e.From.queue(a)
	front := queue[:min(len(queue), p.Lanes())]
	assignBothWays(one, other, a, front)
	e.From.waiting[a] = copy(queue, queue[len(front):])

	one.load(*e.From.States)
	rows, stride := one.Rows()
	copies, _ := other.Rows()
	copy(copies, rows[:p.bundles[0].layout.words*stride])
	other.move()
	one.move()
	compareSiblings(a, one, other)
	return e.Take(p.bundles[:])
}

// assignBothWays gives each state the same lane in two bundles. A lane rests where its move is not picked.
func assignBothWays(one, other *Bundle, a puzzle.Axis, states []entry) {
	forward, backward := a.Forward(), puzzle.Opposite(a.Forward())
	one.reset()
	other.reset()
	forth := slices.Grow(one.Links, len(states))[:len(states)]
	back := slices.Grow(other.Links, len(states))[:len(states)]
	one.Links = forth
	other.Links = back
	one.moves = 1 << forward
	other.moves = 1 << backward
	width := one.kernel.Width
	for w := range width {
		var forwards, backwards uint64
		for lane := (len(states)-1-w)&-width + w; lane >= 0; lane -= width {
			waiting := states[lane]
			forth[lane] = puzzle.NewLink(waiting.state(), forward)
			back[lane] = puzzle.NewLink(waiting.state(), backward)
			forwards = 2*forwards + waiting.forward()
			backwards = 2*backwards + waiting.backward()
		}
		one.moving[forward][w] = forwards
		other.moving[backward][w] = backwards
	}
}
