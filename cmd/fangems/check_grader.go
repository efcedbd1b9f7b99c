package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/levels/check"
	"github.com/fangems/fangems/internal/textfile"
)

// A grader reads every submission's answers in step with the boards, so that
// each board is searched once and nothing is kept of it.
type grader struct {
	summary check.Summary

	stdin       io.Reader
	messages    *messageLog
	anyShortest bool
	verdicts    string
	entries     []entry // one for each submission
	test        int     // whose sheets are open; -1 before the first
}

type entry struct {
	sources []source // one for each test; without a name if it is not there
	stream  *stream
	sheet   *check.Sheet
}

func newGrader(c *checkCommand, in *input, boards, answers []string) (*grader, error) {
	g := &grader{stdin: c.stdin, messages: in.messages, anyShortest: c.anyShortest, verdicts: c.verdicts, test: -1}
	tests := in.names()
	g.summary = check.Summary{Tests: make([]check.Test, len(tests)), Submissions: []check.Submission{}}
	for _, name := range answers {
		sources, err := findSheets(c.app, name, boards[0], tests)
		if err != nil {
			return nil, err
		}
		submission := check.Submission{Score: check.Score{Name: name}, Verdicts: map[check.Verdict]int{}}
		for _, test := range tests {
			submission.Tests = append(submission.Tests, check.Score{Name: test})
		}
		g.entries, g.summary.Submissions = append(g.entries, entry{sources: sources}), append(g.summary.Submissions, submission)
	}
	return g, nil
}

// findSheets returns a submission's file for each test.
func findSheets(a *app, submission, root string, tests []string) ([]source, error) {
	info, err := os.Stat(submission)
	switch {
	case submission != "-" && err != nil:
		return nil, readError(submission, err)
	case submission != "-" && info.IsDir():
	case len(tests) > 1:
		return nil, usagef("there are %d files of boards, so the answers must be a folder with a .out file for each, which %s is not", len(tests), submission)
	case submission == "-":
		return []source{stdinSource(a.stdin)}, nil
	default:
		return []source{{name: submission, regular: info.Mode().IsRegular()}}, nil
	}
	// The names that --out-dir gives come first, and then the tests' own tree.
	written, err := outputNames(tests)
	if err != nil {
		return nil, err
	}
	sources := make([]source, len(tests))
	for i, test := range tests {
		names := []string{written[i]}
		if inTree, err := filepath.Rel(root, test); err == nil && isFolder(root) {
			names = append(names, answerName(inTree))
		}
		sources[i] = findSheet(submission, names)
	}
	return sources, nil
}

func findSheet(folder string, names []string) source {
	for _, extension := range [...]string{".out", ".ans", ".txt", ".out.gz"} {
		for _, name := range names {
			path := filepath.Join(folder, strings.TrimSuffix(name, ".out")+extension)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				return source{name: path, regular: true}
			}
		}
	}
	return source{}
}

func (g *grader) sheetNames() (names []string) {
	for _, e := range g.entries {
		for _, s := range e.sources {
			names = append(names, s.name)
		}
	}
	return names
}

// shownAnswer is the most of a line that a report repeats.
const shownAnswer = 200

// grade counts one case, and returns what the report should say of it, or nil.
func (g *grader) grade(ctx context.Context, a *corpus.Answer, fault string) (*check.Case, error) {
	if err := g.advance(ctx, a.Input); err != nil {
		return nil, err
	}
	if a.Invalid != "" {
		fault = a.Invalid
	}
	if fault != "" {
		g.summary.Tests[a.Input].Faults++
	}
	var listed []check.Answer
	for i, e := range g.entries {
		submission, line := &g.summary.Submissions[i], e.sheet.Next()
		verdict, note := check.Judge(a, line, g.anyShortest)
		if submission.Count(a.Input, verdict); g.verdicts == "none" || g.verdicts == "wrong" && verdict == check.Right {
			continue
		}
		if len(line.Text) > shownAnswer {
			line.Text = line.Text[:shownAnswer] + "..."
		}
		listed = append(listed, check.Answer{Submission: submission.Name, Verdict: verdict, Given: line.Text, Note: note})
	}
	if fault == "" && listed == nil {
		return nil, nil
	}
	c := &check.Case{File: a.File, Number: a.Number, Line: a.Line, Fault: fault, Told: a.Invalid != "", Answers: listed}
	if a.Status.Answered() {
		c.Expected = new(a.JudgeLine())
	}
	return c, nil
}

// advance finishes the sheets of the tests before one, and opens its own.
func (g *grader) advance(ctx context.Context, test int) (err error) {
	for g.test < test {
		if err := g.finishTest(); err != nil {
			return err
		}
		if g.test++; g.test == len(g.summary.Tests) {
			break
		}
		for i := range g.entries {
			e, submission := &g.entries[i], &g.summary.Submissions[i]
			s := e.sources[g.test]
			if s.name == "" {
				g.messages.report(corpus.Message{File: submission.Name, Warning: true, Cause: "no answers to " + submission.Tests[g.test].Name})
				continue
			}
			if s.terminal {
				g.messages.note("reading answers from the terminal; end them with " + endOfInputKey())
			}
			if e.stream, err = s.open(ctx, g.stdin); err != nil {
				return err
			}
			e.sheet = check.NewSheet(e.stream)
		}
	}
	return nil
}

func (g *grader) finishTest() error {
	defer g.close()
	for i, e := range g.entries {
		if e.sheet == nil {
			continue
		}
		name, submission := e.sources[g.test].name, &g.summary.Submissions[i]
		extra, err := e.sheet.Finish()
		if errors.As(err, new(textfile.ContentError)) {
			// One submission's rubbish must not stop the grading of the others.
			g.messages.report(corpus.Message{File: name, Warning: true, Cause: err.Error() + "; the answers from there on are missing"})
		} else if err != nil {
			return fmt.Errorf("read %s: %w", name, err)
		}
		submission.Tests[g.test].Extra, submission.Extra = extra, submission.Extra+extra
	}
	return nil
}

// finish completes the summary.
func (g *grader) finish(ctx context.Context, files []corpus.File) error {
	for i, file := range files {
		g.summary.Tests[i].File = file
	}
	return g.advance(ctx, len(files))
}

func (g *grader) close() {
	for i := range g.entries {
		if e := &g.entries[i]; e.stream != nil {
			e.stream.close()
			e.stream, e.sheet = nil, nil
		}
	}
}
