package engine

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fangems/fangems/engine/internal/kernel"
	"github.com/fangems/fangems/engine/internal/puzzle"
)

// The characters of a board. Gems are '1', '2' and '3'.
const (
	Wall  = '#'
	Floor = ' '
	Flyer = '@'
)

// The largest board, border included, is MaxShortSide × MaxLongSide either way round.
const (
	MaxShortSide = puzzle.MaxShortSide // 18
	MaxLongSide  = puzzle.MaxLongSide  // 34
)

// A Board is a valid position: a rectangle of walls, floor, gems and flyers
// inside a border of wall. Boards are immutable and comparable with ==. The
// zero Board has no squares and stands for "no board".
type Board struct {
	cells string // row after row
	width int
}

// A Point is a square of a board, counted from 0 at the top left.
type Point struct{ Row, Column int }

// A BoardError says why some rows are not a board. Row and Column count from
// 1, and are 0 when the fault lies in no one row or column.
type BoardError struct {
	Row, Column int
	Cause       string
}

func (e *BoardError) Error() string {
	switch {
	case e.Row == 0:
		return e.Cause
	case e.Column == 0:
		return fmt.Sprintf("row %d: %s", e.Row, e.Cause)
	}
	return fmt.Sprintf("row %d, column %d: %s", e.Row, e.Column, e.Cause)
}

// NewBoard makes a board from its rows, border included. The error is a [*BoardError].
func NewBoard(rows ...string) (Board, error) {
	if len(rows) == 0 || rows[0] == "" {
		return Board{}, &BoardError{Cause: "the board has no squares"}
	}
	height, width := len(rows), utf8.RuneCountInString(rows[0])
	if !fits(height, width) {
		return Board{}, &BoardError{Cause: fmt.Sprintf("the board is %d × %d, and the limit is %d × %d either way round",
			height, width, MaxShortSide, MaxLongSide)}
	}
	for r, row := range rows {
		if err := checkRow(row, width, r == 0 || r == height-1); err != nil {
			err.Row = r + 1
			return Board{}, err
		}
	}
	return Board{cells: strings.Join(rows, ""), width: width}, nil
}

// NewBoardFromSquares is [NewBoard] for rows that lie one after another. It keeps no reference to them.
func NewBoardFromSquares(width int, squares []byte) (Board, error) {
	if width < 1 {
		return NewBoard()
	}
	if b := (Board{cells: string(squares), width: width}); b.valid() {
		return b, nil
	}
	var rows []string
	for row := range slices.Chunk(squares, width) {
		rows = append(rows, string(row))
	}
	return NewBoard(rows...)
}

// valid is NewBoard's checks, with no branch on a square and no word of what is wrong.
func (b Board) valid() bool {
	height := b.Height()
	if height == 0 || height*b.width != len(b.cells) || !fits(height, b.width) {
		return false
	}
	var faults byte
	for i := range len(b.cells) {
		faults |= cellCode(b.cells[i]) & 0x80 // an unknown character has the code 0xff
	}
	bottom := b.cells[len(b.cells)-b.width:]
	for c := range len(bottom) {
		faults |= (b.cells[c] ^ Wall) | (bottom[c] ^ Wall)
	}
	for i := b.width; i < len(b.cells); i += b.width {
		faults |= (b.cells[i-1] ^ Wall) | (b.cells[i] ^ Wall)
	}
	return faults == 0
}

func fits(height, width int) bool {
	return min(height, width) <= MaxShortSide && max(height, width) <= MaxLongSide
}

func checkRow(row string, width int, border bool) *BoardError {
	for c := range len(row) {
		if cellCodes[row[c]] == 0 {
			char, _ := utf8.DecodeRuneInString(row[c:])
			return &BoardError{Column: c + 1, Cause: fmt.Sprintf("unknown character %q: a board holds only '#', ' ', '1', '2', '3' and '@'", char)}
		}
	}
	if len(row) != width {
		return &BoardError{Cause: fmt.Sprintf("the row is %d squares wide, not %d", len(row), width)}
	}
	step := max(width-1, 1)
	if border {
		step = 1
	}
	for c := 0; c < width; c += step {
		if row[c] != Wall {
			return &BoardError{Column: c + 1, Cause: "a gap in the border, which must be all '#'"}
		}
	}
	return nil
}

// Height is the number of rows, border included.
func (b Board) Height() int { return len(b.cells) / max(b.width, 1) }

// Width is the number of columns, border included.
func (b Board) Width() int { return b.width }

// At returns the character of a square.
func (b Board) At(p Point) byte { return b.cells[p.Row*b.width+p.Column] }

// Rows returns the rows from top to bottom.
func (b Board) Rows() []string {
	rows := make([]string, b.Height())
	for r := range rows {
		rows[r] = b.cells[r*b.width : (r+1)*b.width]
	}
	return rows
}

// String returns the rows with a line end between them.
func (b Board) String() string { return strings.Join(b.Rows(), "\n") }

// Gems counts the gems.
func (b Board) Gems() int {
	return strings.Count(b.cells, "1") + strings.Count(b.cells, "2") + strings.Count(b.cells, "3")
}

// Touching finds the first gem that has a neighbour of its own colour.
func (b Board) Touching() (Point, bool) {
	for i := b.width; i < len(b.cells)-b.width; i++ {
		// What a square holds cannot be predicted, so the three tests share one branch.
		c := b.cells[i]
		if kernel.OneIf(puzzle.IsGem(c))&(kernel.OneIf(b.cells[i+1] == c)|kernel.OneIf(b.cells[i+b.width] == c)) != 0 {
			return b.point(i), true
		}
	}
	return Point{}, false
}

// Inspect settles a board that needs no search: one with no gems, and one with
// a single gem of some colour, which has nothing to vanish with.
func (b Board) Inspect() (Result, bool) {
	gems := 0
	for _, colour := range [...]string{"1", "2", "3"} {
		n := strings.Count(b.cells, colour)
		if n == 1 {
			return Result{Outcome: Unsolvable}, true
		}
		gems += n
	}
	if gems == 0 {
		return Result{Outcome: Solved}, true
	}
	return Result{}, false
}

func (b Board) point(i int) Point { return Point{Row: i / b.width, Column: i % b.width} }

func (b Board) grid() puzzle.Grid { return puzzle.Grid{Cells: b.cells, Width: b.width} }
