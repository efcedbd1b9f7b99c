package check

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fangems/fangems/corpus"
)

// fromRecord makes an answer of a record's cells.
func fromRecord(id, status, moves string, hasMoves bool) Line {
	line := Line{Text: trim(moves), id: id, hasMoves: hasMoves}
	switch answer := (corpus.Answer{Status: corpus.Status(strings.ToLower(trim(status)))}); answer.Status {
	case corpus.Unsolvable, corpus.BeyondLimit, corpus.GaveUp, corpus.Pending, corpus.Invalid:
		line.Text = answer.JudgeLine()
		line.Present = true
	default:
		line.Present = hasMoves || answer.Status == corpus.Solved
		line.mute = line.Text == "" && answer.Status != corpus.Solved
	}
	return line
}

func (f *answerFile) fromJSON(text []byte) Line {
	var record struct{ ID, Status, Moves json.RawMessage }
	if err := json.Unmarshal(text, &record); err != nil {
		return Line{Text: string(text), Present: true, damaged: true}
	}
	if f.keys == nil {
		var all map[string]json.RawMessage
		_ = json.Unmarshal(text, &all) // it was just parsed
		f.keys = append([]string{}, slices.Sorted(maps.Keys(all))...)
	}
	id, _ := jsonText(record.ID)
	status, _ := jsonText(record.Status)
	moves, hasMoves := jsonText(record.Moves)
	if strings.HasPrefix(string(record.Moves), `{"0":`) {
		return fromRecord(id, status, "", false)
	}
	// A null shows the key, as a data frame writes it, but is no answer.
	line := fromRecord(id, status, moves, hasMoves)
	line.hasMoves = record.Moves != nil
	return line
}

// jsonText returns a JSON value as a cell of CSV has it, and reports whether it is there and not null.
func jsonText(value json.RawMessage) (text string, ok bool) {
	switch {
	case len(value) == 0 || string(value) == "null":
		return "", false
	case value[0] == '"':
		_ = json.Unmarshal(value, &text) // it is valid JSON
		return text, true
	case value[0] == '{' || value[0] == '[':
		compact, _ := json.Marshal(value) // likewise
		return string(compact), true
	}
	return string(value), true
}

// A lineReader gives a file's lines to a parser one at a time, so that the
// file's line number is that of the record just parsed.
type lineReader struct {
	file *answerFile
	rest string
}

func (r *lineReader) Read(p []byte) (int, error) {
	if r.rest == "" {
		line, ok := r.file.line()
		if !ok {
			return 0, io.EOF
		}
		r.rest = line + "\n"
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

// newJSONStream decodes records that span lines, or are the items of an array.
func (f *answerFile) newJSONStream() func() (Line, bool) {
	decoder := json.NewDecoder(&lineReader{file: f})
	opening := strings.HasPrefix(trim(f.unread[len(f.unread)-1]), "[")
	return func() (Line, bool) {
		if opening {
			_, _ = decoder.Token() // a fault shows again below
			opening = false
		}
		if !decoder.More() {
			_, _ = decoder.Token() // the closing bracket, if there is one
		}
		var record json.RawMessage
		err := decoder.Decode(&record)
		if err == nil {
			return f.fromJSON(record), true
		}
		if !errors.Is(err, io.EOF) {
			f.fault = fmt.Errorf("not JSON: %w", err)
		}
		return Line{}, false
	}
}

func newCSVReader(from io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(from)
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

func columnNames(cells []string) []string {
	names := make([]string, len(cells))
	for i, cell := range cells {
		names[i] = strings.ToLower(trim(cell))
	}
	return names
}

// csvSeparator reports whether a line is the header of a table of answers, or of one that was meant for it.
func csvSeparator(line string) (separator rune, ok bool) {
	for _, separator := range ",;\t" {
		cells, _ := newCSVReader(strings.NewReader(line), separator).Read() // with lazy quotes any text is a record
		names := columnNames(cells)
		known := func(name string) bool { return name == "id" || name == "case" || name == "status" }
		if slices.Contains(names, "moves") || len(names) > 1 && slices.ContainsFunc(names, known) {
			return separator, true
		}
	}
	return 0, false
}

// newCSVTable decodes the records below a header.
func (f *answerFile) newCSVTable(separator rune) func() (Line, bool) {
	reader := newCSVReader(&lineReader{file: f}, separator)
	return func() (Line, bool) {
		for {
			cells, err := reader.Read()
			if err != nil {
				return Line{}, false // with lazy quotes only the end of the lines is an error
			}
			if f.keys == nil || slices.Contains(cells, "moves") && slices.Equal(columnNames(cells), f.keys) {
				f.keys = columnNames(cells)
			} else if len(f.keys) == 1 || trim(strings.Join(cells, "")) != "" {
				return f.fromCSV(cells), true
			}
		}
	}
}

func (f *answerFile) fromCSV(cells []string) Line {
	cell := func(name string) string {
		if i := slices.Index(f.keys, name); i >= 0 && i < len(cells) {
			return cells[i]
		}
		return ""
	}
	moves, column := cell("moves"), slices.Index(f.keys, "moves")
	if column >= 0 && len(cells) > len(f.keys) && trim(strings.Join(cells[len(f.keys):], "")) != "" {
		// Separators that lack their quotes must not cut an answer down to its first move.
		moves = strings.Join(cells[column:], ",")
	}
	return fromRecord(cell("id"), cell("status"), moves, column >= 0)
}
