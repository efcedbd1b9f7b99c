package sqlitedb

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"syscall"

	"modernc.org/sqlite"
)

// openReadOnly opens a file that this process cannot write, for the reason given.
//
// SQLite's locks need the -wal and -shm files, which only a writer may make. So
// a file without them is read only if nobody can write it, and it needs no locks.
func (db *DB) openReadOnly(ctx context.Context, file os.FileInfo, why error) (err error) {
	db.writer = nil
	db.whyReadOnly = why
	query := url.Values{"mode": {"ro"}, "readonly_shm": {"1"}, "_pragma": readerPragmas()}
	if _, err := os.Stat(db.path + "-wal"); err != nil {
		if file.Mode().Perm()&0o222 != 0 && !errors.Is(why, syscall.EROFS) {
			return fmt.Errorf("%w; and it lacks the -wal file that reading needs then: have its owner open it with fangems once, or use a copy", why)
		}
		query.Set("immutable", "1")
	}
	if db.Reader, err = db.connect(readers(), query); err != nil {
		return err
	}
	pending, err := db.pending(ctx, db.Reader)
	readable := db.schema.OldestReadable > 0 && db.version >= db.schema.OldestReadable
	if err == nil && len(pending) > 0 && !readable {
		err = why
	}
	if err != nil {
		_ = db.Close() // err is the cause
	}
	return err
}

// keepLog has the writer leave the -wal and -shm files behind, for those who may only read.
func (db *DB) keepLog() error {
	conn, err := db.writer.Conn(context.Background())
	if err != nil {
		return err
	}
	defer conn.Close()
	// Only a connection that has read the file has its log open.
	if _, err := conn.ExecContext(context.Background(), "PRAGMA user_version"); err != nil {
		return err
	}
	return conn.Raw(func(driver any) error {
		_, err := driver.(sqlite.FileControl).FileControlPersistWAL("main", 1)
		return err
	})
}
