package web

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/fangems/fangems/corpus"
)

// A tally counts all of a batch's cases.
type tally struct {
	Statuses map[corpus.Status]int64 `json:"statuses"`
	Lengths  map[int]int64           `json:"lengths"` // solved cases, by the length of the solution
}

// lastTally spares someone who pages through an ended batch a count of it for each page.
type lastTally struct{ kept atomic.Pointer[keptTally] }

type keptTally struct {
	tally
	batch string
	ended time.Time // a retry changes it
}

func (l *lastTally) of(ctx context.Context, batches Batches, id string) (tally, error) {
	batch, err := batches.Batch(ctx, id)
	if err != nil {
		return tally{}, err
	}
	if kept := l.kept.Load(); kept != nil && kept.batch == id && kept.ended.Equal(batch.Ended) {
		return kept.tally, nil
	}
	counts := tally{Statuses: map[corpus.Status]int64{}, Lengths: map[int]int64{}}
	for o, err := range batches.Outlines(ctx, id) {
		if err != nil {
			return tally{}, err
		}
		counts.Statuses[o.Status]++
		if o.Status == corpus.Solved {
			counts.Lengths[o.Length]++
		}
	}
	if !batch.Ended.IsZero() {
		l.kept.Store(&keptTally{counts, id, batch.Ended})
	}
	return counts, nil
}
