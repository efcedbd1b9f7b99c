package corpus

import (
	"bytes"
	"unicode/utf8"
)

// takeExactRows spares takeDrawing the rows of a board that has arrived exactly
// in the judge's format. They lie at known places, so no line is searched or
// parsed. If they are no board, it takes nothing.
func (r *Reader) takeExactRows() bool {
	d := &r.drawing
	text, stride := r.lines.Buffered(), d.width+1
	if !fits(d.height, d.width) || len(text) < d.height*stride {
		return false
	}
	for i := 0; i < d.height && text[i*stride+d.width] == '\n'; i++ {
		d.addSquares(text[i*stride:][:d.width], d.line+1+i)
	}
	if !d.isWhole() {
		d.taken, d.rows, d.squares = 0, d.rows[:0], d.squares[:0]
		return false
	}
	r.lines.SkipBuffered(d.height*stride, d.height)
	r.ignoredLine = r.lines.Number() + 1
	return true
}

// takeDrawing takes the rows of one board. If they are as its size says, it
// looks no further. Otherwise it finds their end by the look of the lines, so
// that the next board is left whole.
func (r *Reader) takeDrawing() {
	d := &r.drawing
	var l line
	for blanks := 0; !d.isWhole(); {
		r.peek(0, &l)
		switch {
		case l.kind == blankLine:
			blanks++
		case r.takeJoinedBottom(&l):
			return
		case r.continuesDrawing(&l):
			r.takeRow(&l)
			blanks = 0
		case r.interruptsDrawing(&l):
			if d.fault == nil {
				d.fault = &Message{Line: r.lines.Number() + 1, Cause: "the line " + quote(l.text) + " is inside the board, and is not a row"}
			}
		default:
			d.endsInput = l.kind == endOfInput
			return
		}
		r.lines.Skip(1)
		if blanks > d.spacing && (!d.lacksRows() || d.hasBottom()) {
			return
		}
	}
}

// takeJoinedBottom takes the bottom row off a line on which another file starts,
// as cat leaves it after a file with no last line end: "#####3".
func (r *Reader) takeJoinedBottom(l *line) bool {
	d := &r.drawing
	if d.taken != d.height-1 || len(l.text) <= d.width {
		return false
	}
	raw, _ := r.lines.Peek(0)
	drawn := bytes.TrimLeft(raw, " \t>")
	rest := bytes.TrimLeft(drawn, "#")
	if len(drawn)-len(rest) != d.width {
		return false
	}
	d.addSquares(drawn[:d.width], r.lines.Number()+1)
	r.lines.SkipBytes(len(raw) - len(rest))
	r.ignoredLine = 0
	return true
}

// continuesDrawing reports whether the next line is a row of the drawing.
func (r *Reader) continuesDrawing(l *line) bool {
	d := &r.drawing
	switch {
	case d.taken == 0:
		return l.kind == rowLine || r.startsDrawing(0, l)
	case d.foreign.wall != nil:
		return d.foreign.hasRow(l)
	case l.kind == rowLine:
		// A label may stand right below a drawing. A row that has lost a square is too long for one.
		return d.sized || !d.hasBottom() || !isLabel(l.text) || len(l.text)+l.margin.padding+1 >= d.rows[len(d.rows)-1].width
	}
	return l.kind == textLine && hasWallAtEachEnd(l.text) && (d.lacksRows() || utf8.RuneCount(l.text) == d.rows[0].width)
}

// interruptsDrawing reports whether more of the drawing follows the next line, which is no row.
func (r *Reader) interruptsDrawing(l *line) bool {
	d := &r.drawing
	if l.kind == endOfInput || l.kind == rowLine || d.sized && !d.lacksRows() {
		return false
	}
	var next line
	r.peekAfter(0, &next)
	switch {
	case next.kind != rowLine || isLabel(next.text) || l.kind == sizeLine && l.second == len(next.text):
		return false
	case d.sized:
		return !isWall(next.text) || l.kind == textLine && !d.hasBottom()
	}
	return !d.hasBottom() && hasPiece(next.text) // which no top row has
}

// takeRow adds the next line to the drawing.
func (r *Reader) takeRow(l *line) {
	d := &r.drawing
	number := r.lines.Number() + 1
	if d.taken == 0 {
		if l.kind != rowLine {
			d.foreign = newForeignTop(l.text)
		}
		d.spacing = r.spacing()
	}
	if d.sized {
		r.ignoredLine = number + 1 + d.spacing
	}
	d.addRow(l, number)
}

// spacing is the number of blank lines after each of the next two lines, or 0 if they differ.
func (r *Reader) spacing() int {
	var l line
	second := r.peekAfter(0, &l)
	if second == 1 || r.peekAfter(second, &l) != 2*second {
		return 0
	}
	return second - 1
}
