package bundle

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// neighbours say which corridors of an axis are close enough for their gems to
// meet. Each list has a group for each corridor, of the places of the others' tallies.
type neighbours struct {
	starts   []int                   // the first cell of each corridor
	corridor [puzzle.MaxCells]uint16 // the number of each square's

	oneMove  []uint16
	twoMoves []uint16
}

func (n *neighbours) reset() {
	n.starts = n.starts[:0]
	n.oneMove = n.oneMove[:0]
	n.twoMoves = n.twoMoves[:0]
}

// numbered returns an axis's neighbours, with the corridors numbered in the order of the layout's lists.
func (l *layout) numbered(a puzzle.Axis) *neighbours {
	n := &l.neighbours[a]
	if len(n.starts) > 0 {
		return n
	}
	v := l.lines(a)
	for line := 1; line < v.count-1; line++ {
		for c := 1; c < v.length-1; c++ {
			i := line*v.apart + c*v.step
			if l.isSquare(i) && !l.isSquare(i-v.step) {
				n.starts = append(n.starts, i)
			}
			n.corridor[i] = uint16(len(n.starts) - 1)
		}
	}
	return n
}

func (l *layout) isSquare(cell int) bool { return l.place[cell] != kernel.WallAt }

func (l *layout) tally(corridor uint16) uint16 {
	return (kernel.TalliesAt + corridor*kernel.TallyStride) * uint16(l.vectorWidth)
}

// beside yields one square of each corridor that lies beside the corridor of an axis which starts at a cell.
func (l *layout) beside(a puzzle.Axis, start int) iter.Seq[int] {
	return func(yield func(int) bool) {
		v := l.lines(a)
		for _, side := range [...]int{-v.apart, v.apart} {
			for i := start; l.isSquare(i); i += v.step {
				if l.isSquare(i+side) && (i == start || !l.isSquare(i+side-v.step)) && !yield(i+side) {
					return
				}
			}
		}
	}
}

// withinOneMove lists, for each corridor of an axis, those that lie beside it.
func (l *layout) withinOneMove(a puzzle.Axis) []uint16 {
	n := l.numbered(a)
	if len(n.oneMove) > 0 {
		return n.oneMove
	}
	for _, start := range n.starts {
		head := len(n.oneMove)
		n.oneMove = append(n.oneMove, 0)
		for i := range l.beside(a, start) {
			n.oneMove = append(n.oneMove, l.tally(n.corridor[i]))
		}
		n.oneMove[head] = uint16(len(n.oneMove) - head - 1)
	}
	return n.oneMove
}

// A corridorSet has a bit for each corridor of an axis. A chequered board has the most.
type corridorSet [puzzle.MaxSquares / 2 / 64]uint64

func (s *corridorSet) add(other corridorSet) {
	for w := range s {
		s[w] |= other[w]
	}
}

// withinTwoMoves lists, for each corridor of an axis, the others that cross the
// same corridor as it does, or one beside that.
func (l *layout) withinTwoMoves(a puzzle.Axis) []uint16 {
	n := l.numbered(a)
	if len(n.twoMoves) > 0 {
		return n.twoMoves
	}
	across := l.numbered(a.Other())
	step, stepAcross := l.lines(a).step, l.lines(a.Other()).step

	crossing := make([]corridorSet, len(across.starts)) // for each corridor across, those that it crosses
	for c, start := range across.starts {
		for i := start; l.isSquare(i); i += stepAcross {
			crossing[c][n.corridor[i]/64] |= 1 << (n.corridor[i] % 64)
		}
	}
	near := slices.Clone(crossing) // and those that the corridors beside it cross
	for c, start := range across.starts {
		for i := range l.beside(a.Other(), start) {
			near[c].add(crossing[across.corridor[i]])
		}
	}

	for c, start := range n.starts {
		var others corridorSet
		for i := start; l.isSquare(i); i += step {
			others.add(near[across.corridor[i]])
		}
		others[c/64] &^= 1 << (c % 64)
		head := len(n.twoMoves)
		n.twoMoves = append(n.twoMoves, 0)
		for w, word := range others {
			for ; word != 0; word &= word - 1 {
				n.twoMoves = append(n.twoMoves, l.tally(uint16(64*w+bits.TrailingZeros64(word))))
			}
		}
		n.twoMoves[head] = uint16(len(n.twoMoves) - head - 1)
	}
	return n.twoMoves
}
