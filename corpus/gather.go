package corpus

import "bytes"

// takeWhole takes the rows of a board only if it is exactly as its size line says.
// It is the path of every tidy board, and never looks past the last row.
func (r *Reader) takeWhole() {
	g := &r.grid
	if !fits(g.height, g.width) || g.height == 0 {
		return
	}
	for i := range g.height {
		l := r.lines.peek(i)
		if i == g.height-1 && l.width > g.width {
			r.lines.splitJoined(i, g.width)
		}
		if !l.rowLike() || l.width != g.width && bytes.IndexByte(l.text, '\t') < 0 {
			return
		}
		if (i == 0 || i == g.height-1) && l.kind != wallLine {
			return
		}
		// A board that lost its last rows must not end in the top of the next.
		if i > 1 && i == g.height-1 && l.blanks > r.lines.peek(i-1).blanks && r.opensGrid(i) && r.lines.peek(i+1).width == g.width {
			return
		}
	}
	g.whole = true
	for _, l := range r.lines.seen(g.height) {
		g.add(l)
	}
	r.lines.drop(g.height)
}

// maxStrays is the most lines in a row that may interrupt one board.
const maxStrays = 4

// gather takes the lines of a board that is damaged or has no size. It finds
// the end from the look of the lines, so that the next board is left whole.
func (r *Reader) gather() {
	g, q := &r.grid, &r.lines
	for g.sized || g.spacing > 0 || !q.blankNext() || !g.closed() {
		if g.taken > 1 && (g.sized || !g.irregular) {
			q.splitJoined(0, g.expectedWidth())
		}
		strays, ok := r.nextRow()
		if !ok || g.taken > 0 && r.endsBefore(strays) {
			break
		}
		if l := q.peek(0); strays > 0 && g.taken > 0 && g.defect.Cause == "" {
			g.defect = Message{Line: l.number, Cause: "the line " + quote(l.text) + " is inside the board, and is not a row"}
		}
		q.drop(strays)
		l := q.peek(0)
		if !g.sized && g.taken > 1 && l.blanks != g.spacing {
			g.warning = Message{Line: l.number, Cause: "a blank line lies inside the board; the rows on both sides are read as one board"}
		}
		g.add(l)
		q.drop(1)
	}
	g.cut = q.ended && q.peek(0).kind == endOfInput
}

// nextRow counts the lines before the next row that could be this board's.
func (r *Reader) nextRow() (strays int, ok bool) {
	g := &r.grid
	for ; strays <= maxStrays; strays++ {
		switch l := r.lines.peek(strays); {
		case l.joined && g.taken > 0, l.kind == endOfInput, l.kind == jsonLine:
			return 0, false
		case l.rowLike():
			return strays, true
		case l.kind == sizeLine:
			// A row that lost both its ends looks like a size, but heads nothing.
			next := r.lines.peek(strays + 1)
			inside := g.taken > 0 && !g.closed() && (g.unfinished() || !g.sized && g.walls > 0)
			if !inside || !next.rowLike() || next.width == l.second || r.opensGrid(strays+1) && next.kind == wallLine {
				return 0, false
			}
		case strays == 0 && l.kind == proseLine && l.width == g.expectedWidth() && !g.closed() &&
			(g.unfinished() || g.inner > 0 && l.text[0] == '#'):
			return 0, true // a row with a word in it
		case g.closed() && !g.unfinished():
			return 0, false
		}
	}
	return 0, false
}

// endsBefore reports whether the row that is i ahead belongs to something else.
func (r *Reader) endsBefore(i int) bool {
	g := &r.grid
	l := r.lines.peek(i)
	if i > 0 || l.blanks > g.spacing && (g.taken > 1 || r.lines.peek(1).blanks < l.blanks) {
		if g.unfinished() && l.width == g.width {
			return g.lastIsWall && g.inner > 0 && l.kind == wallLine &&
				r.lines.peek(i+1).kind == rowLine && r.lines.peek(i+1).width == l.width
		}
		return g.closed() && !g.unfinished() || r.opensGrid(i) && (l.kind == wallLine || g.closed() || l.width != g.expectedWidth())
	}
	if ends, decided := r.endsOutline(); decided {
		return ends
	}
	if !g.lastIsWall || g.taken < 2 || l.kind == rowLine {
		return false
	}
	if last := g.rows[len(g.rows)-1].width; l.width != last {
		if last+l.width == g.expectedWidth() || g.unfinished() {
			return false // the rest of a split row, or a damaged one
		}
		return !g.sized && (g.inner > 0 || g.defect.Cause != "") ||
			g.inner > 0 && l.kind == wallLine && r.opensGrid(0) && r.lines.peek(1).width == l.width
	}
	if l.kind != wallLine || g.inner == 0 || g.unfinished() {
		return false
	}
	// Two walls of one width, and then a row: one board, or two with no line between.
	if next := r.lines.peek(1); next.kind != rowLine || next.blanks > g.spacing {
		return false
	}
	return g.sized || g.twoWalls(l, !r.layout.apart)
}

// twoWalls warns that the wall l, below another, may or may not start a board. It returns ends, which is how it is read.
func (g *grid) twoWalls(l *line, ends bool) bool {
	cause := "two rows of wall cross the board; if they part two boards, put a blank line between them"
	if ends {
		cause = "two rows of wall are read as the end of this board and the top of another; if it is one board, give its size"
	}
	g.warning = Message{Line: l.number, Cause: cause}
	return ends
}
