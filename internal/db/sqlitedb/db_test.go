package sqlitedb

import (
	"database/sql"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
)

func schema(migrations ...string) Schema {
	files := fstest.MapFS{}
	for i, statements := range migrations {
		files[string(rune('1'+i))+".sql"] = &fstest.MapFile{Data: []byte(statements)}
	}
	return Schema{Name: "ledger", ID: 7, Migrations: files}
}

const (
	create = "CREATE TABLE t (n); INSERT INTO t VALUES (1) -- with no line end"
	double = "UPDATE t SET n = 2 * n;"
)

func open(t *testing.T, path string, migrations ...string) *DB {
	t.Helper()
	db, err := Open(t.Context(), path, schema(migrations...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func wantValue(t *testing.T, db *DB, want int) {
	t.Helper()
	var got int
	if err := db.Reader.QueryRowContext(t.Context(), "SELECT n FROM t").Scan(&got); err != nil || got != want {
		t.Fatalf("got %d, %v, want %d", got, err, want)
	}
}

func TestMigrationsApplyOnceAndAllOrNone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	wantValue(t, open(t, path, create), 1)
	if _, err := Open(t.Context(), path, schema(create, double, "NONSENSE")); err == nil || !strings.Contains(err.Error(), "3.sql") {
		t.Errorf("got %v, want the migration named", err)
	}
	wantValue(t, open(t, path, create), 1)
	wantValue(t, open(t, path, create, double, double), 4)
	wantValue(t, open(t, path, create, double, double), 4)
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	db, failure := open(t, filepath.Join(t.TempDir(), "db"), create), errors.New("changed my mind")
	err := db.Write(t.Context(), func(tx *sql.Tx) error {
		_, err := tx.ExecContext(t.Context(), double)
		return errors.Join(err, failure)
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	wantValue(t, db, 1)
}

func TestAFileThatCannotBeMigratedIsReadIfItsVersionAllows(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	synctest.Test(t, func(t *testing.T) {
		err := open(t, path, create).Write(t.Context(), func(*sql.Tx) error {
			newer := schema(create, double)
			if _, err := Open(t.Context(), path, newer); err == nil || !strings.Contains(err.Error(), "locked") {
				t.Errorf("got %v for a version that is not readable", err)
			}
			newer.OldestReadable = 1
			db, err := Open(t.Context(), path, newer)
			if err != nil {
				return err
			}
			wantValue(t, db, 1)
			if err := db.Write(t.Context(), nil); err == nil || db.Version() != 1 {
				t.Errorf("writing to version %d gives %v", db.Version(), err)
			}
			return db.Close()
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestAHeldLockStopsOnlyWriters(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	synctest.Test(t, func(t *testing.T) {
		err := open(t, path, create).Write(t.Context(), func(*sql.Tx) error {
			other := open(t, path, create)
			wantValue(t, other, 1)
			return other.Fail("write to", other.Write(t.Context(), func(*sql.Tx) error { return nil }))
		})
		if err == nil || !strings.Contains(err.Error(), "another process has kept it locked") {
			t.Errorf("got %v", err)
		}
	})
}
