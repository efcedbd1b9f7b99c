package corpus

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/fangems/fangems/internal/textfile"
)

// addList fills the grid from what should be a list of rows. A message calls it name.
func (r *Reader) addList(name string, list []byte) {
	if rows, separator, ok := plainRows(list); ok {
		for row := range bytes.SplitSeq(rows, separator) {
			r.addRow(row)
		}
		return
	}
	var rows []string
	ok := json.Unmarshal(list, &rows) == nil
	if !ok {
		rows, ok = splitList(string(list))
	}
	switch {
	case ok:
		r.addRows(rows)
	case bytes.HasPrefix(list, []byte(`{"0":`)):
		r.grid.defect = r.grid.fault(`%s is a whole column, not a list of rows: in pandas, save with orient="records"`, name)
	default:
		r.grid.defect = r.grid.fault("%s is %s, not a list of rows", name, quote(list))
	}
}

// addCell fills the grid from text: the rows themselves, a printed list of
// them, or a JSON string that holds either.
func (r *Reader) addCell(text string) {
	trimmed := strings.TrimSpace(text)
	var inner string
	switch {
	case strings.HasPrefix(trimmed, `"`) && json.Unmarshal([]byte(trimmed), &inner) == nil:
		r.addCell(inner)
	case startsList(trimmed):
		r.addList("the board", []byte(trimmed))
	default:
		r.addRows(splitRows(text))
	}
}

// addRows fills the grid from the rows of a JSON or CSV record.
func (r *Reader) addRows(rows []string) {
	for _, text := range rows {
		r.addRow([]byte(text))
	}
	if r.grid.taken == 0 {
		r.grid.defect = r.grid.fault("the board has no rows")
	}
}

// plainRows spares the JSON decoder a list that has no escapes and is spaced as
// programs write it. It returns the text between the outer quotes, and what parts the rows in it.
func plainRows(list []byte) (rows, separator []byte, ok bool) {
	if !bytes.HasPrefix(list, []byte(`["#`)) || !bytes.HasSuffix(list, []byte(`"]`)) || bytes.IndexByte(list, '\\') >= 0 {
		return nil, nil, false
	}
	rows = list[2 : len(list)-2]
	separator = tightSeparator
	if bytes.Contains(rows, spacedSeparator) {
		separator = spacedSeparator
	}
	return rows, separator, bytes.Count(rows, []byte(`"`)) == 2*bytes.Count(rows, separator)
}

var tightSeparator, spacedSeparator = []byte(`","`), []byte(`", "`)

// addRow takes a row of a record, or the size that may come before the first.
func (r *Reader) addRow(text []byte) {
	g, l := &r.grid, &r.recordRow
	l.raw = append(l.raw[:0], text...)
	l.number = g.line
	l.classify(textfile.ClassOf(text))
	if l.kind == sizeLine && g.taken == 0 && !g.sized {
		g.setSize(l)
	} else {
		g.add(l)
	}
}

// splitRows splits a board that is given as one string.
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
