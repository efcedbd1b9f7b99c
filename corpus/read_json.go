package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
)

// jsonState is where the reader is among JSON records. They are one a line as
// a rule, but may also share a line, span lines, or be the items of an array.
type jsonState struct {
	active  bool
	inArray bool
	rest    []byte // of the current line
	line    int
	margin  int
	buffer  []byte // behind rest
}

// startJSON reports whether l is the first of some records.
func (r *Reader) startJSON(l *line, inSlot bool) bool {
	switch {
	case inSlot && (r.count.remaining() > 0 || l.kind != jsonLine || !bytes.Contains(l.text, []byte(`"board"`))):
	case l.kind == jsonLine:
		next := l
		if !bytes.Contains(l.text, []byte(`"board"`)) {
			next = r.lines.peek(1) // a note in braces may head the judge's format
		}
		r.json.active = next.kind != countLine && next.kind != sizeLine && next.kind != wallLine
	case isFence(l.text) || isComment(l.text) || r.lines.peek(1).kind != jsonLine:
	case bytes.ContainsAny(l.text, `{}[]"`):
		r.json.active = true // a damaged record
	default:
		r.warn(l.number, "skipped %s, which is not a JSON record", quote(l.text))
	}
	return r.json.active
}

func isComment(text []byte) bool {
	return bytes.HasPrefix(text, []byte("//")) || bytes.HasPrefix(text, []byte("# ")) && hasWord(text)
}

// readJSON reports whether it found a record. Among records, a line that is not
// one is an invalid case, so that the answers after it stay on their lines.
func (r *Reader) readJSON() bool {
	s := &r.json
	if len(s.rest) == 0 && !r.nextJSONLine() {
		return false
	}
	s.rest = trimJSONSpace(s.rest)
	switch {
	case len(s.rest) == 0:
		return false
	case s.rest[0] == ']' && s.inArray:
		s.rest, s.inArray = s.rest[1:], false
		return false
	case s.rest[0] == '[' && !s.inArray && r.opensArray():
		s.rest, s.inArray = s.rest[1:], true
		return false
	}
	g := &r.grid
	g.reset(s.line)
	g.record = true
	valid := r.decodeRecord(r.takeValue())
	g.whole = valid
	if s.rest = trimJSONSpace(s.rest); len(s.rest) > 0 && !s.inArray && (!valid || s.rest[0] != '{' && s.rest[0] != '[') {
		if valid {
			g.doubt = g.fault("skipped %s after the record", quote(s.rest))
		}
		s.rest = nil
	}
	return true
}

func (r *Reader) nextJSONLine() bool {
	s, l := &r.json, r.lines.peek(0)
	if l.kind == endOfInput || isFence(l.text) || r.startsText(l) {
		s.active, s.inArray = false, false
		return false
	}
	if !isComment(l.text) {
		s.buffer = append(s.buffer[:0], l.raw...)
		s.rest, s.line, s.margin = s.buffer, l.number, l.margin
	}
	r.lines.drop(1)
	return len(s.rest) > 0
}

// startsText reports whether the next line leaves records for boards in the judge's format.
func (r *Reader) startsText(l *line) bool {
	switch l.kind {
	case countLine:
		return r.lines.peek(1).kind == sizeLine
	case sizeLine:
		return r.lines.peek(1).kind == wallLine
	default:
		return l.kind == wallLine && l.raw[len(l.raw)-1] == '#' && r.opensGrid(0)
	}
}

func trimJSONSpace(text []byte) []byte {
	if len(text) > 0 && text[0] == '{' {
		return text
	}
	return bytes.TrimLeft(text, " \t,>\x00\x1a\x1e\f\u00a0\u200b"+byteOrderMark)
}

// opensArray tells a list of records from a list of rows.
func (r *Reader) opensArray() bool {
	next := trimJSONSpace(r.json.rest[1:])
	if len(next) == 0 {
		next = trimJSONSpace(r.lines.peek(0).raw)
	}
	return len(next) > 0 && (next[0] == '{' || next[0] == '[')
}

// takeValue takes an object or a list up to its closing bracket, or whatever
// else is there up to the end of the line.
func (r *Reader) takeValue() (value []byte) {
	s := &r.json
	for at, depth := 0, 0; s.rest[0] == '{' || s.rest[0] == '['; {
		quoted := false
		for ; at < len(s.rest); at++ {
			switch c := s.rest[at]; {
			case c == '"':
				quoted = !quoted
			case quoted && c == '\\':
				at++
			case quoted:
			case c == '{' || c == '[':
				depth++
			case c == '}' || c == ']':
				if depth--; depth == 0 {
					value, s.rest = s.rest[:at+1], s.rest[at+1:]
					return value
				}
			}
		}
		// A record that was cut short must not swallow the next.
		next := r.lines.peek(0)
		text := trimJSONSpace(next.raw)
		if len(text) == 0 || len(s.rest)+len(text) > MaxLineLength ||
			next.margin <= s.margin && text[0] != '"' && text[0] != '}' && text[0] != ']' ||
			text[0] == '{' && bytes.Contains(text, []byte(`"board"`)) {
			break
		}
		at = len(s.rest)
		s.rest = append(append(s.rest, '\n'), next.raw...)
		r.lines.drop(1)
	}
	value, s.rest = s.rest, nil
	return value
}

// decodeRecord fills the grid, and reports whether the record was JSON at all.
func (r *Reader) decodeRecord(value []byte) bool {
	g := &r.grid
	var record struct {
		ID    json.RawMessage `json:"id"`
		Board json.RawMessage `json:"board"`
	}
	err := json.Unmarshal(value, &record)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		// A page that it was pasted from may have changed the spaces between its parts.
		tidied, _ := tidy(nil, value)
		if err = json.Unmarshal(tidied, &record); err != nil {
			g.stray = g.fault("%s is not a JSON record: %v", quote(value), syntax)
			return false
		}
	}
	if value[0] == '[' {
		record.Board = value
	}
	if id := new(bytes.Buffer); record.ID != nil && string(record.ID) != "null" && json.Compact(id, record.ID) == nil {
		g.id = strings.ToValidUTF8(id.String(), "\ufffd")
	}
	var (
		rows []string
		text string
	)
	switch {
	case record.Board == nil || string(record.Board) == "null":
		g.stray = g.fault(`the record has no "board"`)
	case r.addPlainRows(record.Board):
	case json.Unmarshal(record.Board, &rows) == nil:
		r.addRows(rows)
	case json.Unmarshal(record.Board, &text) == nil:
		r.addRows(splitRows(text))
	default:
		g.stray = g.fault(`the "board" is %s, not a list of rows`, quote(record.Board))
	}
	return true
}
