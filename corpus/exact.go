package corpus

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/textfile"
)

const (
	// maxJudgeLines is one more line than the judge's longest file has.
	maxJudgeLines = 1 + JudgeBoards*(1+JudgeRows+1) + 1
	// rawLineStart is more bytes than any line but an ignored one may have.
	rawLineStart = 64
)

// A formCheck keeps an input's bytes as they were before any decoding, and the
// boards that were read from them, to compare the one with the judge's form of the other.
type formCheck struct {
	source io.Reader
	lines  []rawLine
	boards []engine.Board // up to the first case that is invalid
}

// A rawLine is as much of a line as the comparison needs.
type rawLine struct {
	start     []byte
	length    int
	oddColumn int // of the first byte that is not printable ASCII, from 1; 0 if there is none
	odd       byte
	ended     bool
}

func (f *formCheck) Read(p []byte) (int, error) {
	n, err := f.source.Read(p)
	for _, c := range p[:n] {
		if len(f.lines) == 0 || f.lines[len(f.lines)-1].ended {
			if len(f.lines) == maxJudgeLines {
				break
			}
			f.lines = append(f.lines, rawLine{})
		}
		f.lines[len(f.lines)-1].add(c)
	}
	return n, err
}

func (l *rawLine) add(c byte) {
	if c == '\n' {
		l.ended = true
		return
	}
	l.length++
	if l.length <= rawLineStart {
		l.start = append(l.start, c)
	}
	if l.oddColumn == 0 && (c < ' ' || c > '~') {
		l.oddColumn, l.odd = l.length, c
	}
}

func (f *formCheck) addBoard(c Case) {
	if c.Number == len(f.boards)+1 {
		f.boards = append(f.boards, c.Board)
	}
}

// A formLine is a line of the judge's form.
type formLine struct {
	role    string
	text    string
	ignored bool // any printable ASCII will do
}

func judgeForm(count int, boards []engine.Board) []formLine {
	form := []formLine{{role: "the count", text: strconv.Itoa(count)}}
	for _, b := range boards {
		form = append(form, formLine{role: "the size", text: fmt.Sprintf("%d %d", b.Height(), b.Width())})
		for _, row := range b.Rows() {
			form = append(form, formLine{role: "the row", text: row})
		}
		form = append(form, formLine{role: "the ignored line", ignored: true})
	}
	return form
}

// difference returns the first, or a message with no cause. An invalid or
// missing board has no form, so the comparison ends before it.
func (f *formCheck) difference(file File) Message {
	count := file.Cases + file.Missing
	form := judgeForm(count, f.boards)
	for i, want := range form {
		if i == len(f.lines) {
			return Message{Line: i + 1, Cause: "the file ends without " + want.role}
		}
		if column, cause := f.lines[i].compare(want); cause != "" {
			return Message{Line: i + 1, Column: column, Cause: cause}
		}
	}
	if len(f.boards) == count && len(f.lines) > len(form) {
		return Message{Line: len(form) + 1, Cause: "expected the end of the file, found " + f.lines[len(form)].describe()}
	}
	return Message{}
}

func (l *rawLine) compare(want formLine) (column int, cause string) {
	same := 0
	for same < min(len(l.start), len(want.text)) && l.start[same] == want.text[same] {
		same++
	}
	switch {
	case l.odd == '\r' && (want.ignored || l.oddColumn == same+1):
		return l.oddColumn, "the line ends in CR or CRLF, not LF"
	case want.ignored && l.oddColumn > 0:
		return l.oddColumn, fmt.Sprintf("the ignored line has the byte 0x%02x, which is not printable ASCII", l.odd)
	case !want.ignored && string(l.start) != want.text:
		return same + 1, fmt.Sprintf("expected %s %q, found %s", want.role, want.text, l.describe())
	case !l.ended:
		return l.length + 1, "the last line has no line end"
	}
	return 0, ""
}

// describe quotes the line, or names what quoting would not make plain.
func (l *rawLine) describe() string {
	text := string(l.start)
	switch method := textfile.Compression(l.start); {
	case method != "":
		return method + " data"
	case text == "":
		return "a blank line"
	case strings.HasPrefix(text, "\ufeff"):
		return "a byte-order mark"
	case strings.HasPrefix(text, "\xff\xfe"), strings.HasPrefix(text, "\xfe\xff"):
		return "the byte-order mark of UTF-16"
	case strings.HasPrefix(text, "{"), strings.HasPrefix(text, "["):
		return "JSON"
	}
	return quote(l.start)
}

// checkForm tells a strict reader's user that other programs may not read the file as this one does.
func (r *Reader) checkForm() {
	m := r.form.difference(r.file)
	if m.Cause == "" {
		return
	}
	m.Cause = "not exactly the judge's format, so other programs may misread it: " + m.Cause
	m.Warning = true
	m.Untidy = true
	r.report(m)
}
