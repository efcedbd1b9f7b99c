package corpus

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
)

// WriteOptions configure a [Writer].
type WriteOptions struct {
	Format Format // "" means Judge
	// Fields are the columns of JSONL and CSV, in order. Nil means the records' defaults.
	Fields  []Field
	Records Records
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
	if format == Judge && o.Records != AnswerRecords {
		return errors.New("the judge format cannot hold an analysis: want jsonl or csv")
	}
	return o.Records.checkFields(o.Fields)
}

// A Writer writes one line for each answer, or for each of its steps, through a buffer. After a failed
// write, every call returns that error.
type Writer struct {
	out     *bufio.Writer
	format  Format
	records Records
	fields  []Field
	started bool // the header of CSV is written
	line    []byte
}

// NewWriter fails only if the options are not valid.
func NewWriter(w io.Writer, options WriteOptions) (*Writer, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	format, _ := ParseFormat(string(options.Format))
	fields := slices.Clone(options.Fields)
	if len(fields) == 0 {
		fields = options.Records.DefaultFields()
	}
	return &Writer{out: bufio.NewWriterSize(w, 32<<10), format: format, records: options.Records, fields: fields}, nil
}

// Write writes an answer's line, and before the first in CSV the header.
func (w *Writer) Write(a Answer) error {
	lines := w.line[:0]
	if w.format == CSV && !w.started {
		lines = w.appendHeader(lines)
		w.started = true
	}
	if w.records == StepRecords {
		for _, step := range a.steps() {
			lines = w.appendLine(lines, &step)
		}
	} else {
		lines = w.appendLine(lines, &entry{Answer: &a})
	}
	w.line = lines
	_, err := w.out.Write(lines)
	return err
}

func (w *Writer) appendLine(line []byte, e *entry) []byte {
	switch w.format {
	case JSONL:
		line = w.appendJSON(line, e)
	case CSV:
		line = w.appendCSV(line, e)
	case Judge:
		line = append(line, e.JudgeLine()...)
	}
	return append(line, '\n')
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

func (w *Writer) appendJSON(line []byte, e *entry) []byte {
	line = append(line, '{')
	start := len(line)
	for _, field := range w.fields {
		if !e.has(field) {
			continue
		}
		if len(line) > start {
			line = append(line, ',')
		}
		line = append(append(append(line, '"'), field...), '"', ':')
		if field == FieldKey {
			line = append(e.appendField(append(line, '"'), field, nil), '"')
		} else {
			line = e.appendField(line, field, appendJSONText)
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

func (w *Writer) appendHeader(line []byte) []byte {
	for _, field := range w.fields {
		line = append(append(line, field...), ',')
	}
	return append(line[:len(line)-1], '\n')
}

// appendCSV cannot use encoding/csv, which has no way to quote a cell that holds a
// semicolon or a tab. A spreadsheet that splits there would run the "=A1" of "a;=A1".
func (w *Writer) appendCSV(line []byte, e *entry) []byte {
	start := len(line)
	for i, field := range w.fields {
		if i > 0 {
			line = append(line, ',')
		}
		switch {
		case !e.has(field):
			if field == FieldBoard {
				line = append(line, `""`...) // so that the record is never taken for a blank line
			}
		case field == FieldID:
			line = appendCSVID(line, e.ID)
		case field == FieldBoard, field == FieldNext, field == FieldSpare:
			line = appendQuoted(line, string(e.appendField(nil, field, nil)))
		default:
			line = e.appendField(line, field, appendCSVText)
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
