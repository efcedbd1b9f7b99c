// Package record reads JSON and CSV records from lines of text.
//
// A damaged record costs only itself: it is returned with its fault, and the
// next one is read as usual.
package record

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fangems/fangems/internal/textfile"
)

// A Record is a JSON object, or a row of CSV with its header's names.
type Record struct {
	Line   int     // where it starts, from 1
	Fields []Field // in the input's order
	Fault  string  // why it is not a record; it then has no fields
}

// A Field is a key or a column, with its value as the input has it.
type Field struct {
	Name  string
	Value string
	JSON  bool // Value is JSON text, and not a cell of CSV
}

// Get returns the field of this name, or else one whose name differs only in case.
func (r Record) Get(name string) (Field, bool) {
	i := slices.IndexFunc(r.Fields, func(f Field) bool { return f.Name == name })
	if i < 0 {
		i = slices.IndexFunc(r.Fields, func(f Field) bool { return strings.EqualFold(f.Name, name) })
	}
	if i < 0 {
		return Field{}, false
	}
	return r.Fields[i], true
}

// Names lists the keys or columns.
func (r Record) Names() []string {
	names := make([]string, len(r.Fields))
	for i, f := range r.Fields {
		names[i] = f.Name
	}
	return names
}

// Index finds a name in a header, in any case. It is -1 if there is none.
func Index(names []string, name string) int {
	return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(strings.TrimSpace(n), name) })
}

// Null reports whether the value is JSON's null.
func (f Field) Null() bool { return f.JSON && f.Value == "null" }

// Text returns the value as a cell would hold it: a string without its quotes,
// nothing for null, and other JSON without spaces.
func (f Field) Text() string {
	switch {
	case !f.JSON || f.Value == "":
		return f.Value
	case f.Null():
		return ""
	case f.Value[0] == '"':
		return unquote(f.Value)
	}
	return f.Compact()
}

// Compact returns a JSON value without the spaces between its parts.
func (f Field) Compact() string {
	var compact bytes.Buffer
	_ = json.Compact(&compact, []byte(f.Value)) // the reader found it valid
	return compact.String()
}

// unquote decodes a valid JSON string.
func unquote(quoted string) string {
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(quoted), &text)
	return text
}

// A Reader yields records of one format.
type Reader struct {
	json *jsonReader
	csv  *csvReader
}

// Start returns nil unless records start at the next line: JSON, or CSV under a
// header that isHeader accepts, which Start then takes. A later row that it
// accepts is the header of a table that was joined on.
func Start(lines *textfile.Scanner, isHeader func(names []string) bool) *Reader {
	if startsJSON(lines) {
		return &Reader{json: &jsonReader{lines: lines}}
	}
	if table := startCSV(lines, isHeader); table != nil {
		return &Reader{csv: table}
	}
	return nil
}

// Next returns the next record. There is none at a code fence, which it leaves
// unread, nor when the lines have ended, for which their Err has the reason.
// If stop is not nil, there is also none at a line before which it returns true.
func (r *Reader) Next(stop func() bool) (record Record, ok bool) {
	if r.json != nil {
		record, ok = r.json.next(stop)
	} else {
		record, ok = r.csv.next(stop)
	}
	if id, _ := record.Get("id"); !utf8.ValidString(id.Value) {
		return Record{Line: record.Line, Fault: `the "id" is not UTF-8: ` + textfile.Convert}, true
	}
	return record, ok
}

// Header returns the names of the columns, or nil if the records are JSON.
func (r *Reader) Header() []string {
	if r.csv == nil {
		return nil
	}
	return r.csv.header
}

// peek returns the next line, unless the records end before it.
func peek(lines *textfile.Scanner, stop func() bool) ([]byte, bool) {
	line, ok := lines.Peek(0)
	return line, ok && !bytes.HasPrefix(bytes.TrimSpace(line), []byte("```")) && (stop == nil || !stop())
}
