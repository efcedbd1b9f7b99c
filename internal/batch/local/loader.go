package local

import (
	"context"
	"database/sql"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/wire"
)

// A loader stores a batch page by page. The batch is loading until it is
// sealed, so one that a crash cuts short never runs and never looks complete.
type loader struct {
	*file
	id batch.ID
}

func (f *file) Create(ctx context.Context, r batch.Record, _ batch.SubmitOptions) (batch.Loader, error) {
	return loader{f, r.ID}, f.write(ctx, r.ID, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO batches (id, name, max_moves, timeout_ns, created_at, round_at, changed_at) VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?5)",
			r.ID.String(), r.Name, r.Limits.MaxMoves, int64(r.Limits.Timeout), now())
		return err
	})
}

func (l loader) Lookup(ctx context.Context, keys []engine.Key) ([]engine.Result, error) {
	return l.solver.Lookup(ctx, keys)
}

func (l loader) Add(ctx context.Context, p batch.NewPage) error {
	return l.write(ctx, l.id, func(tx *sql.Tx) error {
		err := l.update(ctx, tx, "total = total + ?, finished = finished + ?, memo_hits = memo_hits + ?, invalid = invalid + ?", p.Size, p.Finished, p.MemoHits, p.Invalid)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, "INSERT INTO pages (batch, first, cases) VALUES (?, ?, ?)", l.id.String(), p.First, p.Cases)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, "INSERT INTO sheets (batch, first, size, pending, answers) VALUES (?, ?, ?, ?, ?)",
			l.id.String(), p.First, p.Size, p.Size-p.Finished, p.Answers)
		return err
	})
}

func (l loader) Touch(ctx context.Context) error {
	return l.write(ctx, l.id, func(tx *sql.Tx) error { return l.update(ctx, tx, "total = total") })
}

func (l loader) Seal(ctx context.Context, _ int64, input wire.Input) (sealed batch.Record, err error) {
	defer l.requestReview()
	err = l.write(ctx, l.id, func(tx *sql.Tx) error {
		if err := l.update(ctx, tx, "files = ?", input.Encode()); err != nil {
			return err
		}
		sealed, err = l.record(ctx, tx, l.id)
		return err
	})
	return sealed, err
}

func (loader) Close() {}

// update sets some columns and the heartbeat. It finds no row if the batch is cancelled or deleted.
func (l loader) update(ctx context.Context, tx *sql.Tx, assignments string, args ...any) error {
	query := "UPDATE batches SET " + assignments + ", changed_at = ? WHERE id = ? AND NOT cancelled RETURNING id"
	return tx.QueryRowContext(ctx, query, append(args, now(), l.id.String())...).Scan(new(string))
}
