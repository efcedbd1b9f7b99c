package corpus

import "bytes"

// A layout is what the boards so far have shown of how a file is laid out.
//
// The line after a board is its slot. The judge's format ignores whatever is
// there, so a line in the slot counts for something only if the lines after it
// prove that the file has no such line.
type layout struct {
	inSlot   bool // the next line follows a board
	spacing  int  // blank lines between the last board's rows
	sized    bool // the last board had a size line
	thick    bool // the last board ended in two rows of wall
	apart    bool // some board had a line in its slot
	noSlots  bool // the last slot held the next board
	numbered bool // some slot held a number
}

// readText takes the next lines that are neither JSON nor CSV, and reports
// whether they were a board, which is then in r.grid.
func (r *Reader) readText() bool {
	l := r.lines.peek(0)
	afterBoard := r.layout.inSlot
	inSlot := afterBoard && l.blanks <= r.layout.spacing && !l.joined
	r.layout.inSlot = false
	before := r.layout

	var found bool
	switch {
	case l.kind == sizeLine:
		found = r.readSized(l, inSlot)
	case l.rowLike():
		found = r.readBare(l, inSlot)
	case l.kind == countLine && r.sizeOnTwoLines():
		found = r.readSized(r.joinSize(), inSlot)
	case l.kind == countLine:
		r.readCount(l, inSlot)
		r.lines.drop(1)
	default:
		r.readProse(l, inSlot)
	}
	if afterBoard {
		r.layout.noSlots = inSlot && found
		r.layout.apart = r.layout.apart || !r.layout.noSlots
	}
	if !found {
		return false
	}
	r.count.read++
	r.layout.inSlot = true
	r.layout.spacing = r.grid.spacing
	r.layout.sized = r.grid.sized
	r.layout.thick = r.grid.thickBottom()
	if inSlot && before.thick && before.sized && before.apart && !before.noSlots {
		r.warnOfCase(Message{Line: r.grid.line - 1,
			Cause: "the board ends in two rows of wall and has no ignored line: if this is the ignored line, a row is missing"})
	}
	return true
}

// readProse starts JSON or CSV at a line that is no part of a board, or else skips it.
func (r *Reader) readProse(l *line, inSlot bool) {
	if l.kind != jsonLine && !inSlot {
		r.csv = r.csvHeader(l)
	}
	if r.csv != nil {
		r.sawProse = true
		r.lines.drop(1)
		return
	}
	r.startJSON(l, inSlot)
	if !r.json.active {
		r.skipProse(l, inSlot)
	}
}

func (r *Reader) skipProse(l *line, inSlot bool) {
	r.sawProse = true
	r.sawBinary = r.sawBinary || l.binary()
	if r.foreignGrid(l) {
		r.warn(l.number, "skipped what looks like a board with %q for its walls, which must be '#'", l.text[0])
	}
	if !inSlot && l.binary() && r.file.Cases > 0 {
		r.warn(l.number, "skipped a line of binary data")
	}
	r.lines.drop(1)
}

// foreignGrid reports whether l and the next line look like a board drawn with another wall.
func (r *Reader) foreignGrid(l *line) bool {
	if l.kind != proseLine || l.width < 3 || bytes.Count(l.text, l.text[:1]) < len(l.text) {
		return false
	}
	next := r.lines.peek(1)
	return next.width == l.width && next.text[0] == l.text[0] && next.text[len(next.text)-1] == l.text[0] &&
		!bytes.Equal(next.text, l.text) && len(bytes.Trim(next.text, " .123@"+string(l.text[:1]))) == 0
}

// readSized takes a line that looks like a size, and the board that it heads.
func (r *Reader) readSized(l *line, inSlot bool) bool {
	if !r.headsBoard(l, inSlot) {
		r.skipProse(l, inSlot)
		return false
	}
	g := &r.grid
	g.reset(l.number)
	g.setSize(l)
	r.lines.drop(1)
	r.takeWhole()
	if !g.whole {
		r.gather()
	}
	return true
}

