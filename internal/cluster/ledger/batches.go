package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/db/pgdb"
)

// A Batch is a row of the table batches, which explains the fields.
type Batch struct {
	batch.Record
	Priming      bool
	Dispatched   int64
	RoundStarted time.Time
}

const batchColumns = `b.id, b.name, b.max_moves, b.timeout_ns, b.pack, b.files IS NOT NULL, b.cancelled, b.round,
	b.total, b.finished, b.memo_hits, b.invalid, b.gave_up, b.created_at, b.ended_at, b.finished - b.older_count, now() - b.older_at,
	now() - b.advanced_at, b.auto_pack, b.searches, b.quick_searches, b.search_ns, b.priming, b.dispatched, b.round_at`

func (b *Batch) fields() []any {
	return []any{
		&b.ID, &b.Name, &b.Limits.MaxMoves, (*int64)(&b.Limits.Timeout), &b.Pack, &b.Sealed, &b.Cancelled, &b.Round,
		&b.Total, &b.Finished, &b.MemoHits, &b.Invalid, &b.GaveUp, &b.Created, &b.Ended, &b.Recent, &b.Lately,
		&b.Stalled, &b.AutoPack, &b.Effort.Searches, &b.Effort.Quick, (*int64)(&b.Effort.Time), &b.Priming, &b.Dispatched, &b.RoundStarted,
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

// Records lists the batches that do not expire, newest first.
func (l *Ledger) Records(ctx context.Context) ([]batch.Record, error) {
	return query(ctx, l, "list the batches", scanRecord, `SELECT `+batchColumns+` FROM batches b WHERE expires_at IS NULL ORDER BY created_at DESC`)
}

// LiveBatches lists the batches that are loading or running, oldest first.
func (l *Ledger) LiveBatches(ctx context.Context) ([]Batch, error) {
	return query(ctx, l, "list the running batches", scanBatch, `SELECT `+batchColumns+` FROM batches b WHERE ended_at IS NULL ORDER BY created_at`)
}

// Input returns what a batch was sealed with.
func (l *Ledger) Input(ctx context.Context, id batch.ID) (wire.Input, error) {
	var data []byte
	if err := l.queryRow(ctx, "read the batch's files", `SELECT files FROM batches WHERE id = $1`, []any{int64(id)}, &data); err != nil {
		return wire.Input{}, err
	}
	input, err := wire.DecodeInput(data)
	return input, wrap("read the batch's files", err)
}

// Failures lists a batch's commonest reasons for giving up.
func (l *Ledger) Failures(ctx context.Context, id batch.ID, most int) ([]batch.Failure, error) {
	failures, err := pgdb.Collect(ctx, l.db.Long(), pgx.RowToStructByPos[batch.Failure],
		`SELECT reason, count(*), min(position) FROM failures WHERE batch = $1 GROUP BY reason ORDER BY 2 DESC, 3 LIMIT $2`, int64(id), most)
	return failures, wrap("read the batch's failures", err)
}

// Totals sums up the batches that are stored.
func (l *Ledger) Totals(ctx context.Context) (pending, memoHits, gaveUp int64, err error) {
	err = l.queryRow(ctx, "sum up the batches", `
		SELECT coalesce(sum(total - finished) FILTER (WHERE ended_at IS NULL), 0)::bigint,
			coalesce(sum(memo_hits), 0)::bigint, coalesce(sum(gave_up), 0)::bigint
		FROM batches`, nil, &pending, &memoHits, &gaveUp)
	return pending, memoHits, gaveUp, err
}

// SetPack records the number of jobs to a task that a batch now uses.
func (l *Ledger) SetPack(ctx context.Context, id batch.ID, pack int) error {
	_, err := l.exec(ctx, "set the batch's pack", `UPDATE batches SET pack = $2 WHERE id = $1`, int64(id), pack)
	return err
}

// Cancel ends a batch, unless it has ended.
func (l *Ledger) Cancel(ctx context.Context, id batch.ID) error {
	_, err := l.exec(ctx, "cancel the batch", `UPDATE batches SET cancelled = true WHERE id = $1 AND ended_at IS NULL`, int64(id))
	return err
}

// Reopen starts a batch's next round, and returns the number of cases to
// search. A nil timeout keeps the old one.
func (l *Ledger) Reopen(ctx context.Context, id batch.ID, timeout *time.Duration) (cases int64, err error) {
	err = l.db.Long().Scan(ctx, `SELECT retry_batch($1, $2)`, []any{int64(id), (*int64)(timeout)}, &cases)
	return cases, wrap("retry the batch", err)
}

// Delete forgets a batch, and reports whether it had yet to end.
func (l *Ledger) Delete(ctx context.Context, id batch.ID) (wasLive bool, err error) {
	err = l.db.Long().Scan(ctx, `DELETE FROM batches WHERE id = $1 RETURNING ended_at IS NULL`, []any{int64(id)}, &wasLive)
	return wasLive, wrap("delete the batch", err)
}

// DeleteEnded forgets the batches that have been done or cancelled for so long.
func (l *Ledger) DeleteEnded(ctx context.Context, age time.Duration) (int64, error) {
	return l.deleteWhere(ctx, `ended_at <= now() - $1::interval`, age)
}

// DeleteAbandoned forgets the batches that have expired, and those whose
// enqueuer has been silent for so long.
func (l *Ledger) DeleteAbandoned(ctx context.Context, silence time.Duration) (int64, error) {
	return l.deleteWhere(ctx, `(files IS NULL AND touched_at < now() - $1::interval) OR expires_at < now()`, silence)
}

func (l *Ledger) deleteWhere(ctx context.Context, condition string, args ...any) (int64, error) {
	deleted, err := l.db.Long().Exec(ctx, `DELETE FROM batches WHERE `+condition, args...)
	return deleted, wrap("delete batches", err)
}
