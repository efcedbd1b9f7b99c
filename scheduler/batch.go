package scheduler

import (
	"context"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

// A State says how far a batch has come.
type State string

// The states.
const (
	Loading   State = "loading" // its input is still being read
	Running   State = "running"
	Done      State = "done" // every case is answered, invalid or given up
	Cancelled State = "cancelled"
)

// A Batch is one submitted input, as it was at some moment.
type Batch struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	State State  `json:"state"`

	Total    int64 `json:"total"`    // so far, while it is loading
	Finished int64 `json:"finished"` // invalid and given-up cases included
	MemoHits int64 `json:"memo_hits"`
	Invalid  int64 `json:"invalid"`
	GaveUp   int64 `json:"gave_up"`

	Rate        float64 `json:"rate"`                  // cases a second: lately, or overall once it has ended
	SecondsLeft float64 `json:"seconds_left,omitzero"` // 0 unless it is running and moving

	MaxMoves       int     `json:"max_moves"`
	TimeoutSeconds float64 `json:"timeout_seconds"`
	Pack           int     `json:"pack"`

	Created time.Time `json:"created"`
	Ended   time.Time `json:"ended,omitzero"`

	Files    []corpus.File `json:"files,omitempty"` // once it is loaded; lists leave it out
	Failures []Failure     `json:"failures,omitempty"`
}

// A Failure counts the cases that were given up for one reason.
type Failure struct {
	Reason string `json:"reason"`
	Cases  int64  `json:"cases"`
	First  int64  `json:"first"` // the first one's position in the batch, from 0
}

func summarise(row ledger.Batch) Batch {
	b := Batch{
		ID: row.ID.String(), Name: row.Name, State: stateOf(row),
		Total: row.Total, Finished: row.Finished, MemoHits: row.MemoHits, Invalid: row.Invalid, GaveUp: row.GaveUp, Rate: row.Rate,
		MaxMoves: row.Limits.MaxMoves, TimeoutSeconds: row.Limits.Timeout.Seconds(), Pack: row.Pack, Created: row.Created.UTC(),
	}
	if row.Ended != nil {
		b.Ended = row.Ended.UTC()
	}
	if b.State == Running && b.Rate > 0 {
		b.SecondsLeft = float64(b.Total-b.Finished) / b.Rate
	}
	return b
}

func stateOf(row ledger.Batch) State {
	switch {
	case row.Cancelled:
		return Cancelled
	case !row.Sealed:
		return Loading
	case row.Ended != nil:
		return Done
	}
	return Running
}

// Batch describes one batch.
func (c *Cluster) Batch(ctx context.Context, id string) (Batch, error) {
	row, err := c.find(ctx, id)
	if err != nil {
		return Batch{}, err
	}
	b, err := c.describe(ctx, row)
	if err == nil && row.Sealed {
		b.Files, err = c.ledger.Files(ctx, row.ID)
	}
	return b, about(id, err)
}

// Batches describes every batch that has no lifetime, newest first.
func (c *Cluster) Batches(ctx context.Context) ([]Batch, error) {
	rows, err := c.ledger.Batches(ctx)
	if err != nil {
		return nil, err
	}
	batches := make([]Batch, len(rows))
	for i, row := range rows {
		if batches[i], err = c.describe(ctx, row); err != nil {
			return nil, err
		}
	}
	return batches, nil
}

func (c *Cluster) find(ctx context.Context, id string) (row ledger.Batch, err error) {
	number, err := ledger.ParseBatchID(id)
	if err == nil {
		row, err = c.ledger.Batch(ctx, number)
	}
	return row, about(id, err)
}

func (c *Cluster) describe(ctx context.Context, row ledger.Batch) (Batch, error) {
	b := summarise(row)
	if row.GaveUp == 0 {
		return b, nil
	}
	reasons, err := c.ledger.Reasons(ctx, row.ID)
	for _, reason := range reasons {
		b.Failures = append(b.Failures, Failure(reason))
	}
	return b, err
}
