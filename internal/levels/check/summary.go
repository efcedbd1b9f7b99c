package check

import (
	"encoding/json"
	"hash"
	"maps"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/files"
)

// A Summary ends a report.
type Summary struct {
	Tests       []Test       `json:"tests"`
	Submissions []Submission `json:"submissions"`

	by string // what the groups are of
}

// OK reports whether no fault was found.
func (s *Summary) OK() bool {
	faulty := func(t Test) bool { return t.Faults+t.Missing > 0 }
	wrong := func(u Submission) bool { return u.Right < u.Total || u.Extra+u.Verdicts[Unjudged] > 0 }
	return !slices.ContainsFunc(s.Tests, faulty) && !slices.ContainsFunc(s.Submissions, wrong)
}

// A Test sums up one file of boards.
type Test struct {
	corpus.File
	Faults int `json:"faults"` // boards that are invalid or break a promise, and faults of the whole file

	Difference string   `json:"difference,omitempty"` // the first from the judge's format, if that was looked for
	Warnings   []string `json:"warnings,omitempty"`

	messages *files.MessageLog
	digest   hash.Hash // of its boards
}

// A Score counts a submission's right answers.
type Score struct {
	Name  string `json:"name"`
	Right int    `json:"right"`
	Total int    `json:"total"` // the answers that could be judged, missing ones included
	Extra int    `json:"extra"` // answers that belong to no case

	MissingIDs  []string `json:"missing_ids,omitempty"`  // the first few of the cases that have no record
	RepeatedIDs []string `json:"repeated_ids,omitempty"` // the first few among the extra answers
	UnknownIDs  []string `json:"unknown_ids,omitempty"`  // likewise
	Error       string   `json:"error,omitempty"`        // why the answers to a test cannot be read at all
}

// A Submission is the scores of one file or folder of answers.
type Submission struct {
	Score
	Cleared int `json:"cleared"`
	// Efficiency is the mean of the shortest length over the given one, among the
	// answers that clear their boards. It is nil if there are none.
	Efficiency *float64        `json:"efficiency"`
	PassAt     map[int]float64 `json:"pass_at,omitempty"`
	Groups     []*Group        `json:"groups,omitempty"`

	Verdicts map[Verdict]int `json:"verdicts"`
	Tests    []Score         `json:"tests"` // in the order of the summary's
	Warnings []string        `json:"warnings,omitempty"`

	messages   *files.MessageLog
	efficiency mean
	tries      triesCount
	groups     map[string]*Group
}

func newSubmission(name string, tests []string) Submission {
	s := Submission{
		Score: Score{Name: name}, Verdicts: map[Verdict]int{},
		messages: new(files.MessageLog), tries: triesCount{}, groups: map[string]*Group{},
	}
	for _, test := range tests {
		s.Tests = append(s.Tests, Score{Name: test})
	}
	return s
}

// count adds the verdict on an answer to a case.
func (s *Submission) count(c *solvedCase, a *Answer) {
	s.Verdicts[a.Verdict]++
	if a.Verdict == Unjudged {
		return
	}
	test, group := &s.Tests[c.Input], s.group(c.group)
	s.Total++
	test.Total++
	group.Total++
	if a.Verdict == Right {
		s.Right++
		test.Right++
		group.Right++
	}
	if a.clears() {
		s.Cleared++
		group.Cleared++
	}
}

// group returns the group of a value. The value "" has one that is kept nowhere.
func (s *Submission) group(value string) *Group {
	if value == "" {
		return new(Group)
	}
	if s.groups[value] == nil {
		s.groups[value] = &Group{Value: json.RawMessage(value)}
	}
	return s.groups[value]
}

// finish works out the figures that need every answer.
func (s *Submission) finish() {
	for _, test := range s.Tests {
		s.Extra += test.Extra
	}
	s.Efficiency = s.efficiency.value()
	s.PassAt = s.tries.passAt()
	s.Groups = slices.SortedFunc(maps.Values(s.groups), compareGroups)
	s.Warnings = s.messages.Warnings()
}
