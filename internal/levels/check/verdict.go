// Package check judges other programs' answers, and holds boards against the
// judge's promise that a solvable one needs few moves.
package check

import (
	"fmt"
	"strings"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/progress"
)

// A Verdict is what one line of answers deserves. The names are in the JSON report.
type Verdict string

// The verdicts.
const (
	Right        Verdict = "right"
	DoesNotClear Verdict = "does-not-clear"
	NotShortest  Verdict = "not-shortest"
	NotFirst     Verdict = "not-first"
	Solvable     Verdict = "solvable"
	OverLimit    Verdict = "over-limit"
	Missing      Verdict = "missing"
	Unreadable   Verdict = "unreadable" // only when answers are read loosely
	Unjudged     Verdict = "unjudged"   // the board is invalid, or its search gave up
)

// Verdicts lists them in the order of a report.
func Verdicts() []Verdict {
	return []Verdict{Right, DoesNotClear, NotShortest, NotFirst, Solvable, OverLimit, Missing, Unreadable, Unjudged}
}

// Words says the verdict to a person.
func (v Verdict) Words() string {
	switch v {
	case DoesNotClear:
		return "does not clear the board"
	case NotShortest:
		return "not the shortest"
	case NotFirst:
		return "not alphabetically first"
	case Solvable:
		return "-1 though solvable"
	case OverLimit:
		return "longer than the move limit"
	case Unjudged:
		return "not judged"
	default:
		return string(v)
	}
}

// A Line is one answer of a submission.
type Line struct {
	Text    string // without the spaces around it
	Present bool   // false past the end of the file

	number   int    // where it ends in its file
	id       string // of its record, as text
	hasMoves bool   // its record has that key
	mute     bool   // its record has neither moves nor a status that explains it
	damaged  bool   // it starts like a JSON record, and is none
}

// unanswered reports whether a line is one that solve writes for a case with no answer.
func unanswered(text string) bool {
	return text == string(corpus.GaveUp) || text == string(corpus.Pending) || text == string(corpus.Invalid)
}

// isPlain reports whether a line is in the judge's format, and not blank.
func isPlain(text string) bool {
	return text != "" && strings.Trim(text, "DLRU") == "" || text == "-1" || unanswered(text)
}

// Judge holds a line against the right answer. The note, if any, says more
// about a wrong one. With anyShortest, alphabetical order does not matter.
func Judge(right *corpus.Answer, given Line, anyShortest bool) (verdict Verdict, note string) {
	solved := right.Status == corpus.Solved
	switch text := given.Text; {
	case right.Status == corpus.Invalid:
		return Unjudged, "the board is invalid"
	case given.Present && right.Status.Answered() && text == right.JudgeLine():
		return Right, ""
	case !given.Present, text == "", unanswered(text):
		return Missing, ""
	case text == "-1" && solved:
		return Solvable, ""
	case text == "-1":
		return Unjudged, progress.Advise(right.Error)
	}
	end, err := right.Board.Play(given.Text)
	switch {
	case err != nil:
		return DoesNotClear, err.Error()
	case end.Gems() > 0:
		return DoesNotClear, fmt.Sprintf("%d of %d gems left", end.Gems(), right.Board.Gems())
	case !right.Status.Answered():
		return Unjudged, progress.Advise(right.Error)
	case !solved:
		return OverLimit, fmt.Sprintf("it clears the board, but in %d moves", len(given.Text))
	case len(given.Text) > len(right.Moves):
		return NotShortest, fmt.Sprintf("%d moves, not %d", len(given.Text), len(right.Moves))
	case anyShortest:
		return Right, ""
	}
	return NotFirst, ""
}
