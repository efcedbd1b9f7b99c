package engine

import "github.com/fangems/fangems/engine/internal/puzzle"

// An Orientation is one of the eight rotations and reflections of a board,
// numbered 0 to 7. Bit 0 mirrors left and right, bit 1 mirrors top and bottom,
// and then bit 2 swaps rows with columns. Stored results depend on the numbers.
type Orientation uint8

// Orientations is the number of orientations.
const Orientations = puzzle.Orientations // 8

const (
	mirrorColumns Orientation = 1 << iota
	mirrorRows
	swapAxes
)

// Orient returns the board in another orientation.
func (b Board) Orient(o Orientation) Board {
	v := view{rows: b.Height(), columns: b.width, down: b.width, across: 1}.orient(o)
	cells := make([]byte, 0, len(b.cells))
	for r := range v.rows {
		for c := range v.columns {
			cells = append(cells, b.cells[v.origin+r*v.down+c*v.across])
		}
	}
	return Board{cells: string(cells), width: v.columns}
}

// A view reads a rectangle of a board's cells in some orientation.
type view struct {
	origin        int // the index of its top left cell
	rows, columns int
	down, across  int // from one cell's index to the next's
}

func (v view) orient(o Orientation) view {
	if o&mirrorColumns != 0 {
		v.origin += (v.columns - 1) * v.across
		v.across = -v.across
	}
	if o&mirrorRows != 0 {
		v.origin += (v.rows - 1) * v.down
		v.down = -v.down
	}
	if o&swapAxes != 0 {
		v.rows, v.columns = v.columns, v.rows
		v.down, v.across = v.across, v.down
	}
	return v
}

// inverse undoes o. Only the two quarter turns are not their own inverses.
func (o Orientation) inverse() Orientation {
	return [Orientations]Orientation{0, 1, 2, 3, 4, 6, 5, 7}[o]
}
