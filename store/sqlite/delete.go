package sqlite

import (
	"context"
	"database/sql"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
)

// dropHidden leaves only the rows that count, so that deleting one uncovers no other.
var dropHidden = "DELETE FROM recent WHERE NOT " + countsInRecent + "; DELETE FROM memo WHERE key IN (SELECT key FROM recent)"

// Purge implements [store.Memo], and shrinks the file.
func (m *Memo) Purge(ctx context.Context, match store.Filter) (deleted int64, err error) {
	// Rows are stamped in whole seconds, so round the bound up.
	before := match.SavedBefore.Add(time.Second - 1).Unix()
	err = m.db.Write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, dropHidden); err != nil {
			return err
		}
		for _, table := range []string{mainTable, recentTable} {
			n, err := affected(tx.ExecContext(ctx, "DELETE FROM "+table+" WHERE (? OR saved < ?) AND ? IN (0, engine)",
				match.SavedBefore.IsZero(), before, match.Engine))
			if err != nil {
				return err
			}
			deleted += n
		}
		return nil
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
			inMain, err := affected(tx.ExecContext(ctx, "DELETE FROM memo WHERE key = ?", key[:]))
			if err != nil {
				return err
			}
			inRecent, err := affected(tx.ExecContext(ctx, "DELETE FROM recent WHERE key = ?", key[:]))
			if err != nil {
				return err
			}
			deleted += max(inMain, inRecent)
		}
		return nil
	})
	if err != nil {
		return 0, m.db.Fail("delete from", err)
	}
	return deleted, nil
}
