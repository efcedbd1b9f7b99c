package corpus

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A foreignTop is the top row of a board that is drawn with other walls than
// '#'. Such a board is never read, but is recognised so that it keeps its line.
type foreignTop struct {
	wall  []byte // nil if there is no such row
	width int
}

// newForeignTop looks for one character and spaces, as in "XXX XXX", or one between corners, as in "+---+".
func newForeignTop(text []byte) foreignTop {
	_, first := utf8.DecodeRune(text)
	_, last := utf8.DecodeLastRune(text)
	inner := text
	if len(text) > first+last+1 {
		inner = text[first : len(text)-last]
	}
	_, size := utf8.DecodeRune(inner)
	if size == 0 || inner[0] == ' ' || len(bytes.Trim(inner, string(inner[:size])+" ")) > 0 {
		return foreignTop{}
	}
	return foreignTop{wall: bytes.Clone(inner[:size]), width: utf8.RuneCount(text)}
}

// hasRow reports whether a line starts with the wall, or is the side of a box as wide as the top.
func (f foreignTop) hasRow(l *line) bool {
	if len(l.text) == 0 || l.kind == sizeLine || l.text[0] == '#' || isCaption(bytes.ReplaceAll(l.text, f.wall, []byte("#"))) {
		return false
	}
	side, _ := utf8.DecodeRune(l.text)
	return bytes.HasPrefix(l.text, f.wall) ||
		utf8.RuneCount(l.text) == f.width && (unicode.IsPunct(side) || unicode.IsSymbol(side)) && !hasWord(l.text)
}

// startsForeign reports whether l, which is i ahead, is such a top row: two
// more rows follow, and the first is not all wall.
func (r *Reader) startsForeign(i int, l *line) bool {
	top := newForeignTop(l.text)
	if top.wall == nil {
		return false
	}
	var second, third line
	r.peekAfter(r.peekAfter(i, &second), &third)
	if !top.hasRow(&second) || !top.hasRow(&third) {
		return false
	}
	inside := bytes.ReplaceAll(slices.Concat(second.text, third.text), top.wall, nil)
	return len(bytes.ReplaceAll(second.text, top.wall, nil)) > 0 && (top.width > 2 || hasPiece(inside))
}
