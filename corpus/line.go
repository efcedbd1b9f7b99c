package corpus

import (
	"bytes"
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/fangems/fangems/internal/textfile"
)

// A lineKind is what a line looks like. What it is depends on its neighbours.
type lineKind uint8

const (
	endOfInput lineKind = iota
	proseLine
	countLine  // 3
	sizeLine   // 5 7
	jsonLine   // {"board": ...
	raggedLine // #1 2     a wall somewhere, and no word
	rowLine    // #1 2  #
	wallLine   // #######
)

// A line is one that is not blank.
type line struct {
	kind   lineKind
	number int
	raw    []byte // as the scanner gave it
	text   []byte // tidied, and without the margins
	margin int    // characters before text
	indent int    // spaces among them
	tabs   int    // tabs among them
	width  int    // characters in text
	reach  int    // characters up to the end of the line, padding included
	blanks int    // blank lines before it

	first, second int  // the count, or the height and the width
	loose         bool // a size that is more than two plain numbers, so may be prose
	joined        bool // a file that was joined on starts here
	controls      int  // characters that no text has
	plain         bool // text is raw, and holds only the characters of a board

	tidied []byte // storage for text
}

func (l *line) rowLike() bool { return l.kind >= raggedLine }

func (l *line) binary() bool { return l.controls > 1 }

// mostlyWall is true of a top or bottom row, even a damaged one.
func (l *line) mostlyWall() bool {
	return l.kind == wallLine || l.rowLike() && l.width > 2 && 4*bytes.Count(l.text, []byte("#")) >= 3*l.width
}

// label is true of a number that heads a board, such as "#3" or "## 12".
func (l *line) label() bool {
	_, rest, ok := leadingNumber(bytes.TrimPrefix(bytes.TrimLeft(l.text, "#"), []byte(" ")))
	return l.kind == raggedLine && ok && len(rest) == 0
}

// classify fills in what raw says, and leaves text empty if it is blank.
func (l *line) classify(classes textfile.Class) {
	raw := l.raw
	l.text, l.margin, l.width, l.reach = raw, 0, len(raw), len(raw)
	l.indent, l.tabs = 0, 0
	l.loose, l.joined, l.controls = false, false, 0
	l.plain = classes&textfile.Other == 0 && len(raw) > 2 && walled(raw)
	if l.plain {
		l.kind = rowLine
		if classes == textfile.Wall {
			l.kind = wallLine
		}
		return
	}
	if len(raw) == 3 && isDigit(raw[0]) && raw[1] == ' ' && isDigit(raw[2]) { // the usual size of a small board
		l.kind = sizeLine
		l.first, l.second = int(raw[0]-'0'), int(raw[2]-'0')
		return
	}
	l.joined = bytes.HasPrefix(raw, []byte(byteOrderMark))
	l.tidied, l.controls = tidy(l.tidied[:0], bytes.Trim(raw, "\x00"))
	l.text, l.margin = trimMargins(l.tidied)
	l.indent = bytes.Count(l.tidied[:l.margin], []byte(" "))
	l.tabs = bytes.Count(l.tidied[:l.margin], []byte("\t"))
	l.width = utf8.RuneCount(l.text)
	l.reach = l.width + len(l.tidied) - len(l.text)
	switch {
	case len(l.text) == 0 || l.binary():
		l.kind = proseLine
	case isDigit(l.text[0]):
		l.readNumbers()
	default:
		l.kind = kindOf(l.text)
	}
}

// kindOf tells apart the lines that are not numbers.
func kindOf(text []byte) lineKind {
	switch {
	case startsJSON(text):
		return jsonLine
	case bytes.IndexByte(text, '#') < 0 || hasWord(text) || bytes.Count(text, []byte(`"`)) > 1:
		return proseLine
	case len(text) < 3 || !walled(text):
		return raggedLine
	case len(bytes.TrimLeft(text, "#")) == 0:
		return wallLine
	}
	return rowLine
}

