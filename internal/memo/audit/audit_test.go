package audit_test

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/memo/audit"
	"github.com/fangems/fangems/internal/memo/memofile"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/store"
	"github.com/fangems/fangems/store/sqlite"
	"github.com/fangems/fangems/test/kit/boardtest"
)

type fixture struct {
	*testing.T
	audit.Auditor
	faults []audit.Fault
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{T: t}
	memo, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "memo.db"))
	f.must(err)
	t.Cleanup(func() { memo.Close() })
	f.Pool, err = solve.NewPool(solve.PoolConfig{})
	f.must(err)
	f.Memo, f.Progress, f.Report = memo, func() {}, func(fault audit.Fault) { f.faults = append(f.faults, fault) }
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) search(board engine.Board, limit int) store.Entry {
	f.Helper()
	form := board.Canonical()
	result, _, err := f.Pool.Search(f.Context(), form.Board, solve.Limits{MaxMoves: limit})
	f.must(err)
	return store.Entry{Key: form.Key, Board: form.Board, Result: result, Engine: engine.Version}
}

func (f *fixture) offer(trust bool, want audit.Imported, entries ...store.Entry) {
	f.Helper()
	var text bytes.Buffer
	for _, entry := range entries {
		f.must(memofile.Write(&text, entry))
	}
	got, err := f.Import(f.Context(), memofile.NewReader(&text), trust)
	if f.must(err); got != want {
		f.Fatalf("imported %+v, want %+v; faults: %v", got, want, f.faults)
	}
}

func (f *fixture) verify(plan audit.Plan, want audit.Verified) {
	f.Helper()
	got, err := f.Verify(f.Context(), plan)
	if f.must(err); got != want {
		f.Fatalf("verified %+v, want %+v; faults: %v", got, want, f.faults)
	}
}

func (f *fixture) wantKnown(key engine.Key, want engine.Result) {
	f.Helper()
	got, err := f.Memo.Lookup(f.Context(), []engine.Key{key})
	if f.must(err); got[0] != want {
		f.Fatalf("the memo has %+v, want %+v", got[0], want)
	}
}

// sample takes four moves, in more than one way.
func sample() engine.Board { return boardtest.Must("######", "#1 #2#", "#2  1#", "######") }

// A lie is a change to a true entry.
type lie struct {
	cause   string
	replays bool
	tell    func(*store.Entry)
}

func lies() map[string]lie {
	return map[string]lie{
		"another key": {"does not belong", false, func(e *store.Entry) { e.Key[0]++ }},
		"turned":      {"canonical form", false, func(e *store.Entry) { e.Board = e.Board.Orient(4) }},
		"no solution": {"do not clear", false, func(e *store.Entry) { e.Result.Moves[5] = "DDDD" }},
		"unsolvable":  {"says unsolvable, but the board is solved at length 4", true, func(e *store.Entry) { e.Result = engine.Result{Outcome: engine.Unsolvable} }},
		"too deep":    {"not solved up to length 4", true, func(e *store.Entry) { e.Result = engine.Result{Outcome: engine.BeyondLimit, Depth: 4} }},
		"too long": {"says solved at length 5", true, func(e *store.Entry) {
			for o := range e.Result.Moves {
				e.Result.Moves[o] += "D"
			}
			e.Result.Depth++
		}},
		"not the first": {"alphabetically first", true, func(e *store.Entry) {
			for n := range 256 { // the last that clears the board stays
				moves := string([]byte{"DLRU"[n>>6], "DLRU"[n>>4&3], "DLRU"[n>>2&3], "DLRU"[n&3]})
				if after, _ := e.Board.Orient(6).Play(moves); after.Gems() == 0 {
					e.Result.Moves[6] = moves
				}
			}
		}},
	}
}

func TestImportRefusesLiesAndVerifyRepairsThem(t *testing.T) {
	for name, lie := range lies() {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			truth, other := f.search(sample(), 0), f.search(boardtest.Must("#####", "#1#1#", "#####"), 0)
			told := truth
			lie.tell(&told)

			f.offer(false, audit.Imported{Saved: 1, Refused: 1}, other, told)
			if fault := f.faults[0]; fault.Line != 2 || !strings.Contains(fault.Cause.Error(), lie.cause) {
				t.Errorf("got %+v, want line 2 and %q", fault, lie.cause)
			}
			f.wantKnown(told.Key, engine.Result{})

			found, repaired := audit.Verified{Entries: 2, Searched: 1, Wrong: 1}, engine.Result{}
			if lie.replays {
				f.offer(true, audit.Imported{Saved: 1}, told)
				f.verify(audit.Plan{Total: 2}, audit.Verified{Entries: 2})
				found.Searched, repaired = 2, truth.Result
			} else {
				f.offer(true, audit.Imported{Refused: 1}, told)
				_, err := f.Memo.Save(t.Context(), []store.Entry{told})
				f.must(err)
			}
			f.verify(audit.Plan{Sample: 2, Total: 2}, found)
			f.wantKnown(told.Key, told.Result)
			f.verify(audit.Plan{Sample: 2, Total: 2, Repair: true}, found)
			f.wantKnown(told.Key, repaired)
			f.wantKnown(other.Key, other.Result)
		})
	}
}

func TestImportNeverReplacesKnowledgeWithLess(t *testing.T) {
	for _, trust := range []bool{false, true} {
		f := newFixture(t)
		at := func(depth int) store.Entry {
			e := f.search(sample(), 0)
			e.Result = engine.Result{Outcome: engine.BeyondLimit, Depth: depth}
			return e
		}
		solved := f.search(sample(), 0)
		f.offer(trust, audit.Imported{Saved: 1, Known: 1}, at(2), at(1))
		f.offer(trust, audit.Imported{Known: 2}, at(1), at(2))
		f.wantKnown(solved.Key, at(2).Result)
		f.offer(trust, audit.Imported{Saved: 1, Known: 1}, at(3), solved)
		f.offer(trust, audit.Imported{Known: 2, Refused: 1}, at(3), solved, at(9))
		f.wantKnown(solved.Key, solved.Result)
	}
}

func TestWhatCannotBeProvedIsNeitherTakenNorRemoved(t *testing.T) {
	f := newFixture(t)
	hard := f.search(boardtest.Boards(boardtest.Dense, 1, 1)[0], 1)
	hard.Result, f.Timeout = engine.Result{Outcome: engine.Unsolvable}, time.Microsecond
	f.offer(false, audit.Imported{Refused: 1}, hard)
	if !errors.Is(f.faults[0].Cause, audit.ErrUnproved) {
		t.Errorf("got %v", f.faults)
	}
	f.offer(true, audit.Imported{Saved: 1}, hard)
	f.verify(audit.Plan{Sample: 1, Total: 1, Repair: true}, audit.Verified{Entries: 1, Unproved: 1})
	f.wantKnown(hard.Key, hard.Result)
}

func TestManyEntriesAndAnExactSample(t *testing.T) {
	f := newFixture(t)
	var entries []store.Entry
	distinct := map[engine.Key]bool{}
	for _, board := range boardtest.Boards(boardtest.Level, 4500, 1) {
		entry := f.search(board, 2)
		entries, distinct[entry.Key] = append(entries, entry), true
	}
	n := int64(len(distinct))
	f.offer(false, audit.Imported{Saved: n, Known: int64(len(entries)) - n}, entries...)
	f.verify(audit.Plan{Sample: 100, Total: n}, audit.Verified{Entries: n, Searched: 100})
}
