package check

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/progress"
)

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
		fmt.Fprintf(r.out, ": %s", a.Verdict.Words())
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
	opening := ",\n"
	r.cases++
	if r.cases == 1 {
		opening = `{"cases":[` + "\n"
	}
	_, err = fmt.Fprintf(r.out, "%s%s", opening, data)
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

func (r *Report) writeSummary(s *Summary) {
	for _, test := range s.Tests {
		state := "ok"
		if test.Faults+test.Missing > 0 {
			state = listCounts([]namedCount{{"at fault", test.Faults}, {"missing", test.Missing}})
		} else if len(s.Submissions) > 0 {
			continue
		}
		fmt.Fprintf(r.out, "%s: %s, %s\n", test.Name, progress.Count(int64(test.Cases), "board"), state)
	}
	switch {
	case len(s.Submissions) == 0:
	case r.named:
		if r.cases > 0 {
			fmt.Fprintln(r.out)
		}
		r.writeTable(s)
	default:
		only := &s.Submissions[0]
		var counts []namedCount
		for _, verdict := range Verdicts()[1:] {
			counts = append(counts, namedCount{verdict.Words(), only.Verdicts[verdict]})
		}
		counts = append(counts, namedCount{"extra lines", only.Extra})
		fmt.Fprintf(r.out, "score: %d/%d right", only.Right, only.Total)
		if rest := listCounts(counts); rest != "" {
			fmt.Fprintf(r.out, " (%s)", rest)
		}
		fmt.Fprintln(r.out)
	}
}

type namedCount struct {
	name string
	n    int
}

// listCounts lists those that are not 0, as in "missing: 2, not judged: 1".
func listCounts(counts []namedCount) string {
	var parts []string
	for _, c := range counts {
		if c.n > 0 {
			parts = append(parts, fmt.Sprintf("%s: %d", c.name, c.n))
		}
	}
	return strings.Join(parts, ", ")
}

func (s Score) cell() string {
	if s.Error != "" {
		return "error"
	}
	cell := fmt.Sprintf("%d/%d", s.Right, s.Total)
	if s.Extra > 0 {
		cell += fmt.Sprintf(" +%d extra", s.Extra)
	}
	return cell
}

// writeTable puts whichever there are more of, tests or submissions, down the side.
func (r *Report) writeTable(s *Summary) {
	lines := [][]string{{""}}
	for _, test := range s.Tests {
		lines[0] = append(lines[0], test.Name)
	}
	// The verdicts that some submission got stand between the tests and the score.
	wrong := slices.DeleteFunc(Verdicts()[1:], func(v Verdict) bool {
		return !slices.ContainsFunc(s.Submissions, func(u Submission) bool { return u.Verdicts[v] > 0 })
	})
	for _, verdict := range wrong {
		lines[0] = append(lines[0], verdict.Words())
	}
	lines[0] = append(lines[0], "score")
	for _, submission := range s.Submissions {
		line := []string{submission.Name}
		for _, score := range submission.Tests {
			line = append(line, score.cell())
		}
		for _, verdict := range wrong {
			line = append(line, strconv.Itoa(submission.Verdicts[verdict]))
		}
		lines = append(lines, append(line, submission.cell()))
	}
	if len(s.Tests) >= len(s.Submissions) {
		turned := make([][]string, len(lines[0]))
		for _, line := range lines {
			for i, cell := range line {
				turned[i] = append(turned[i], cell)
			}
		}
		lines = turned
		lines[0][0] = "test"
	} else {
		lines[0][0] = "submission"
	}
	fmt.Fprint(r.out, progress.Table(lines))
}
