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
	FieldBoard  Field = "board" // a list of rows, when valid
)

// The fields that only an [Analysis] has. Each is left out if it is not known.
const (
	FieldSolutions Field = "solutions"
	FieldNext      Field = "next" // an object with D, L, R and U
	FieldPositions Field = "positions"
	FieldDead      Field = "dead"
	FieldSpare     Field = "spare" // a list of [row, column], each from 1
	FieldCascade   Field = "cascade"
	FieldLuck      Field = "luck"
	FieldStep      Field = "step" // from 0
	FieldMove      Field = "move" // the answer's, at that step
)

// Records says what the lines of [JSONL] and [CSV] stand for, and so which fields they can have.
type Records int

// The kinds of record.
const (
	AnswerRecords   Records = iota // an answer
	AnalysisRecords                // an answer with its [Analysis]
	// StepRecords has a line for the position before each move of an answer, and so
	// none for a case that is not solved. Its board, key, moves and length are the position's.
	StepRecords
)

// DefaultFields returns the columns for when none are chosen.
func (r Records) DefaultFields() []Field {
	switch r {
	case AnalysisRecords:
		return []Field{
			FieldFile, FieldCase, FieldID, FieldStatus, FieldMoves, FieldLength, FieldKey, FieldSource,
			FieldSolutions, FieldNext, FieldPositions, FieldDead, FieldError,
		}
	case StepRecords:
		return []Field{FieldFile, FieldCase, FieldID, FieldStep, FieldBoard, FieldLength, FieldMove, FieldNext, FieldError}
	default:
		return []Field{FieldFile, FieldCase, FieldID, FieldStatus, FieldMoves, FieldLength, FieldKey, FieldSource, FieldError}
	}
}

func (r Records) allFields() []Field {
	switch r {
	case AnalysisRecords:
		return append(r.DefaultFields(), FieldBoard, FieldSpare, FieldCascade, FieldLuck)
	case StepRecords:
		return append(r.DefaultFields(), FieldStatus, FieldMoves, FieldKey, FieldSource)
	default:
		return append(r.DefaultFields(), FieldBoard)
	}
}

// ParseFields reads names with commas between them. The empty list is nil,
// which stands for the defaults.
func (r Records) ParseFields(list string) ([]Field, error) {
	if list == "" {
		return nil, nil
	}
	var fields []Field
	for name := range strings.SplitSeq(list, ",") {
		fields = append(fields, Field(strings.ToLower(strings.TrimSpace(name))))
	}
	if err := r.checkFields(fields); err != nil {
		return nil, err
	}
	return fields, nil
}

func (r Records) checkFields(fields []Field) error {
	known := r.allFields()
	for i, field := range fields {
		if !slices.Contains(known, field) {
			return fmt.Errorf("no field is called %.40q: want some of %s", field, listFields(known))
		}
		if slices.Contains(fields[:i], field) {
			return fmt.Errorf("the field %q is named twice", field)
		}
	}
	return nil
}

func listFields(fields []Field) string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = string(field)
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
