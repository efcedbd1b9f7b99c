package ledger

import (
	"context"
	"errors"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/wire"
)

var errChanged = errors.New("another command changed it meanwhile")

// A Reopening takes some answers off a page of a batch that has ended.
type Reopening struct {
	Positions []int64       // of the cases that lose their answers
	Answers   []wire.Answer // that are left, in the page's whole block
	Jobs      []wire.Job    // of all the page's cases that then have none
}

// ReopenPage marks cases as given up, so that a retry searches them again.
func (l *Ledger) ReopenPage(ctx context.Context, page batch.Page, r Reopening) error {
	b := page.Batch
	lostHits := batch.Count(page.Answers).MemoHits - batch.Count(r.Answers).MemoHits
	return unchanged(l.exec(ctx, "reopen cases", `
		WITH b AS (
			UPDATE batches SET gave_up = gave_up + cardinality($5::bigint[]), memo_hits = memo_hits - $6
			WHERE id = $1 AND round = $2 AND gave_up = $3 AND ended_at IS NOT NULL RETURNING id
		), old AS (
			DELETE FROM answers WHERE batch = (TABLE b) AND block = $4::bigint / 1024
		), kept AS (
			INSERT INTO answers SELECT id, $4::bigint / 1024, $7 FROM b
		), failed AS (
			INSERT INTO failures (batch, position, reason) SELECT id, unnest($5::bigint[]), 'it awaits a retry under a higher move limit' FROM b
		)
		UPDATE pages SET jobs = $8 WHERE batch = (TABLE b) AND first = $4`,
		int64(b.ID), b.Round, b.GaveUp, page.First, r.Positions, lostHits, wire.EncodeAnswers(r.Answers), wire.EncodeJobs(r.Jobs)))
}

// SetMaxMoves gives a batch another move limit, unless it has run since it was read.
func (l *Ledger) SetMaxMoves(ctx context.Context, b batch.Record, maxMoves int) error {
	return unchanged(l.exec(ctx, "set the move limit",
		`UPDATE batches SET max_moves = $4 WHERE id = $1 AND round = $2 AND max_moves = $3 AND ended_at IS NOT NULL`,
		int64(b.ID), b.Round, b.Limits.MaxMoves, maxMoves))
}

func unchanged(rows int64, err error) error {
	if err == nil && rows == 0 {
		return errChanged
	}
	return err
}
