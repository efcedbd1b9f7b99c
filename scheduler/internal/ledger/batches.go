package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/wire"
)

// A Batch is a row of the table batches, which explains the fields.
type Batch struct {
	batch.Record
	Dispatched   int64
	RoundStarted time.Time
}

const batchColumns = `b.id, b.name, b.kind, b.max_moves, b.timeout_ns, b.pack, b.files IS NOT NULL, b.cancelled, b.round,
	b.total, b.finished, b.memo_hits, b.invalid, b.gave_up, b.created_at, b.ended_at, b.finished - b.older_count, now() - b.older_at,
	now() - b.advanced_at, b.auto_pack, b.searches, b.search_ns, b.dispatched, b.round_at`

func (b *Batch) fields() []any {
	return []any{
		&b.ID, &b.Name, &b.Kind, &b.Limits.MaxMoves, (*int64)(&b.Limits.Timeout), &b.Pack, &b.Sealed, &b.Cancelled, &b.Round,
		&b.Total, &b.Finished, &b.MemoHits, &b.Invalid, &b.GaveUp, &b.Created, &b.Ended, &b.Recent, &b.Lately,
		&b.Stalled, &b.AutoPack, &b.Effort.Searches, (*int64)(&b.Effort.Time), &b.Dispatched, &b.RoundStarted,
	}
}

func scanBatch(row pgx.CollectableRow) (b Batch, err error) {
	err = row.Scan(b.fields()...)
	return b, err
}

func scanRecord(row pgx.CollectableRow) (batch.Record, error) {
	b, err := scanBatch(row)
	return b.Record, err
}

// Batch reads one batch.
func (l *Ledger) Batch(ctx context.Context, id batch.ID) (b Batch, err error) {
	err = l.queryRow(ctx, "read the batch", `SELECT `+batchColumns+` FROM batches b WHERE id = $1`, []any{int64(id)}, b.fields()...)
	return b, err
}

// Record is the part of [Ledger.Batch] that every store has.
func (l *Ledger) Record(ctx context.Context, id batch.ID) (batch.Record, error) {
	b, err := l.Batch(ctx, id)
	return b.Record, err
}

// Records lists the batches that have no lifetime, newest first.
func (l *Ledger) Records(ctx context.Context) ([]batch.Record, error) {
	return query(ctx, l, "list the batches", scanRecord, `SELECT `+batchColumns+` FROM batches b WHERE lifetime IS NULL ORDER BY created_at DESC`)
}

// Input returns what a batch was sealed with.
func (l *Ledger) Input(ctx context.Context, id batch.ID) (wire.Input, error) {
	var data []byte
	if err := l.queryRow(ctx, "read the batch's files", `SELECT files FROM batches WHERE id = $1`, []any{int64(id)}, &data); err != nil {
		return wire.Input{}, err
	}
	input, err := wire.DecodeInput(data)
	return input, cluster.Failed("read the batch's files", err)
}

// Failures lists a batch's commonest reasons for giving up.
func (l *Ledger) Failures(ctx context.Context, id batch.ID, most int) ([]batch.Failure, error) {
	failures, err := pgdb.Collect(ctx, l.DB.Long(), pgx.RowToStructByPos[batch.Failure],
		`SELECT reason, count(*), min(position) FROM failures WHERE batch = $1 GROUP BY reason ORDER BY 2 DESC, 3 LIMIT $2`, int64(id), most)
	return failures, cluster.Failed("read the batch's failures", err)
}

// Cancel ends a batch, unless it has ended.
func (l *Ledger) Cancel(ctx context.Context, id batch.ID) error {
	_, err := l.exec(ctx, "cancel the batch", `UPDATE batches SET cancelled = true WHERE id = $1 AND ended_at IS NULL`, int64(id))
	if err != nil {
		return err
	}
	return l.Withdraw(ctx)
}

// Reopen starts a batch's next round, and returns the number of cases to
// search. A nil timeout keeps the old one.
func (l *Ledger) Reopen(ctx context.Context, id batch.ID, timeout *time.Duration) (cases int64, err error) {
	err = l.DB.Long().Scan(ctx, `SELECT retry_batch($1, $2)`, []any{int64(id), (*int64)(timeout)}, &cases)
	return cases, cluster.Failed("retry the batch", err)
}

// Delete stops a batch and forgets it.
func (l *Ledger) Delete(ctx context.Context, id batch.ID) error {
	var wasLive bool
	err := l.DB.Long().Scan(ctx, `DELETE FROM batches WHERE id = $1 RETURNING ended_at IS NULL`, []any{int64(id)}, &wasLive)
	if !wasLive {
		return cluster.Failed("delete the batch", err)
	}
	return l.Withdraw(ctx)
}

// DeleteEnded forgets the batches that have been done or cancelled for so long.
func (l *Ledger) DeleteEnded(ctx context.Context, age time.Duration) (int64, error) {
	deleted, err := l.DB.Long().Exec(ctx, `DELETE FROM batches WHERE ended_at <= now() - $1::interval`, age)
	return deleted, cluster.Failed("delete batches", err)
}

// loaderLease is how long a batch that is loading may go untouched.
const loaderLease = 12 * time.Second

// DeleteAbandoned forgets the batches that have gone untouched for their
// lifetime, or while loading for loaderLease, and for some grace on top.
func (l *Ledger) DeleteAbandoned(ctx context.Context, grace time.Duration) (int, error) {
	// Cancelling stops their searches at once, where deleting may take long.
	ids, err := query(ctx, l, "look for abandoned batches", pgx.RowTo[batch.ID], `
		UPDATE batches SET cancelled = true
		WHERE (files IS NULL AND touched_at + $2::interval < now() - $1::interval)
			OR (files IS NOT NULL AND lifetime IS NOT NULL AND touched_at + lifetime < now() - $1::interval)
		RETURNING id`, grace, loaderLease)
	if len(ids) == 0 {
		return 0, err
	}
	_, err = l.DB.Long().Exec(ctx, `DELETE FROM batches WHERE id = ANY ($1)`, ids)
	return len(ids), cluster.Failed("delete abandoned batches", err)
}
