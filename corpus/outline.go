package corpus

import (
	"bytes"
	"slices"

	"github.com/fangems/fangems/engine"
)

// strokes returns the rows as they were drawn, or nil if they cannot be an outline.
func (g *grid) strokes() []stroke {
	if g.sized || g.taken < 3 || g.taken > len(g.rows) || g.defect.Cause != "" {
		return nil
	}
	strokes := make([]stroke, len(g.rows))
	for i, row := range g.rows {
		if row.width > keptBytes {
			return nil
		}
		strokes[i] = newStroke(row.indent, g.rowText(i))
	}
	return strokes
}

// sealed reports whether the rows so far are a closed outline.
func (g *grid) sealed() bool {
	if g.sized || g.taken < 3 || hasPiece(g.rowText(len(g.rows)-1)) {
		return false
	}
	strokes := g.strokes()
	return strokes != nil && newCanvas(strokes).closed()
}

// outline reads the rows as a drawing whose outside is wall.
func (g *grid) outline() (board engine.Board, ok bool) {
	strokes := g.strokes()
	if strokes == nil || g.tabLine > 0 {
		return board, false
	}
	c := newCanvas(strokes)
	if !c.closed() {
		return board, false
	}
	board, err := engine.NewBoard(c.rows()...)
	if err != nil {
		return board, false
	}
	if odd := oddRows(strokes); len(odd) > 0 && framed(strokes) {
		// A rectangle with a square too many or too few in a row is often closed
		// too. It shows in flaws that the rest of the drawing does not have.
		corner, stub := c.flaws()
		if corner || stub && g.mayBeCollapsed() {
			return board, false
		}
		if stub {
			g.warning = g.at(odd[0], wholeRow, "the row is not as wide as the top and bottom ones; the board is read as an outline, with wall outside")
		}
	}
	g.align(strokes)
	return board, true
}

// framed reports whether only the right ends of inner rows keep a drawing from being a rectangle.
func framed(strokes []stroke) bool {
	top, bottom := strokes[0], strokes[len(strokes)-1]
	return top.spansAs(bottom) && !slices.ContainsFunc(strokes, func(s stroke) bool { return s.left != top.left })
}

// oddRows lists the rows that do not span the same columns as the top one or,
// if they are fewer, as the bottom one.
func oddRows(strokes []stroke) []int {
	var unlikeTop, unlikeBottom []int
	for i, s := range strokes {
		if !s.spansAs(strokes[0]) {
			unlikeTop = append(unlikeTop, i)
		}
		if !s.spansAs(strokes[len(strokes)-1]) {
			unlikeBottom = append(unlikeBottom, i)
		}
	}
	if len(unlikeBottom) < len(unlikeTop) {
		return unlikeBottom
	}
	return unlikeTop
}

// align makes the columns of messages count from the left of the drawing.
func (g *grid) align(strokes []stroke) {
	left, _ := span(strokes)
	for i := range g.rows {
		g.rows[i].margin += left - g.rows[i].indent
	}
}

// slanted takes rows that make a rectangle once their indentation is dropped,
// and returns the outline if that is more than a slip in one row.
func (g *grid) slanted(rectangle engine.Board) engine.Board {
	strokes := g.strokes()
	if strokes == nil || len(oddRows(strokes)) < 2 {
		return rectangle
	}
	board, ok := g.outline()
	if !ok {
		return rectangle
	}
	g.warning = g.fault("the rows are equally wide but not equally indented, and are read as an outline; if it is a rectangle, line them up")
	return board
}

// diagnoseOutline says why rows are no outline. It has no cause if they look more like a damaged rectangle.
func (g *grid) diagnoseOutline() Message {
	strokes := g.strokes()
	if strokes == nil {
		return Message{}
	}
	odd := oddRows(strokes)
	top, bottom := strokes[0], strokes[len(strokes)-1]
	if len(odd) == 0 && !hollow(top) && !hollow(bottom) {
		return Message{}
	}
	for i := range g.rows {
		if m := g.diagnoseCharacters(i); m.Cause != "" {
			return m
		}
	}
	_, width := span(strokes)
	c := newCanvas(strokes)
	switch {
	case len(odd) > 1 && g.tabLine > 0:
		return Message{Line: g.tabLine, Cause: tabInRow}
	case len(odd) > 1 && !fits(g.taken, width):
		return g.tooLarge(width)
	case c == nil, c.closed(), len(odd) > 0 && framed(strokes) && g.mayBeCollapsed():
		return Message{}
	}
	gap := c.gap()
	oddOnlyAtGap := len(odd) > 0 && odd[0] >= gap.Row-1 && odd[len(odd)-1] <= gap.Row+1 && top.spansAs(bottom)
	endLost := gap.Row == 0 && !g.startsWithWall && !solidEnds(top) || gap.Row == g.taken-1 && !g.lastMostlyWall && !solidEnds(bottom)
	if oddOnlyAtGap || endLost {
		return Message{}
	}
	g.align(strokes)
	return g.at(gap.Row, gap.Column, "a gap in the border, through which a piece can get out")
}

// hollow reports whether a top or bottom row has more floor than one slip would leave.
func hollow(s stroke) bool { return bytes.Count(s.text, []byte(" ")) > 1 }

// solidEnds tells the top or bottom of an outline from an inner row that has come to stand there.
func solidEnds(s stroke) bool {
	return !hasPiece(s.text) && bytes.HasPrefix(s.text, []byte("##")) && bytes.HasSuffix(s.text, []byte("##"))
}

// endsOutline decides, where the rules for rectangles cannot, whether the next
// row belongs to something else though no line parts it from the last.
func (r *Reader) endsOutline() (ends, decided bool) {
	g, l := &r.grid, r.lines.peek(0)
	top := g.rows[0]
	switch {
	case g.sized, !g.irregular && l.indent == top.indent && (l.kind == wallLine || l.width == top.width):
		return false, false
	case !hasPiece(g.text):
		return false, g.irregular && len(g.rows) == g.taken
	case !g.sealed():
		return false, false
	case l.label():
		return true, true
	case l.kind == wallLine && r.lines.peek(1).kind == wallLine:
		return false, false // a rule between boards
	case r.outlineAhead(0):
		return g.twoWalls(l, !r.layout.apart || !g.irregular), true
	}
	return false, l.kind != wallLine && (g.irregular || l.width > 2)
}

// outlineAhead reports whether a closed outline starts at the line that is first ahead.
func (r *Reader) outlineAhead(first int) bool {
	var strokes []stroke
	for i := range engine.MaxLongSide {
		l := r.lines.peek(first + i)
		if !l.rowLike() || i == 0 && hasPiece(l.text) || i > 1 && l.blanks > r.lines.peek(first+1).blanks {
			return false
		}
		strokes = append(strokes, newStroke(l.indent, l.text))
		if !hasPiece(l.text) && newCanvas(strokes).closed() {
			return slices.ContainsFunc(strokes, func(s stroke) bool { return hasPiece(s.text) })
		}
	}
	return false
}
