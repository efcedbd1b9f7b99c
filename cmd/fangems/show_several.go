package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
	"github.com/fangems/fangems/internal/levels/picture"
	"github.com/fangems/fangems/internal/progress"
	"github.com/fangems/fangems/internal/solve"
)

// A caseRange is a flag that takes a number, a range such as 4..8, or "all".
type caseRange struct {
	first, last int
	several     bool // it was not a single number
}

func (r *caseRange) Type() string { return "N" }

func (r *caseRange) String() string {
	if r.several {
		return fmt.Sprintf("%d..%d", r.first, r.last)
	}
	return strconv.Itoa(r.first)
}

func (r *caseRange) Set(text string) error {
	if strings.EqualFold(text, "all") {
		*r = caseRange{first: 1, last: math.MaxInt32, several: true}
		return nil
	}
	numbers, err := parseRangeOf(text, 31)
	if err != nil {
		return errors.New("want a number such as 6, a rising range such as 4..8, or all")
	}
	*r = caseRange{first: numbers.Min, last: numbers.Max, several: strings.Contains(text, "..")}
	return nil
}

// someCases is the cases of one file that lie in a range.
type someCases struct {
	corpus.Cases
	caseRange
	read int // the number of the last that was read
}

func (s *someCases) Next() (corpus.Case, error) {
	for s.read < s.last {
		c, err := s.Cases.Next()
		if err != nil {
			return c, err
		}
		s.read = c.Number
		if c.Number >= s.first {
			return c, nil
		}
	}
	return corpus.Case{}, io.EOF
}

// showSeveral draws what it can, even if some case is invalid or is given up.
func (c *showCommand) showSeveral(ctx context.Context, in *files.Input, to *files.Target) error {
	searches, err := c.search.newPool()
	if err != nil {
		return err
	}
	solver, closeMemo := c.cache.openSolver(ctx, searches, c.stderr)
	defer closeMemo()

	var (
		tally progress.Tally
		sheet []corpus.Answer
	)
	write := func(a corpus.Answer) error {
		tally.Add(a)
		if a.Status == corpus.GaveUp {
			in.Messages.Report(files.GaveUp(a))
		}
		if c.svg || c.html {
			sheet = append(sheet, a)
			return nil
		}
		return c.writeReplay(to, a, tally.Cases == 1)
	}
	in.ReportOnly(c.cases.first, c.cases.last)
	cases := &someCases{Cases: in, caseRange: c.cases}
	if err := solver.Run(ctx, cases, c.input.Limits, solve.Output{Write: write}); err != nil {
		return err
	}
	if tally.Cases == 0 {
		return fmt.Errorf("there is no case %d: %s has %s", c.cases.first, in.Names()[0], progress.Count(int64(cases.read), "case"))
	}
	switch {
	case c.svg:
		err = picture.WriteSheet(to, sheet)
	case c.html:
		err = picture.WritePrintedSheet(to, sheet, c.input.MaxMoves)
	}
	if err != nil {
		return err
	}
	if err := to.Commit(); err != nil {
		return err
	}
	for _, file := range in.Files() {
		tally.Missing += int64(file.Missing)
	}
	return incompleteIf(!tally.Complete())
}

func (c *showCommand) writeReplay(to *files.Target, a corpus.Answer, first bool) error {
	if !a.Status.Answered() {
		return nil
	}
	replay, err := picture.OfAnswer(a, c.input.MaxMoves)
	if err != nil {
		return err
	}
	if !first {
		replay.Title = "\n" + replay.Title
	}
	return replay.WriteText(to, c.textOptions(to.Writer))
}
