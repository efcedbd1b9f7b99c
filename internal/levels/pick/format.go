package pick

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/levels/testfile"
	"github.com/fangems/fangems/internal/textfile"
)

// A format packs boards into little room, and turns them into text once the head of their file is known.
type format interface {
	pack(data []byte, a *corpus.Answer) ([]byte, error)
	lookahead() int // how many boards to pack before asking for the head
	head(boards int) []byte
	unpack(text, packed []byte) ([]byte, error)
}

func newFormat(r *Request) format {
	switch r.Format {
	case corpus.JSONL:
		return jsonFormat{added: r.Fields}
	case corpus.CSV:
		return &csvFormat{added: r.Fields}
	}
	return judgeFormat{}
}

// judgeFormat starts with the count, so it waits for every board, at three squares to a byte.
type judgeFormat struct{}

func (judgeFormat) pack(data []byte, a *corpus.Answer) ([]byte, error) {
	return a.Board.AppendBinary(data)
}

func (judgeFormat) lookahead() int { return math.MaxInt }

func (judgeFormat) head(boards int) []byte { return testfile.AppendCount(nil, boards) }

func (judgeFormat) unpack(text, packed []byte) ([]byte, error) {
	var b engine.Board
	if err := b.UnmarshalBinary(packed); err != nil {
		return nil, err
	}
	return testfile.AppendBoard(text, b, ""), nil
}

// columnsOf returns a board's own columns and then the added fields, each of
// which takes the place of any column of its name.
func columnsOf(a *corpus.Answer, added []corpus.Field) []corpus.Column {
	var columns []corpus.Column
	if a.Record != nil {
		columns = slices.Clone(a.Record.Fields)
	} else if !slices.Contains(added, corpus.FieldBoard) {
		columns = append(columns, a.Column(corpus.FieldBoard))
	}
	for _, field := range added {
		if i := slices.IndexFunc(columns, func(c corpus.Column) bool { return c.Name == string(field) }); i >= 0 {
			columns[i] = a.Column(field)
		} else {
			columns = append(columns, a.Column(field))
		}
	}
	return columns
}

func isBoard(name string) bool { return strings.EqualFold(name, string(corpus.FieldBoard)) }

type jsonFormat struct{ added []corpus.Field }

func (f jsonFormat) pack(line []byte, a *corpus.Answer) ([]byte, error) {
	separator := byte('{')
	for _, c := range columnsOf(a, f.added) {
		switch {
		case c.JSON && c.Value == "":
			continue
		case !c.JSON && isBoard(c.Name):
			c = a.Column(corpus.FieldBoard)
		case !utf8.ValidString(c.Name) || !utf8.ValidString(c.Value):
			return nil, fmt.Errorf("%s: case %d: the column %.40q is not UTF-8: %s", a.File, a.Number, c.Name, textfile.Convert)
		}
		line = corpus.AppendJSON(append(line, separator), c)
		separator = ','
	}
	return append(line, '}', '\n'), nil
}

func (jsonFormat) lookahead() int { return 0 }

func (jsonFormat) head(int) []byte { return nil }

func (jsonFormat) unpack(text, packed []byte) ([]byte, error) { return append(text, packed...), nil }

// headerRows is how many boards may add to the header of CSV, since JSON records
// and merged files need not have the same columns.
const headerRows = 10_000

// csvFormat packs a row as its number of cells and their text. It is filled out to the header later.
type csvFormat struct {
	added  []corpus.Field
	header []string
	fixed  bool // the header is written
}

func (f *csvFormat) pack(row []byte, a *corpus.Answer) ([]byte, error) {
	columns := columnsOf(a, f.added)
	cells := slices.Repeat([]*corpus.Column{nil}, len(f.header))
	for i, c := range columns {
		if place := f.placeOf(c.Name, cells); place >= 0 {
			cells[place] = &columns[i]
			continue
		}
		if f.fixed {
			return nil, fmt.Errorf("%s: case %d: the column %.40q comes too late for the header of CSV: write jsonl, or use --sort, which reads every board first",
				a.File, a.Number, c.Name)
		}
		f.header = append(f.header, c.Name)
		cells = append(cells, &columns[i])
	}
	row = binary.AppendUvarint(row, uint64(len(cells)))
	for i, cell := range cells {
		if i > 0 {
			row = append(row, ',')
		}
		if cell != nil {
			row = corpus.AppendCSV(row, *cell)
		}
	}
	return row, nil
}

// placeOf finds an empty cell under a name, which a header may have twice. It is -1 if there is none.
func (f *csvFormat) placeOf(name string, cells []*corpus.Column) int {
	for i, heading := range f.header {
		if cells[i] == nil && (heading == name || isBoard(heading) && isBoard(name)) {
			return i
		}
	}
	return -1
}

func (*csvFormat) lookahead() int { return headerRows }

func (f *csvFormat) head(int) (line []byte) {
	f.fixed = true
	if len(f.header) == 0 {
		return nil
	}
	for _, name := range f.header {
		line = append(corpus.AppendCSV(line, corpus.Column{Value: name}), ',')
	}
	return append(line[:len(line)-1], '\n')
}

func (f *csvFormat) unpack(text, packed []byte) ([]byte, error) {
	cells, n := binary.Uvarint(packed)
	text = append(text, packed[n:]...)
	text = append(text, strings.Repeat(",", len(f.header)-int(cells))...)
	return append(text, '\n'), nil
}
