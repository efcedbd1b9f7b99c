package local

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/cluster/wire"
	"github.com/fangems/fangems/scheduler"
)

const selectBatches = `SELECT id, name, state, total, finished, memo_hits, invalid, gave_up, max_moves, timeout_ns / 1e9, created_at, changed_at, files FROM batches `

// Batches describes every batch, newest first.
func (b *Backend) Batches(ctx context.Context) ([]scheduler.Batch, error) {
	batches, err := b.describe(ctx, "ORDER BY created_at DESC, rowid DESC")
	for i := range batches {
		batches[i].Files = nil
	}
	return batches, err
}

// Batch describes one batch.
func (b *Backend) Batch(ctx context.Context, id string) (scheduler.Batch, error) {
	batches, err := b.describe(ctx, "WHERE id = ?", id)
	if err != nil {
		return scheduler.Batch{}, err
	} else if len(batches) == 0 {
		return scheduler.Batch{}, scheduler.ErrNotFound
	}
	return batches[0], nil
}

func (b *Backend) describe(ctx context.Context, clause string, args ...any) ([]scheduler.Batch, error) {
	batches, err := queryAll(ctx, b.db.Reader, b.scanBatch, selectBatches+clause, args...)
	for i := 0; i < len(batches) && err == nil; i++ {
		if batches[i].GaveUp > 0 {
			batches[i].Failures, err = b.failures(ctx, batches[i].ID)
		}
	}
	return batches, b.db.Fail("read", err)
}

func (b *Backend) scanBatch(rows *sql.Rows, batch *scheduler.Batch) error {
	var (
		created, changed int64
		files            []byte
	)
	err := rows.Scan(&batch.ID, &batch.Name, &batch.State, &batch.Total, &batch.Finished, &batch.MemoHits, &batch.Invalid, &batch.GaveUp,
		&batch.MaxMoves, &batch.TimeoutSeconds, &created, &changed, &files)
	if err == nil && files != nil {
		batch.Files, err = wire.DecodeFiles(files)
	}
	batch.Pack, batch.Created = 1, time.UnixMilli(created).UTC()
	switch batch.State {
	case scheduler.Done, scheduler.Cancelled:
		batch.Ended = time.UnixMilli(changed).UTC()
		batch.Rate = float64(batch.Finished) * 1000 / float64(max(changed-created, 1))
	case scheduler.Running:
		if batch.Rate = b.rateOf(batch.ID); batch.Rate > 0 {
			batch.SecondsLeft = float64(batch.Total-batch.Finished) / batch.Rate
		}
	}
	return err
}

func (b *Backend) rateOf(id string) float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	if r := b.runners[id]; r != nil {
		return r.pace.perSecond()
	}
	return 0
}

func (b *Backend) failures(ctx context.Context, id string) ([]scheduler.Failure, error) {
	return queryAll(ctx, b.db.Reader, func(rows *sql.Rows, f *scheduler.Failure) error { return rows.Scan(&f.Reason, &f.Cases, &f.First) }, `
		SELECT failure.value, count(*), min(CAST(failure.key AS INTEGER)) FROM sheets, json_each(sheets.failures) AS failure
		WHERE batch = ? GROUP BY 1 ORDER BY 2 DESC, 3 LIMIT 10`, id)
}

func stateOf(ctx context.Context, q querier, id string) (state scheduler.State, err error) {
	if err = q.QueryRowContext(ctx, "SELECT state FROM batches WHERE id = ?", id).Scan(&state); errors.Is(err, sql.ErrNoRows) {
		err = scheduler.ErrNotFound
	}
	return state, err
}

// change alters a batch that exists, and has its runner follow.
func (b *Backend) change(ctx context.Context, id string, do func(*sql.Tx) error) error {
	defer b.requestReview()
	return b.db.Fail("write to", b.write(ctx, func(tx *sql.Tx) error {
		if _, err := stateOf(ctx, tx, id); err != nil {
			return err
		}
		return do(tx)
	}))
}

// Cancel stops a batch that has not ended.
func (b *Backend) Cancel(ctx context.Context, id string) (scheduler.Batch, error) {
	if err := b.change(ctx, id, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "UPDATE batches SET cancelled = 1, changed_at = ? WHERE id = ? AND state IN ('loading', 'running')", time.Now().UnixMilli(), id)
		return err
	}); err != nil {
		return scheduler.Batch{}, err
	}
	return b.Batch(ctx, id)
}

// Delete forgets a batch.
func (b *Backend) Delete(ctx context.Context, id string) error {
	return b.change(ctx, id, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "DELETE FROM batches WHERE id = ?", id)
		return err
	})
}

// Retry makes the given-up cases pending again, and resumes a cancelled batch.
func (b *Backend) Retry(ctx context.Context, id string, options scheduler.RetryOptions) (pending int64, err error) {
	err = b.change(ctx, id, func(tx *sql.Tx) error {
		var loaded, anything bool
		err := tx.QueryRowContext(ctx, "SELECT files IS NOT NULL, cancelled OR gave_up > 0 FROM batches WHERE id = ?", id).Scan(&loaded, &anything)
		switch {
		case err == nil && !loaded:
			return scheduler.ErrLoading
		case err != nil || !anything:
			return err
		}
		if err := takeBackFailures(ctx, tx, id); err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, `
			UPDATE batches SET cancelled = 0, round = round + 1, round_at = ?, timeout_ns = coalesce(?, timeout_ns)
			WHERE id = ? RETURNING total - finished`, time.Now().UnixMilli(), options.Timeout, id).Scan(&pending)
	})
	return pending, err
}

func takeBackFailures(ctx context.Context, tx *sql.Tx, id string) error {
	for next := int64(0); ; {
		s, err := readSheet(ctx, tx, id, nextFailures, next)
		if err != nil || s == nil {
			return err
		}
		before := s.count()
		for i, r := range s.results {
			if r.status == corpus.GaveUp {
				s.results[i] = unsearched()
			}
		}
		if err := s.write(ctx, tx, before); err != nil {
			return err
		}
		next = s.end()
	}
}
