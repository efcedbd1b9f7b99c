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

// otherVerdicts are all but Right, in the order of a report.
var otherVerdicts = []Verdict{DoesNotClear, NotShortest, NotFirst, Solvable, OverLimit, Missing, Unreadable, Unjudged}

// words says the verdict to a person.
func (v Verdict) words() string {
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

// unanswered reports whether a line is one that solve writes for a case with no answer.
func unanswered(text string) bool {
	return text == string(corpus.GaveUp) || text == string(corpus.Pending) || text == string(corpus.Invalid)
}

// isPlain reports whether a line is in the judge's format, and not blank.
func isPlain(text string) bool {
	return text != "" && strings.Trim(text, "DLRU") == "" || text == "-1" || unanswered(text)
}

// An Answer is the verdict on what a submission gave for a case.
type Answer struct {
	Submission string  `json:"submission"`
	Verdict    Verdict `json:"verdict"`
	Given      string  `json:"given"`
	Note       string  `json:"note,omitempty"`

	// These are nil unless moves were given.
	Length   *int `json:"length,omitempty"`
	GemsLeft *int `json:"gems_left,omitempty"`
}

// clears reports whether the answer counts towards the score and leaves no gem.
func (a *Answer) clears() bool { return a.Verdict != Unjudged && a.GemsLeft != nil && *a.GemsLeft == 0 }

// judge holds a line in the judge's format against the right answer to a valid
// board. With anyShortest, alphabetical order does not matter.
func judge(right *corpus.Answer, line string, anyShortest bool) Answer {
	isRight := right.Status.Answered() && line == right.JudgeLine()
	switch {
	case isRight && right.Status == corpus.Solved:
		return Answer{Verdict: Right, Length: new(len(line)), GemsLeft: new(0)}
	case isRight:
		return Answer{Verdict: Right}
	case line == "", unanswered(line):
		return Answer{Verdict: Missing}
	case line == "-1" && right.Status == corpus.Solved:
		return Answer{Verdict: Solvable}
	case line == "-1":
		return Answer{Verdict: Unjudged, Note: progress.Advise(right.Error)}
	}
	return judgeMoves(right, line, anyShortest)
}

// judgeMoves plays moves that are not the right answer.
func judgeMoves(right *corpus.Answer, moves string, anyShortest bool) Answer {
	end, err := right.Board.Play(moves)
	if err != nil {
		return Answer{Verdict: DoesNotClear, Note: err.Error()}
	}
	a := Answer{Length: new(len(moves)), GemsLeft: new(end.Gems())}
	switch {
	case end.Gems() > 0:
		a.Verdict, a.Note = DoesNotClear, fmt.Sprintf("%d of %d gems left", end.Gems(), right.Board.Gems())
	case !right.Status.Answered():
		a.Verdict, a.Note = Unjudged, progress.Advise(right.Error)
	case right.Status != corpus.Solved:
		a.Verdict, a.Note = OverLimit, fmt.Sprintf("it clears the board, but in %d moves", len(moves))
	case len(moves) > len(right.Moves):
		a.Verdict, a.Note = NotShortest, fmt.Sprintf("%d moves, not %d", len(moves), len(right.Moves))
	case anyShortest:
		a.Verdict = Right
	default:
		a.Verdict = NotFirst
	}
	return a
}
