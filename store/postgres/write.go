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

// timePerRow is ten times what saving a row takes.
const timePerRow = 100 * time.Microsecond

// Save implements [store.Memo].
func (m *Memo) Save(ctx context.Context, entries []store.Entry) (int, error) {
	best := memorow.BestByKey(entries)
	if len(best) == 0 {
		return 0, nil
	}
	c := newColumns(len(best))
	now := time.Now()
	for _, entry := range best {
		if err := c.add(entry, now); err != nil {
			return 0, fmt.Errorf("write the entry %v to the memo: %w", entry.Key, err)
		}
	}
	rows, err := m.db.Longer(time.Duration(len(best))*timePerRow).Exec(ctx, upsert, c.keys, c.times, c.engines, c.depths, c.outcomes, c.boards, c.results)
	if err != nil {
		return 0, fmt.Errorf("write to the memo: %w", err)
	}
	return int(rows), nil
}

// columns are the arrays that upsert takes.
type columns struct {
	keys            pgtype.FlatArray[pgtype.UUID]
	times           pgtype.FlatArray[int64]
	engines, depths pgtype.FlatArray[int32]
	outcomes        pgtype.FlatArray[int16]
	boards, results pgtype.FlatArray[[]byte]

	encoded []byte // what boards and results point into
}

func newColumns(rows int) *columns {
	const usualRow = 64 // bytes of a board and its result
	return &columns{
		keys:     make([]pgtype.UUID, 0, rows),
		times:    make([]int64, 0, rows),
		engines:  make([]int32, 0, rows),
		depths:   make([]int32, 0, rows),
		outcomes: make([]int16, 0, rows),
		boards:   make([][]byte, 0, rows),
		results:  make([][]byte, 0, rows),
		encoded:  make([]byte, 0, rows*usualRow),
	}
}

func (c *columns) add(entry *store.Entry, now time.Time) (err error) {
	boardAt := len(c.encoded)
	c.encoded, err = entry.Board.AppendBinary(c.encoded)
	if err != nil {
		return err
	}
	resultAt := len(c.encoded)
	c.encoded, err = entry.Result.AppendBinary(c.encoded)
	if err != nil {
		return err
	}
	saved := entry.Saved
	if saved.IsZero() {
		saved = now
	}
	c.keys = append(c.keys, pgtype.UUID{Bytes: entry.Key, Valid: true})
	c.times = append(c.times, saved.Unix())
	c.engines = append(c.engines, int32(entry.Engine))
	c.depths = append(c.depths, int32(entry.Result.Depth))
	c.outcomes = append(c.outcomes, int16(entry.Result.Outcome))
	c.boards = append(c.boards, c.encoded[boardAt:resultAt])
	c.results = append(c.results, c.encoded[resultAt:])
	return nil
}

// Purge implements [store.Memo].
func (m *Memo) Purge(ctx context.Context, match store.Filter) (int64, error) {
	rows, err := m.db.Long().Exec(ctx, `DELETE FROM memo WHERE ($1 OR saved_at < $2) AND $3::bigint IN (0, engine)`,
		match.SavedBefore.IsZero(), match.SavedBefore.Add(time.Microsecond-1), match.Engine)
	if err != nil {
		return 0, fmt.Errorf("purge the memo: %w", err)
	}
	return rows, nil
}

// Delete implements [store.Memo].
func (m *Memo) Delete(ctx context.Context, keys []engine.Key) (int64, error) {
	rows, err := m.db.Long().Exec(ctx, `DELETE FROM memo WHERE key = ANY ($1)`, pgdb.Keys(keys))
	if err != nil {
		return 0, fmt.Errorf("delete from the memo: %w", err)
	}
	return rows, nil
}
