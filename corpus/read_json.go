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

// startJSON turns to reading records if l is the first of some.
func (r *Reader) startJSON(l *line, inSlot bool) {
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
}

func isComment(text []byte) bool {
	return bytes.HasPrefix(text, []byte("//")) || bytes.HasPrefix(text, []byte("# ")) && hasWord(text)
}

// readJSON reports whether it found a record. Among records, a line that is not
// one is an invalid case, so that the answers after it stay on their lines.
func (r *Reader) readJSON() bool {
	s := &r.json
	if len(s.rest) == 0 {
		r.nextJSONLine()
	}
	s.rest = trimJSONSpace(s.rest)
	switch {
	case len(s.rest) == 0:
		return false
	case s.rest[0] == ']' && s.inArray:
		s.rest = s.rest[1:]
		s.inArray = false
		return false
	case s.rest[0] == '[' && !s.inArray && r.opensArray():
		s.rest = s.rest[1:]
		s.inArray = true
		return false
	}
	g := &r.grid
	g.reset(s.line)
	g.record = true
	valid := r.decodeRecord(r.takeValue())
	g.whole = valid
	s.rest = trimJSONSpace(s.rest)
	if len(s.rest) > 0 && !s.inArray && (!valid || s.rest[0] != '{' && s.rest[0] != '[') {
		if valid {
			g.warning = g.fault("skipped %s after the record", quote(s.rest))
		}
		s.rest = nil
	}
	return true
}

// nextJSONLine takes a line, or leaves JSON if the records have ended.
func (r *Reader) nextJSONLine() {
	s := &r.json
	l := r.lines.peek(0)
	if l.kind == endOfInput || isFence(l.text) || r.startsText(l) {
		s.active, s.inArray = false, false
		return
	}
	if !isComment(l.text) {
		s.buffer = append(s.buffer[:0], l.raw...)
		s.rest, s.line, s.margin = s.buffer, l.number, l.margin
	}
	r.lines.drop(1)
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
				depth--
				if depth == 0 {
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
			g.defect = g.fault("%s is not a JSON record: %v", quote(value), syntax)
			return false
		}
	}
	if value[0] == '[' {
		record.Board = value
	}
	if record.ID != nil && string(record.ID) != "null" {
		var id bytes.Buffer
		_ = json.Compact(&id, record.ID) // it was just parsed
		g.id = strings.ToValidUTF8(id.String(), "\ufffd")
	}
	switch {
	case record.Board == nil || string(record.Board) == "null":
		g.defect = g.fault(`the record has no "board"`)
	case record.Board[0] == '"':
		var text string
		_ = json.Unmarshal(record.Board, &text) // it was just parsed
		r.addCell(text)
	default:
		r.addList(`the "board"`, record.Board)
	}
	return true
}
