package corpus

import (
	"fmt"
	"slices"
	"strings"
)

// A Format is a way to write answers.
type Format string

// The formats.
const (
	Judge Format = "judge" // the moves, -1, or the status of a case that has no answer
	JSONL Format = "jsonl" // a JSON object a line
	CSV   Format = "csv"   // a header, then a record a line
)

// ParseFormat reads the name of a format. The empty name is [Judge].
func ParseFormat(name string) (Format, error) {
	switch format := Format(strings.ToLower(name)); format {
	case "":
		return Judge, nil
	case Judge, JSONL, CSV:
		return format, nil
	}
	return "", fmt.Errorf("no format is called %.40q: want judge, jsonl or csv", name)
}

// A Field is a column of [JSONL] and [CSV].
type Field string

// The fields.
const (
	FieldFile   Field = "file"
	FieldCase   Field = "case"
	FieldID     Field = "id" // when the input gave one
	FieldStatus Field = "status"
	FieldMoves  Field = "moves"  // when solved
	FieldLength Field = "length" // when solved
	FieldKey    Field = "key"    // when valid
	FieldSource Field = "source"
	FieldError  Field = "error" // when there is one
	FieldBoard  Field = "board" // a list of rows, when valid; the only field that is not a default
)

func defaultFields() []Field {
	return []Field{FieldFile, FieldCase, FieldID, FieldStatus, FieldMoves, FieldLength, FieldKey, FieldSource, FieldError}
}

// ParseFields reads names with commas between them. The empty list is nil,
// which stands for the defaults.
func ParseFields(list string) ([]Field, error) {
	if list == "" {
		return nil, nil
	}
	var fields []Field
	for name := range strings.SplitSeq(list, ",") {
		fields = append(fields, Field(strings.ToLower(strings.TrimSpace(name))))
	}
	if err := checkFields(fields); err != nil {
		return nil, err
	}
	return fields, nil
}

func checkFields(fields []Field) error {
	for i, field := range fields {
		if field != FieldBoard && !slices.Contains(defaultFields(), field) {
			return fmt.Errorf("no field is called %.40q: want some of file, case, id, status, moves, length, key, source, error and board", field)
		}
		if slices.Contains(fields[:i], field) {
			return fmt.Errorf("the field %q is named twice", field)
		}
	}
	return nil
}
