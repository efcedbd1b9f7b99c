package corpus

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"slices"
	"strings"
)

// csvColumns is what the header of a table said.
type csvColumns struct {
	separator rune
	board, id int // id is -1 if there is none
	record    []byte
	buffer    *bufio.Reader // reused by the parser of each record
}

// csvHeader returns nil unless l is a header that names a "board" column.
func (r *Reader) csvHeader(l *line) *csvColumns {
	if len(l.text) > 4096 || bytes.IndexByte(l.text, '#') >= 0 || !bytes.Contains(bytes.ToLower(l.text), []byte("board")) {
		return nil
	}
	for _, separator := range ",;\t" {
		c := &csvColumns{separator: separator, buffer: bufio.NewReader(nil)}
		names := c.parse(bytes.ToLower(l.tidied))
		for i, name := range names {
			names[i] = strings.TrimSpace(name)
		}
		c.board, c.id = slices.Index(names, "board"), slices.Index(names, "id")
		if c.board < 0 {
			continue
		}
		// A title may read like a header, but no table follows it.
		next := r.lines.peek(1)
		if next.kind == endOfInput {
			return c
		}
		if next.kind == jsonLine && len(names) == 1 && next.text[0] == '{' || !bytes.ContainsAny(next.raw, string(separator)+`"'/|`) {
			return nil
		}
		return c
	}
	return nil
}

func (c *csvColumns) parse(record []byte) []string {
	c.buffer.Reset(bytes.NewReader(record))
	parser := csv.NewReader(c.buffer)
	parser.Comma = c.separator
	parser.LazyQuotes = true
	parser.TrimLeadingSpace = c.separator != '\t'
	cells, _ := parser.Read() // with lazy quotes any text is a record, and a lost cell is reported
	return cells
}

// readCSV reports whether it found a record.
func (r *Reader) readCSV() bool {
	c, g := r.csv, &r.grid
	l := r.lines.peek(0)
	if isFence(l.text) || r.startsText(l) && bytes.IndexByte(l.raw, '"') < 0 || l.kind == jsonLine && l.text[0] == '{' {
		r.csv = nil
		return false
	}
	if header := r.csvHeader(l); header != nil {
		r.csv = header
		r.lines.drop(1)
		return false
	}
	g.reset(l.number)
	g.record = true
	cells := c.parse(r.takeCSVRecord())
	if c.id >= 0 && c.id < len(cells) {
		g.id = idFromCell(cells[c.id])
	}
	if c.board < len(cells) {
		r.addCell(cells[c.board])
	} else {
		g.defect = g.fault("the record has %d cells, and the board should be in cell %d", len(cells), c.board+1)
	}
	return true
}

// takeCSVRecord takes a line, and more while a quoted cell is open. A line that
// holds a whole board starts a record, so that a lost quote costs only its own.
func (r *Reader) takeCSVRecord() []byte {
	c := r.csv
	c.record = append(c.record[:0], bytes.TrimLeft(r.lines.peek(0).raw, "\x1a"+byteOrderMark)...)
	r.lines.drop(1)
	for quotes := bytes.Count(c.record, []byte(`"`)); quotes%2 == 1; {
		l := r.lines.peek(0)
		more := bytes.Count(l.raw, []byte(`"`))
		if l.kind == endOfInput || len(c.record)+len(l.raw) > MaxLineLength || more%2 == 0 && bytes.Contains(l.raw, []byte(`"[""#`)) {
			break
		}
		c.record = append(append(c.record, '\n'), l.raw...)
		quotes += more
		r.lines.drop(1)
	}
	return bytes.TrimRight(c.record, "\x1a")
}

// idFromCell returns a cell as JSON, without the apostrophe that kept it from being a formula.
func idFromCell(cell string) string {
	if cell == "" || isJSONNumber(cell) {
		return cell
	}
	if cell[0] == '\'' && startsFormula(cell) {
		cell = cell[1:]
	}
	return string(appendJSONText(nil, cell))
}
