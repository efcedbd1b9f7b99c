package corpus

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
)

// WriteOptions configure a [Writer].
type WriteOptions struct {
	Format Format // "" means Judge
	// Fields are the columns of JSONL and CSV, in order. Nil means all but
	// "board", where CSV has "id" only if the first answer has one.
	Fields []Field
}

// Validate reports what [NewWriter] would refuse.
func (o WriteOptions) Validate() error {
	format, err := ParseFormat(string(o.Format))
	if err != nil {
		return err
	}
	if format == Judge && len(o.Fields) > 0 {
		return errors.New("the judge format has no fields: they go with jsonl and csv")
	}
	return checkFields(o.Fields)
}

// A Writer writes one line for each answer, through a buffer. After a failed
// write, every call returns that error.
type Writer struct {
	out      *bufio.Writer
	format   Format
	fields   []Field
	defaults bool // the fields were not chosen
	started  bool // the header of CSV is written
	line     []byte
}

// NewWriter fails only if the options are not valid.
func NewWriter(w io.Writer, options WriteOptions) (*Writer, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	format, _ := ParseFormat(string(options.Format))
	defaults := len(options.Fields) == 0
	fields := slices.Clone(options.Fields)
	if defaults {
		fields = defaultFields()
	}
	return &Writer{out: bufio.NewWriterSize(w, 32<<10), format: format, fields: fields, defaults: defaults}, nil
}

// Write writes an answer's line, and before the first in CSV the header.
func (w *Writer) Write(a Answer) error {
	line := w.line[:0]
	switch w.format {
	case JSONL:
		line = w.appendJSON(line, &a)
	case CSV:
		if !w.started {
			line = w.appendHeader(line, &a)
			w.started = true
		}
		line = w.appendCSV(line, &a)
	case Judge:
		line = append(line, a.JudgeLine()...)
	}
	line = append(line, '\n')
	w.line = line
	_, err := w.out.Write(w.line)
	return err
}

// Flush passes on what is in the buffer.
func (w *Writer) Flush() error { return w.out.Flush() }

// JudgeLine returns the answer as the [Judge] format has it, without a line end.
func (a *Answer) JudgeLine() string {
	switch a.Status {
	case Solved:
		return a.Moves
	case Unsolvable, BeyondLimit:
		return "-1"
	default:
		return string(a.Status)
	}
}

func (a *Answer) has(field Field) bool {
	switch field {
	case FieldID:
		return a.ID != ""
	case FieldMoves, FieldLength:
		return a.Status == Solved
	case FieldKey:
		return a.Status != Invalid
	case FieldError:
		return a.Error != ""
	case FieldBoard:
		return a.Board.Width() > 0
	default:
		return true
	}
}

// appendField appends a field's value, with text written by appendText.
func (a *Answer) appendField(line []byte, field Field, appendText func([]byte, string) []byte) []byte {
	switch field {
	case FieldFile:
		return appendText(line, a.File)
	case FieldCase:
		return strconv.AppendInt(line, int64(a.Number), 10)
	case FieldStatus:
		return appendText(line, string(a.Status))
	case FieldMoves:
		return appendText(line, a.Moves)
	case FieldLength:
		return strconv.AppendInt(line, int64(len(a.Moves)), 10)
	case FieldSource:
		return appendText(line, string(a.Source))
	case FieldError:
		return appendText(line, a.Error)
	case FieldKey:
		return hex.AppendEncode(line, a.Key[:]) // Key.String would allocate
	case FieldID:
		return append(line, a.ID...)
	default:
		return append(line, a.boardJSON()...)
	}
}

func (a *Answer) boardJSON() string { return `["` + strings.Join(a.Board.Rows(), `","`) + `"]` }

func (w *Writer) appendJSON(line []byte, a *Answer) []byte {
	line = append(line, '{')
	for _, field := range w.fields {
		if !a.has(field) {
			continue
		}
		if len(line) > 1 {
			line = append(line, ',')
		}
		line = append(append(append(line, '"'), field...), '"', ':')
		if field == FieldKey {
			line = append(a.appendField(append(line, '"'), field, nil), '"')
		} else {
			line = a.appendField(line, field, appendJSONText)
		}
	}
	return append(line, '}')
}

func appendJSONText(line []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			buffer := bytes.NewBuffer(line)
			encoder := json.NewEncoder(buffer)
			encoder.SetEscapeHTML(false)
			_ = encoder.Encode(text) // a string always encodes, and a buffer always takes it
			return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
		}
	}
	return append(append(append(line, '"'), text...), '"')
}

func (w *Writer) appendHeader(line []byte, first *Answer) []byte {
	if w.defaults && first.ID == "" {
		w.fields = slices.DeleteFunc(w.fields, func(f Field) bool { return f == FieldID })
	}
	for _, field := range w.fields {
		line = append(append(line, field...), ',')
	}
	return append(line[:len(line)-1], '\n')
}

// appendCSV cannot use encoding/csv, which has no way to quote a cell that holds a
// semicolon or a tab. A spreadsheet that splits there would run the "=A1" of "a;=A1".
func (w *Writer) appendCSV(line []byte, a *Answer) []byte {
	start := len(line)
	for i, field := range w.fields {
		if i > 0 {
			line = append(line, ',')
		}
		switch {
		case !a.has(field):
			if field == FieldBoard {
				line = append(line, `""`...) // so that the record is never taken for a blank line
			}
		case field == FieldID:
			line = appendCSVID(line, a.ID)
		case field == FieldBoard:
			line = appendQuoted(line, a.boardJSON())
		default:
			line = a.appendField(line, field, appendCSVText)
		}
	}
	if len(line) == start {
		return append(line, `""`...) // readers of CSV skip an empty line
	}
	return line
}

// appendCSVID writes a string as its text, and any other JSON value as it is.
func appendCSVID(line []byte, id string) []byte {
	if isJSONNumber(id) {
		return append(line, id...)
	}
	text := id
	if id[0] == '"' {
		_ = json.Unmarshal([]byte(id), &text) // a malformed string stays as it is
	}
	return appendCSVText(line, text)
}

func isJSONNumber(text string) bool {
	return text != "" && (text[0] == '-' || isDigit(text[0])) && isDigit(text[len(text)-1]) && json.Valid([]byte(text))
}

// appendCSVText writes a cell that no spreadsheet takes for a formula: text
// that starts like one gets an apostrophe in front.
func appendCSVText(line []byte, text string) []byte {
	if startsFormula(text) {
		text = "'" + text
	}
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == ',' || c == ';' {
			return appendQuoted(line, text)
		}
	}
	return append(line, text...)
}

// startsFormula looks past spaces, as spreadsheets may, and past apostrophes,
// so that the reader can always tell the one that the writer added.
func startsFormula(text string) bool {
	for _, c := range text {
		if c != ' ' && c != '\'' {
			return strings.ContainsRune("=+-@\t\r\n＝＋－＠", c)
		}
	}
	return false
}

func appendQuoted(line []byte, text string) []byte {
	return append(line, `"`+strings.ReplaceAll(text, `"`, `""`)+`"`...)
}
