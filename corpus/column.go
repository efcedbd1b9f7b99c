package corpus

import (
	"strings"

	"github.com/fangems/fangems/internal/record"
)

// A Column is a key or a column of a [Record], with its value.
type Column = record.Field

// Column returns a field as [JSONL] writes it. Its Value is "" if the answer lacks it.
func (a *Answer) Column(field Field) Column {
	column := Column{Name: string(field), JSON: true}
	if e := (entry{Answer: a}); e.has(field) {
		column.Value = string(e.appendField(nil, field, appendJSONText))
		if field == FieldKey {
			column.Value = `"` + column.Value + `"`
		}
	}
	return column
}

// AppendJSON appends a column as a member of a JSON object. A cell of CSV
// becomes a number if it is written as one, null if it is empty, and otherwise a string.
func AppendJSON(line []byte, c Column) []byte {
	line = append(appendJSONText(line, c.Name), ':')
	if value := idAsJSON(c); value != "" {
		return append(line, value...)
	}
	return append(line, "null"...)
}

// AppendCSV appends a column's value as a cell. One that came from CSV stays as
// it was, and text that came from JSON is kept from being taken for a formula.
func AppendCSV(line []byte, c Column) []byte {
	switch {
	case c.Value == "" || c.Null():
		return line
	case c.JSON:
		return appendCSVID(line, c.Compact())
	case c.Value[0] == ' ' || strings.ContainsAny(c.Value, "\",;\t\r\n"):
		return appendQuoted(line, c.Value)
	}
	return append(line, c.Value...)
}
