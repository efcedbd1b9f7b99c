package engine

import (
	"slices"
	"testing"
)

// A Lane is what a kernel made of one move.
type Lane struct {
	Board                   Board
	Vanished, Cleared, Live bool
	Stranded                [2]bool // horizontally, vertically
}

// PlayBundle makes moves[i] on positions[i], all in one bundle. The positions
// have the walls of start, and the moves are in alphabetical order.
func (s *Solver) PlayBundle(start Board, positions []Board, moves string) []Lane {
	b := &s.search.bundle
	b.use(b.widest, start)
	l := &b.layout
	width := b.kernel.width
	field := func(cell int) (word, bit int) {
		at := int(l.place[cell])/width - rowsAt
		return at / rowStride, at % rowStride
	}

	states := make([]uint64, len(positions)*l.words)
	b.reset()
	for i, p := range positions {
		for cell := range len(p.cells) {
			if word, bit := field(cell); l.place[cell] != wallAt {
				states[i*l.words+word] |= uint64(squareValues[p.cells[cell]]) << bit
			}
		}
		b.add([]link{newLink(uint32(i), int(moveCodes[moves[i]]-1))})
	}
	b.play(states)
	b.lookAhead()
	b.unload()
	hashes := b.hashes()

	lanes := make([]Lane, len(positions))
	for i := range lanes {
		state := make([]uint64, l.words)
		cells := []byte(start.cells)
		for w := range state {
			state[w] = b.row(w)[i]
		}
		if hashState(state) != hashes[i] {
			panic("the kernel's hash is not hashState")
		}
		for cell := range cells {
			if word, bit := field(cell); l.place[cell] != wallAt {
				cells[cell] = " @?1?2?3"[state[word]>>bit&7]
			}
		}
		has := func(v vector) bool { return v[i%width]>>(i/width)&1 == 1 }
		lanes[i] = Lane{
			Board:    Board{cells: string(cells), width: start.width},
			Vanished: has(b.vanished), Cleared: has(b.cleared), Live: has(b.live),
			Stranded: [2]bool{has(b.stranded[horizontal]), has(b.stranded[vertical])},
		}
	}
	return lanes
}

// Lanes is the size of a bundle.
func (s *Solver) Lanes() int { return 64 * s.search.bundle.widest.width }

// Free is what is left of the budget.
func (b *Budget) Free() int64 { return b.free.Load() }

// Hold takes some of the budget as another solver would, or gives it back if bytes is negative.
func (b *Budget) Hold(bytes int64) { b.free.Add(-bytes) }

// SetHashKeys replaces the keys of the hash, and returns the old ones.
func SetHashKeys(keys [maxWords]uint64) [maxWords]uint64 {
	keys, hashKeys = hashKeys, keys
	return keys
}

// TurnedMoves is what each orientation makes of "DLRU".
var TurnedMoves = turnedMoves

// DiveFrom makes searches dive from any layer of so many states, until the test ends.
func DiveFrom(t *testing.T, layer int) {
	usual := diveFrom
	t.Cleanup(func() { diveFrom = usual })
	diveFrom.layer = layer
	diveFrom.bytes = 0
}

// PutOffDivesUpTo lets a dive wait while the states take less than so many bytes. It follows [DiveFrom].
func PutOffDivesUpTo(bytes int) { diveFrom.bytes = bytes }

// PutOffADive reports whether the last general search did.
func (s *Solver) PutOffADive() bool { return s.search.diveDepth > 0 }

// Widened reports whether the last general search or exploration ended on the solver's own kernel.
func (s *Solver) Widened() bool { return s.search.bundle.kernel == s.search.bundle.widest }

// Stored is the number of states in the graph of the last general search.
func (s *Solver) Stored() int { return s.search.graph.count }

// InWholeLayers is [Solver.Stored] less the last layer, where a goal ends the search at a point that depends on the hash.
func (s *Solver) InWholeLayers() int { return s.search.layers[len(s.search.layers)-1].state }

// PlaySmall makes each move on a small board, with the solver's kernel.
func (s *Solver) PlaySmall(b Board) (after [4]Board, vanished [4]bool) {
	var small smallBoard
	var played [smallBatch]smallMoves
	small.reset(b)
	s.search.bundle.widest.playSmall(small.floor, []smallState{{}, small.start}, &played)
	got := played[1]
	for move := range after {
		cells := []byte(b.cells)
		for square := range 64 {
			if small.floor>>square&1 == 1 {
				value := got.pieces[move]>>square&1 | got.low[move]>>square&1<<1 | got.high[move]>>square&1<<2
				cells[(square/8+1)*b.width+square%8+1] = " @?1?2?3"[value]
			}
		}
		after[move] = Board{cells: string(cells), width: b.width}
		vanished[move] = got.vanished>>move&1 == 1
	}
	return after, vanished
}

// Layer is the number of states that the last general search stored at a depth.
func (s *Solver) Layer(depth int) int {
	return s.search.layers[depth+1].state - s.search.layers[depth].state
}

// Openings spells those of a whole layer of the last general search, in alphabetical order.
func (s *Solver) Openings(depth int) (spelt []string) {
	p := s.search.paths()
	s.search.order.findOpenings(s.search.budget, p, 1)
	for _, own := range s.search.order.openings.items[p.layers[depth].state:p.layers[depth+1].state] {
		var moves []byte
		for i := min(depth, openingMoves) - 1; i >= 0; i-- {
			moves = append(moves, directions[own>>(2*i)&3])
		}
		spelt = append(spelt, string(moves))
	}
	slices.Sort(spelt)
	return spelt
}

// ForgetDive leaves no witnesses.
func (s *Solver) ForgetDive() { s.search.diver.dive = new(dive) }

// Witnesses is how many the last dive was left with.
func (s *Solver) Witnesses() int { return s.search.diver.dive.witnesses.left() }
