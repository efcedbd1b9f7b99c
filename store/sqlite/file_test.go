package sqlite_test

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/memo/memofile"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/store/sqlite"
)

// firstVersion returns a copy of a memo that the first release wrote. That
// file is never written anew: every later release must open it.
func firstVersion(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "memo.db")
	if err := os.WriteFile(path, read(t, "testdata/v1.db"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func entries(t *testing.T, memo store.Memo) (all []store.Entry) {
	t.Helper()
	for entry, err := range memo.All(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, entry)
	}
	return all
}

func tamper(t *testing.T, path, statement string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.ExecContext(t.Context(), statement); err != nil {
		t.Fatal(err)
	}
}

func TestTheFirstVersionStillOpens(t *testing.T) {
	wantFirstEntries(t, open(t, firstVersion(t)))
}

// A lock stands in for permissions, which do not stop root.
func TestTheFirstVersionIsReadWhereItCannotBeMigrated(t *testing.T) {
	path := firstVersion(t)
	synctest.Test(t, func(t *testing.T) {
		holder, err := sql.Open("sqlite", path)
		if err != nil {
			t.Fatal(err)
		}
		defer holder.Close()
		if _, err := holder.ExecContext(t.Context(), "BEGIN IMMEDIATE"); err != nil {
			t.Fatal(err)
		}
		memo := open(t, path)
		wantFirstEntries(t, memo)
		all := entries(t, memo)
		if stats, err := memo.Stats(t.Context()); err != nil || stats.Entries != int64(len(all)) {
			t.Errorf("got %+v, %v, want %d entries", stats, err, len(all))
		}
		if _, err := memo.Save(t.Context(), all); err == nil || !strings.Contains(err.Error(), "locked") {
			t.Errorf("saving gives %v", err)
		}
	})
}

func wantFirstEntries(t *testing.T, memo store.Memo) {
	t.Helper()
	var got bytes.Buffer
	for _, entry := range entries(t, memo) {
		if err := memofile.Write(&got, entry); err != nil {
			t.Fatal(err)
		}
		if results, err := memo.Lookup(t.Context(), []engine.Key{entry.Board.Canonical().Key}); err != nil || results[0] != entry.Result {
			t.Errorf("looking up %v gives %v, %v", entry.Key, results, err)
		}
	}
	if want := read(t, "../../internal/memo/memofile/testdata/v1.jsonl"); !bytes.Equal(got.Bytes(), want) {
		t.Errorf("it holds\n%s\nwant\n%s", &got, want)
	}
}

func TestOpeningAtTheSameMoment(t *testing.T) {
	all := entries(t, open(t, firstVersion(t)))[:8]
	for range 10 {
		path := filepath.Join(t.TempDir(), "new", "memo.db")
		var openers sync.WaitGroup
		for i := range all {
			openers.Go(func() {
				memo, err := sqlite.Open(t.Context(), path)
				if err == nil {
					defer memo.Close()
					_, err = memo.Save(t.Context(), all[i:i+1])
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		openers.Wait()
		if got := len(entries(t, open(t, path))); got != len(all) {
			t.Fatalf("%d entries, want %d", got, len(all))
		}
	}
}

func TestAFileThatIsNotOursIsLeftAlone(t *testing.T) {
	for want, spoil := range map[string]func(path string){
		"version 99, and this program knows only up to 2: upgrade fangems": func(path string) { tamper(t, path, "PRAGMA user_version = 99") },
		"no fangems memo: name another file": func(path string) {
			tamper(t, path, "PRAGMA application_id = 0; PRAGMA user_version = 0; PRAGMA journal_mode = DELETE")
		},
		"move it away to start a new one": func(path string) {
			if err := os.WriteFile(path, bytes.Repeat([]byte("text "), 500), 0o600); err != nil {
				t.Fatal(err)
			}
		},
	} {
		path := firstVersion(t)
		spoil(path)
		before := read(t, path)
		if _, err := sqlite.Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want the path and %q", err, want)
		}
		if !bytes.Equal(read(t, path), before) {
			t.Errorf("the file changed: %s", want)
		}
	}
}

// Each change turns a result into another that decodes.
func TestAChangedResultIsNeverReturned(t *testing.T) {
	for _, change := range []string{"result = x'0200'", "result = (SELECT max(result) FROM memo WHERE outcome = 3)"} {
		path := firstVersion(t)
		tamper(t, path, "UPDATE memo SET "+change+" WHERE key = (SELECT min(key) FROM memo WHERE depth = 2)")
		memo, damaged := open(t, path), 0
		for _, entry := range entries(t, memo) {
			_, err := memo.Lookup(t.Context(), []engine.Key{entry.Key})
			if bare := entry == (store.Entry{Key: entry.Key}); bare != (err != nil) {
				t.Errorf("All yields %+v, and Lookup says %v", entry, err)
			} else if bare {
				damaged++
			}
		}
		if damaged != 1 {
			t.Errorf("%d entries are damaged after %s, want 1", damaged, change)
		}
	}
}
