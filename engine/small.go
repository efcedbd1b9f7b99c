package engine

// A smallSearch is the search of a board the size of the game's. Its layers are
// too narrow to fill a bundle, so it plays a state at a time, and its memory is
// fixed. It drops the same states as the general search, and so proves the same.
type smallSearch struct {
	board smallBoard
	count int

	states [smallRoom]smallState
	parent [smallRoom]link
	toTry  [smallRoom]moveSet
	extra  [4 * smallRoom]edge
	layers []layer
	goals  []link

	table [smallSlots]uint16 // open addressing: the numbers of states, or noState
	slots [smallRoom]uint16  // where each state is in the table

	played [smallBatch]smallMoves
}

const (
	// smallRoom is the most states that a small search holds. It is a power of two.
	smallRoom     = 2048
	smallSlotBits = 12
	smallSlots    = 1 << smallSlotBits
	noState       = 0xffff
	// smallBatch is how many states go to the kernel at once.
	smallBatch = 16
)

func newSmallSearch() *smallSearch {
	s := new(smallSearch)
	for slot := range s.table {
		s.table[slot] = noState
	}
	return s
}

// run searches the board, and leaves the paths of a solved one to be traced.
// The outcome is Unknown if the search outgrows this form, and the error is
// [ErrPositions] if it reaches its bounds.
//
// States are expanded in order, and each by its moves in alphabetical order. So
// the first goal ends the board's own answer, and firstOnly stops there.
func (s *smallSearch) run(k *kernel, limit int, most bounds, firstOnly bool) (Outcome, error) {
	s.reset()
	if s.board.hasLoneGem(s.board.start) {
		return Unsolvable, nil
	}
	extras := 0
	for depth := 1; ; depth++ {
		first, end := s.layers[depth-1].state, s.count
		if most.reached(end-first, end) {
			return Unknown, ErrPositions
		}
		if end-first >= wideLayer {
			return Unknown, nil
		}
		s.layers = append(s.layers, layer{state: end, extra: extras})
		for ; first < end; first += smallBatch {
			if s.count+4*smallBatch >= smallRoom {
				return Unknown, nil
			}
			from := s.states[first:min(first+smallBatch, end)]
			k.playSmall(s.board.floor, from, &s.played)
			extras = s.insert(first, len(from), end, extras)
			if firstOnly && len(s.goals) > 0 {
				break
			}
		}
		switch {
		case len(s.goals) > 0:
			return Solved, nil
		case s.count == end:
			return Unsolvable, nil
		case depth == limit:
			return BeyondLimit, nil
		}
	}
}

// reset leaves only state 0, the start.
func (s *smallSearch) reset() {
	for _, slot := range s.slots[:s.count] {
		s.table[slot%smallSlots] = noState
	}
	s.layers = append(s.layers[:0], layer{})
	s.goals = s.goals[:0]
	slot := s.board.start.slot()
	s.states[0] = s.board.start
	s.toTry[0] = everyMove
	s.slots[0] = slot
	s.table[slot] = 0
	s.count = 1
}

// insert adds what was played from n states to the layer that starts with state
// number layer. It returns the new number of extra edges.
//
// Whether a state is new cannot be predicted, so nothing branches on it: each
// is written in the next free place, which is kept only if the state is new.
func (s *smallSearch) insert(first, n, layer, extras int) int {
	count := uint(s.count)
	for i := range s.played[:n] {
		played := &s.played[i]
		from := uint32(first + i)
		for moves := s.toTry[from%smallRoom] & 15; moves != 0; moves &= moves - 1 {
			move := moves.first()
			state := smallState{played.pieces[move], played.low[move], played.high[move]}
			facts := move
			if played.vanished>>move&1 != 0 {
				if state.low|state.high == 0 {
					s.goals = append(s.goals, newLink(from, move))
					continue
				}
				if s.board.hasLoneGem(state) {
					continue
				}
				facts |= factVanished
			}
			s.states[count%smallRoom] = state
			slot := state.slot()
			to := lesser(uint(s.table[slot]), count)
			for s.states[to%smallRoom].differs(state) {
				slot = (slot + 1) % smallSlots
				to = lesser(uint(s.table[slot]), count)
			}
			s.table[slot] = uint16(to)
			s.slots[count%smallRoom] = slot
			s.parent[count%smallRoom] = newLink(from, move)
			s.toTry[count%smallRoom] = movesToTry[facts]
			s.extra[uint(extras)%uint(len(s.extra))] = edge{from: newLink(from, move), to: uint32(to)}
			extras += oneIf(to-uint(layer) < count-uint(layer))
			count += uint(oneIf(to == count))
		}
	}
	s.count = int(count)
	return extras
}

func (s *smallSearch) paths() paths {
	return paths{parent: s.parent[:], marks: s.toTry[:], extra: s.extra[:], layers: s.layers}
}

// oneIf compiles to no branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// lesser is min with no branch, which the compiler would use for an index.
func lesser(a, b uint) uint { return b ^ (a^b)&-uint(oneIf(a < b)) }
