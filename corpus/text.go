package corpus

import (
	"bytes"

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
