package bundle

import (
	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// A layout is the walls of one board, as the lists that a kernel follows.
// Only the rooms that hold a gem take part: the others cannot change an answer.
type layout struct {
	board       puzzle.Grid
	vectorWidth int                     // the kernel's width
	place       [puzzle.MaxCells]uint16 // of each cell in the workspace; kernel.WallAt if it takes no part
	words       int                     // to a state
	start       [kernel.MaxWords]uint64 // the state of the board

	rooms        []uint16      // the squares of each room
	noNeighbours []uint16      // an empty list of neighbours for each room
	corridors    [4][]uint16   // for each move: the stretches between walls, each from its front
	pairs        []uint16      // each square with the one above it
	neighbours   [2]neighbours // for each axis; made on first use

	queue [puzzle.MaxSquares]uint16 // scratch for findRooms
}

// lines reads a board, border included, as lines that run along an axis.
type lines struct {
	count, length int
	apart, step   int // from a cell's index to that in the next line, and to the next in its own
}

func (l *layout) lines(a puzzle.Axis) lines {
	height, width := l.board.Height(), l.board.Width
	if a == puzzle.Vertical {
		return lines{count: width, length: height, apart: 1, step: width}
	}
	return lines{count: height, length: width, apart: width, step: 1}
}

// squareValues holds the three bits of each kind of square.
var squareValues = [256]uint8{'@': 0b001, '1': 0b011, '2': 0b101, '3': 0b111}

// reset lays out a board, reusing the lists of the last one.
func (l *layout) reset(b puzzle.Grid, vectorWidth int) {
	l.board = b
	l.vectorWidth = vectorWidth
	l.findRooms()
	l.findCorridors(puzzle.Horizontal)
	l.findCorridors(puzzle.Vertical)

	l.pairs = l.pairs[:0]
	for i := b.Width; i < len(b.Cells)-b.Width; i++ {
		if l.place[i] != kernel.WallAt {
			l.pairs = append(l.pairs, l.place[i], l.place[i-b.Width])
		} else if l.place[i-1] != kernel.WallAt {
			l.pairs = append(l.pairs, kernel.WallAt, kernel.WallAt)
		}
	}
}

// findRooms floods outwards from each gem, and gives each square its bits.
func (l *layout) findRooms() {
	cells := l.board.Cells
	width := l.board.Width
	clear(l.place[:len(cells)])
	l.start = [kernel.MaxWords]uint64{}
	l.rooms = l.rooms[:0]
	l.noNeighbours = l.noNeighbours[:0]
	n, word, bit := 0, 0, 0
	reach := func(i int) {
		if bit == kernel.SquaresPerWord*kernel.SquareBits {
			word++
			bit = 0
		}
		l.place[i] = uint16((kernel.RowsAt + word*kernel.RowStride + bit) * l.vectorWidth)
		l.start[word] |= uint64(squareValues[cells[i]]) << bit
		l.rooms = append(l.rooms, l.place[i])
		l.queue[n] = uint16(i)
		n++
		bit += kernel.SquareBits
	}
	for gem := range len(cells) {
		if !puzzle.IsGem(cells[gem]) || l.place[gem] != kernel.WallAt {
			continue
		}
		head := len(l.rooms)
		first := n
		l.rooms = append(l.rooms, 0)
		l.noNeighbours = append(l.noNeighbours, 0)
		reach(gem)
		for next := first; next < n; next++ {
			i := int(l.queue[next])
			for _, j := range [...]int{i - 1, i + 1, i - width, i + width} {
				if l.place[j] == kernel.WallAt && cells[j] != '#' {
					reach(j)
				}
			}
		}
		l.rooms[head] = uint16(n - first)
	}
	l.words = word + 1
}

// findCorridors lists the corridors of an axis, once from each end.
func (l *layout) findCorridors(a puzzle.Axis) {
	forward, backward := l.corridors[a.Forward()][:0], l.corridors[puzzle.Opposite(a.Forward())][:0]
	v := l.lines(a)
	for line := 1; line < v.count-1; line++ {
		end := line*v.apart + v.length*v.step
		for i := line * v.apart; i < end; i += v.step {
			if l.place[i] == kernel.WallAt {
				continue
			}
			head := len(forward)
			forward = append(forward, 0) // its count, set below
			for ; l.place[i] != kernel.WallAt; i += v.step {
				forward = append(forward, l.place[i])
			}
			forward[head] = uint16(len(forward) - head - 1)
			backward = append(backward, forward[head])
			for k := len(forward) - 1; k > head; k-- {
				backward = append(backward, forward[k])
			}
		}
	}
	l.corridors[a.Forward()], l.corridors[puzzle.Opposite(a.Forward())] = forward, backward
	l.neighbours[a].reset()
}
