package corpus

import (
	"slices"

	"github.com/fangems/fangems/engine"
)

// outline reads a drawing that has no size. What lies outside it is wall.
func (d *drawing) outline() (engine.Board, *Message) {
	if d.taken == 0 {
		return engine.Board{}, d.faultf("the board has no rows")
	}
	d.restoreIndent()
	if fault := d.checkShape(); fault != nil {
		return engine.Board{}, fault
	}
	board, fault := d.fill()
	if fault == nil && !d.inRecord {
		fault = d.checkSingle(board)
	}
	return board, fault
}

// span returns the columns that the drawing takes.
func (d *drawing) span() (left, right int) {
	left = d.rows[0].left()
	for _, r := range d.rows {
		left, right = min(left, r.left()), max(right, r.right())
	}
	return left, right
}

func sameExtent(a, b row) bool { return a.left() == b.left() && a.width == b.width }

// restoreIndent mends a rectangle whose top wall alone has lost its indentation, as copied text does.
func (d *drawing) restoreIndent() {
	top, bottom := &d.rows[0], d.rows[len(d.rows)-1]
	if top.width == bottom.width && top.left() < bottom.left() && isWall(d.text(0)) &&
		!slices.ContainsFunc(d.rows[1:], func(r row) bool { return !sameExtent(r, bottom) }) {
		top.margin = bottom.margin
	}
}

// checkShape refuses rows that cannot be placed for certain.
func (d *drawing) checkShape() *Message {
	for i, r := range d.rows {
		if r.width == 0 {
			return d.atRow(i, "the row is empty")
		}
		if r.margin.tabs != d.rows[0].margin.tabs {
			return d.atRow(i, tabInRow)
		}
	}
	bottom := d.rows[len(d.rows)-1]
	if i := slices.IndexFunc(d.rows, func(r row) bool { return !sameExtent(r, bottom) }); i >= 0 && d.isMeantAsRectangle() {
		const advice = "; if this outline is meant, fill it out to a rectangle with '#'"
		if d.rows[i].width == bottom.width {
			return d.atRow(i, "the row is not in line with the others"+advice)
		}
		return d.wrongWidth(i, bottom.width, advice)
	}
	if left, right := d.span(); !fits(d.taken, right-left) {
		return d.faultf("the board is %d × %d, and %s", d.taken, right-left, sizeLimit)
	}
	return nil
}

// isMeantAsRectangle tells a damaged rectangle, which is often closed too, from an outline.
func (d *drawing) isMeantAsRectangle() bool {
	top, bottom := d.rows[0], d.rows[len(d.rows)-1]
	alike, equallyWide, within := 0, 0, 0 // rows, as against the bottom one
	for _, r := range d.rows {
		if sameExtent(r, bottom) {
			alike++
		}
		if r.width == bottom.width {
			equallyWide++
		}
		if r.left() == bottom.left() && r.width <= bottom.width {
			within++
		}
	}
	squareSlipped := sameExtent(top, bottom) && 2*alike > len(d.rows)
	spacesCollapsed := sameExtent(top, bottom) && within == len(d.rows)
	misaligned := equallyWide == len(d.rows) && isWall(d.text(0)) && d.hasBottom()
	topRowsJoined := alike == len(d.rows)-1 && top.width >= 2*bottom.width && !isWall(d.text(0))
	return squareSlipped || spacesCollapsed || misaligned || topRowsJoined
}

// fill returns the board with wall for what lies outside the drawing, if no piece can get there.
func (d *drawing) fill() (engine.Board, *Message) {
	left, right := d.span()
	if len(d.squares) == len(d.rows)*(right-left) {
		if board, err := d.rectangle(); err == nil {
			return board, nil
		}
	}
	c := newCanvas(len(d.rows), right-left)
	for i, r := range d.rows {
		c.draw(engine.Point{Row: i, Column: r.left() - left}, d.text(i))
	}
	if gap, open := c.flood(); open {
		cause := "a gap in the border, through which a piece can get out"
		if hasPiece(d.text(len(d.rows) - 1)) {
			cause += ": the bottom row is missing, so the file may have been cut short"
		}
		return engine.Board{}, d.atSquare(gap, cause)
	}
	board, err := engine.NewBoard(c.rows()...)
	if err != nil {
		return board, d.faultf("%v", err)
	}
	if !slices.ContainsFunc(board.Rows(), func(row string) bool { return !isWall([]byte(row)) }) {
		return engine.Board{}, d.faultf("the walls enclose nothing")
	}
	return board, nil
}

// checkSingle refuses what may be two boards with no line between: two rows of
// wall that cross the drawing, or one that is a bottom and a top end to end.
func (d *drawing) checkSingle(board engine.Board) *Message {
	walls, above := 0, false // rows of wall since the last that has floor, and whether there is one
	for i, text := range board.Rows() {
		if isWall([]byte(text)) {
			walls++
			continue
		}
		if above && (walls > 1 || walls == 1 && d.rows[i-1].right() > max(d.rows[i-2].right(), d.rows[i].right())) {
			return d.atRow(i-1, "wall crosses the drawing here, so it may be two boards: part them with a blank line, or give the size of the one")
		}
		walls, above = 0, true
	}
	return nil
}
