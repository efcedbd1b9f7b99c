package bundle

import (
	"context"
	"iter"

	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// A Source is a list of states. Its slices may move while it is being expanded.
type Source struct {
	States *[]uint64
	ToTry  *[]puzzle.MoveSet // one for each state

	// For each axis, the states that wait to make its moves, each linked to the forward one.
	queues  [2][kernel.MaxLanes]puzzle.Link
	waiting [2]int
	links   [kernel.MaxLanes]puzzle.Link // scratch for linksOf
}

// A Choice picks some of the moves to try, from each set of them.
type Choice [256]struct {
	moves [4]uint8 // 1 for each that is picked
	axes  [2]uint8 // 1 for each that has such a move
	_     [2]uint8
}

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
			c[set].moves[moves.First()] = 1
			c[set].axes[puzzle.Axes[moves.First()]] = 1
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
		if 4*n < 3*p.Lanes() {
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
		queues := [2][]puzzle.Link{s.queue(puzzle.Horizontal), s.queue(puzzle.Vertical)}
		for len(queues[0])+len(queues[1]) > 0 {
			state := uint32(puzzle.MaxStates)
			for _, queue := range queues {
				if len(queue) > 0 {
					state = min(state, queue[0].State())
				}
			}
			moves := (*s.ToTry)[state]
			for a, queue := range queues {
				if len(queue) > 0 && queue[0].State() == state {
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

func (s *Source) queue(a puzzle.Axis) []puzzle.Link { return s.queues[a][:s.waiting[a]] }

// fill sorts states into the queues until one is full, and returns the next state.
func (s *Source) fill(state, end int, chosen *Choice, lanes int) int {
	toTry := (*s.ToTry)[:end]
	across, down := uint(s.waiting[puzzle.Horizontal]), uint(s.waiting[puzzle.Vertical])
	// lanes is a power of two, so only a full queue's count has that bit.
	for ; state < len(toTry) && (across|down)&uint(lanes) == 0; state++ {
		// Writing to both queues and counting only some needs no branch.
		s.queues[puzzle.Horizontal][across%kernel.MaxLanes] = puzzle.NewLink(uint32(state), puzzle.Left)
		s.queues[puzzle.Vertical][down%kernel.MaxLanes] = puzzle.NewLink(uint32(state), puzzle.Up)
		picked := &chosen[toTry[state]]
		across += uint(picked.axes[puzzle.Horizontal])
		down += uint(picked.axes[puzzle.Vertical])
	}
	s.waiting = [2]int{puzzle.Horizontal: int(across), puzzle.Vertical: int(down)}
	return state
}

// playMixed empties the queues into as few bundles as hold their moves.
func (p *Player) playMixed(ctx context.Context, e Expansion) error {
	b := &p.bundles[0]
	b.reset()
	for move, a := range puzzle.Axes {
		links := e.From.linksOf(a, move, e.Chosen)
		for links = b.add(links); len(links) > 0; links = b.add(links) {
			if err := p.playOne(ctx, e); err != nil {
				return err
			}
			b.reset()
		}
	}
	if len(b.Links) == 0 {
		return nil
	}
	return p.playOne(ctx, e)
}

// linksOf lists the waiting states that make one of the moves of an axis.
func (s *Source) linksOf(a puzzle.Axis, move int, chosen *Choice) []puzzle.Link {
	toTry := *s.ToTry
	n := uint(0)
	for _, link := range s.queue(a) {
		s.links[n%kernel.MaxLanes] = puzzle.NewLink(link.State(), move)
		n += uint(chosen[toTry[link.State()]].moves[move&3])
	}
	return s.links[:n]
}

func (p *Player) playOne(ctx context.Context, e Expansion) error {
	if err := p.Yield(ctx); err != nil {
		return err
	}
	p.bundles[0].load(*e.From.States)
	p.bundles[0].move()
	return e.Take(p.bundles[:1])
}

// playBothWays empties a queue into two bundles, one for each move of its axis.
// Their lanes hold the same states, which are so loaded and transposed only once.
func (p *Player) playBothWays(ctx context.Context, e Expansion, a puzzle.Axis) error {
	if err := p.Yield(ctx); err != nil {
		return err
	}
	one, other := &p.bundles[0], &p.bundles[1]
	queue := e.From.queue(a)
	e.From.waiting[a] = 0
	one.reset()
	other.reset()
	one.Links = append(one.Links, queue...)
	other.Links = append(other.Links, queue...)

	for lane := range other.Links {
		other.Links[lane] ^= 3 // the opposite move
	}
	forward, backward := a.Forward(), puzzle.Opposite(a.Forward())
	for w := range one.kernel.Width {
		one.moving[forward][w], other.moving[backward][w] = e.Chosen.lanes(*e.From.ToTry, queue, w, one.kernel.Width)
	}

	one.load(*e.From.States)
	rows, stride := one.Rows()
	copies, _ := other.Rows()
	copy(copies, rows[:p.bundles[0].layout.words*stride])
	other.move()
	one.move()
	compareSiblings(a, one, other)
	return e.Take(p.bundles[:])
}

// lanes returns word w of the lanes that make a queue's own move, and of those that make the opposite.
func (c *Choice) lanes(toTry []puzzle.MoveSet, queue []puzzle.Link, w, width int) (own, opposite uint64) {
	move := queue[0].Move()
	for lane := (len(queue)-1-w)&-width + w; lane >= 0; lane -= width {
		picked := &c[toTry[queue[lane].State()]]
		own = 2*own + uint64(picked.moves[move])
		opposite = 2*opposite + uint64(picked.moves[move^3])
	}
	return own, opposite
}
