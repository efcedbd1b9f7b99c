package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/store/internal/memorow"
)

// upsert's condition is engine.Result.Improves. Calling unnest in the select
// list streams the rows, where FROM would first copy each array to a store.
const upsert = `
	INSERT INTO memo (key, saved_at, engine, depth, outcome, board, result)
	SELECT unnest($1::uuid[]), to_timestamp(unnest($2::bigint[])), unnest($3::integer[]), unnest($4::integer[]),
		unnest($5::smallint[]), unnest($6::bytea[]), unnest($7::bytea[])
	ON CONFLICT (key) DO UPDATE SET
		saved_at = excluded.saved_at, engine = excluded.engine, depth = excluded.depth,
		outcome = excluded.outcome, result = excluded.result
	WHERE memo.outcome = 1 AND (excluded.outcome = 2 OR excluded.depth > memo.depth)`

// Save implements [store.Memo].
func (m *Memo) Save(ctx context.Context, entries []store.Entry) (int, error) {
	best := memorow.BestByKey(entries)
	if len(best) == 0 {
		return 0, nil
	}
	columns, err := toColumns(best)
	if err != nil {
		return 0, fmt.Errorf("write to the memo: %w", err)
	}
	tag, err := m.exchange(ctx, upsert, columns, nil)
	if err != nil {
		return 0, fmt.Errorf("write to the memo: %w", err)
	}
	return int(tag.RowsAffected()), nil
}

func toColumns(entries []*store.Entry) (columns [][]byte, err error) {
	var (
		n        = len(entries)
		keys     = pgdb.NewArray(pgtype.UUIDOID, n, len(engine.Key{}))
		times    = pgdb.NewArray(pgtype.Int8OID, n, 8)
		engines  = pgdb.NewArray(pgtype.Int4OID, n, 4)
		depths   = pgdb.NewArray(pgtype.Int4OID, n, 4)
		outcomes = pgdb.NewArray(pgtype.Int2OID, n, 2)
		boards   = pgdb.NewArray(pgtype.ByteaOID, n, 32)
		results  = pgdb.NewArray(pgtype.ByteaOID, n, 16)
		now      = time.Now()
		blob     []byte
	)
	for _, entry := range entries {
		saved := entry.Saved
		if saved.IsZero() {
			saved = now
		}
		keys.Add(entry.Key[:])
		times.AddInt(saved.Unix(), 8)
		engines.AddInt(int64(entry.Engine), 4)
		depths.AddInt(int64(entry.Result.Depth), 4)
		outcomes.AddInt(int64(entry.Result.Outcome), 2)
		blob, _ = entry.Board.AppendBinary(blob[:0]) // never fails
		boards.Add(blob)
		if blob, err = entry.Result.AppendBinary(blob[:0]); err != nil {
			return nil, fmt.Errorf("the entry %v: %w", entry.Key, err)
		}
		results.Add(blob)
	}
	return [][]byte{keys, times, engines, depths, outcomes, boards, results}, nil
}

// Purge implements [store.Memo].
func (m *Memo) Purge(ctx context.Context, match store.Filter) (int64, error) {
	tag, err := m.pool.Exec(ctx, `DELETE FROM memo WHERE ($1 OR saved_at < $2) AND $3::bigint IN (0, engine)`,
		match.SavedBefore.IsZero(), match.SavedBefore.Add(time.Microsecond-1), match.Engine)
	if err != nil {
		return 0, fmt.Errorf("purge the memo: %w", err)
	}
	return tag.RowsAffected(), nil
}

// Delete implements [store.Memo].
func (m *Memo) Delete(ctx context.Context, keys []engine.Key) (int64, error) {
	tag, err := m.pool.Exec(ctx, `DELETE FROM memo WHERE key = ANY ($1)`, pgdb.Keys(keys))
	if err != nil {
		return 0, fmt.Errorf("delete from the memo: %w", err)
	}
	return tag.RowsAffected(), nil
}
