package ledger

import (
	"context"
	"encoding/json"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/wire"
)

// The steps of loading a batch are all safe to repeat. After Create, each
// returns batch.ErrNotFound if the batch has been cancelled or deleted.

// Create adds an empty batch, with the lifetime and the settings of its options.
func (l *Ledger) Create(ctx context.Context, b batch.Record, options batch.SubmitOptions) (err error) {
	var (
		settings []byte
		excluded [][]byte
	)
	if options.Settings != nil {
		excluded = options.Settings.Excluded
		if settings, err = json.Marshal(options.Settings); err != nil {
			return err
		}
	}
	_, err = l.exec(ctx, "create the batch", `
		WITH created AS (
			INSERT INTO batches (id, name, kind, max_moves, timeout_ns, pack, auto_pack, lifetime)
			VALUES ($1, $2, $3, $4, $5, $6, $7, nullif($8::interval, '0')) ON CONFLICT DO NOTHING RETURNING id
		)
		INSERT INTO settings SELECT id, $9, $10 FROM created WHERE $9::bytea IS NOT NULL`,
		int64(b.ID), b.Name, string(b.Kind), b.Limits.MaxMoves, int64(b.Limits.Timeout), b.Pack, b.AutoPack, options.Lifetime, settings, excluded)
	return err
}

// AddPage appends the page that follows the last.
func (l *Ledger) AddPage(ctx context.Context, id batch.ID, p batch.NewPage) error {
	var added bool
	err := l.queryRow(ctx, "store cases", `SELECT add_page($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		[]any{int64(id), p.First, p.Size, p.Cases, p.Jobs, p.Answers, p.Finished, p.MemoHits, p.Invalid}, &added)
	return found(added, err)
}

// Touch shows that the process which the batch depends on lives.
func (l *Ledger) Touch(ctx context.Context, id batch.ID) error {
	rows, err := l.exec(ctx, "keep the batch alive", `UPDATE batches SET touched_at = now() WHERE id = $1 AND NOT cancelled`, int64(id))
	return found(rows > 0, err)
}

// Seal marks the input as whole. From then on the batch needs no enqueuer.
func (l *Ledger) Seal(ctx context.Context, id batch.ID, total int64, input wire.Input) (batch.Record, error) {
	var b Batch
	err := l.queryRow(ctx, "seal the batch", `
		UPDATE batches b SET files = $3, touched_at = now()
		WHERE id = $1 AND total = $2 AND (files IS NOT NULL OR NOT cancelled) RETURNING `+batchColumns,
		[]any{int64(id), total, input.Encode()}, b.fields()...)
	return b.Record, err
}

func found(ok bool, err error) error {
	if err == nil && !ok {
		return batch.ErrNotFound
	}
	return err
}
