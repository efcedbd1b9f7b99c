package pick

import (
	"cmp"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/fangems/fangems/corpus"
)

// ownPrefix marks a name as the input's column, where a field of analyze has it too.
const ownPrefix = "input."

// A cost says what it takes to know a field.
type cost int

const (
	ofReading cost = iota
	ofSolving
	ofAnalysing
)

// A Field is one that solve or analyze writes, or a column of the input.
type Field struct {
	name string
	own  bool
}

// ParseField takes any name that analyze lacks for a column of the input.
func ParseField(name string) (Field, error) {
	name, own := strings.CutPrefix(strings.TrimSpace(name), ownPrefix)
	if name == "" {
		return Field{}, errors.New("the field has no name")
	}
	if known, _ := corpus.AnalysisRecords.ParseFields(name); len(known) == 1 && !own {
		return Field{name: string(known[0])}, nil
	}
	return Field{name: name, own: true}, nil
}

func (f Field) is(fields ...corpus.Field) bool {
	return !f.own && slices.Contains(fields, corpus.Field(f.name))
}

func (f Field) cost() cost {
	switch {
	case f.own, f.is(corpus.FieldFile, corpus.FieldCase, corpus.FieldID, corpus.FieldKey, corpus.FieldBoard):
		return ofReading
	case f.is(corpus.FieldStatus, corpus.FieldSource, corpus.FieldMoves, corpus.FieldLength):
		return ofSolving
	}
	return ofAnalysing
}

func (f Field) isNumber() bool {
	return f.is(corpus.FieldCase, corpus.FieldLength, corpus.FieldSolutions, corpus.FieldPositions,
		corpus.FieldDead, corpus.FieldSpare, corpus.FieldCascade, corpus.FieldLuck)
}

// needsSolution reports whether only a solved board has the field.
func (f Field) needsSolution() bool {
	return f.is(corpus.FieldMoves, corpus.FieldLength, corpus.FieldCascade)
}

// outOfReach tells a field that is unknown from one that the board does not have.
func (f Field) outOfReach(a *corpus.Answer) bool {
	switch {
	case a.Error == "", f.cost() == ofReading, f.is(corpus.FieldError):
		return false
	case a.Status == corpus.GaveUp:
		return true
	}
	return !f.needsSolution() && a.Column(corpus.Field(f.name)).Value == ""
}

// inRecord returns the input's column of the field's name.
func (f Field) inRecord(a *corpus.Answer) (corpus.Column, bool) {
	if a.Record == nil {
		return corpus.Column{}, false
	}
	return a.Record.Get(f.name)
}

func (f Field) of(a *corpus.Answer) value {
	if f.own {
		column, _ := f.inRecord(a)
		return newValue(column.Text())
	}
	text := a.Column(corpus.Field(f.name)).Text()
	switch {
	case f.is(corpus.FieldSpare) && text != "":
		return newValue(strconv.Itoa(len(a.Analysis.Spare)))
	case f.is(corpus.FieldKey):
		return value{text: text} // even if it looks like 12e34
	}
	return newValue(text)
}

// A value is a number or text. That of a field which a board lacks is empty.
type value struct {
	text     string
	rounded  float64
	isNumber bool
}

func newValue(text string) value {
	text = strings.TrimSpace(text)
	if strings.Trim(text, "0123456789+-.eE") != "" {
		return value{text: text} // ParseFloat would take words such as "nan"
	}
	rounded, err := strconv.ParseFloat(text, 64)
	return value{text: text, rounded: rounded, isNumber: !errors.Is(err, strconv.ErrSyntax)}
}

// compare puts numbers before text.
func (v value) compare(w value) int {
	switch {
	case v.text == w.text:
		return 0
	case !v.isNumber && !w.isNumber:
		return strings.Compare(v.text, w.text)
	case !w.isNumber:
		return -1
	case !v.isNumber:
		return 1
	case v.rounded != w.rounded:
		return cmp.Compare(v.rounded, w.rounded)
	}
	// Long ids, counts of solutions and the least chances differ where a float64 does not.
	bits := 64 + 4*uint(len(v.text)+len(w.text))
	x, _, errX := big.ParseFloat(v.text, 10, bits, big.ToNearestEven)
	y, _, errY := big.ParseFloat(w.text, 10, bits, big.ToNearestEven)
	if errX != nil || errY != nil {
		return strings.Compare(v.text, w.text)
	}
	return x.Cmp(y)
}
