package check

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/solve"
)

// Options say what to check, and how.
type Options struct {
	Root        string   // the first argument that named boards
	Submissions []string // each a file of answers, or a folder with one for each test
	Limits      solve.Limits
	OwnLengths  bool   // the move limit rises for a board whose record has a longer "length"
	Strict      bool   // search each -1 to the end
	Exact       bool   // a difference from the judge's format is a fault, and answers are plain lines
	Loose       bool   // read answers as people and models write them
	AnyShortest bool   // alphabetical order does not matter
	Samples     bool   // the records of one board are tries at it
	AnswerField string // of the records, in place of "moves" and "status"
	By          string // "length" or a column of the boards, to break the scores down by
	Verdicts    string // "none" lists no verdict, "wrong" all but the right ones, and anything else all
}

// A Grader judges every submission in step with the boards, so that each board is searched once.
type Grader struct {
	Summary Summary // complete after Run

	options Options
	in      *files.Input
	solver  *solve.Solver
	report  *Report

	sources [][]files.Source // by submission: one for each test, or one for all
	judges  []*fileJudge     // by submission; nil where it has no answers to this test
	test    int              // -1 before the first
	waiting []*solvedCase    // for the end of their test, since which records are theirs is not yet certain

	hasColumn bool // some board has the field of Options.By
}

// NewGrader finds the submissions' files, and opens none yet.
func NewGrader(console files.Console, in *files.Input, options Options) (*Grader, error) {
	tests := in.Names()
	g := &Grader{options: options, in: in, judges: make([]*fileJudge, len(options.Submissions)), test: -1}
	g.Summary = Summary{Submissions: []Submission{}, by: options.By}
	for range tests {
		g.Summary.Tests = append(g.Summary.Tests, Test{messages: new(files.MessageLog), digest: sha256.New()})
	}
	for _, name := range options.Submissions {
		sources, err := console.FindAnswers(name, options.Root, tests)
		if err != nil {
			return nil, err
		}
		g.sources = append(g.sources, sources)
		g.Summary.Submissions = append(g.Summary.Submissions, newSubmission(name, tests))
	}
	if len(options.Submissions) > 0 {
		in.Options.KeepRecords = true
	}
	in.Intercept(g.noteMessage)
	return g, nil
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
	for _, name := range names {
		names = append(names, outAndAns(name)...)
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
	g.solver, g.report = solver, report
	defer g.closeAnswers()
	err := g.eachAnswer(ctx, func(a corpus.Answer, fault string) error {
		counted()
		if err := g.advance(ctx, a.Input); err != nil {
			return err
		}
		return g.admit(ctx, g.newCase(a, fault))
	})
	if err != nil {
		return err
	}
	if err := g.advance(ctx, len(g.Summary.Tests)); err != nil {
		return err
	}
	if g.options.By != "" && !g.hasColumn {
		return fmt.Errorf("--by: no board has a column %.40q", g.options.By)
	}
	g.finishTests()
	for i := range g.Summary.Submissions {
		g.Summary.Submissions[i].finish()
	}
	return nil
}

// eachAnswer passes on each case with as much of its answer as the check needs,
// and with the promise that its board breaks, if any.
func (g *Grader) eachAnswer(ctx context.Context, take func(a corpus.Answer, fault string) error) error {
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
	write := func(a corpus.Answer) (err error) {
		if length := ownLength(&a.Case); g.options.OwnLengths && a.Status == corpus.BeyondLimit && length > limits.MaxMoves {
			a, err = g.solver.One(ctx, a.Case, solve.Limits{MaxMoves: length, Timeout: limits.Timeout})
		}
		if err != nil {
			return err
		}
		return take(a, "")
	}
	if g.options.Strict {
		limits.MaxMoves = 0
		write = func(unlimited corpus.Answer) error {
			answer, fault, err := prove(ctx, g.solver, unlimited, g.options.Limits)
			if err != nil {
				return err
			}
			return take(answer, fault)
		}
	}
	return g.solver.Run(ctx, g.in, limits, solve.Output{Write: write, Flush: g.report.Flush})
}

// admit grades a case, unless it must wait for the end of its test.
func (g *Grader) admit(ctx context.Context, c *solvedCase) error {
	g.Summary.Tests[c.Input].count(c)
	waits := len(g.waiting) > 0
	for _, j := range g.judges {
		certain := j.announce(c)
		waits = waits || !certain
	}
	if waits {
		g.waiting = append(g.waiting, c)
		return nil
	}
	return g.grade(ctx, c)
}

// grade scores the answers to one case, and reports it if it has a fault or a verdict to list.
func (g *Grader) grade(ctx context.Context, c *solvedCase) error {
	var listed []Answer
	for i := range g.judges {
		answers, err := g.score(ctx, i, c)
		if err != nil {
			return err
		}
		listed = append(listed, slices.DeleteFunc(answers, g.unlisted)...)
	}
	if c.fault == "" && len(listed) == 0 {
		return nil
	}
	entry := &Case{File: c.File, Number: c.Number, ID: json.RawMessage(c.ID), Line: c.Line, Fault: c.fault, Answers: listed, printed: c.Invalid != ""}
	if c.Status.Answered() {
		entry.Expected = new(c.JudgeLine())
	}
	return g.report.write(entry)
}

func (g *Grader) unlisted(a Answer) bool {
	return g.options.Verdicts == "none" || g.options.Verdicts == "wrong" && a.Verdict == Right
}
