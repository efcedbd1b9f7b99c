package batch

import (
	"context"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
)

// A preparer settles those of a page's cases that need no worker, and makes jobs of the rest.
type preparer func(ctx context.Context, first int64, cases []corpus.Answer) ([]wire.Job, error)

// preparerFor has one for each kind of batch.
func preparerFor(options SubmitOptions, memo solve.Lookup) preparer {
	switch options.Settings.kind() {
	case wire.Analyze:
		return prepareAnalyses
	case wire.Generate:
		return setPreparer(options.Settings.Set.Total())
	default:
		return searchPreparer(solve.NewRecaller(memo, solve.Limits{MaxMoves: options.MaxMoves, Remember: options.Remember}))
	}
}

func searchPreparer(recaller *solve.Recaller) preparer {
	return func(ctx context.Context, first int64, cases []corpus.Answer) ([]wire.Job, error) {
		misses, err := recaller.Recall(ctx, first, cases)
		jobs := make([]wire.Job, len(misses))
		for i, miss := range misses {
			jobs[i] = wire.JobFor(first+int64(miss.Index), miss.Canonical)
		}
		return jobs, err
	}
}

// prepareAnalyses gives each job its board as it lies, since the figures depend on that.
func prepareAnalyses(_ context.Context, first int64, cases []corpus.Answer) (jobs []wire.Job, err error) {
	for i := range cases {
		c := &cases[i]
		solve.Inspect(c)
		solve.AddKey(c)
		if c.Status != corpus.Invalid {
			c.Status = corpus.Pending
			board, _ := c.Board.MarshalBinary() // never fails
			jobs = append(jobs, wire.Job{Position: first + int64(i), Input: board})
		}
	}
	return jobs, nil
}

// setPreparer makes one job for all the boards of a set. It is the last board's,
// so that it is dispatched again in each round until the set is complete.
func setPreparer(total int64) preparer {
	return func(_ context.Context, first int64, cases []corpus.Answer) ([]wire.Job, error) {
		for i := range cases {
			cases[i].Status = corpus.Pending
		}
		if first+int64(len(cases)) < total {
			return nil, nil
		}
		return []wire.Job{{Position: total - 1}}, nil
	}
}
