package sqlite_test

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/test/kit/boardtest"
)

// randomEntries have made-up keys, since a memo trusts its caller.
func randomEntries(rng *rand.Rand, n int) []store.Entry {
	entries := make([]store.Entry, n)
	board := boardtest.Level(rng)
	for i := range entries {
		entries[i] = store.Entry{Board: board, Result: engine.Result{Outcome: engine.Unsolvable}, Engine: 1, Saved: time.Unix(1e9, 0).UTC()}
		binary.BigEndian.PutUint64(entries[i].Key[:], rng.Uint64())
	}
	return entries
}

func byKey(a, b store.Entry) int { return bytes.Compare(a.Key[:], b.Key[:]) }

func save(t *testing.T, memo store.Memo, entries []store.Entry) {
	t.Helper()
	if _, err := memo.Save(t.Context(), entries); err != nil {
		t.Fatal(err)
	}
}

func recentRows(t *testing.T, path string) (n int) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if err := db.QueryRowContext(t.Context(), "SELECT count(*) FROM recent").Scan(&n); err != nil {
		t.Fatal(err)
	}
	return n
}

// wantModel compares each way of reading a memo with a map.
func wantModel(t *testing.T, memo store.Memo, model map[engine.Key]store.Entry, keys []engine.Key) {
	t.Helper()
	if got, want := entries(t, memo), slices.SortedFunc(maps.Values(model), byKey); !slices.Equal(got, want) {
		t.Fatalf("All yields\n%v\nwant\n%v", got, want)
	}
	results, err := memo.Lookup(t.Context(), keys)
	if err != nil {
		t.Fatal(err)
	}
	var unsolvable int64
	for i, key := range keys {
		if results[i] != model[key].Result {
			t.Fatalf("%v has %v, want %v", key, results[i], model[key].Result)
		}
		if results[i].Outcome == engine.Unsolvable {
			unsolvable++
		}
	}
	if stats, err := memo.Stats(t.Context()); err != nil || stats.Entries != int64(len(model)) || stats.Unsolvable != unsolvable {
		t.Fatalf("got %+v, %v, want %d entries and %d unsolvable", stats, err, len(model), unsolvable)
	}
}

// The saves go now to one table and now to the other.
func TestAKeyInBothTablesIsOneEntry(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	memo := open(t, filepath.Join(t.TempDir(), "memo.db"))
	puzzles := randomEntries(rng, 40)
	puzzles[0].Key[0] = math.MaxUint8 // the last bucket starts merges
	var keys []engine.Key
	for _, p := range puzzles {
		keys = append(keys, p.Key)
	}
	model := map[engine.Key]store.Entry{}
	for step := range 400 {
		memo.Resize([]int64{0, math.MaxInt64}[rng.IntN(2)], []int{1, 1000, 1000}[rng.IntN(3)])
		var offered []store.Entry
		improved := 0
		for _, i := range rng.Perm(len(puzzles))[:8] {
			e := puzzles[i]
			if rng.IntN(10) > 0 {
				e.Result = engine.Result{Outcome: engine.BeyondLimit, Depth: 1 + rng.IntN(30)}
			}
			e.Engine = 1 + e.Result.Depth%2
			if e.Result.Improves(model[e.Key].Result) {
				model[e.Key] = e
				improved++
			}
			offered = append(offered, e)
		}
		changed, err := memo.Save(t.Context(), offered)
		if err != nil || changed != improved {
			t.Fatalf("step %d changed %d rows, want %d: %v", step, changed, improved, err)
		}
		wantModel(t, memo, model, keys)

		before := len(model)
		var deleted int64
		switch step % 20 {
		case 9:
			deleted, err = memo.Delete(t.Context(), keys[:20])
			maps.DeleteFunc(model, func(key engine.Key, _ store.Entry) bool { return slices.Contains(keys[:20], key) })
		case 19:
			deleted, err = memo.Purge(t.Context(), store.Filter{Engine: 1})
			maps.DeleteFunc(model, func(_ engine.Key, e store.Entry) bool { return e.Engine == 1 })
		default:
			continue
		}
		if err != nil || deleted != int64(before-len(model)) {
			t.Fatalf("step %d deleted %d entries, want %d: %v", step, deleted, before-len(model), err)
		}
		wantModel(t, memo, model, keys)
	}
}

func TestAMergeIsSpreadOverSavesAndProcesses(t *testing.T) {
	const fullBucket, group = 40, 200
	rng := rand.New(rand.NewPCG(2, 2))
	path := filepath.Join(t.TempDir(), "memo.db")
	memos := []store.Memo{}
	for range 2 {
		memo := open(t, path)
		memo.Resize(0, fullBucket)
		memos = append(memos, memo)
	}
	all := randomEntries(rng, 100*group)
	var sizes []int
	for i := range 100 {
		save(t, memos[i%2], all[i*group:][:group])
		sizes = append(sizes, recentRows(t, path))
		if i > 0 && sizes[i-1]-sizes[i] > 8*group {
			t.Errorf("save %d took recent from %d rows to %d", i, sizes[i-1], sizes[i])
		}
	}
	most := slices.Max(sizes)
	if most < 256*fullBucket/2 || most > 256*fullBucket*3/2 || slices.Min(sizes[30:]) > most/4 {
		t.Errorf("recent held %v rows", sizes)
	}
	if !slices.Equal(entries(t, memos[0]), slices.SortedFunc(slices.Values(all), byKey)) {
		t.Error("the entries changed")
	}
}

func TestAnExportGoesStraightToTheMainTableAndNewRowsDoNotRewriteIt(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	path := filepath.Join(t.TempDir(), "memo.db")
	memo := open(t, path)
	memo.Resize(0, 100)
	for group := range slices.Chunk(slices.SortedFunc(slices.Values(randomEntries(rng, 30_000)), byKey), 1000) {
		save(t, memo, group)
	}
	if n := recentRows(t, path); n > 0 {
		t.Errorf("%d rows of the export wait in recent", n)
	}

	tamper(t, path, "PRAGMA wal_checkpoint(TRUNCATE)")
	save(t, memo, randomEntries(rng, 1000))
	if written, whole := size(t, path+"-wal"), size(t, path); written == 0 || written > whole/10 {
		t.Errorf("a thirtieth more rows wrote %d bytes for a file of %d", written, whole)
	}
}

func size(t *testing.T, path string) int64 {
	t.Helper()
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	return info.Size()
}

func TestDamageInARecentRowShowsBeforeAndAfterItsMerge(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memo.db")
	memo := open(t, path)
	two := randomEntries(rand.New(rand.NewPCG(4, 4)), 2)
	two[0].Key[0] = 0
	two[1].Key[0] = math.MaxUint8
	memo.Resize(0, 1)
	save(t, memo, two[:1])
	tamper(t, path, "UPDATE recent SET result = x'0105'")
	for _, recent := range []int{1, 0} {
		_, err := memo.Lookup(t.Context(), []engine.Key{two[0].Key})
		if got := entries(t, memo)[0]; err == nil || got != (store.Entry{Key: two[0].Key}) || recentRows(t, path) != recent {
			t.Errorf("with %d recent rows, All yields %+v and Lookup says %v", recent, got, err)
		}
		save(t, memo, two[1:])
	}
}
