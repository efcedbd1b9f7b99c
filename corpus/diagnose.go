package corpus

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fangems/fangems/engine"
)

// diagnose says why a grid is not a board: the first fault, and what is likely to have caused it.
func (g *grid) diagnose() Message {
	if n := len(g.rows); g.sized && !g.record && n > 2 && n == g.taken && g.rows[n-2].wall && g.rows[n-2].width == g.rows[0].width &&
		(n == g.height+1 || g.rows[n-1].width != g.rows[0].width && n != g.height || !g.rows[n-1].wall && !g.cut) {
		// The last row was the ignored line.
		g.taken, g.rows = n-1, g.rows[:n-1]
		g.lastIsWall = true
	}
	if m := g.diagnoseOutline(); m.Cause != "" {
		return m
	}
	if m := g.diagnoseSize(); m.Cause != "" {
		return m
	}
	width := g.usualWidth()
	for i := range g.rows {
		if g.defect.Cause != "" && g.defect.Line < g.rows[i].line {
			break
		}
		if m := g.diagnoseRow(i, width); m.Cause != "" {
			return m
		}
	}
	switch {
	case g.defect.Cause != "":
		return g.defect
	case g.unfinished():
		return g.fault("the size line says %d rows, but the board has %d: a row is missing, or the size is wrong", g.height, g.taken)
	case g.sized && g.taken > g.height:
		return g.fault("the size line says %d rows, but the board has %d: a row is extra, or the size is wrong", g.height, g.taken)
	}
	for _, i := range [...]int{0, len(g.rows) - 1} {
		text := g.rowText(i)
		if walls := len(text) - len(bytes.TrimLeft(text, "#")); walls < len(text) {
			if !g.sized && 2*bytes.Count(text, []byte("#")) <= len(text) {
				return g.at(i, walls, borderGap+"; its top or bottom row may be missing")
			}
			return g.at(i, walls, borderGap)
		}
	}
	return g.fault("the rows are not a board")
}

const (
	borderGap = "a gap in the border, which must be all '#'"
	tabInRow  = "a tab, which could stand for any number of squares: use spaces"
)

var sizeLimit = fmt.Sprintf("the limit is %d × %d either way round", engine.MaxShortSide, engine.MaxLongSide)

func (g *grid) tooLarge(width int) Message {
	return g.fault("the board is %d × %d, and %s", g.taken, width, sizeLimit)
}

func (g *grid) diagnoseSize() Message {
	switch {
	case g.sized && max(g.height, g.width) == math.MaxInt32:
		return g.fault("the size line says billions, and %s", sizeLimit)
	case g.sized && !fits(g.height, g.width):
		return g.fault("the size line says %d × %d, and %s", g.height, g.width, sizeLimit)
	case g.taken == 0 && g.record:
		return g.defect
	case g.cut && g.unfinished() && (!g.lastIsWall || g.taken < 2 || g.rows[len(g.rows)-1].width < g.width):
		return g.fault("the file ends inside the board, after %d of its %d rows: it was cut short", g.taken, g.height)
	case g.taken == 0:
		return g.fault("the size line says %d × %d, but the rows are missing", g.height, g.width)
	}
	width := g.usualWidth()
	even := !slices.ContainsFunc(g.rows, func(r row) bool { return r.width != g.rows[0].width })
	switch {
	case !g.sized && !fits(g.taken, width):
		return g.tooLarge(width)
	case g.cut && !g.lastMostlyWall && g.taken != g.height && !g.sized:
		return g.fault("the file ends inside the board, before its bottom row: it was cut short")
	case !g.sized || !even || width == g.rows[0].width:
		return Message{}
	}
	reason := "the rows are the wrong length, or the size is wrong"
	if g.taken == g.width && g.rows[0].width == g.height {
		reason = "height and width are swapped, and the height comes first"
	}
	return g.fault("the size line says %d × %d, but the board is %d × %d: %s", g.height, g.width, g.taken, g.rows[0].width, reason)
}

