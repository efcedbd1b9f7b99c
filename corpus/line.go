package corpus

import (
	"bytes"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/fangems/fangems/engine"
)

// A lineKind is what a line looks like by itself.
type lineKind uint8

const (
	endOfInput lineKind = iota
	blankLine
	numberLine // 3
	sizeLine   // 5 7
	rowLine    // #1 2  #     a wall somewhere, and no word
	textLine   // anything else
)

// A line is one of the input, or a row of a record.
type line struct {
	kind   lineKind
	text   []byte // tidied, and without its margins
	margin margin
	plain  bool // text is a row that needed no tidying

	first, second int  // the number, or the height and the width
	loose         bool // a size that is more than two plain numbers, so may be text
}

// A margin is what stands around a line's text.
type margin struct {
	indent  int  // spaces, tabs and the '>' of a quoted message
	tabs    int  // among them
	quoted  bool // a quote follows, which moves no square
	padding int  // characters after the text
}

// parse says what a line looks like. The text may be part of raw.
func (l *line) parse(raw []byte) {
	l.kind, l.text, l.margin = rowLine, raw, margin{}
	l.plain = isPlainRow(raw)
	if l.plain {
		return
	}
	l.text = tidy(raw)
	l.trimMargins()
	switch {
	case len(l.text) == 0:
		l.kind = blankLine
	case l.parseNumbers():
	case bytes.IndexByte(l.text, engine.Wall) < 0 || bytes.Count(l.text, []byte(`"`)) > 1 || hasWord(l.text):
		l.kind = textLine
	}
}

var isSquare = [256]bool{engine.Wall: true, engine.Floor: true, engine.Flyer: true, '1': true, '2': true, '3': true}

// isPlainRow is true of a row that needs no tidying.
func isPlainRow(text []byte) bool {
	for _, c := range text {
		if !isSquare[c] {
			return false
		}
	}
	return hasWallAtEachEnd(text)
}

func hasWallAtEachEnd(text []byte) bool {
	return len(text) > 0 && text[0] == engine.Wall && text[len(text)-1] == engine.Wall
}

func isWall(text []byte) bool { return len(text) > 0 && len(bytes.TrimLeft(text, "#")) == 0 }

func hasPiece(text []byte) bool { return bytes.ContainsAny(text, "123@") }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// tidy returns text as it looks: every kind of space as ' ', full-width
// characters as ASCII, and nothing invisible. Bytes that are not UTF-8 stay.
func tidy(text []byte) []byte {
	if !slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf || c == '&' }) {
		return text
	}
	text = bytes.ReplaceAll(text, []byte("&nbsp;"), []byte(" "))
	tidied := make([]byte, 0, len(text))
	for len(text) > 0 {
		c, size := utf8.DecodeRune(text)
		switch {
		case unicode.Is(unicode.Zs, c):
			tidied = append(tidied, ' ')
		case c >= '！' && c <= '～':
			tidied = append(tidied, byte(c-'！'+'!'))
		case !unicode.Is(unicode.Cf, c):
			tidied = append(tidied, text[:size]...)
		}
		text = text[size:]
	}
	return tidied
}

// trimMargins drops indentation and padding, the marks of a quoted message,
// and the quotes and empty cells that a spreadsheet adds.
func (l *line) trimMargins() {
	text := l.text
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t' || text[0] == '>') {
		l.margin.indent++
		if text[0] == '\t' {
			l.margin.tabs++
		}
		text = text[1:]
	}
	for len(text) > 0 && isPadding(text[len(text)-1]) {
		l.margin.padding++
		text = text[:len(text)-1]
	}
	if len(text) > 2 && (text[0] == '"' || text[0] == '`') && bytes.IndexByte(text[1:], text[0]) == len(text)-2 {
		l.margin.quoted = true
		text = text[1 : len(text)-1]
	}
	l.text = text
}

func isPadding(c byte) bool { return c == ' ' || c == '\t' || c == ',' || c == ';' }

// parseNumbers knows "3" as a number, and "5 7", "5x7" and "5 7 easy" as sizes.
func (l *line) parseNumbers() bool {
	first, rest, ok := cutNumber(l.text)
	if !ok {
		return false
	}
	if len(rest) == 0 {
		l.kind, l.first = numberLine, first
		return true
	}
	second, after, ok := cutNumber(rest[1:])
	l.loose = rest[0] != ' ' || !ok || len(after) > 0
	if l.loose {
		second, after, ok = cutNumber(bytes.TrimLeft(rest, " \t,;xX*×"))
	}
	if !ok || len(after) > 0 && (after[0] != ' ' || !hasWord(after)) {
		return false
	}
	l.kind, l.first, l.second = sizeLine, first, second
	return true
}

// maxNumber stands for any number that is larger.
const maxNumber = math.MaxInt32

// cutNumber reads the digits at the start of text, and reports whether there are any.
func cutNumber(text []byte) (n int, rest []byte, ok bool) {
	for rest = text; len(rest) > 0 && isDigit(rest[0]); rest = rest[1:] {
		n = int(min(int64(n)*10+int64(rest[0]-'0'), maxNumber))
	}
	return n, rest, len(rest) < len(text)
}

// hasWord looks for three ASCII letters in a row, or two of another script.
func hasWord(text []byte) bool {
	weight := 0
	for _, c := range string(text) {
		switch {
		case !unicode.IsLetter(c):
			weight = 0
		case c < utf8.RuneSelf:
			weight += 2
		default:
			weight += 3
		}
		if weight >= 6 {
			return true
		}
	}
	return false
}

// wallRuns counts the runs of '#'.
func wallRuns(text []byte) (runs int) {
	for i, c := range text {
		if c == engine.Wall && (i == 0 || text[i-1] != engine.Wall) {
			runs++
		}
	}
	return runs
}

// isLabel is true of a short heading, such as "#3", "## A" or "No. #12".
func isLabel(text []byte) bool {
	numbered := text[0] == engine.Wall && bytes.ContainsAny(text, "0123456789")
	return !hasWallAtEachEnd(text) && wallRuns(text) == 1 && (numbered || bytes.ContainsFunc(text, unicode.IsLetter))
}

// isCaption is true of words that are not packed against a wall, as letters for gems would be.
func isCaption(text []byte) bool {
	_, inside, _ := bytes.Cut(text, []byte(" "))
	return hasWord(inside) && wallRuns(text) <= 2 || hasWord(text) && text[0] != engine.Wall
}
