package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/store/internal/memorow"
)

const rowsPerInsert = 32

// upsert stores n rows. Its condition is engine.Result.Improves. OR FAIL spares
// SQLite a journal for each statement, which the whole transaction makes needless.
func upsert(n int) string {
	return "INSERT OR FAIL INTO memo (key, result, checksum, outcome, depth, engine, saved, board) VALUES " +
		strings.Repeat(",(?,?,?,?,?,?,?,?)", n)[1:] + `
		ON CONFLICT (key) DO UPDATE SET
			result = excluded.result, checksum = excluded.checksum, outcome = excluded.outcome,
			depth = excluded.depth, engine = excluded.engine, saved = excluded.saved
		WHERE outcome = 1 AND (excluded.outcome = 2 OR excluded.depth > depth)`
}

// Save implements [store.Memo].
func (m *Memo) Save(ctx context.Context, entries []store.Entry) (int, error) {
	best := memorow.BestByKey(entries)
	if len(best) == 0 {
		return 0, nil
	}
	var changed int64
	err := m.db.Write(ctx, func(tx *sql.Tx) error {
		for _, rows := range []int{rowsPerInsert, 1} {
			whole := len(best) - len(best)%rows
			n, err := insert(ctx, tx, best[:whole], rows)
			if err != nil {
				return err
			}
			best = best[whole:]
			changed += n
		}
		return nil
	})
	if err != nil {
		return 0, m.db.Fail("write to", err)
	}
	return int(changed), nil
}

// insert stores entries, with the given number of rows in each statement, and counts those that changed.
func insert(ctx context.Context, tx *sql.Tx, entries []*store.Entry, rows int) (changed int64, err error) {
	if len(entries) == 0 {
		return 0, nil
	}
	statement, err := tx.PrepareContext(ctx, upsert(rows))
	if err != nil {
		return 0, err
	}
	defer statement.Close()
	var (
		args      []any
		blobs     []byte
		now       = time.Now()
		unwatched = context.WithoutCancel(ctx) // the transaction watches ctx
	)
	for group := range slices.Chunk(entries, rows) {
		args, blobs = args[:0], blobs[:0]
		for _, entry := range group {
			if args, blobs, err = appendRow(args, blobs, entry, now); err != nil {
				return 0, fmt.Errorf("the entry %v: %w", entry.Key, err)
			}
		}
		n, err := affected(statement.ExecContext(unwatched, args...))
		if err != nil {
			return 0, err
		}
		changed += n
	}
	return changed, nil
}

// appendRow appends an entry's columns to args, and the bytes they point at to blobs.
func appendRow(args []any, blobs []byte, entry *store.Entry, now time.Time) ([]any, []byte, error) {
	start := len(blobs)
	blobs, err := entry.Result.AppendBinary(blobs)
	if err != nil {
		return nil, nil, err
	}
	result := blobs[start:]
	if blobs, err = entry.Board.AppendBinary(blobs); err != nil {
		return nil, nil, err
	}
	saved := entry.Saved
	if saved.IsZero() {
		saved = now
	}
	return append(args, entry.Key[:], result, checksum(entry.Key[:], result), int64(entry.Result.Outcome),
		int64(entry.Result.Depth), int64(entry.Engine), saved.Unix(), blobs[start+len(result):]), blobs, nil
}

// Purge implements [store.Memo], and shrinks the file.
func (m *Memo) Purge(ctx context.Context, match store.Filter) (deleted int64, err error) {
	err = m.db.Write(ctx, func(tx *sql.Tx) error {
		// Rows are stamped in whole seconds, so round the bound up.
		before := match.SavedBefore.Add(time.Second - 1).Unix()
		deleted, err = affected(tx.ExecContext(ctx, "DELETE FROM memo WHERE (? OR saved < ?) AND ? IN (0, engine)",
			match.SavedBefore.IsZero(), before, match.Engine))
		return err
	})
	if err != nil {
		return 0, m.db.Fail("purge", err)
	}
	if deleted > 0 {
		_ = m.db.Shrink(ctx) // without the room or the lock for it, later entries reuse the pages
	}
	return deleted, nil
}

// Delete implements [store.Memo].
func (m *Memo) Delete(ctx context.Context, keys []engine.Key) (int64, error) {
	var deleted int64
	err := m.db.Write(ctx, func(tx *sql.Tx) error {
		for _, key := range keys {
			n, err := affected(tx.ExecContext(ctx, "DELETE FROM memo WHERE key = ?", key[:]))
			if err != nil {
				return err
			}
			deleted += n
		}
		return nil
	})
	if err != nil {
		return 0, m.db.Fail("delete from", err)
	}
	return deleted, nil
}

func affected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
