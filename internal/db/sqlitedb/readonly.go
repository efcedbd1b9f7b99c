package sqlitedb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// A spoilt query is run again after a pause, for about a second in all.
const (
	readAttempts = 200
	readPause    = 5 * time.Millisecond
)

var errChanging = errors.New("another process keeps changing it, and this one may only read it: try again")

// A readOnlyFile connects to a file that this process cannot write, though its
// owner may at any time.
//
// SQLite's locks need the side files, which only a writer may make. While there
// is a log, connections share those. With none, the file is complete and they
// read it as "immutable", without locks, so a query counts only if the file has
// not changed by its end.
type readOnlyFile struct {
	path string
	why  error // it cannot be written

	queries sync.RWMutex // read-locked by each query, and locked to replace the connections
	view    atomic.Pointer[view]
}

// A view is the state of the file that the connections were made for.
type view struct {
	file   fs.FileInfo
	hasLog bool
}

func (db *DB) openReadOnly(ctx context.Context, why error) error {
	db.writer = nil
	db.readOnly = &readOnlyFile{path: db.path, why: why}
	if err := db.readOnly.look(); err != nil {
		return err
	}
	db.Reader = sql.OpenDB(db.readOnly)
	db.Reader.SetMaxOpenConns(readers())
	db.Reader.SetMaxIdleConns(readers())
	pending, err := Read(ctx, db, func() ([]migration, error) { return db.pending(ctx, db.Reader) })
	readable := db.schema.OldestReadable > 0 && db.version >= db.schema.OldestReadable
	if err == nil && len(pending) > 0 && !readable {
		err = why
	}
	if err != nil {
		_ = db.Close() // err is the cause
	}
	return err
}

// Read returns the result of a query on db.Reader. If the file is read-only, it
// repeats a query that another process's writing may have spoilt. Calls must not nest.
func Read[T any](ctx context.Context, db *DB, query func() (T, error)) (T, error) {
	f := db.readOnly
	if f == nil {
		return query()
	}
	var none T
	for attempt := 1; ; attempt++ {
		f.queries.RLock()
		seen := f.view.Load()
		value, err := query()
		f.queries.RUnlock()
		switch {
		case !f.spoilt(seen, err):
			return value, err
		case attempt == readAttempts && seen.hasLog:
			return none, err
		case attempt == readAttempts:
			return none, errChanging
		}
		select {
		case <-ctx.Done():
			return none, ctx.Err()
		case <-time.After(readPause):
		}
		if err := f.reconnect(db.Reader, seen); err != nil {
			return none, err
		}
	}
}

// spoilt reports whether a writer may have got in the way of a query that ended with err.
func (f *readOnlyFile) spoilt(seen *view, err error) bool {
	if seen.hasLog {
		// The writer is setting the side files up, or has removed them.
		return hasCode(err, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PROTOCOL)
	}
	now, err := os.Stat(f.path)
	return err != nil || now.Size() != seen.file.Size() || !now.ModTime().Equal(seen.file.ModTime())
}

// reconnect drops the connections of a view, unless another query has done so.
func (f *readOnlyFile) reconnect(pool *sql.DB, stale *view) error {
	f.queries.Lock()
	defer f.queries.Unlock()
	if f.view.Load() != stale {
		return nil
	}
	pool.SetMaxIdleConns(0) // closes them all, since none is in use
	pool.SetMaxIdleConns(readers())
	return f.look()
}

// look notes the file before the log, so that a writer who comes in between shows as a change.
func (f *readOnlyFile) look() error {
	file, err := os.Stat(f.path)
	if err != nil {
		return err
	}
	log, err := os.Stat(f.path + "-wal")
	f.view.Store(&view{file: file, hasLog: err == nil && log.Size() > 0})
	return nil
}

// Connect implements [driver.Connector].
func (f *readOnlyFile) Connect(context.Context) (driver.Conn, error) {
	query := url.Values{"mode": {"ro"}, "_pragma": readerPragmas()}
	if !f.view.Load().hasLog {
		query.Set("immutable", "1")
	}
	return f.Driver().Open(fileURI(f.path, query))
}

// Driver implements [driver.Connector].
func (*readOnlyFile) Driver() driver.Driver { return &sqlite.Driver{} }
