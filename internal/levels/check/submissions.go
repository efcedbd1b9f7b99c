package check

import (
	"context"
	"errors"
	"fmt"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/textfile"
)

// judge gives the verdict on one submission's answer to a case.
func (g *Grader) judge(submission int, right *corpus.Answer) (answer Answer, err error) {
	p := g.open[submission]
	if p == nil {
		answer.Verdict, answer.Note = Judge(right, Line{}, false)
		return answer, nil
	}
	answer, err = p.judge(right)
	if err != nil {
		return answer, fmt.Errorf("read %s: %w", g.sources[submission][g.test].Name, err)
	}
	return answer, nil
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
	alone := len(g.sources) == 1 && len(g.Summary.Tests) == 1
	for i := range g.Summary.Submissions {
		submission, source := &g.Summary.Submissions[i], g.sources[i][g.test]
		score := &submission.Tests[g.test]
		if source.Name == "" {
			g.reporter(submission.Name, submission.messages)(corpus.Message{Warning: true, Cause: "no answers to " + score.Name})
			continue
		}
		if source.Typed {
			g.in.Messages.Note(files.TypingHint("answers"))
		}
		g.compareTwins(ctx, source.Name, true, g.reporter("", submission.messages))
		from, err := source.Open(ctx)
		if err != nil {
			return err
		}
		report := g.reporter(source.Name, submission.messages)
		file, err := newAnswerFile(from, g.options.Loose)
		if err == nil {
			g.open[i] = &paper{join: join{file: file}, from: from, options: &g.options, score: score, report: report}
			continue
		}
		from.Close()
		if alone || !errors.As(err, new(textfile.ContentError)) {
			return fmt.Errorf("read %s: %w", source.Name, err)
		}
		// One submission's rubbish must not stop the grading of the others.
		score.Error = err.Error()
		report(corpus.Message{Cause: score.Error})
	}
	return nil
}

// finishAnswers counts the answers that the open files have beside those to their cases.
func (g *Grader) finishAnswers() error {
	defer g.closeAnswers()
	for i, p := range g.open {
		if p == nil {
			continue
		}
		err := p.finish()
		if errors.As(err, new(textfile.ContentError)) {
			p.report(corpus.Message{Warning: true, Cause: err.Error() + "; the answers from there on are missing"})
		} else if err != nil {
			return fmt.Errorf("read %s: %w", g.sources[i][g.test].Name, err)
		}
		g.Summary.Submissions[i].Extra += p.score.Extra
	}
	return nil
}

func (g *Grader) closeAnswers() {
	for _, p := range g.open {
		if p != nil {
			p.close()
		}
	}
	clear(g.open)
}
