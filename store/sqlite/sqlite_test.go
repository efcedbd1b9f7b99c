package sqlite_test

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/store/sqlite"
	"github.com/fangems/fangems/test/kit/memotest"
)

func open(t testing.TB, path string) *sqlite.Memo {
	t.Helper()
	memo, err := sqlite.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := memo.Close(); err != nil {
			t.Error(err)
		}
	})
	return memo
}

func TestConformance(t *testing.T) {
	memotest.Run(t, func(t *testing.T) store.Memo {
		return open(t, filepath.Join(t.TempDir(), "a new folder", "odd name #1 100%.db"))
	})
}

func TestConformanceWhenLarge(t *testing.T) {
	for name, fullBucket := range map[string]int{"with every row recent": math.MaxInt32, "with constant merges": 4} {
		t.Run(name, func(t *testing.T) {
			memotest.Run(t, func(t *testing.T) store.Memo {
				memo := open(t, filepath.Join(t.TempDir(), "memo.db"))
				memo.Resize(0, fullBucket)
				return memo
			})
		})
	}
}
