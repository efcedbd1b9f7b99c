package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/record"
)

// writeSummary writes the state of the tests and the scores, as text.
func (r *Report) writeSummary(s *Summary) {
	for _, test := range s.Tests {
		state := listCounts([]namedCount{{"at fault", test.Faults}, {"missing", test.Missing}})
		if state != "" || len(s.Submissions) == 0 {
			fmt.Fprintf(r.out, "%s: %s, %s\n", test.Name, progress.Count(int64(test.Cases), "board"), cmp.Or(state, "ok"))
		}
	}
	if len(s.Submissions) == 0 {
		return
	}
	if r.cases > 0 && (r.named || s.by != "") {
		fmt.Fprintln(r.out)
	}
	if s.by != "" {
		fmt.Fprintln(r.out, progress.Table(s.groupTable()))
	}
	if r.named {
		fmt.Fprint(r.out, progress.Table(s.scoreTable()))
		return
	}
	only := &s.Submissions[0]
	for _, figure := range s.figures() {
		fmt.Fprintf(r.out, "%s: %s\n", figure.name, figure.of(only))
	}
	fmt.Fprintln(r.out, only.scoreLine())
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

func (s *Submission) scoreLine() string {
	var counts []namedCount
	for _, verdict := range otherVerdicts {
		counts = append(counts, namedCount{verdict.words(), s.Verdicts[verdict]})
	}
	line := fmt.Sprintf("score: %d/%d right", s.Right, s.Total)
	if rest := listCounts(append(counts, namedCount{"extra lines", s.Extra})); rest != "" {
		line += " (" + rest + ")"
	}
	return line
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

func share(part, whole int) string {
	return fmt.Sprintf("%d/%d (%.1f%%)", part, whole, 100*float64(part)/float64(max(whole, 1)))
}

// A figure is something that is said of each submission.
type figure struct {
	name string
	of   func(*Submission) string
}

// figures are those that tell more than the score does.
func (s *Summary) figures() []figure {
	var figures []figure
	if slices.ContainsFunc(s.Submissions, func(u Submission) bool { return u.Right < u.Total }) {
		figures = append(figures,
			figure{"cleared", func(u *Submission) string { return share(u.Cleared, u.Total) }},
			figure{"efficiency", func(u *Submission) string {
				if u.Efficiency == nil {
					return "-"
				}
				return fmt.Sprintf("%.3f", *u.Efficiency)
			}})
	}
	var ks []int
	for _, u := range s.Submissions {
		if len(u.PassAt) > 0 {
			ks = append(ks, 1, len(u.PassAt))
		}
	}
	slices.Sort(ks)
	for _, k := range slices.Compact(ks) {
		figures = append(figures, figure{fmt.Sprintf("pass@%d", k), func(u *Submission) string {
			if k > len(u.PassAt) {
				return "-"
			}
			return fmt.Sprintf("%.3f", u.PassAt[k])
		}})
	}
	return figures
}

// scoreTable puts whichever there are more of, tests or submissions, down the side.
func (s *Summary) scoreTable() [][]string {
	var figures []figure
	for i, test := range s.Tests {
		figures = append(figures, figure{test.Name, func(u *Submission) string { return u.Tests[i].cell() }})
	}
	for _, verdict := range otherVerdicts {
		if slices.ContainsFunc(s.Submissions, func(u Submission) bool { return u.Verdicts[verdict] > 0 }) {
			figures = append(figures, figure{verdict.words(), func(u *Submission) string { return strconv.Itoa(u.Verdicts[verdict]) }})
		}
	}
	figures = append(figures, s.figures()...)
	figures = append(figures, figure{"score", (*Submission).cell})

	rows := [][]string{{"test"}}
	for _, u := range s.Submissions {
		rows[0] = append(rows[0], u.Name)
	}
	for _, f := range figures {
		row := []string{f.name}
		for i := range s.Submissions {
			row = append(row, f.of(&s.Submissions[i]))
		}
		rows = append(rows, row)
	}
	if len(s.Submissions) > len(s.Tests) {
		rows[0][0] = "submission"
		return transpose(rows)
	}
	return rows
}

func transpose(rows [][]string) [][]string {
	columns := make([][]string, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			columns[i] = append(columns[i], cell)
		}
	}
	return columns
}

// groupTable has a row for each group of each submission.
func (s *Summary) groupTable() [][]string {
	rows := [][]string{{"submission", s.by, "right", "cleared"}}
	for _, u := range s.Submissions {
		for _, g := range u.Groups {
			value := cmp.Or(record.Field{Value: string(g.Value), JSON: true}.Text(), "none")
			rows = append(rows, []string{u.Name, value, share(g.Right, g.Total), share(g.Cleared, g.Total)})
		}
	}
	if len(s.Submissions) == 1 {
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}
	return rows
}