// walled reports whether a row has a wall at each end.
func walled(text []byte) bool { return len(text) > 1 && text[0] == '#' && text[len(text)-1] == '#' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

const byteOrderMark = "\ufeff"

// standIns are what editors, web pages and wrong decodings make of plain text.
var standIns = [...]struct{ seen, meant string }{
	{"&nbsp;", " "}, {"&#160;", " "}, {"&#xa0;", " "},
	{"<br>", ""}, {"<br/>", ""}, {"<br />", ""},
	{"<pre>", ""}, {"</pre>", ""}, {"<code>", ""}, {"</code>", ""}, {"<p>", ""}, {"</p>", ""},
	{"Â\u00a0", " "}, {"Â ", " "}, {"ï»¿", ""}, {"…", "..."}, {"·", "."}, {"␣", "."}, {"×", "x"},
}

// tidy appends text with every kind of space as ' ', full-width characters as
// ASCII, and nothing invisible. A byte that is not UTF-8 is read as Latin-1.
func tidy(tidied, text []byte) (_ []byte, controls int) {
next:
	for len(text) > 0 {
		if c := text[0]; c >= ' ' && c < 0x7f && c != '&' && c != '<' || c == '\t' {
			tidied, text = append(tidied, c), text[1:]
			continue
		}
		for _, d := range &standIns {
			if len(text) >= len(d.seen) && string(text[:len(d.seen)]) == d.seen {
				tidied, text = append(tidied, d.meant...), text[len(d.seen):]
				continue next
			}
		}
		c, size := utf8.DecodeRune(text)
		if size == 1 {
			c = rune(text[0])
		}
		text = text[size:]
		switch {
		case c == '\x1a' || c == '\f' || c == '\v' || c == '\x1e' || unicode.Is(unicode.Cf, c):
			continue
		case unicode.Is(unicode.Zs, c):
			c = ' '
		case c >= '！' && c <= '～':
			c += '!' - '！'
		case c < ' ' && c != '\x1b':
			controls++
		}
		tidied = utf8.AppendRune(tidied, c)
	}
	return tidied, controls
}

// trimMargins drops indentation and padding, the marks of a quoted message,
// and the quotes and empty cells that a spreadsheet adds.
func trimMargins(text []byte) (_ []byte, margin int) {
	for margin < len(text) && (text[margin] == ' ' || text[margin] == '\t' || text[margin] == '>') {
		margin++
	}
	end := len(text)
	for end > margin && (text[end-1] == ' ' || text[end-1] == '\t' || text[end-1] == ',' || text[end-1] == ';') {
		end--
	}
	text = text[margin:end]
	if len(text) > 2 && (text[0] == '"' || text[0] == '`') && bytes.IndexByte(text[1:], text[0]) == len(text)-2 {
		return text[1 : len(text)-1], margin + 1
	}
	return text, margin
}

// readNumbers knows "3" and "1,000" as counts, and "5 7", "5x7" and "5 7 easy" as sizes.
// The line starts with a digit.
func (l *line) readNumbers() {
	first, rest, _ := leadingNumber(l.text)
	count, groups := first, rest
	for len(groups) >= 4 && groups[0] == ',' {
		group, after, _ := leadingNumber(groups[1:])
		if len(after) != len(groups)-4 {
			break
		}
		count = int(min(int64(count)*1000+int64(group), math.MaxInt32))
		groups = after
	}
	if len(groups) == 0 {
		l.kind, l.first = countLine, count
		return
	}
	between := len(rest) - len(bytes.TrimLeft(rest, " \t,;xX*"))
	second, after, ok := leadingNumber(rest[between:])
	if !ok || len(after) > 0 && (!hasWord(after) || after[0] != ' ' && after[0] != '\t') {
		l.kind = kindOf(l.text)
		return
	}
	l.kind, l.first, l.second = sizeLine, first, second
	l.loose = len(after) > 0 || len(bytes.TrimLeft(rest[:between], " \t")) > 0
}

// leadingNumber reads digits. A number past 31 bits stays at the largest.
func leadingNumber(text []byte) (n int, rest []byte, ok bool) {
	for rest = text; len(rest) > 0 && isDigit(rest[0]); rest = rest[1:] {
		n = int(min(int64(n)*10+int64(rest[0]-'0'), math.MaxInt32))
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

// startsJSON tells a record from prose such as "[round 2]".
func startsJSON(text []byte) bool {
	if text[0] != '{' && text[0] != '[' {
		return false
	}
	rest := bytes.TrimLeft(text, "{[ \t")
	return len(rest) == 0 || rest[0] == '"' || rest[0] == '\'' || text[0] == '{' && bytes.Contains(rest, []byte("###"))
}
