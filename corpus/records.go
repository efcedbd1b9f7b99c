package corpus

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/fangems/fangems/internal/record"
)

// isHeader tells the names of a table's columns from a row, which has walls.
func isHeader(names []string) bool {
	return record.Index(names, "board") >= 0 && !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "##") })
}

// readRecord reports whether it found a record. Among records, a line that is
// not one is an invalid case, so that the answers after it stay on their lines.
func (r *Reader) readRecord() bool {
	rec, ok := r.records.Next(r.drawingsFollow)
	if !ok {
		r.records = nil
		return false
	}
	d := &r.drawing
	d.reset(rec.Line)
	d.inRecord = true
	if rec.Fault != "" {
		d.fault = d.faultf("%s", rec.Fault)
		return true
	}
	if r.options.KeepRecords {
		d.record = new(rec)
	}
	if id, ok := rec.Get("id"); ok {
		d.id = idAsJSON(id)
	}
	board, ok := rec.Get("board")
	switch {
	case !ok || board.Null():
		d.fault = d.faultf(`the record has no "board"`)
	case slices.ContainsFunc(rec.Fields, func(f record.Field) bool { return f.Name == board.Name && f != board }):
		d.fault = d.faultf(`the record has more than one "board"`)
	case board.JSON && board.Value[0] != '"':
		d.addList(board.Value)
	default:
		d.addCell(board.Text())
	}
	return true
}

// drawingsFollow reports whether a file of drawings was joined on at the next line.
func (r *Reader) drawingsFollow() bool {
	if raw, _ := r.lines.Peek(0); len(raw) > keptBytes || slices.Contains(raw, '"') {
		return false
	}
	var l, next line
	if r.peek(0, &l); l.kind != numberLine && l.kind != sizeLine && !isWall(l.text) {
		return false
	}
	r.peekAfter(0, &next)
	if l.kind == numberLine {
		return next.kind == sizeLine || isWall(next.text)
	}
	return next.kind == rowLine
}

// idAsJSON returns an id as JSON text. A cell loses the apostrophe that kept it from being a formula.
func idAsJSON(id record.Field) string {
	switch cell := id.Value; {
	case id.Null():
		return ""
	case id.JSON:
		return id.Compact()
	case cell == "" || isJSONNumber(cell):
		return strings.Clone(cell)
	case cell[0] == '\'' && startsFormula(cell):
		return string(appendJSONText(nil, cell[1:]))
	default:
		return string(appendJSONText(nil, cell))
	}
}

// addCell takes a board as text: its rows, a printed list of them, or a JSON string that holds either.
func (d *drawing) addCell(text string) {
	trimmed := strings.TrimSpace(text)
	var inner string
	switch {
	case strings.HasPrefix(trimmed, `"`) && json.Unmarshal([]byte(trimmed), &inner) == nil:
		d.addCell(inner)
	case startsList(trimmed):
		d.addList(trimmed)
	default:
		d.addRows(splitRows(text))
	}
}

// addList takes what should be a list of rows.
func (d *drawing) addList(list string) {
	switch rows, ok := splitList(list); {
	case ok:
		d.addRows(rows)
	case strings.HasPrefix(list, `{"0":`):
		d.fault = d.faultf(`the "board" is a whole column, not a list of rows: in pandas, save with orient="records"`)
	default:
		d.fault = d.faultf("the board is %s, not a list of rows", quote([]byte(list)))
	}
}

// addRows takes the rows of a record, of which the first may be a size.
func (d *drawing) addRows(rows []string) {
	var l line
	var raw []byte
	for i, text := range rows {
		raw = append(raw[:0], text...)
		if l.parse(raw); i == 0 && l.kind == sizeLine {
			d.setSize(&l)
		} else {
			d.addRow(&l, d.line)
		}
	}
}

// splitRows splits a board that is one string at its line ends or, if it has none, at '/' or '|'.
func splitRows(text string) []string {
	separators := "\r\n"
	if !strings.ContainsAny(strings.TrimSpace(text), separators) {
		separators += "/|"
	}
	rows := strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(separators, c) })
	for len(rows) > 0 && strings.TrimSpace(rows[len(rows)-1]) == "" {
		rows = rows[:len(rows)-1]
	}
	return rows
}
