package record

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"github.com/fangems/fangems/internal/textfile"
)

// A csvReader reads the rows below a header.
type csvReader struct {
	feed     lineFeed
	buffer   *bufio.Reader
	parser   *csv.Reader
	header   []string
	isHeader func(names []string) bool
}

// startCSV takes the next line if it is a header, with any of the separators.
func startCSV(lines *textfile.Scanner, isHeader func(names []string) bool) *csvReader {
	line, _ := lines.Peek(0)
	for _, separator := range ",;\t" {
		// Most lines are not, and are spared the parser.
		if !isHeader(strings.Split(strings.ReplaceAll(string(line), `"`, ""), string(separator))) {
			continue
		}
		r := &csvReader{feed: lineFeed{lines: lines}, isHeader: isHeader}
		r.buffer = bufio.NewReader(&r.feed)
		r.parser = csv.NewReader(r.buffer)
		r.parser.Comma = separator
		r.parser.FieldsPerRecord = -1
		r.parser.TrimLeadingSpace = separator != '\t'
		if names, err := r.parse(); err == nil && isHeader(names) {
			r.setHeader(names)
			lines.Skip(r.feed.given)
			return r
		}
	}
	return nil
}

func (r *csvReader) setHeader(names []string) {
	r.header = trimEmptyCells(names)
	for i, name := range r.header {
		r.header[i] = strings.TrimSpace(name)
	}
}

func trimEmptyCells(cells []string) []string {
	for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func (r *csvReader) next(stop func() bool) (Record, bool) {
	lines := r.feed.lines
	for {
		line, ok := peek(lines, stop)
		if !ok {
			return Record{}, false
		}
		if len(bytes.Trim(line, " \t\u00a0"+string(r.parser.Comma))) == 0 {
			lines.Skip(1)
			continue
		}
		number := lines.Number() + 1
		cells, err := r.parse()
		if err != nil {
			// The line that showed a quote to be lost starts the next record.
			lines.Skip(max(r.feed.given-1, 1))
			return Record{Line: number, Fault: "not a CSV record: a quote is missing or out of place"}, true
		}
		lines.Skip(r.feed.given)
		if !r.isHeader(cells) {
			return Record{Line: number, Fields: r.fields(cells)}, true
		}
		r.setHeader(cells)
	}
}

// fields gives each column its cell. Cells past the last column stay part of it,
// so that a separator that lacks its quotes loses nothing.
func (r *csvReader) fields(cells []string) []Field {
	cells = trimEmptyCells(cells)
	fields := make([]Field, len(r.header))
	for i, name := range r.header {
		fields[i].Name = name
		if i < len(cells) {
			fields[i].Value = cells[i]
		}
	}
	if last := len(fields) - 1; len(cells) > len(fields) {
		fields[last].Value = strings.Join(cells[last:], string(r.parser.Comma))
	}
	return fields
}

// parse returns the cells of the next row, whose lines it leaves unread.
func (r *csvReader) parse() ([]string, error) {
	cells, err := r.parseWith(false)
	if errors.Is(err, csv.ErrBareQuote) {
		return r.parseWith(true) // a quote inside an unquoted cell can only be itself
	}
	return cells, err
}

func (r *csvReader) parseWith(lazyQuotes bool) ([]string, error) {
	r.feed = lineFeed{lines: r.feed.lines, line: r.feed.line[:0]}
	r.buffer.Reset(&r.feed)
	r.parser.LazyQuotes = lazyQuotes
	cells, err := r.parser.Read()
	if lazyQuotes && r.feed.given > 1 {
		return nil, csv.ErrQuote // a lazy quote that is left open would swallow the next rows
	}
	return cells, err
}

// A lineFeed gives a parser the lines ahead one at a time, so that it is known how many a row took.
type lineFeed struct {
	lines       *textfile.Scanner
	given, size int
	line        []byte // the last that was given
	read        int    // bytes of it
}

func (f *lineFeed) Read(p []byte) (int, error) {
	if f.read == len(f.line) {
		line, ok := f.lines.Peek(f.given)
		if !ok || f.size > textfile.MaxLineLength {
			return 0, io.EOF
		}
		f.line, f.read = append(append(f.line[:0], line...), '\n'), 0
		f.given++
		f.size += len(f.line)
	}
	n := copy(p, f.line[f.read:])
	f.read += n
	return n, nil
}
