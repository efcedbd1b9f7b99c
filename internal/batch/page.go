package batch

import (
	"fmt"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/wire"
)

// A NewPage is some cases in a row and what is known of them, in their stored forms.
type NewPage struct {
	First   int64 // the position of its first case
	Size    int
	Cases   []byte
	Answers []byte
	Jobs    []byte // nil if no case needs a search
	Counts
}

// Counts sum up some answers.
type Counts struct{ Finished, MemoHits, Invalid int }

// Count sums up answers.
func Count(answers []wire.Answer) Counts {
	counts := Counts{Finished: len(answers)}
	for _, a := range answers {
		if a.Source == corpus.FromMemo {
			counts.MemoHits++
		} else if a.Status == corpus.Invalid {
			counts.Invalid++
		}
	}
	return counts
}

// A Page is a batch and one of its pages, as they were at one moment.
type Page struct {
	Batch Record
	First int64
	Size  int    // 0 if the batch has no such page, or none yet
	Cases []byte // if they were asked for

	// These may also hold positions of other pages, which are ignored.
	Answers []wire.Answer
	GivenUp []GivenUp
}

// GivenUp is a case that a retry would search again.
type GivenUp struct {
	Position int64
	Reason   string
	Shared   bool // the search was another case's
}

// End is the position after the page's last.
func (p Page) End() int64 { return p.First + int64(p.Size) }

// Holds reports whether a position is on the page.
func (p Page) Holds(position int64) bool { return position >= p.First && position < p.End() }

// Decode returns the page's cases, each with what is known of it.
func (p Page) Decode() ([]corpus.Answer, error) {
	if p.Batch.Kind == wire.Generate {
		return p.blank(nil), nil
	}
	cases, err := wire.DecodeCases(p.Cases)
	if err == nil && len(cases) != p.Size {
		err = wire.ErrDamaged
	}
	if err != nil {
		return nil, fmt.Errorf("read the cases from position %d: %w", p.First, err)
	}
	p.fillIn(cases)
	return cases, nil
}

// blank returns the page's answers without their cases, reusing a buffer.
func (p Page) blank(buffer []corpus.Answer) []corpus.Answer {
	answers := slices.Grow(buffer[:0], p.Size)[:p.Size]
	for i := range answers {
		answers[i].Status, answers[i].Moves = corpus.Pending, ""
	}
	p.fillIn(answers)
	return answers
}

// fillIn brings the page's cases up to date. A retry takes failures back, so
// those from an earlier reading are cleared first.
func (p Page) fillIn(cases []corpus.Answer) {
	for i := range cases {
		if c := &cases[i]; c.Status == corpus.GaveUp {
			c.Status, c.Source, c.Error = corpus.Pending, corpus.FromSearch, ""
		}
	}
	for _, a := range p.Answers {
		if p.Holds(a.Position) {
			a.FillIn(&cases[a.Position-p.First])
		}
	}
	for _, g := range p.GivenUp {
		if p.Holds(g.Position) {
			c := &cases[g.Position-p.First]
			c.Status, c.Error = corpus.GaveUp, g.Reason
			if g.Shared {
				c.Source = corpus.FromMemo
			}
		}
	}
}
