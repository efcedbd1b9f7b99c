// Package small searches a board the size of the game's. Its layers are too narrow
// to fill a bundle, so it plays a state at a time, and its memory is fixed. It
// drops the same states as the breadth-first search, and so proves the same.
package small

import (
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
	"github.com/fangems/fangems/engine/internal/search"
)

// A Search serves one board after another.
type Search struct {
	kernel *kernel.Kernel
	tracer search.Tracer
	board  board
	count  int

	states [maxStates]kernel.SmallState
	parent [maxStates]puzzle.Link
	toTry  [maxStates]puzzle.MoveSet
	extra  [4 * maxStates]search.Edge
	layers []search.Layer
	goals  []puzzle.Link

	table [tableCells]uint16 // open addressing: the numbers of states, or noState
	cells [maxStates]uint16  // where each state is in the table

	played [kernel.SmallBatch]kernel.SmallMoves
}

const (
	// maxStates is the most states that a small search holds. It is a power of two.
	maxStates  = 2048
	tableBits  = 12
	tableCells = 1 << tableBits
	noState    = 0xffff
)

// New returns a search that uses a kernel.
func New(k *kernel.Kernel) *Search {
	s := &Search{kernel: k}
	for cell := range s.table {
		s.table[cell] = noState
	}
	return s
}

// States is how many the last search reached.
func (s *Search) States() int { return s.count }

// Run searches a board that [Fits]. The outcome is Unknown if the search outgrows
// this form, and the error is [search.ErrPositions] if it reaches its bounds.
//
// States are expanded in order, and each by its moves in alphabetical order. So
// the first goal ends the board's own answer, and a search for only that stops there.
func (s *Search) Run(r search.Request) (search.Result, error) {
	s.board.reset(r.Board)
	s.reset()
	if s.board.hasLoneGem(s.board.start) {
		return search.Result{Outcome: search.Unsolvable}, nil
	}
	extras := 0
	for depth := 1; ; depth++ {
		first, end := s.layers[depth-1].State, s.count
		if r.Bounds.Reached(end-first, end) {
			return search.Result{}, search.ErrPositions
		}
		if end-first >= search.WideLayer {
			return search.Result{}, nil
		}
		s.layers = append(s.layers, search.Layer{State: end, Extra: extras})
		for ; first < end; first += kernel.SmallBatch {
			if s.count+4*kernel.SmallBatch >= maxStates {
				return search.Result{}, nil
			}
			from := s.states[first:min(first+kernel.SmallBatch, end)]
			s.kernel.PlaySmall(s.board.floor, from, &s.played)
			s.findGoals(first, len(from))
			if len(s.goals) == 0 {
				extras = s.insert(first, len(from), end, extras)
			} else if r.Orientations == 1 {
				break
			}
		}
		switch {
		case len(s.goals) > 0:
			return s.tracer.Goals(s.paths(), s.goals, r.Orientations), nil
		case s.count == end:
			return search.Result{Outcome: search.Unsolvable}, nil
		case depth == r.Limit:
			return search.Result{Outcome: search.BeyondLimit, Depth: depth}, nil
		}
	}
}

// reset leaves only state 0, the start.
func (s *Search) reset() {
	for _, cell := range s.cells[:s.count] {
		s.table[cell%tableCells] = noState
	}
	s.layers = append(s.layers[:0], search.Layer{})
	s.goals = s.goals[:0]
	cell := home(s.board.start)
	s.states[0] = s.board.start
	s.toTry[0] = puzzle.EveryMove
	s.cells[0] = cell
	s.table[cell] = 0
	s.count = 1
}

// findGoals keeps those moves played from n states that clear the board.
func (s *Search) findGoals(first, n int) {
	for i := range s.played[:n] {
		played := &s.played[i]
		gems := func(move int) uint64 { return played.Low[move] | played.High[move] }
		if min(gems(puzzle.Down), gems(puzzle.Left), gems(puzzle.Right), gems(puzzle.Up)) != 0 {
			continue
		}
		for moves := s.toTry[first+i].All(); moves != 0; moves &= moves - 1 {
			if gems(moves.First()) == 0 {
				s.goals = append(s.goals, puzzle.NewLink(uint32(first+i), moves.First()))
			}
		}
	}
}

// insert adds what was played from n states to the layer that starts with state
// number layer. It returns the new number of extra edges.
//
// Whether a state is new cannot be predicted, so nothing branches on it: each
// is written in the next free place, which is kept only if the state is new.
func (s *Search) insert(first, n, layer, extras int) int {
	count := uint(s.count)
	for i := range s.played[:n] {
		played := &s.played[i]
		from := uint32(first + i)
		for moves := s.toTry[from%maxStates] & 15; moves != 0; moves &= moves - 1 {
			move := moves.First()
			state := kernel.SmallState{Pieces: played.Pieces[move], Low: played.Low[move], High: played.High[move]}
			facts := move
			if played.Vanished>>move&1 != 0 {
				if s.board.hasLoneGem(state) {
					continue
				}
				facts |= puzzle.FactVanished
			}
			s.states[count%maxStates] = state
			cell := home(state)
			to := lesser(uint(s.table[cell]), count)
			for differ(&s.states[to%maxStates], state) {
				cell = (cell + 1) % tableCells
				to = lesser(uint(s.table[cell]), count)
			}
			s.table[cell] = uint16(to)
			s.cells[count%maxStates] = cell
			s.parent[count%maxStates] = puzzle.NewLink(from, move)
			s.toTry[count%maxStates] = puzzle.MovesToTry[facts]
			s.extra[uint(extras)%uint(len(s.extra))] = search.Edge{From: puzzle.NewLink(from, move), To: uint32(to)}
			extras += kernel.OneIf(to-uint(layer) < count-uint(layer))
			count += uint(kernel.OneIf(to == count))
		}
	}
	s.count = int(count)
	return extras
}

func (s *Search) paths() search.Paths {
	return search.Paths{Parent: s.parent[:], Marks: s.toTry[:], Extra: s.extra[:], Layers: s.layers}
}

// home is where the table has a state, unless another came first.
func home(s kernel.SmallState) uint16 {
	hash := s.Pieces*0x9e3779b97f4a7c15 + s.Low*0xbf58476d1ce4e5b9 + s.High*0x94d049bb133111eb
	return uint16(hash >> (64 - tableBits))
}

// differ compares every bit, with one branch where != would take three.
func differ(s *kernel.SmallState, other kernel.SmallState) bool {
	return (s.Pieces^other.Pieces)|(s.Low^other.Low)|(s.High^other.High) != 0
}

// lesser is min with no branch, which the compiler would use for an index.
func lesser(a, b uint) uint { return b ^ (a^b)&-uint(kernel.OneIf(a < b)) }
