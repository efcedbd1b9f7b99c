package sqlitedb

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
)

// Absorb moves the rows of another file of the same kind into this one, and
// deletes that file. It fails, with nothing changed, while another process has
// that file open. Nothing else may use db meanwhile.
//
// The statements copy from the schema "old", and must skip what is there
// already. Then a crash at any point is mended by calling Absorb again.
func (db *DB) Absorb(ctx context.Context, path, statements string) error {
	if db.writer == nil {
		return db.Fail("write to", db.whyReadOnly)
	}
	// Opening it checks its kind, and brings it up to date.
	old, err := Open(ctx, path, db.schema)
	if err != nil {
		return err
	}
	if err := errors.Join(old.whyReadOnly, old.Close()); err != nil {
		return old.Fail("move", err)
	}
	if err := db.copyFrom(ctx, old.path, statements); err != nil {
		return old.Fail("move", err)
	}
	for _, ending := range []string{"", "-wal", "-shm"} {
		if err := os.Remove(old.path + ending); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return old.Fail("move", err)
		}
	}
	return nil
}

// copyFrom relies on the writer being one connection.
func (db *DB) copyFrom(ctx context.Context, path, statements string) error {
	if err := db.exec(ctx, "ATTACH ? AS old", fileURI(path, url.Values{"mode": {"rw"}})); err != nil {
		return err
	}
	// In this mode a transaction begins only once no other connection has the file open.
	err := db.exec(ctx, "PRAGMA old.locking_mode = EXCLUSIVE")
	if err == nil {
		err = db.Write(ctx, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, statements)
			return err
		})
	}
	return errors.Join(err, db.exec(context.WithoutCancel(ctx), "DETACH old"))
}
