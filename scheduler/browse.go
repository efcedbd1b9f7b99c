package scheduler

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

// An Outline is an answer without its case and its moves.
type Outline struct {
	Position int64 // in the batch, from 0
	Status   corpus.Status
	Length   int // of the solution, when there is one
}

// Outlines yields an outline of every case so far, in order, without waiting.
// It reads no board, so it is much cheaper than [Cluster.Collect]. An error is
// the last thing yielded.
func (c *Cluster) Outlines(ctx context.Context, id string) iter.Seq2[Outline, error] {
	return func(yield func(Outline, error) bool) {
		var cases []corpus.Answer
		for next := int64(0); ; {
			page, err := c.page(ctx, id, next, false)
			if err != nil {
				yield(Outline{}, err)
			}
			if page.Size == 0 {
				return
			}
			cases = slices.Grow(cases[:0], page.Size)[:page.Size]
			for i := range cases {
				cases[i].Status, cases[i].Moves = corpus.Pending, ""
			}
			fillIn(cases, page)
			for i := range cases {
				if !yield(Outline{Position: next, Status: cases[i].Status, Length: len(cases[i].Moves)}, nil) {
					return
				}
				next++
			}
		}
	}
}

// Pick returns the answers at some positions, in the order given, without waiting.
func (c *Cluster) Pick(ctx context.Context, id string, positions []int64) ([]corpus.Answer, error) {
	var (
		picked = make([]corpus.Answer, len(positions))
		done   = make([]bool, len(positions))
	)
	for i, position := range positions {
		if done[i] {
			continue
		}
		page, err := c.page(ctx, id, position, true)
		if err != nil {
			return nil, err
		} else if page.Size == 0 {
			return nil, fmt.Errorf("batch %s has no case at position %d", id, position)
		}
		cases, err := decodeCases(page)
		if err != nil {
			return nil, err
		}
		fillIn(cases, page)
		for j := i; j < len(positions); j++ {
			if at := positions[j] - page.First; at >= 0 && at < int64(len(cases)) {
				picked[j], done[j] = cases[at], true
			}
		}
	}
	return picked, nil
}

// page returns the zero Page with any error.
func (c *Cluster) page(ctx context.Context, id string, position int64, withCases bool) (ledger.Page, error) {
	number, err := ledger.ParseBatchID(id)
	if err != nil {
		return ledger.Page{}, about(id, err)
	}
	page, err := c.ledger.Page(ctx, number, position, withCases)
	if err != nil {
		return ledger.Page{}, about(id, err)
	}
	return page, nil
}
