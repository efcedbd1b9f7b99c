package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"unicode"

	"github.com/fangems/fangems/engine"
)

// A drawing keeps no more of an oversized board than it takes to say what is wrong.
const (
	keptRows  = engine.MaxLongSide + 1
	keptBytes = 8 * engine.MaxLongSide
)

// A drawing is the rows of one case, before they are known to be a board. A
// reader has one, whose memory serves every case.
type drawing struct {
	line     int
	inRecord bool // its rows have no lines of their own
	id       string
	record   *Record

	sized         bool
	height, width int // by the size line

	rows    []row
	squares []byte // of the rows, one after another
	taken   int    // rows in all, kept or not

	spacing   int        // blank lines after each row
	foreign   foreignTop // if its walls are not '#'
	endsInput bool       // no line follows it
	fault     *Message   // found while it was read

	whole engine.Board // if it is as its size line says
}

// A row is a line of a drawing, from its first square that is not floor to its last.
type row struct {
	start, end int // in drawing.squares
	width      int // kept or not
	line       int
	margin     margin
}

func (r row) left() int { return r.margin.indent }

func (r row) right() int { return r.margin.indent + r.width }

func (d *drawing) reset(line int) {
	*d = drawing{line: line, rows: d.rows[:0], squares: d.squares[:0]}
}

func (d *drawing) setSize(l *line) { d.sized, d.height, d.width = true, l.first, l.second }

// addRow takes a line, in which a dot is floor.
func (d *drawing) addRow(l *line, number int) {
	text, margin := l.text, l.margin
	if !l.plain {
		text = bytes.TrimLeft(bytes.ReplaceAll(text, []byte("."), []byte(" ")), " ")
		margin.indent += len(l.text) - len(text)
		text = bytes.TrimRight(text, " ")
	}
	if d.addSquares(text, number); d.taken <= keptRows {
		d.rows[d.taken-1].margin = margin
	}
}

// addSquares takes a row as it is.
func (d *drawing) addSquares(text []byte, number int) {
	d.taken++
	if d.taken > keptRows {
		return
	}
	d.rows = append(d.rows, row{})
	r := &d.rows[d.taken-1] // filled in place, which is faster than copying one
	r.line, r.width, r.start = number, len(text), len(d.squares)
	d.squares = append(d.squares, text[:min(len(text), keptBytes)]...)
	r.end = len(d.squares)
	if d.sized && d.taken == d.height && d.rows[0].width == d.width && d.fault == nil {
		d.whole, _ = d.rectangle() // board says why not
	}
}

func (d *drawing) text(row int) []byte { return d.squares[d.rows[row].start:d.rows[row].end] }

func (d *drawing) isWhole() bool { return d.whole.Width() > 0 && d.taken == d.height }

func (d *drawing) lacksRows() bool { return d.sized && d.taken < d.height }

// hasBottom reports whether the last row is a wall below something else.
func (d *drawing) hasBottom() bool {
	return d.taken > 1 && isWall(d.text(len(d.rows)-1)) && !isWall(d.squares)
}

// isDecoration is true of a rule, a heading or a banner.
func (d *drawing) isDecoration() bool {
	switch {
	case d.foreign.wall != nil:
		return false
	case d.taken == 1:
		return wallRuns(d.squares) < 2
	case isWall(d.squares):
		return d.taken < 3
	}
	// A banner has a caption in its frame, and nothing else that could be a piece.
	banner := false
	for i := range d.rows {
		switch text := d.text(i); {
		case isCaption(text):
			banner = true
		case isPlainRow(text) && hasPiece(text), bytes.ContainsFunc(text, unicode.IsLetter):
			return false
		}
	}
	return banner
}

// board returns the board, or else the reason that there is none.
func (d *drawing) board() (engine.Board, *Message) {
	if d.fault != nil {
		return engine.Board{}, d.fault
	}
	if d.isWhole() {
		return d.whole, nil
	}
	if fault := d.unknownCharacter(); fault != nil {
		return engine.Board{}, fault
	}
	if d.sized {
		return engine.Board{}, d.differenceFromSize()
	}
	return d.outline()
}

// rectangle reads the rows without their margins, if they are equally wide.
func (d *drawing) rectangle() (engine.Board, error) {
	width := d.rows[0].width
	for i := range d.rows {
		if d.rows[i].width != width {
			return engine.Board{}, errUneven
		}
	}
	return engine.NewBoardFromSquares(width, d.squares)
}

var errUneven = errors.New("the rows are not equally wide")

func fits(height, width int) bool {
	return min(height, width) <= engine.MaxShortSide && max(height, width) <= engine.MaxLongSide
}

// faultf is a message about the drawing as a whole.
func (d *drawing) faultf(format string, args ...any) *Message {
	return &Message{Line: d.line, Cause: fmt.Sprintf(format, args...)}
}

// atRow is a message about a row, counted from 0.
func (d *drawing) atRow(row int, cause string) *Message {
	m := d.faultf("row %d: %s", row+1, cause)
	if !d.inRecord {
		m.Line = d.rows[row].line
	}
	return m
}

// at is a message about a place in a row, whose first square is at 0.
func (d *drawing) at(row, place int, cause string) *Message {
	margin := d.rows[row].margin
	column := max(margin.indent+place, 0) + 1
	if margin.quoted {
		column++
	}
	if d.inRecord {
		return d.faultf("row %d, column %d: %s", row+1, column, cause)
	}
	return &Message{Line: d.rows[row].line, Column: column, Cause: cause}
}

// atSquare is a message about a square of the board.
func (d *drawing) atSquare(p engine.Point, cause string) *Message {
	if d.sized {
		return d.at(p.Row, p.Column, cause)
	}
	left, _ := d.span()
	return d.at(p.Row, left+p.Column-d.rows[p.Row].left(), cause)
}
