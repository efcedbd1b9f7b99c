package corpus

import (
	"bytes"
	"strings"

	"github.com/fangems/fangems/internal/textfile"
)

// addRows fills the grid from the rows of a JSON or CSV record.
func (r *Reader) addRows(rows []string) {
	for _, text := range rows {
		r.addRow([]byte(text))
	}
	if r.grid.taken == 0 {
		r.grid.stray = r.grid.fault("the board has no rows")
	}
}

// addPlainRows spares the JSON decoder a list of rows that has no escapes and
// is spaced as programs write it. It adds nothing, and reports false, for any other text.
func (r *Reader) addPlainRows(list []byte) bool {
	separator := []byte(`","`)
	if bytes.Contains(list, []byte(`", "`)) {
		separator = []byte(`", "`)
	}
	rows, opened := bytes.CutPrefix(list, []byte(`["#`))
	if !opened || !bytes.HasSuffix(rows, []byte(`"]`)) {
		return false
	}
	rows = list[2 : len(list)-2]
	if bytes.IndexByte(rows, '\\') >= 0 || bytes.Count(rows, []byte(`"`)) != 2*bytes.Count(rows, separator) {
		return false
	}
	for row := range bytes.SplitSeq(rows, separator) {
		r.addRow(row)
	}
	return true
}

// addRow takes a row of a record, or the size that may come before the first.
func (r *Reader) addRow(text []byte) {
	g, l := &r.grid, &r.recordRow
	l.raw, l.number = append(l.raw[:0], text...), g.line
	if l.classify(textfile.ClassOf(text)); l.kind == sizeLine && g.taken == 0 && !g.sized {
		g.sized, g.height, g.width = true, l.first, l.second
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
