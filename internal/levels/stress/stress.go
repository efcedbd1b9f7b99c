// Package stress looks for a test that a solution fails, and shrinks it. Every
// test keeps the judge's promises, so a failure is the solution's fault.
package stress

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/levels/testfile"
	"github.com/fangems/fangems/internal/solve"
)

// A Test is the boards of one input.
type Test []testCase

type testCase struct {
	board   engine.Board
	ignored string // the line after it
	answer  string
}

// Input returns the test in the judge's format.
func (t Test) Input() []byte {
	text := testfile.AppendCount(nil, len(t))
	for _, c := range t {
		text = testfile.AppendBoard(text, c.board, c.ignored)
	}
	return text
}

// difference says where some output first departs from the answers, or is "".
// Spaces at the end of a line, and blank lines at the end of all, do not count.
func (t Test) difference(output string) string {
	const spaces = " \t\r\n"
	read := 0
	for line := range strings.Lines(strings.TrimRight(output, spaces)) {
		line = strings.TrimRight(line, spaces)
		switch {
		case read == len(t):
			return fmt.Sprintf("it printed %.60q after the last answer", line)
		case line != t[read].answer:
			return fmt.Sprintf("it printed %.60q for board %d, whose answer is %s", line, read+1, t[read].answer)
		}
		read++
	}
	if read < len(t) {
		return fmt.Sprintf("it printed nothing for board %d, whose answer is %s", read+1, t[read].answer)
	}
	return ""
}

// A Kind is a way to fail a test.
type Kind string

// The kinds of failure.
const (
	Wrong   Kind = "wrong answer"
	Crashed Kind = "crash"
	TooSlow Kind = "too slow"
)

// A Failure is a test, and what a program did with it.
type Failure struct {
	Test   Test
	Kind   Kind
	Detail string
	Stderr string // the start of it
}

// A Hunt tries tests on a program. The tests depend on nothing but the seed.
type Hunt struct {
	Program  Program
	Searches *solve.Pool
	Seed     uint64

	// For and Tests bound the hunt, and 0 means no bound. The first test is
	// always tried, and a run that has begun is allowed its whole timeout.
	For   time.Duration
	Tests int

	Passed func() // if not nil, hears of each test that the program passes
}

// A Result is what a hunt found.
type Result struct {
	Tests, Boards int
	Family        string   // of the last test
	Failure       *Failure // nil if the program passed them all
}

// Run ends at the first failure. The error is for a program that cannot be
// started, a test that cannot be made, or the end of ctx.
func (h *Hunt) Run(ctx context.Context) (result Result, err error) {
	bounded, cancel := withBound(ctx, h.For)
	defer cancel()
	for making := ctx; result.Failure == nil && (h.Tests == 0 || result.Tests < h.Tests); making = bounded {
		family := families[result.Tests%len(families)]
		test, err := family.draw(making, h.Searches, h.Seed, result.Tests)
		if making.Err() != nil {
			return result, ctx.Err()
		}
		if err != nil {
			return result, fmt.Errorf("make a test of %s: %w", family.name, err)
		}
		result.Failure, err = h.Program.try(ctx, test)
		if err != nil {
			return result, err
		}
		result.Tests++
		result.Boards += len(test)
		result.Family = family.name
		if result.Failure == nil && h.Passed != nil {
			h.Passed()
		}
	}
	return result, nil
}

// withBound is context.WithTimeout, where 0 means no bound.
func withBound(ctx context.Context, bound time.Duration) (context.Context, context.CancelFunc) {
	if bound == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, bound)
}
