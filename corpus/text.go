package corpus

import (
	"bytes"
	"unicode/utf8"

	"github.com/fangems/fangems/internal/record"
)

// This file is the grammar of everything but records:
//
//	input   = { count | board | records | text } .
//	board   = size drawing ignored-line | drawing .
//	drawing = row { row } .

// maxSpacing is the most blank lines that may stand after every line of a drawing.
const maxSpacing = 3

// peek parses the line that is i ahead.
func (r *Reader) peek(i int, l *line) {
	if raw, ok := r.lines.Peek(i); ok {
		l.parse(raw)
	} else {
		l.kind, l.text = endOfInput, nil
	}
}

// peekAfter parses the first line after the one that is i ahead that is not blank, and returns its place.
func (r *Reader) peekAfter(i int, l *line) int {
	next := i + 1
	for r.peek(next, l); l.kind == blankLine && next <= i+maxSpacing; r.peek(next, l) {
		next++
	}
	return next
}

// readText takes the next line, or the drawing that it starts, and reports whether that is a case.
func (r *Reader) readText() bool {
	var l line
	r.peek(0, &l)
	number := r.lines.Number() + 1
	ignored := number <= r.ignoredLine
	switch {
	case l.kind == endOfInput:
		r.err = r.finish()
		return false
	case l.kind == blankLine:
	case l.kind == sizeLine && r.headsBoard(&l, ignored):
		r.takeSized(&l)
		return true
	case r.startsDrawing(0, &l):
		r.drawing.reset(number)
		r.takeDrawing()
		if r.drawing.isDecoration() || ignored && r.drawing.taken == 1 {
			r.sawText = true
			return false
		}
		r.countBoard()
		return true
	case l.kind == numberLine:
		r.counts.addNumber(number, l.first, ignored)
	case !ignored || bytes.Contains(l.text, []byte(`"board"`)):
		return r.readOther(&l)
	}
	r.lines.Skip(1)
	return false
}

// readOther takes a line that is no part of a drawing. It starts records, holds a list of rows, or is text.
func (r *Reader) readOther(l *line) (found bool) {
	if r.records = record.Start(r.lines, isHeader); r.records != nil {
		r.sawHeader = r.records.Header() != nil
		r.counts.next = count{}
		return false
	}
	found = bytes.Contains(l.text, []byte(`"###`)) || bytes.Contains(l.text, []byte(`'###`))
	if found {
		r.drawing.reset(r.lines.Number() + 1)
		r.drawing.inRecord = true
		if rows, ok := splitList(string(l.text)); ok {
			r.drawing.addRows(rows)
		} else {
			r.drawing.fault = r.drawing.faultf(`%s holds rows, but is not a record with a "board"`, quote(l.text))
		}
	}
	r.sawText = true
	r.lines.Skip(1)
	return found
}

// headsBoard reports whether a size stands for a case. Two plain numbers that
// fit a board do even if its rows are lost, unless they are on an ignored line.
func (r *Reader) headsBoard(size *line, ignored bool) bool {
	return !ignored && !size.loose && size.first > 0 && size.second > 0 && fits(size.first, size.second) || r.rowsFollow(0)
}

// rowsFollow reports whether a drawing starts after the line that is i ahead.
func (r *Reader) rowsFollow(i int) bool {
	var next line
	return r.startsDrawing(r.peekAfter(i, &next), &next)
}

// takeSized takes a size line and its rows.
func (r *Reader) takeSized(size *line) {
	d := &r.drawing
	d.reset(r.lines.Number() + 1)
	d.setSize(size)
	hasIgnoredLines := r.ignoredLine > 0 && r.ignoredLine < d.line
	r.lines.Skip(1)
	r.countBoard()
	if !r.takeExactRows() {
		r.takeDrawing()
	}
	if d.lacksRows() && !d.hasBottom() {
		r.ignoredLine++ // something else may stand in the place of the bottom row
	}

	// An ignored line of wall stands in for the bottom row of a board that has lost a row.
	if hasIgnoredLines && d.isWhole() && d.height > 3 && isWall(d.text(d.height-2)) {
		var next line
		if r.peek(d.spacing, &next); next.kind == sizeLine && r.rowsFollow(d.spacing) {
			d.fault = d.atRow(d.height-1, "this is the board's second row of wall or its ignored line: a row or the ignored line is missing")
		}
	}
}

// startsDrawing reports whether l, which is i ahead, is the top row of a drawing, with whatever walls.
func (r *Reader) startsDrawing(i int, l *line) bool {
	if l.kind == rowLine {
		return !isLabel(l.text)
	}
	return r.startsForeign(i, l)
}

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
