package memotest

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
)

// A subject is a memo under test.
type subject struct {
	*testing.T
	memo store.Memo
}

func (s subject) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s subject) save(wantChanged int, entries ...store.Entry) {
	s.Helper()
	changed, err := s.memo.Save(s.Context(), entries)
	s.must(err)
	if changed != wantChanged {
		s.Fatalf("Save changed %d rows, want %d", changed, wantChanged)
	}
}

func (s subject) wantDeleted(want int) func(int64, error) {
	return func(got int64, err error) {
		s.Helper()
		s.must(err)
		if got != int64(want) {
			s.Fatalf("deleted %d entries, want %d", got, want)
		}
	}
}

func (s subject) all() []store.Entry {
	s.Helper()
	var entries []store.Entry
	for e, err := range s.memo.All(s.Context()) {
		s.must(err)
		e.Saved = e.Saved.UTC()
		entries = append(entries, e)
	}
	return entries
}

func (s subject) wantAll(want ...store.Entry) {
	s.Helper()
	want = slices.SortedFunc(slices.Values(want), func(a, b store.Entry) int { return bytes.Compare(a.Key[:], b.Key[:]) })
	got := s.all()
	if len(got) != len(want) {
		s.Fatalf("All yields %d entries, want %d", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			s.Fatalf("entry %d is\n%+v\nwant\n%+v", i, got[i], want[i])
		}
	}
}

func (s subject) wantResults(want []store.Entry) {
	s.Helper()
	got, err := s.memo.Lookup(s.Context(), keys(want))
	s.must(err)
	if len(got) != len(want) {
		s.Fatalf("Lookup returns %d results for %d keys", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i].Result {
			s.Fatalf("result %d is %+v, want %+v", i, got[i], want[i].Result)
		}
	}
}

// entry pairs the nth of a series of distinct puzzles with a result. The result
// is made up, since a memo trusts its caller.
func entry(n int, result engine.Result) store.Entry {
	row := "#11" + strings.NewReplacer("0", " ", "1", "@").Replace(fmt.Sprintf("%016b", n)) + "1#"
	wall := strings.Repeat("#", len(row))
	board, err := engine.NewBoard(wall, row, wall)
	if err != nil {
		panic(err)
	}
	form := board.Canonical()
	return store.Entry{Key: form.Key, Board: form.Board, Result: result, Engine: 1, Saved: time.Unix(1_700_000_000, 0).UTC()}
}

func many(n int) []store.Entry {
	entries := make([]store.Entry, n)
	for i := range entries {
		entries[i] = entry(i, []engine.Result{solved(1 + i%20), unsolvable(), beyond(1 + i%20)}[i%3])
	}
	return entries
}

func keys(entries []store.Entry) []engine.Key {
	keys := make([]engine.Key, len(entries))
	for i, e := range entries {
		keys[i] = e.Key
	}
	return keys
}

func unsolvable() engine.Result { return engine.Result{Outcome: engine.Unsolvable} }

func beyond(depth int) engine.Result { return engine.Result{Outcome: engine.BeyondLimit, Depth: depth} }

// solved has a different answer in each orientation.
func solved(depth int) engine.Result {
	result := engine.Result{Outcome: engine.Solved, Depth: depth}
	moves := strings.Repeat("DLRUDRLULD", 2+depth/10)
	for o := range result.Moves {
		result.Moves[o] = moves[o:][:depth]
	}
	return result
}
