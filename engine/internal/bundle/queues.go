package bundle

import (
	"context"

	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// A Source is a list of states. The lists may move while they are being expanded.
type Source struct {
	States *[]uint64
	ToTry  *[]puzzle.MoveSet // one for each state

	queues queues
}

// queues hold, for each move, the links that wait for a bundle.
type queues [4][kernel.MaxLanes + 1]puzzle.Link

// Expand makes the chosen moves from the states numbered first up to end, and gives each bundle to take.
func (p *Player) Expand(ctx context.Context, from *Source, first, end int, chosen *Choice, take func(*Bundle) error) error {
	q := &from.queues
	b := &p.bundle
	play := func() error {
		if err := p.Yield(ctx); err != nil {
			return err
		}
		b.move(*from.States)
		return take(b)
	}
	var waiting [4]int
	for state := first; state < end; {
		state = q.fill((*from.ToTry)[:end], state, chosen, b.lanes(), &waiting)
		for move, n := range waiting {
			if n == b.lanes() {
				b.reset()
				b.add(q[move][:n])
				waiting[move] = 0
				if err := play(); err != nil {
					return err
				}
			}
		}
	}

	// The queues that did not fill are played together.
	b.reset()
	for move, n := range waiting {
		links := q[move][:n]
		for len(links) > 0 {
			links = b.add(links)
			if len(links) > 0 {
				if err := play(); err != nil {
					return err
				}
				b.reset()
			}
		}
	}
	if len(b.Links) == 0 {
		return nil
	}
	return play()
}

// fill sorts moves into the queues until one is full, and returns the next state.
func (q *queues) fill(toTry []puzzle.MoveSet, state int, chosen *Choice, lanes int, waiting *[4]int) int {
	// The four counts share a word, so that one addition keeps them all.
	var counts uint64
	for move, n := range waiting {
		counts |= uint64(n) << (countBits * move)
	}
	// lanes is a power of two, so only a full queue's count has that bit.
	full := uint64(lanes) * oneInEachCount
	for ; state < len(toTry) && counts&full == 0; state++ {
		// Writing to every queue and counting only some needs no branch.
		from := puzzle.NewLink(uint32(state), 0)
		q[puzzle.Down][counts>>(countBits*puzzle.Down)%kernel.MaxLanes] = from + puzzle.Down
		q[puzzle.Left][counts>>(countBits*puzzle.Left)%kernel.MaxLanes] = from + puzzle.Left
		q[puzzle.Right][counts>>(countBits*puzzle.Right)%kernel.MaxLanes] = from + puzzle.Right
		q[puzzle.Up][counts>>(countBits*puzzle.Up)%kernel.MaxLanes] = from + puzzle.Up
		counts += chosen[toTry[state]]
	}
	for move := range waiting {
		waiting[move] = int(uint16(counts >> (countBits * move)))
	}
	return state
}

const (
	countBits      = 16
	oneInEachCount = 0x0001_0001_0001_0001
)

// A Choice picks some of the moves to try. For each puzzle.MoveSet, it has what to add to the queues' counts.
type Choice [256]uint64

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
			c[set] |= 1 << (countBits * moves.First())
		}
	}
	return c
}
