package ledger

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/cluster/wire"
	"github.com/fangems/fangems/internal/solve"
)

// A BatchID is random, so that one installation's ID means nothing to another.
type BatchID int64

const batchIDDigits = 12

// NewBatchID returns a fresh ID.
func NewBatchID() BatchID { return BatchID(1 + rand.Int64N(1<<(4*batchIDDigits)-1)) }

// ParseBatchID reads what [BatchID.String] wrote. Anything else is [ErrNotFound].
func ParseBatchID(s string) (BatchID, error) {
	n, err := strconv.ParseUint(s, 16, 4*batchIDDigits)
	if err != nil || len(s) != batchIDDigits {
		return 0, ErrNotFound
	}
	return BatchID(n), nil
}

func (id BatchID) String() string { return fmt.Sprintf("%0*x", batchIDDigits, int64(id)) }

// A Batch is a row of the table batches, which explains the fields.
type Batch struct {
	ID     BatchID
	Name   string
	Limits solve.Limits
	Pack   int

	Sealed, Priming, Cancelled bool
	Round                      int
	Dispatched                 int64

	Total, Finished, MemoHits, Invalid, GaveUp int64

	Created, RoundStarted time.Time
	Ended                 *time.Time
	Rate                  float64 // cases a second: lately, or over the whole round once it has ended
}

const batchColumns = `b.id, b.name, b.max_moves, b.timeout_ns, b.pack, b.files IS NOT NULL, b.priming, b.cancelled, b.round,
	b.dispatched, b.total, b.finished, b.memo_hits, b.invalid, b.gave_up, b.created_at, b.round_at, b.ended_at,
	CASE WHEN b.ended_at IS NOT NULL AND b.round = 0
		THEN b.finished / greatest(extract(epoch FROM b.ended_at - b.created_at), 0.001)
		ELSE (b.finished - b.older_count) / greatest(extract(epoch FROM coalesce(b.ended_at, now()) - b.older_at), 0.001)
	END::float8`

func (b *Batch) fields() []any {
	return []any{&b.ID, &b.Name, &b.Limits.MaxMoves, (*int64)(&b.Limits.Timeout), &b.Pack, &b.Sealed, &b.Priming, &b.Cancelled, &b.Round,
		&b.Dispatched, &b.Total, &b.Finished, &b.MemoHits, &b.Invalid, &b.GaveUp, &b.Created, &b.RoundStarted, &b.Ended, &b.Rate}
}

func scanBatch(row pgx.CollectableRow) (b Batch, err error) {
	err = row.Scan(b.fields()...)
	return b, err
}

// Batch reads one batch.
func (l *Ledger) Batch(ctx context.Context, id BatchID) (b Batch, err error) {
	err = l.queryRow(ctx, "read the batch", `SELECT `+batchColumns+` FROM batches b WHERE id = $1`, []any{int64(id)}, b.fields()...)
	return b, err
}

// Batches lists the batches that do not expire, newest first.
func (l *Ledger) Batches(ctx context.Context) ([]Batch, error) {
	return query(ctx, l, "list the batches", scanBatch, `SELECT `+batchColumns+` FROM batches b WHERE expires_at IS NULL ORDER BY created_at DESC`)
}

// LiveBatches lists the batches that are loading or running, oldest first.
func (l *Ledger) LiveBatches(ctx context.Context) ([]Batch, error) {
	return query(ctx, l, "list the running batches", scanBatch, `SELECT `+batchColumns+` FROM batches b WHERE ended_at IS NULL ORDER BY created_at`)
}

// Files lists a batch's inputs, or none if it is not sealed.
func (l *Ledger) Files(ctx context.Context, id BatchID) ([]corpus.File, error) {
	var data []byte
	if err := l.queryRow(ctx, "read the batch's files", `SELECT files FROM batches WHERE id = $1`, []any{int64(id)}, &data); err != nil || data == nil {
		return nil, err
	}
	files, err := wire.DecodeFiles(data)
	return files, wrap("read the batch's files", err)
}

// A Reason counts the cases of a batch that were given up for one reason.
type Reason struct {
	Reason string
	Cases  int64
	First  int64 // the position of the first
}

// Reasons lists a batch's commonest reasons for giving up.
func (l *Ledger) Reasons(ctx context.Context, id BatchID) ([]Reason, error) {
	return query(ctx, l, "read the batch's failures", pgx.RowToStructByPos[Reason],
		`SELECT reason, count(*), min(position) FROM failures WHERE batch = $1 GROUP BY reason ORDER BY 2 DESC, 3 LIMIT 20`, int64(id))
}

// Totals sums up the batches that are stored.
func (l *Ledger) Totals(ctx context.Context) (pending, memoHits, gaveUp int64, err error) {
	err = l.queryRow(ctx, "sum up the batches", `
		SELECT coalesce(sum(total - finished) FILTER (WHERE ended_at IS NULL), 0)::bigint,
			coalesce(sum(memo_hits), 0)::bigint, coalesce(sum(gave_up), 0)::bigint
		FROM batches`, nil, &pending, &memoHits, &gaveUp)
	return pending, memoHits, gaveUp, err
}

// Cancel ends a batch, unless it has ended.
func (l *Ledger) Cancel(ctx context.Context, id BatchID) error {
	_, err := l.exec(ctx, "cancel the batch", `UPDATE batches SET cancelled = true WHERE id = $1 AND ended_at IS NULL`, int64(id))
	return err
}

// Reopen starts a batch's next round, and returns the number of cases to
// search. A nil timeout keeps the old one.
func (l *Ledger) Reopen(ctx context.Context, id BatchID, timeout *time.Duration) (cases int64, err error) {
	err = l.pool.QueryRow(ctx, `SELECT retry_batch($1, $2)`, int64(id), (*int64)(timeout)).Scan(&cases)
	return cases, wrap("retry the batch", err)
}

// Delete forgets a batch. Like every deletion, it takes as long as it needs.
func (l *Ledger) Delete(ctx context.Context, id BatchID) error {
	n, err := l.deleteWhere(ctx, `id = $1`, int64(id))
	if err == nil && n == 0 {
		return ErrNotFound
	}
	return err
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
	tag, err := l.pool.Exec(ctx, `DELETE FROM batches WHERE `+condition, args...)
	return tag.RowsAffected(), wrap("delete batches", err)
}