// usualWidth is the size line's, or else the one that most rows have, where a row of wall outweighs half of the others.
func (g *grid) usualWidth() (width int) {
	if g.sized {
		return g.width
	}
	most := 0
	for _, candidate := range g.rows {
		votes := 0
		for _, r := range g.rows {
			if r.width == candidate.width {
				votes++
				if r.wall {
					votes += len(g.rows) / 2
				}
			}
		}
		if votes > most {
			most, width = votes, candidate.width
		}
	}
	return width
}

func (g *grid) diagnoseCharacters(i int) Message {
	column := 0
	for _, c := range string(g.rowText(i)) {
		switch {
		case c == '\t':
			return g.at(i, column, tabInRow)
		case c >= '4' && c <= '9':
			return g.at(i, column, fmt.Sprintf("unknown character %q: there are only three colours of gem, '1', '2' and '3'", c))
		case !strings.ContainsRune("# 123@", c):
			return g.at(i, column, fmt.Sprintf("unknown character %q: a board holds only '#', ' ', '1', '2', '3' and '@'", c))
		}
		column++
	}
	return Message{}
}

func (g *grid) diagnoseRow(i, width int) Message {
	if m := g.diagnoseCharacters(i); m.Cause != "" {
		return m
	}
	text, have := g.rowText(i), g.rows[i].width
	wrong := fmt.Sprintf("the row is %d squares wide, not %d", have, width)
	switch {
	case have == 0:
		return g.at(i, wholeRow, wrong)
	case have < width && g.cut && i == g.taken-1:
		return g.at(i, wholeRow, wrong+": the file ends here, and may have been cut short")
	case have < width && g.splitAt(i, width):
		return g.at(i, wholeRow, wrong+": it seems to be split over two lines")
	case width > 1 && have%width <= 1 && have >= 2*width:
		return g.at(i, wholeRow, wrong+": rows seem to be joined on one line")
	case have > width:
		return g.at(i, wholeRow, wrong)
	case have < width && g.rows[i].margin > g.leastMargin() && (text[0] != engine.Wall || g.rows[i].margin-g.leastMargin() == width-have):
		m := g.at(i, 0, borderGap) // the gap was taken for indentation
		m.Column = min(m.Column, g.leastMargin()+1)
		return m
	case text[0] != engine.Wall:
		return g.at(i, 0, borderGap)
	case text[len(text)-1] != engine.Wall, have < width && g.paddedTo(i, width):
		return g.at(i, width-1, borderGap)
	case have < width && bytes.IndexByte(text, ' ') >= 0 && g.mayBeCollapsed():
		return g.at(i, wholeRow, wrong+": runs of spaces were probably collapsed, as a web page does; copy the board from the original file")
	case have < width:
		return g.at(i, wholeRow, wrong)
	}
	return Message{}
}

// mayBeCollapsed reports whether no row has a run of spaces.
func (g *grid) mayBeCollapsed() bool { return !bytes.Contains(g.text, []byte("  ")) }

// splitAt reports whether a row and the next make one, but for spaces lost at the break.
func (g *grid) splitAt(i, width int) bool {
	if i+1 == len(g.rows) || g.sized && g.taken <= g.height {
		return false
	}
	together := g.rows[i].width + g.rows[i+1].width
	return together == width || together < width && (!walled(g.rowText(i)) || !walled(g.rowText(i+1)))
}

// paddedTo reports whether the spaces after a short row make its line as long as that of a full one.
func (g *grid) paddedTo(i, width int) bool {
	return slices.ContainsFunc(g.rows, func(r row) bool { return r.width == width && r.reach == g.rows[i].reach })
}

func (g *grid) leastMargin() int {
	return slices.MinFunc(g.rows, func(a, b row) int { return a.margin - b.margin }).margin
}
