package check

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/solve"
)

// shownAnswer is the most of a line that a report repeats.
const shownAnswer = 200

// Options say what to check, and how.
type Options struct {
	Root        string   // the first argument that named boards
	Submissions []string // each a file of answers, or a folder with one for each test
	Limits      solve.Limits
	Strict      bool   // search each -1 to the end
	Exact       bool   // a difference from the judge's format is a fault
	Loose       bool   // read answers as people and models write them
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
	open    []*paper         // by submission, for the current test; nil where there is none
	test    int              // -1 before the first

	compared map[string]bool // the .out files that were compared with their .ans
}

// NewGrader finds the submissions' files, and opens none yet.
func NewGrader(console files.Console, in *files.Input, options Options) (*Grader, error) {
	tests := in.Names()
	g := &Grader{options: options, in: in, open: make([]*paper, len(options.Submissions)), test: -1, compared: map[string]bool{}}
	g.Summary = Summary{Tests: make([]Test, len(tests)), Submissions: []Submission{}}
	for _, name := range options.Submissions {
		sources, err := console.FindAnswers(name, options.Root, tests)
		if err != nil {
			return nil, err
		}
		submission := Submission{Score: Score{Name: name}, Verdicts: map[Verdict]int{}, messages: new(files.MessageLog)}
		for _, test := range tests {
			submission.Tests = append(submission.Tests, Score{Name: test})
		}
		g.sources = append(g.sources, sources)
		g.Summary.Submissions = append(g.Summary.Submissions, submission)
	}
	for i := range tests {
		g.Summary.Tests[i].messages = new(files.MessageLog)
	}
	in.Intercept(g.noteMessage)
	return g, nil
}

// noteMessage keeps what the reader says of a test. It runs beside grade, so it leaves the counts alone.
func (g *Grader) noteMessage(input int, m corpus.Message) corpus.Message {
	test := &g.Summary.Tests[input]
	if m.Untidy {
		m.Warning = !g.options.Exact
		test.Difference = corpus.Message{Line: m.Line, Column: m.Column, Cause: m.Cause}.String()
	}
	test.messages.Report(m)
	return m
}

// reporter prints messages, and keeps them for the JSON report.
func (g *Grader) reporter(file string, kept *files.MessageLog) func(corpus.Message) {
	return func(m corpus.Message) {
		m.File = file
		kept.Report(m)
		g.in.Messages.Report(m)
	}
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
	if err := report.Flush(); err != nil { // so that the last messages follow the verdicts
		return err
	}
	if err := g.advance(ctx, len(g.Summary.Tests)); err != nil {
		return err
	}
	for i, file := range g.in.Files() {
		test := &g.Summary.Tests[i]
		g.compareTwins(ctx, file.Name, false, g.reporter("", test.messages))
		test.File = file
		test.Warnings = test.messages.Warnings()
		if g.options.Exact && test.Difference != "" {
			test.Faults++
		}
	}
	for i := range g.Summary.Submissions {
		submission := &g.Summary.Submissions[i]
		submission.Warnings = submission.messages.Warnings()
	}
	return nil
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
	for i := range g.open {
		answer, err := g.judge(i, a)
		if err != nil {
			return err
		}
		submission := &g.Summary.Submissions[i]
		submission.count(a.Input, answer.Verdict)
		if g.options.Verdicts == "none" || g.options.Verdicts == "wrong" && answer.Verdict == Right {
			continue
		}
		if len(answer.Given) > shownAnswer {
			answer.Given = answer.Given[:shownAnswer] + "..."
		}
		answer.Submission = submission.Name
		listed = append(listed, answer)
	}
	if fault == "" && listed == nil {
		return nil
	}
	c := &Case{File: a.File, Number: a.Number, ID: json.RawMessage(a.ID), Line: a.Line, Fault: fault, Answers: listed, printed: a.Invalid != ""}
	if a.Status.Answered() {
		c.Expected = new(a.JudgeLine())
	}
	return report.write(c)
}
