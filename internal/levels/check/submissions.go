package check

import (
	"context"
	"errors"
	"fmt"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/textfile"
)

// score judges and counts one submission's answers to a case.
func (g *Grader) score(ctx context.Context, i int, c *solvedCase) ([]Answer, error) {
	submission, j := &g.Summary.Submissions[i], g.judges[i]
	replies, err := j.take(c, &submission.Tests[c.Input])
	if err != nil {
		return nil, err
	}
	var answers []Answer
	var tried tries
	for _, r := range replies {
		a := j.judge(c, r)
		answers = append(answers, a)
		if a.Verdict != Unjudged {
			tried.all++
		}
		if a.Verdict == Right {
			tried.right++
		}
	}
	if len(replies) == 0 {
		answers = append(answers, withoutReply(c))
	}
	if g.options.Samples && c.Status.Answered() {
		submission.tries[tried]++
	}
	for i := range answers {
		a := &answers[i]
		a.Submission = submission.Name
		submission.count(c, a)
		if err := g.addEfficiency(ctx, submission, c, a); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

// addEfficiency leaves out an answer past the move limit if the search for the shortest gives up.
func (g *Grader) addEfficiency(ctx context.Context, submission *Submission, c *solvedCase, a *Answer) (err error) {
	if !a.clears() {
		return nil
	}
	shortest := c.Answer
	if a.Verdict == OverLimit {
		shortest, err = g.solver.One(ctx, c.Case, solve.Limits{MaxMoves: *a.Length, Timeout: g.options.Limits.Timeout})
	}
	switch {
	case shortest.Status != corpus.Solved:
	case *a.Length == 0:
		submission.efficiency.add(1)
	default:
		submission.efficiency.add(float64(len(shortest.Moves)) / float64(*a.Length))
	}
	return err
}

// advance finishes the tests before one, and opens the answers to it.
func (g *Grader) advance(ctx context.Context, test int) error {
	for g.test < test {
		if err := g.finishAnswers(ctx); err != nil {
			return err
		}
		g.test++
		for i, sources := range g.sources {
			if g.test >= len(sources) {
				continue
			}
			if err := g.openAnswers(ctx, i); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *Grader) openAnswers(ctx context.Context, i int) error {
	submission, source := &g.Summary.Submissions[i], g.sources[i][g.test]
	score := &submission.Tests[g.test]
	if source.Name == "" {
		g.reporter(submission.Name, submission.messages)(corpus.Message{Warning: true, Cause: "no answers to " + score.Name})
		return nil
	}
	if source.Typed {
		g.in.Messages.Note(files.TypingHint("answers"))
	}
	if stale := staleAnswers(source.Name); stale != "" {
		g.reporter("", submission.messages)(corpus.Message{Warning: true, Cause: stale + "; " + source.Name + " was judged"})
	}
	from, err := source.Open(ctx)
	if err != nil {
		return err
	}
	j := &fileJudge{name: source.Name, from: from, options: &g.options, report: g.reporter(source.Name, submission.messages)}
	tests := g.in.Names()
	if len(g.sources[i]) > 1 {
		tests = tests[g.test : g.test+1]
	}
	err = j.start(tests)
	if err == nil {
		g.judges[i] = j
		return nil
	}
	from.Close()
	alone := len(g.sources) == 1 && len(g.sources[i]) == 1
	if alone || !errors.As(err, new(textfile.ContentError)) {
		return err
	}
	// One submission's rubbish must not stop the grading of the others.
	score.Error = errors.Unwrap(err).Error()
	j.report(corpus.Message{Cause: score.Error})
	return nil
}

// start reads enough of the file to know that it can answer some tests.
func (j *fileJudge) start(tests []string) (err error) {
	j.file, err = readAnswers(j.from, j.options)
	if err != nil {
		return fmt.Errorf("read %s: %w", j.name, err)
	}
	if j.file.records != nil {
		j.join = newJoin(j.file.records, tests, j.options.Samples)
	}
	switch {
	case j.join == nil && j.options.Samples:
		return files.Usagef(`--samples needs records with an "id" or a "case", and %s holds none`, j.name)
	case len(tests) > 1 && (j.join == nil || !j.join.namesTests):
		return files.Usagef(`there are %d files of boards, so the answers must be a folder with a .out file for each, or records that name their "file", which %s is not`,
			len(tests), j.name)
	}
	return nil
}

// finishAnswers grades the cases that wait, and closes the files that answer no later test.
func (g *Grader) finishAnswers(ctx context.Context) error {
	for _, c := range g.waiting {
		if err := g.grade(ctx, c); err != nil {
			return err
		}
	}
	g.waiting = nil
	if err := g.report.Flush(); err != nil { // so that the last messages follow the verdicts
		return err
	}
	lastTest := g.test == len(g.Summary.Tests)-1
	for i, j := range g.judges {
		if j == nil || len(g.sources[i]) == 1 && !lastTest {
			continue
		}
		g.judges[i] = nil
		err := j.finish(&g.Summary.Submissions[i].Tests[g.test])
		j.from.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

func (g *Grader) closeAnswers() {
	for _, j := range g.judges {
		if j != nil {
			j.from.Close()
		}
	}
}
