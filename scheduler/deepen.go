package scheduler

import (
	"context"
	"fmt"
	"slices"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/scheduler/internal/ledger"
)

// RetryDeeper is [Cluster.Retry] under a higher move limit, or none if that is
// 0, and for the cases that are beyond the old limit too. The batch must have ended.
//
// Those cases are first marked as given up, a page at a time. So if the call is
// cut short, no -1 is taken for one under the new limit, and it can be made again.
func (c *Cluster) RetryDeeper(ctx context.Context, id string, maxMoves int, options RetryOptions) (int64, error) {
	b, err := c.Batch(ctx, id)
	switch {
	case err != nil:
		return 0, err
	case maxMoves == b.MaxMoves:
		return c.Retry(ctx, id, options)
	case b.Kind != wire.Solve:
		return 0, fmt.Errorf("batch %s is of the kind %s, whose move limit cannot change: submit it again", id, b.Kind)
	case b.MaxMoves == 0:
		return 0, fmt.Errorf("batch %s has no move limit, and a retry can only raise one", id)
	case maxMoves != 0 && maxMoves < b.MaxMoves:
		return 0, fmt.Errorf("batch %s has a limit of %d moves, which a retry can only raise", id, b.MaxMoves)
	case b.Ended.IsZero():
		return 0, fmt.Errorf("batch %s is %s: wait for it or cancel it, and then raise its move limit", id, b.State)
	}
	number, err := batch.ParseID(id)
	if err != nil {
		return 0, err
	}
	if err := c.raiseLimit(ctx, number, maxMoves); err != nil {
		return 0, fmt.Errorf("raise the move limit of batch %s: %w", id, err)
	}
	return c.Retry(ctx, id, options)
}

func (c *Cluster) raiseLimit(ctx context.Context, id batch.ID, maxMoves int) error {
	before, err := c.ledger.Record(ctx, id)
	if err != nil {
		return err
	}
	for next := int64(0); next < before.Total; {
		page, err := c.ledger.Page(ctx, id, next, true)
		if err != nil {
			return err
		}
		reopening, err := reopenBeyondLimit(page)
		if err == nil && len(reopening.Positions) > 0 {
			err = c.ledger.ReopenPage(ctx, page, reopening)
		}
		if err != nil {
			return err
		}
		next = page.End()
	}
	return c.ledger.SetMaxMoves(ctx, before, maxMoves)
}

func reopenBeyondLimit(page batch.Page) (r ledger.Reopening, err error) {
	cases, err := page.Decode()
	if err != nil {
		return r, err
	}
	for i, a := range cases {
		position := page.First + int64(i)
		if a.Status == corpus.BeyondLimit {
			r.Positions = append(r.Positions, position)
		}
		// The memo may have answered it as it was loaded, and then it has had no job.
		if a.Status == corpus.BeyondLimit || a.Status == corpus.Pending || a.Status == corpus.GaveUp {
			r.Jobs = append(r.Jobs, wire.JobFor(position, a.Board.Canonical()))
		}
	}
	r.Answers = slices.DeleteFunc(slices.Clone(page.Answers), func(a wire.Answer) bool {
		return a.Status == corpus.BeyondLimit && page.Holds(a.Position)
	})
	return r, nil
}
