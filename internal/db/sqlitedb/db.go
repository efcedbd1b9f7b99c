// Package sqlitedb opens and migrates SQLite files that several processes may share.
package sqlitedb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// lockTimeout is how long to wait for another process's lock.
const lockTimeout = 5 * time.Second

// A Schema describes one kind of file.
type Schema struct {
	Name       string // for messages, such as "memo"
	ID         int32  // SQLite's application_id, which tells this kind from any other database
	Migrations fs.FS  // *.sql, applied in the order of their names; user_version counts those applied
	// Durable makes each commit wait for the disk. Without it a power cut may
	// undo the last commits, but does not damage the file.
	Durable bool
	// SharedReadOnly keeps the file readable by users who may not write it.
	SharedReadOnly bool
	// OldestReadable, if not 0, is the first version that is still read when it cannot be migrated.
	OldestReadable int
}

// A DB is an open file. It is safe for concurrent use.
type DB struct {
	// Reader runs queries, several at a time and never behind a writer.
	Reader *sql.DB

	path        string
	schema      Schema
	version     int
	writer      *sql.DB // nil if the file is read-only
	whyReadOnly error
}

// Open creates the file and its folder if need be, and brings its schema up to
// date. A file that cannot be written or migrated is opened for reading if its
// version allows, and [DB.Write] then says why.
func Open(ctx context.Context, path string, schema Schema) (*DB, error) {
	absolute, err := filepath.Abs(path)
	db := &DB{path: absolute, schema: schema}
	if err == nil {
		err = db.open(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("open the %s %s: %w", schema.Name, path, db.explain(err))
	}
	return db, nil
}

func (db *DB) open(ctx context.Context) error {
	info, err := os.Stat(db.path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return err
	case err != nil:
		if err := os.MkdirAll(filepath.Dir(db.path), 0o700); err != nil {
			return err
		}
		return db.openWritable(ctx)
	case !info.Mode().IsRegular():
		return errors.New("it is a folder or a device, not a file")
	}
	if err := writable(db.path); err != nil {
		return db.openReadOnly(ctx, info, err)
	}
	err = db.openWritable(ctx)
	if hasCode(err, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_BUSY) {
		return db.openReadOnly(ctx, info, err)
	}
	return err
}

func (db *DB) openWritable(ctx context.Context) (err error) {
	synchronous := "synchronous(NORMAL)"
	if db.schema.Durable {
		synchronous = "synchronous(FULL)"
	}
	// The writer waits for its lock in retry, which asks far more often than
	// SQLite does, and so is not starved by a process that writes without a pause.
	db.writer, err = db.connect(1, url.Values{"_txlock": {"immediate"}, "_pragma": {
		"busy_timeout(2)", synchronous, "foreign_keys(ON)", "cache_size(-2048)",
		"wal_autocheckpoint(16384)", "journal_size_limit(134217728)",
	}})
	if err != nil {
		return err
	}
	if db.Reader, err = db.connect(readers(), url.Values{"_pragma": readerPragmas()}); err != nil {
		return errors.Join(err, db.writer.Close())
	}
	if err = db.migrate(ctx); err != nil {
		_ = errors.Join(db.Reader.Close(), db.writer.Close()) // err is the cause
	}
	return err
}

func readers() int { return min(max(runtime.GOMAXPROCS(0), 2), 8) }

// readerPragmas keep the cache small. Any commit empties it, and the system has
// the pages anyway. A few buffers stay in the processor's cache, and many do not.
func readerPragmas() []string {
	return []string{fmt.Sprintf("busy_timeout(%d)", lockTimeout.Milliseconds()), "query_only(ON)", "cache_size(-200)"}
}

// fileURI lets the path hold '?' and '#'. On Windows it needs the leading slash.
func fileURI(path string, query url.Values) string {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query.Encode()}
	return uri.String()
}

func (db *DB) connect(connections int, query url.Values) (*sql.DB, error) {
	pool, err := sql.Open("sqlite", fileURI(db.path, query))
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return pool, nil
}

// Write runs do in a transaction that holds the file's one write lock, and
// commits it unless do fails. It waits a few seconds for another process's lock.
func (db *DB) Write(ctx context.Context, do func(*sql.Tx) error) error {
	if db.writer == nil {
		return db.whyReadOnly
	}
	var tx *sql.Tx
	err := retry(ctx, func() (err error) {
		tx, err = db.writer.BeginTx(ctx, nil)
		return err
	})
	if err != nil {
		return err
	}
	err = do(tx)
	if err == nil {
		err = tx.Commit()
	}
	if err != nil {
		_ = tx.Rollback() // SQLite has often rolled back already
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return err
}

// Shrink gives the room of deleted rows back to the file system.
func (db *DB) Shrink(ctx context.Context) error {
	if db.writer == nil {
		return db.whyReadOnly
	}
	return db.exec(ctx, "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
}

// Version is how many migrations the file had once it was opened.
func (db *DB) Version() int { return db.version }

// Bytes is the size of the database.
func (db *DB) Bytes(ctx context.Context) (n int64, err error) {
	err = db.Reader.QueryRowContext(ctx, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").Scan(&n)
	return n, err
}

// Close closes the file. The last process to do so folds the log into it.
func (db *DB) Close() error {
	err := db.Reader.Close()
	if db.writer == nil {
		return err
	}
	if db.schema.SharedReadOnly {
		err = errors.Join(err, db.keepLog())
	}
	return errors.Join(err, db.writer.Close())
}

// Fail wraps an error with the step that failed, the file, and what to do about
// it. It returns nil for nil.
func (db *DB) Fail(step string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s the %s %s: %w", step, db.schema.Name, db.path, db.explain(err))
}

func (db *DB) explain(err error) error {
	switch {
	case hasCode(err, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
		return fmt.Errorf("%w; it is corrupt or is no %s: move it away to start a new one, or name another file", err, db.schema.Name)
	case hasCode(err, sqlite3.SQLITE_BUSY):
		return fmt.Errorf("%w; another process has kept it locked for %v", err, lockTimeout)
	case hasCode(err, sqlite3.SQLITE_CANTOPEN) && db.whyReadOnly != nil:
		return fmt.Errorf("%w; may this user read it, and the -wal and -shm files beside it?", err)
	case hasCode(err, sqlite3.SQLITE_IOERR):
		return fmt.Errorf("%w; is the disk full?", err)
	}
	return err
}

// exec runs statements that cannot be in a transaction.
func (db *DB) exec(ctx context.Context, statements string, args ...any) error {
	return retry(ctx, func() error {
		_, err := db.writer.ExecContext(ctx, statements, args...)
		return err
	})
}

// retry repeats try for as long as another connection's lock is in its way.
func retry(ctx context.Context, try func() error) error {
	deadline := time.Now().Add(lockTimeout)
	for {
		err := try()
		if !hasCode(err, sqlite3.SQLITE_BUSY) || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Millisecond):
		}
	}
}

// hasCode reports whether err is from SQLite, with one of these primary codes.
func hasCode(err error, codes ...int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(codes, failure.Code()&0xff)
}
