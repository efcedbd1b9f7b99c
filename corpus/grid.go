package corpus

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/fangems/fangems/engine"
)

// A grid keeps no more of an oversized board than it takes to say what is wrong.
const (
	keptRows  = engine.MaxLongSide + 2
	keptBytes = 8 * engine.MaxLongSide
)

// A grid is the lines of one case, before they are known to be a board.
type grid struct {
	line          int
	id            string
	record        bool // it came from JSON or CSV, so its rows have no lines of their own
	sized         bool
	height, width int // by the size line

	rows []row
	text []byte // of the rows, one after another

	taken                      int // rows in all, kept or not
	walls, inner               int // rows of wall, and the others
	ragged                     int // inner rows with an open end
	startsWithWall             bool
	lastIsWall, lastMostlyWall bool
	spacing                    int // blank lines between rows

	whole     bool    // it is as its size line says, and nothing after it was looked at
	cut       bool    // the input ends with it
	irregular bool    // the rows do not all span the same columns
	tabLine   int     // a line whose tabs hide where its squares are; 0 if there is none
	defect    Message // a line that has no place in it, or why a record has no rows
	warning   Message // to give if it is valid

	strings []string // scratch for board
}

type row struct {
	start, end                 int // in grid.text
	line, margin, width, reach int
	indent, tabs               int // as of its line
	wall                       bool
}

func (g *grid) reset(line int) {
	*g = grid{line: line, rows: slices.Grow(g.rows[:0], keptRows), text: g.text[:0], strings: g.strings}
}

func (g *grid) setSize(l *line) { g.sized, g.height, g.width = true, l.first, l.second }

func (g *grid) add(l *line) {
	g.taken++
	if g.taken == 1 {
		g.startsWithWall = l.mostlyWall()
	} else if g.taken == 2 || l.blanks < g.spacing {
		g.spacing = l.blanks
	}
	g.lastIsWall = l.kind == wallLine
	if g.lastIsWall {
		g.walls++
	} else {
		g.inner++
	}
	if !g.lastIsWall && l.kind != rowLine {
		g.ragged++
	}
	g.lastMostlyWall = g.lastIsWall || !g.whole && l.mostlyWall()
	if len(g.rows) == keptRows {
		return
	}
	start, width := len(g.text), l.width
	if l.plain {
		g.text = append(g.text, l.text[:min(len(l.text), keptBytes)]...)
	} else {
		width = g.appendRetouched(l)
	}
	g.rows = g.rows[:len(g.rows)+1]
	kept := &g.rows[len(g.rows)-1] // filled in place, since copying a row costs more
	kept.start, kept.end = start, len(g.text)
	kept.line = l.number
	kept.wall = g.lastIsWall
	kept.margin, kept.width, kept.reach = l.margin, width, l.reach
	kept.indent, kept.tabs = l.indent, l.tabs
	if g.sized {
		return
	}
	top := &g.rows[0]
	g.irregular = g.irregular || l.indent != top.indent || width != top.width || l.kind == raggedLine
	if l.tabs != top.tabs {
		g.tabLine = l.number
	}
}

// appendRetouched appends a row with floor for its dots and tabs, and returns its width.
func (g *grid) appendRetouched(l *line) int {
	text, width := l.text[:min(len(l.text), keptBytes)], l.width
	if bytes.IndexByte(text, '\t') >= 0 {
		g.tabLine = l.number
		if expanded := expandTabs(text, l.margin, g.expectedWidth()); expanded != nil {
			text, width = expanded, len(expanded)
			g.warning = Message{Line: l.number, Cause: "the row has tabs, which are read as the spaces that give it the board's width"}
		}
	}
	for _, c := range text {
		if c == '.' {
			c = engine.Floor
		}
		g.text = append(g.text, c)
	}
	return width
}

// expandTabs tries the usual tab stops, and returns nil unless all that give
// the row its width give the same row.
func expandTabs(text []byte, margin, width int) (expanded []byte) {
	for _, stop := range [...]int{1, 2, 4, 8} {
		var try []byte
		for _, c := range text {
			if c != '\t' {
				try = append(try, c)
				continue
			}
			try = append(try, "        "[:stop-(margin+len(try))%stop]...)
		}
		if len(try) != width {
			continue
		}
		if expanded != nil && !bytes.Equal(expanded, try) {
			return nil
		}
		expanded = try
	}
	return expanded
}

func (g *grid) expectedWidth() int {
	if g.sized || len(g.rows) == 0 {
		return g.width
	}
	return g.rows[0].width
}

// unfinished reports whether the size line promises more rows.
func (g *grid) unfinished() bool { return g.sized && g.taken < g.height }

// closed reports whether the last row could be the bottom one.
func (g *grid) closed() bool { return g.taken > 1 && (g.lastMostlyWall || g.sealed()) }

func (g *grid) thickBottom() bool {
	return g.whole && g.inner > 0 && g.rows[len(g.rows)-2].wall
}

func (g *grid) rowText(i int) []byte { return g.text[g.rows[i].start:g.rows[i].end] }

// board returns the board, or else the reason that there is none.
func (g *grid) board() (engine.Board, Message) {
	if board, ok := g.rectangle(); ok {
		if g.irregular {
			board = g.slanted(board)
		}
		return board, Message{}
	}
	if board, ok := g.outline(); ok {
		return board, Message{}
	}
	return engine.Board{}, g.diagnose()
}

// rectangle reads the rows without their margins.
func (g *grid) rectangle() (board engine.Board, ok bool) {
	if g.defect.Cause != "" || g.taken != len(g.rows) || g.taken == 0 || g.sized && (g.taken != g.height || g.rows[0].width != g.width) {
		return board, false
	}
	text := string(g.text)
	g.strings = g.strings[:0]
	for i := range g.rows {
		g.strings = append(g.strings, text[g.rows[i].start:g.rows[i].end])
	}
	board, err := engine.NewBoard(g.strings...)
	return board, err == nil
}

func fits(height, width int) bool {
	return min(height, width) <= engine.MaxShortSide && max(height, width) <= engine.MaxLongSide
}

// fault is a message about the board as a whole.
func (g *grid) fault(format string, args ...any) Message {
	return Message{Line: g.line, Cause: fmt.Sprintf(format, args...)}
}

// wholeRow is the column of a message about no one square.
const wholeRow = -1

// at is a message about a square, counted from 0.
func (g *grid) at(row, column int, cause string) Message {
	switch {
	case g.record && column == wholeRow:
		return g.fault("row %d: %s", row+1, cause)
	case g.record:
		return g.fault("row %d, column %d: %s", row+1, column+1, cause)
	case column == wholeRow:
		return Message{Line: g.rows[row].line, Cause: cause}
	}
	return Message{Line: g.rows[row].line, Column: g.rows[row].margin + column + 1, Cause: cause}
}

// quote shows the start of some input, safely for a terminal.
func quote(text []byte) string {
	const shown = 40
	if utf8.RuneCount(text[:min(len(text), 4*shown+1)]) <= shown {
		return strconv.Quote(string(text))
	}
	return fmt.Sprintf("%.*q...", shown, text)
}
