package check

import (
	"cmp"
	"strconv"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/record"
)

// A solvedCase is a board with as much of its right answer as the check needs.
type solvedCase struct {
	corpus.Answer
	fault string  // why it is invalid, or the promise that it breaks
	id    string  // as text
	own   joinKey // the file and the case that its own record has
	group string  // its value of Options.By
}

func (g *Grader) newCase(a corpus.Answer, fault string) *solvedCase {
	file, _ := ownColumn(&a.Case, "file")
	number, _ := ownColumn(&a.Case, "case")
	c := &solvedCase{
		Answer: a,
		fault:  cmp.Or(a.Invalid, fault),
		id:     record.Field{Value: a.ID, JSON: true}.Text(),
		own:    joinKey{trim(file.Text()), plainID(trim(number.Text()))},
	}
	if g.options.By != "" {
		value, has := groupValue(&a, g.options.By)
		c.group = value
		g.hasColumn = g.hasColumn || has
	}
	c.Record = nil
	return c
}

// ownColumn returns a column of the record that a board came in.
func ownColumn(c *corpus.Case, name string) (record.Field, bool) {
	if c.Record == nil {
		return record.Field{}, false
	}
	return c.Record.Get(name)
}

// ownLength is the length that a board's record gives for its solution, or 0.
func ownLength(c *corpus.Case) int {
	column, _ := ownColumn(c, "length")
	length, _ := strconv.ParseUint(plainID(column.Text()), 10, 31)
	return int(length)
}
