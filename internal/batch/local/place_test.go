package local

import (
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/files"
)

func TestBatchesLieBesideTheMemoButNotInTheCacheFolder(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the folders of this test are those of Linux")
	}
	home := files.RealPath(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("XDG_DATA_HOME", "")
	check(t, os.Mkdir(home+"/.cache", 0o700))
	check(t, os.Symlink(home+"/.cache", home+"/link"))
	for memo, want := range map[string]string{
		"/.cache/fangems/memo.db": "/.local/share/fangems/memo-batches.db /.cache/fangems/memo-batches.db",
		"/link/fangems/memo.db":   "/.local/share/fangems/memo-batches.db /link/fangems/memo-batches.db",
		"/contest/m.sqlite":       "/contest/m-batches.sqlite ",
	} {
		path, stray, err := PathFor(home + memo)
		if got := strings.ReplaceAll(path+" "+stray, home, ""); err != nil || got != want {
			t.Errorf("%s: got %q, %v, want %q", memo, got, err, want)
		}
	}
}

func (b *Backend) submitOne(t *testing.T) string {
	submitted, err := b.Submit(t.Context(), corpus.NewReader(strings.NewReader("#####\n#1 1#\n#####\n"), corpus.ReadOptions{}), batch.SubmitOptions{})
	check(t, err)
	return submitted.ID
}

// copyCrashed copies an open file of batches as a crash would leave it, with its rows only in its log.
func copyCrashed(t *testing.T, from, to string) {
	for _, ending := range []string{"", "-wal"} {
		content, err := os.ReadFile(from + ending)
		check(t, err)
		check(t, os.WriteFile(to+ending, content, 0o600))
	}
}

func TestStrayBatchesAreMovedWhole(t *testing.T) {
	t.Parallel()
	source := open(t, t.TempDir())
	config := Config{Path: filepath.Join(t.TempDir(), "new", "b.db"), Stray: filepath.Join(t.TempDir(), "b.db"), Logger: slog.New(slog.DiscardHandler)}
	judged := func(a corpus.Answer) string { return a.JudgeLine() }
	var ids []string
	// In the second round the file holds the first batch already, as after a crash half way.
	for range 2 {
		ids = append(ids, source.submitOne(t))
		source.lines(t, ids[len(ids)-1], judged)
		copyCrashed(t, source.config.Path, config.Stray)

		moved, err := Open(t.Context(), config)
		check(t, err)
		for _, id := range ids {
			if got := moved.lines(t, id, judged); got != "L\n" {
				t.Errorf("batch %s has the answers %q", id, got)
			}
		}
		check(t, moved.Close())
		if left, err := filepath.Glob(config.Stray + "*"); err != nil || len(left) > 0 {
			t.Errorf("%v are left, %v", left, err)
		}
	}
}

func TestBatchesAreNotMovedFromUnderAnotherServer(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		other := open(t, dir)
		id := other.submitOne(t)
		config := Config{Path: filepath.Join(dir, "new.db"), Stray: other.config.Path, Logger: slog.New(slog.DiscardHandler)}
		if _, err := Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), "stop any server that uses it") {
			t.Errorf("got %v", err)
		}
		if _, err := open(t, dir).Batch(t.Context(), id); err != nil {
			t.Error(err)
		}
	})
}
