package engine

// A layout is the walls of one board, as the lists that a kernel follows.
// Only the rooms that hold a gem take part: the others cannot change an answer.
type layout struct {
	board       Board
	vectorWidth int              // the kernel's width
	place       [maxCells]uint16 // of each cell in the workspace; wallAt if it takes no part
	words       int              // to a state
	start       [maxWords]uint64 // the state of the board

	rooms        []uint16    // the squares of each room
	noNeighbours []uint16    // an empty list of neighbours for each room
	corridors    [4][]uint16 // for each move: the stretches between walls, each from its front
	pairs        []uint16    // each square with the one above it
	neighbours   [2][]uint16 // for each axis: the corridors beside each corridor; made on first use

	queue    [maxSquares]uint16 // scratch for findRooms
	corridor [maxCells]uint16   // scratch for neighboursOn
}

// The moves, in the order of directions.
const (
	down = iota
	left
	right
	up
)

func opposite(move int) int { return 3 - move }

// An axis is a pair of opposite moves.
type axis int

const (
	horizontal axis = iota
	vertical
)

// forward is the move towards the first square of each line of the axis.
func (a axis) forward() int { return [...]int{horizontal: left, vertical: up}[a] }

// lines returns a view of the board, border included, whose rows run along the axis.
func (l *layout) lines(a axis) view {
	v := view{rows: l.board.Height(), columns: l.board.width, down: l.board.width, across: 1}
	if a == vertical {
		return v.orient(swapAxes)
	}
	return v
}

// squareValues holds the three bits of each kind of square.
var squareValues = [256]uint8{Flyer: 0b001, '1': 0b011, '2': 0b101, '3': 0b111}

// reset lays out a board, reusing the lists of the last one.
func (l *layout) reset(b Board, vectorWidth int) {
	l.board = b
	l.vectorWidth = vectorWidth
	l.findRooms()
	l.findCorridors(horizontal)
	l.findCorridors(vertical)

	l.pairs = l.pairs[:0]
	for i := b.width; i < len(b.cells)-b.width; i++ {
		if l.place[i] != wallAt {
			l.pairs = append(l.pairs, l.place[i], l.place[i-b.width])
		} else if l.place[i-1] != wallAt {
			l.pairs = append(l.pairs, wallAt, wallAt)
		}
	}
}

// findRooms floods outwards from each gem, and gives each square its bits.
func (l *layout) findRooms() {
	cells := l.board.cells
	width := l.board.width
	clear(l.place[:len(cells)])
	l.start = [maxWords]uint64{}
	l.rooms = l.rooms[:0]
	l.noNeighbours = l.noNeighbours[:0]
	n, word, bit := 0, 0, 0
	reach := func(i int) {
		if bit == squaresPerWord*squareBits {
			word++
			bit = 0
		}
		l.place[i] = uint16((rowsAt + word*rowStride + bit) * l.vectorWidth)
		l.start[word] |= uint64(squareValues[cells[i]]) << bit
		l.rooms = append(l.rooms, l.place[i])
		l.queue[n] = uint16(i)
		n++
		bit += squareBits
	}
	for gem := range len(cells) {
		if !isGem(cells[gem]) || l.place[gem] != wallAt {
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
				if l.place[j] == wallAt && cells[j] != Wall {
					reach(j)
				}
			}
		}
		l.rooms[head] = uint16(n - first)
	}
	l.words = word + 1
}

// findCorridors lists the corridors of an axis, once from each end.
func (l *layout) findCorridors(a axis) {
	forward, backward := l.corridors[a.forward()][:0], l.corridors[opposite(a.forward())][:0]
	v := l.lines(a)
	for line := 1; line < v.rows-1; line++ {
		end := line*v.down + v.columns*v.across
		for i := line * v.down; i < end; i += v.across {
			if l.place[i] == wallAt {
				continue
			}
			head := len(forward)
			forward = append(forward, 0) // its count, set below
			for ; l.place[i] != wallAt; i += v.across {
				forward = append(forward, l.place[i])
			}
			forward[head] = uint16(len(forward) - head - 1)
			backward = append(backward, forward[head])
			for k := len(forward) - 1; k > head; k-- {
				backward = append(backward, forward[k])
			}
		}
	}
	l.corridors[a.forward()], l.corridors[opposite(a.forward())] = forward, backward
	l.neighbours[a] = l.neighbours[a][:0]
}

// neighboursOn lists, for each corridor of an axis, the tallies of the
// corridors that lie beside it.
func (l *layout) neighboursOn(a axis) []uint16 {
	if len(l.neighbours[a]) > 0 {
		return l.neighbours[a]
	}
	v := l.lines(a)
	var starts []int
	for line := 1; line < v.rows-1; line++ {
		for c := 1; c < v.columns-1; c++ {
			i := line*v.down + c*v.across
			if l.place[i] != wallAt && l.place[i-v.across] == wallAt {
				starts = append(starts, i)
			}
			l.corridor[i] = uint16((talliesAt + (len(starts)-1)*tallyStride) * l.vectorWidth)
		}
	}
	list := l.neighbours[a]
	for _, start := range starts {
		head := len(list)
		list = append(list, 0)
		for _, side := range [...]int{-v.down, v.down} {
			for i := start; l.place[i] != wallAt; i += v.across {
				if l.place[i+side] != wallAt && (i == start || l.place[i+side-v.across] == wallAt) {
					list = append(list, l.corridor[i+side])
				}
			}
		}
		list[head] = uint16(len(list) - head - 1)
	}
	l.neighbours[a] = list
	return list
}
