package engine

// queues hold, for each move, the links that wait for a bundle.
type queues [4][maxLanes + 1]link

// expand makes the chosen moves from the states numbered first up to end. It
// fills the bundle again and again, and each time calls play, which may move
// the list of the moves to try.
func (q *queues) expand(b *bundle, toTry *[]moveSet, first, end int, chosen *choice, play func() error) error {
	var waiting [4]int
	for state := first; state < end; {
		state = q.fill((*toTry)[:end], state, chosen, b.lanes(), &waiting)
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
	if len(b.links) == 0 {
		return nil
	}
	return play()
}

// fill sorts moves into the queues until one is full, and returns the next state.
func (q *queues) fill(toTry []moveSet, state int, chosen *choice, lanes int, waiting *[4]int) int {
	// The four counts share a word, so that one addition keeps them all.
	var counts uint64
	for move, n := range waiting {
		counts |= uint64(n) << (countBits * move)
	}
	// lanes is a power of two, so only a full queue's count has that bit.
	full := uint64(lanes) * oneInEachCount
	for ; state < len(toTry) && counts&full == 0; state++ {
		// Writing to every queue and counting only some needs no branch.
		from := newLink(uint32(state), 0)
		q[down][counts>>(countBits*down)%maxLanes] = from + down
		q[left][counts>>(countBits*left)%maxLanes] = from + left
		q[right][counts>>(countBits*right)%maxLanes] = from + right
		q[up][counts>>(countBits*up)%maxLanes] = from + up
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

// A choice picks some of the moves to try. For each moveSet, it has what to add to the queues' counts.
type choice [256]uint64

var (
	finishers = newChoice(moveSet.finishers)
	others    = newChoice(moveSet.others)
	allMoves  = newChoice(moveSet.all)
	noMoves   = new(choice)
)

func newChoice(pick func(moveSet) moveSet) *choice {
	c := new(choice)
	for set := range c {
		for moves := pick(moveSet(set)); moves != 0; moves &= moves - 1 {
			c[set] |= 1 << (countBits * moves.first())
		}
	}
	return c
}