// sizeOnTwoLines reports whether a height and a width have a line each, which scanf would accept.
func (r *Reader) sizeOnTwoLines() bool {
	width := r.lines.peek(1)
	return width.kind == countLine && r.lines.peek(2).kind == wallLine && r.lines.peek(2).width == width.first
}

// joinSize makes one size line of the next two.
func (r *Reader) joinSize() *line {
	height, size := r.lines.peek(0), r.lines.peek(1)
	size.kind, size.first, size.second = sizeLine, height.first, size.first
	size.loose = true
	r.lines.drop(1)
	return size
}

// headsBoard decides whether a size stands for a case, even one with no rows left.
func (r *Reader) headsBoard(l *line, inSlot bool) bool {
	next := r.lines.peek(1)
	switch {
	case next.rowLike():
		return true
	case l.loose || l.first == 0 || l.second == 0:
		return false
	case next.kind == proseLine && r.lines.peek(2).width == l.second && (next.width == l.second || r.lines.peek(2).kind == rowLine):
		return true // rows drawn with the wrong characters, or text in the place of the first
	case inSlot:
		return r.layout.noSlots && next.kind == sizeLine && r.count.remaining() > 1
	case next.kind == sizeLine && next.blanks <= r.layout.spacing &&
		(r.layout.apart || r.layout.sized || next.first == l.first && next.second == l.second):
		// The next size heads the board.
	case r.count.line == 0:
		return r.layout.sized || r.file.Cases == 0 && next.kind == endOfInput && !r.sawProse
	case r.count.remaining() > 0:
		return true
	}
	r.warn(l.number, "skipped %s, which looks like a size but has no rows", quote(l.text))
	return false
}

// readBare takes rows that no size heads. They are a board unless they are
// only a rule, a banner or a heading.
func (r *Reader) readBare(l *line, inSlot bool) bool {
	next := r.lines.peek(1)
	heading := next.kind == wallLine && r.opensGrid(1) && r.lines.peek(2).blanks <= next.blanks &&
		(l.width != next.width || l.kind == raggedLine || inSlot && l.kind == rowLine)
	rule := inSlot && l.kind == wallLine && next.blanks > r.layout.spacing
	if heading || rule || l.label() && r.outlineAhead(1) {
		r.skipProse(l, inSlot)
		return false
	}
	g := &r.grid
	g.reset(l.number)
	leftOver := inSlot && r.layout.sized && l.kind != wallLine
	r.gather()
	switch {
	case leftOver && !g.sealed() && g.taken > 1 && g.walls > 0 && !g.startsWithWall:
		r.warnOfCase(Message{Line: g.line,
			Cause: "more rows follow than the size line gives; the answer is for the board without them"})
	case g.taken < 3 && r.layout.sized && !g.cut:
		if !inSlot && g.ragged < g.inner {
			r.warn(g.line, "skipped a line that looks like a row of a board")
		}
	case g.walls > 0 && g.inner > 0 || g.walls > 2 && g.defect.Cause == "" || g.inner > 1 && g.ragged < g.inner || g.sealed():
		if r.layout.sized && g.warning.Cause == "" {
			g.warning = g.fault("the board has no size line, so a lost row would not show")
		}
		return true
	case !inSlot && (g.ragged < g.inner || g.inner > 1 || g.cut && g.taken == 1 && r.file.Cases > 0 && !r.layout.sized):
		r.warn(g.line, "skipped a line that looks like a row of a board")
	}
	r.sawProse = true
	return false
}

// opensGrid reports whether the line that is i ahead looks like the top of a board.
func (r *Reader) opensGrid(i int) bool {
	top := r.lines.peek(i)
	if !top.mostlyWall() {
		return false
	}
	next := r.lines.peek(i + 1)
	return next.rowLike() && (next.width == top.width || top.kind == wallLine && next.kind != wallLine) ||
		next.kind == proseLine && next.width == top.width && bytes.HasPrefix(next.text, []byte("#")) && r.lines.peek(i+2).kind == rowLine
}
