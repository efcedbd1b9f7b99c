package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/textfile"
)

// shownAnswer is the most of a line that a report repeats.
const shownAnswer = 200

// Options say what to check, and how.
type Options struct {
	Root        string   // the first argument that named boards
	Submissions []string // each a file of answers, or a folder with one for each test
	Limits      solve.Limits
	Strict      bool   // search each -1 to the end
	AnyShortest bool   // alphabetical order does not matter
	Verdicts    string // "none" lists no verdict, "wrong" all but the right ones, and anything else all
}

// A Grader reads every submission's answers in step with the boards, so that
// each board is searched once and nothing is kept of it.
type Grader struct {
	Summary Summary // complete after Run

	options Options
	in      *files.Input
	sources [][]files.Source // by submission and then by test
	open    []*answerFile    // by submission, for the current test
	test    int              // -1 before the first
}

// NewGrader finds the submissions' files, and opens none yet.
func NewGrader(console files.Console, in *files.Input, options Options) (*Grader, error) {
	tests := in.Names()
	g := &Grader{options: options, in: in, open: make([]*answerFile, len(options.Submissions)), test: -1}
	g.Summary = Summary{Tests: make([]Test, len(tests)), Submissions: []Submission{}}
	for _, name := range options.Submissions {
		sources, err := console.FindAnswers(name, options.Root, tests)
		if err != nil {
			return nil, err
		}
		submission := Submission{Score: Score{Name: name}, Verdicts: map[Verdict]int{}}
		for _, test := range tests {
			submission.Tests = append(submission.Tests, Score{Name: test})
		}
		g.sources = append(g.sources, sources)
		g.Summary.Submissions = append(g.Summary.Submissions, submission)
	}
	return g, nil
}

// Names lists the files that Run reads, of boards and of answers.
func (g *Grader) Names() []string {
	names := g.in.Names()
	for _, source := range slices.Concat(g.sources...) {
		names = append(names, source.Name)
	}
	return names
}

// Typed reports whether a person types some of the boards or answers at a terminal.
func (g *Grader) Typed() bool {
	return g.in.Typed() || slices.ContainsFunc(slices.Concat(g.sources...), func(s files.Source) bool { return s.Typed })
}

// Searches reports whether Run needs a solver. Merely validating boards does not.
func (g *Grader) Searches() bool { return g.options.Strict || len(g.sources) > 0 }

// Run writes every case that is worth a mention to the report, and calls
// counted for each case. The caller finishes the report.
func (g *Grader) Run(ctx context.Context, solver *solve.Solver, report *Report, counted func()) error {
	defer g.closeAnswers()
	err := g.eachAnswer(ctx, solver, report.Flush, func(a corpus.Answer, fault string) error {
		counted()
		if err := g.advance(ctx, a.Input); err != nil {
			return err
		}
		return g.grade(&a, fault, report)
	})
	if err != nil {
		return err
	}
	for i, file := range g.in.Files() {
		g.Summary.Tests[i].File = file
	}
	return g.advance(ctx, len(g.Summary.Tests))
}

// eachAnswer passes on each case with as much of its answer as the check needs,
// and with the promise that its board breaks, if any.
func (g *Grader) eachAnswer(ctx context.Context, solver *solve.Solver, flush func() error, take func(a corpus.Answer, fault string) error) error {
	if !g.Searches() {
		for c, err := range g.in.All() {
			if err != nil {
				return err
			}
			if err := take(corpus.Answer{Case: c}, ""); err != nil {
				return err
			}
		}
		return nil
	}
	limits := g.options.Limits
	if !g.options.Strict {
		return solver.Run(ctx, g.in, limits, solve.Output{Flush: flush, Write: func(a corpus.Answer) error { return take(a, "") }})
	}
	return solver.Run(ctx, g.in, solve.Limits{Timeout: limits.Timeout}, solve.Output{Flush: flush, Write: func(unlimited corpus.Answer) error {
		answer, fault, err := prove(ctx, solver, unlimited, limits)
		if err != nil {
			return err
		}
		return take(answer, fault)
	}})
}

// grade counts one case, and reports it if it has a fault or a verdict to list.
func (g *Grader) grade(a *corpus.Answer, fault string, report *Report) error {
	fault = cmp.Or(a.Invalid, fault)
	if fault != "" {
		g.Summary.Tests[a.Input].Faults++
	}
	var listed []Answer
	for i, file := range g.open {
		line := file.next()
		verdict, note := Judge(a, line, g.options.AnyShortest)
		submission := &g.Summary.Submissions[i]
		submission.count(a.Input, verdict)
		if g.options.Verdicts == "none" || g.options.Verdicts == "wrong" && verdict == Right {
			continue
		}
		if len(line.Text) > shownAnswer {
			line.Text = line.Text[:shownAnswer] + "..."
		}
		listed = append(listed, Answer{Submission: submission.Name, Verdict: verdict, Given: line.Text, Note: note})
	}
	if fault == "" && listed == nil {
		return nil
	}
	c := &Case{File: a.File, Number: a.Number, Line: a.Line, Fault: fault, Answers: listed, printed: a.Invalid != ""}
	if a.Status.Answered() {
		c.Expected = new(a.JudgeLine())
	}
	return report.write(c)
}

// advance finishes the answers to the tests before one, and opens those to it.
func (g *Grader) advance(ctx context.Context, test int) error {
	for g.test < test {
		if err := g.finishAnswers(); err != nil {
			return err
		}
		g.test++
		if g.test == len(g.Summary.Tests) {
			break
		}
		if err := g.openAnswers(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (g *Grader) openAnswers(ctx context.Context) error {
	for i, submission := range g.Summary.Submissions {
		source := g.sources[i][g.test]
		if source.Name == "" {
			g.in.Messages.Report(corpus.Message{File: submission.Name, Warning: true, Cause: "no answers to " + submission.Tests[g.test].Name})
			continue
		}
		if source.Typed {
			g.in.Messages.Note(files.TypingHint("answers"))
		}
		from, err := source.Open(ctx)
		if err != nil {
			return err
		}
		g.open[i] = &answerFile{from: from, lines: textfile.NewScanner(from, 0)}
	}
	return nil
}

// finishAnswers counts the lines that the open files have after their last case.
func (g *Grader) finishAnswers() error {
	defer g.closeAnswers()
	for i, file := range g.open {
		if file == nil {
			continue
		}
		name := g.sources[i][g.test].Name
		extra, err := file.finish()
		if errors.As(err, new(textfile.ContentError)) {
			// One submission's rubbish must not stop the grading of the others.
			g.in.Messages.Report(corpus.Message{File: name, Warning: true, Cause: err.Error() + "; the answers from there on are missing"})
		} else if err != nil {
			return fmt.Errorf("read %s: %w", name, err)
		}
		submission := &g.Summary.Submissions[i]
		submission.Tests[g.test].Extra = extra
		submission.Extra += extra
	}
	return nil
}

func (g *Grader) closeAnswers() {
	for _, file := range g.open {
		if file != nil {
			file.from.Close()
		}
	}
	clear(g.open)
}
