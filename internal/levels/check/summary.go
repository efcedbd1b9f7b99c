package check

import (
	"encoding/json"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
)

// A Case is what there is to say of one board.
type Case struct {
	File     string          `json:"file"`
	Number   int             `json:"case"`
	ID       json.RawMessage `json:"id,omitempty"`
	Line     int             `json:"line"`
	Fault    string          `json:"fault,omitempty"`    // of the board
	Expected *string         `json:"expected,omitempty"` // the right answer, if it is known
	Answers  []Answer        `json:"answers,omitempty"`

	printed bool // the reader has reported the fault already
}

// An Answer is the verdict on one submission's line.
type Answer struct {
	Submission string  `json:"submission"`
	Verdict    Verdict `json:"verdict"`
	Given      string  `json:"given"`
	Note       string  `json:"note,omitempty"`
}

// A Test sums up one file of boards.
type Test struct {
	corpus.File
	Faults int `json:"faults"` // boards that are invalid or break a promise, and a Difference that is not allowed

	Difference string   `json:"difference,omitempty"` // the first from the judge's format, if that was looked for
	Warnings   []string `json:"warnings,omitempty"`

	messages *files.MessageLog
}

// A Score counts a submission's right answers.
type Score struct {
	Name  string `json:"name"`
	Right int    `json:"right"`
	Total int    `json:"total"` // the cases that could be judged
	Extra int    `json:"extra"` // answers that belong to no case

	MissingIDs  []string `json:"missing_ids,omitempty"`  // the first few of the cases that have no record
	RepeatedIDs []string `json:"repeated_ids,omitempty"` // the first few among the extra answers
	UnknownIDs  []string `json:"unknown_ids,omitempty"`  // likewise
	Error       string   `json:"error,omitempty"`        // why the answers to a test cannot be read at all
}

// A Submission is the scores of one file or folder of answers.
type Submission struct {
	Score
	Verdicts map[Verdict]int `json:"verdicts"`
	Tests    []Score         `json:"tests"` // in the order of the summary's
	Warnings []string        `json:"warnings,omitempty"`

	messages *files.MessageLog
}

// count adds a verdict for one of the tests.
func (s *Submission) count(test int, verdict Verdict) {
	s.Verdicts[verdict]++
	if verdict != Unjudged {
		s.Total++
		s.Tests[test].Total++
	}
	if verdict == Right {
		s.Right++
		s.Tests[test].Right++
	}
}

// A Summary ends a report.
type Summary struct {
	Tests       []Test       `json:"tests"`
	Submissions []Submission `json:"submissions"`
}

// OK reports whether no fault was found.
func (s *Summary) OK() bool {
	return !slices.ContainsFunc(s.Tests, func(t Test) bool { return t.Faults+t.Missing > 0 }) &&
		!slices.ContainsFunc(s.Submissions, func(u Submission) bool { return u.Right < u.Total || u.Extra+u.Verdicts[Unjudged] > 0 })
}
