// Package sqlite keeps the memo in one file, which several processes on a machine may share.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/fangems/fangems/internal/db/sqlitedb"
	"github.com/fangems/fangems/migrations"
	"github.com/fangems/fangems/store"
)

// applicationID spells "FGmo" in the file's header.
const applicationID = 0x46476d6f

// A Memo is a [store.Memo] in a SQLite file.
type Memo struct {
	db                *sqlitedb.DB
	findOne, findMany *sql.Stmt
	preamble          string // of every query
	sizing            sizing
}

var _ store.Memo = (*Memo)(nil)

// DefaultPath is where the fangems command keeps its memo, in the user's cache folder.
func DefaultPath() (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find the user's cache folder: %w", err)
	}
	return filepath.Join(dir, "fangems", "memo.db"), nil
}

// Open opens the memo at path, creating it and its folder if need be, and
// brings its schema up to date. A memo that cannot be written can still be read.
func Open(ctx context.Context, path string) (*Memo, error) {
	schema := sqlitedb.Schema{Name: "memo", ID: applicationID, Migrations: migrations.SQLite(), SharedReadOnly: true, OldestReadable: 1}
	db, err := sqlitedb.Open(ctx, path, schema)
	if err != nil {
		return nil, err
	}
	m := &Memo{db: db, sizing: usualSizing}
	if db.Version() == 1 {
		m.preamble = withoutRecent
	}
	m.findOne, err = m.prepare(ctx, findQuery(1))
	if err == nil {
		m.findMany, err = m.prepare(ctx, findQuery(keysPerQuery))
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return m, nil
}

func (m *Memo) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	statement, err := m.db.Reader.PrepareContext(ctx, m.preamble+query)
	return statement, m.db.Fail("read", err)
}

// Close closes the file.
func (m *Memo) Close() error {
	return m.db.Fail("close", errors.Join(m.findOne.Close(), m.findMany.Close(), m.db.Close()))
}
