package check

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/fangems/fangems/corpus"
)

// A Case is what there is to say of one board.
type Case struct {
	File     string          `json:"file"`
	Number   int             `json:"case"`
	ID       json.RawMessage `json:"id,omitempty"`
	Line     int             `json:"line"`
	Fault    string          `json:"fault,omitempty"`    // of the board
	Expected *string         `json:"expected,omitempty"` // the right answer, if it is known
	Answers  []Answer        `json:"answers,omitempty"`

	printed bool // the reader has reported the fault already
}

// A Report writes the cases as they come, and then the summary: as text, or as one JSON object.
type Report struct {
	out   *bufio.Writer
	json  bool
	named bool // there are several tests or submissions, so lines say which they are about
	cases int
}

// NewReport writes nothing yet.
func NewReport(w io.Writer, asJSON, several bool) *Report {
	return &Report{out: bufio.NewWriterSize(w, 64<<10), json: asJSON, named: several}
}

// Flush passes on what has been written.
func (r *Report) Flush() error { return r.out.Flush() }

func (r *Report) write(c *Case) error {
	if r.json {
		return r.writeJSON(c)
	}
	if c.Fault != "" && !c.printed {
		r.cases++
		fmt.Fprintln(r.out, corpus.Message{File: c.File, Case: c.Number, Line: c.Line, Cause: c.Fault})
	}
	for _, a := range c.Answers {
		r.cases++
		if r.named {
			fmt.Fprintf(r.out, "%s: %s: ", a.Submission, c.File)
		}
		fmt.Fprintf(r.out, "case %d", c.Number)
		if len(c.ID) > 0 {
			fmt.Fprintf(r.out, " (id %s)", c.ID)
		}
		fmt.Fprintf(r.out, ": %s", a.Verdict.words())
		if a.Verdict != Right && a.Given != "" {
			fmt.Fprintf(r.out, ": got %s", printable(a.Given))
		}
		if a.Note != "" {
			fmt.Fprintf(r.out, " (%s)", a.Note)
		}
		if a.Verdict != Right && c.Expected != nil {
			fmt.Fprintf(r.out, "; expected %s", printable(*c.Expected))
		}
		fmt.Fprintln(r.out)
	}
	_, err := r.out.Write(nil) // the buffer remembers any failure above
	return err
}

// printable quotes a line unless it looks like an answer.
func printable(line string) string {
	if line == "-1" || line != "" && strings.Trim(line, "DLRU.") == "" {
		return line
	}
	return strconv.Quote(line)
}

func (r *Report) writeJSON(c *Case) error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	separator := ",\n"
	r.cases++
	if r.cases == 1 {
		separator = `{"cases":[` + "\n"
	}
	_, err = fmt.Fprintf(r.out, "%s%s", separator, data)
	return err
}

// Finish ends the report.
func (r *Report) Finish(s *Summary) error {
	if !r.json {
		r.writeSummary(s)
		return r.Flush()
	}
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	if r.cases == 0 {
		fmt.Fprint(r.out, `{"cases":[`)
	}
	fmt.Fprintf(r.out, "\n],\"ok\":%t,%s\n", s.OK(), data[1:])
	return r.Flush()
}
