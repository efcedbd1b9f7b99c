package web

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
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

func (l *lastTally) of(ctx context.Context, batches Batches, b batch.Batch) (tally, error) {
	if kept := l.kept.Load(); kept != nil && kept.batch == b.ID && kept.ended.Equal(b.Ended) {
		return kept.tally, nil
	}
	counts := tally{Statuses: map[corpus.Status]int64{}, Lengths: map[int]int64{}}
	for o, err := range batches.Outlines(ctx, b.ID) {
		if err != nil {
			return tally{}, err
		}
		counts.Statuses[o.Status]++
		if o.Status == corpus.Solved {
			counts.Lengths[o.Length]++
		}
	}
	if !b.Ended.IsZero() {
		l.kept.Store(&keptTally{counts, b.ID, b.Ended})
	}
	return counts, nil
}
