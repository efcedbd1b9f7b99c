// Package memotest holds every [store.Memo] to the one contract.
package memotest

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
)

// Run runs the conformance suite. Each call of open returns a new, empty memo,
// and arranges to close it.
func Run(t *testing.T, open func(*testing.T) store.Memo) {
	t.Helper()
	for name, test := range map[string]func(subject){
		"Empty":                empty,
		"RoundTrip":            roundTrip,
		"KnowledgeOnlyGrows":   knowledgeOnlyGrows,
		"RepeatedKeys":         repeatedKeys,
		"AllOrNone":            allOrNone,
		"ZeroTimeIsNow":        zeroTimeIsNow,
		"Bulk":                 bulk,
		"WalkMayCallTheMemo":   walkMayCallTheMemo,
		"Stats":                stats,
		"Purge":                purge,
		"Delete":               deleteKeys,
		"ConcurrentWriters":    concurrentWriters,
		"EndedContextIsAFault": endedContext,
	} {
		t.Run(name, func(t *testing.T) { test(subject{t, open(t)}) })
	}
}

func empty(s subject) {
	s.wantAll()
	s.wantResults(nil)
	s.wantResults([]store.Entry{entry(1, engine.Result{})})
	s.save(0)
	s.save(0, entry(1, engine.Result{}))
	s.wantAll()
}

func roundTrip(s subject) {
	entries := []store.Entry{entry(0, solved(0)), entry(1, solved(7)), entry(2, solved(300)), entry(3, unsolvable()), entry(4, beyond(1<<31-1))}
	s.save(len(entries), entries...)
	s.wantAll(entries...)
	s.wantResults([]store.Entry{entries[3], entry(9, engine.Result{}), entries[1], entries[3], entries[0], entries[2], entries[4]})
}

func knowledgeOnlyGrows(s subject) {
	results := []engine.Result{{}, beyond(3), beyond(9), solved(3), solved(5), solved(12), unsolvable()}
	var want []store.Entry
	for _, old := range results[1:] {
		for _, next := range results {
			kept, offered := entry(len(want), old), entry(len(want), next)
			offered.Engine, offered.Saved = 7, offered.Saved.Add(time.Hour)
			s.save(1, kept)
			if next.Improves(old) {
				s.save(1, offered)
				kept = offered
			} else {
				s.save(0, offered)
			}
			want = append(want, kept)
		}
	}
	s.wantAll(want...)
}

func repeatedKeys(s subject) {
	given := []store.Entry{entry(1, beyond(3)), entry(2, unsolvable()), entry(1, solved(9)), entry(2, beyond(30)), entry(1, beyond(5))}
	before := slices.Clone(given)
	s.save(2, given...)
	s.wantAll(entry(1, solved(9)), entry(2, unsolvable()))
	if !slices.Equal(given, before) {
		s.Error("Save changed its argument")
	}
}

func allOrNone(s subject) {
	entries := many(200)
	entries[100].Result = solved(4)
	entries[100].Result.Moves[5] = "LEFT"
	if _, err := s.memo.Save(s.Context(), entries); err == nil {
		s.Error("Save took a malformed result")
	}
	s.wantAll()
}

func zeroTimeIsNow(s subject) {
	e := entry(1, unsolvable())
	e.Saved = time.Time{}
	before := time.Now()
	s.save(1, e)
	// The entry has whole seconds, perhaps by a server's clock.
	if saved := s.all()[0].Saved; saved.Before(before.Add(-time.Minute)) || saved.After(time.Now().Add(time.Minute)) {
		s.Errorf("the entry was saved at %v, not about %v", saved, before)
	}
}

func bulk(s subject) {
	entries := many(5003)
	s.save(3000, entries[:3000]...)
	s.save(2003, entries...)
	s.wantAll(entries...)
	for i := 0; i < len(entries); i += 7 {
		entries[i] = entry(len(entries)+i, engine.Result{})
	}
	for _, n := range []int{1, 2, 63, 64, 65, len(entries)} {
		s.wantResults(entries[:n])
	}
}

func walkMayCallTheMemo(s subject) {
	s.save(50, many(50)...)
	seen := 0
	for e, err := range s.memo.All(s.Context()) {
		s.must(err)
		s.wantResults([]store.Entry{e})
		s.wantDeleted(1)(s.memo.Delete(s.Context(), []engine.Key{e.Key}))
		seen++
		if seen == 20 {
			break
		}
	}
	if left := len(s.all()); left != 30 {
		s.Errorf("%d entries are left, want 30", left)
	}
}

func stats(s subject) {
	newer := entry(6, solved(1))
	newer.Engine = 2
	s.save(6, entry(1, solved(2)), entry(2, solved(3)), entry(3, unsolvable()), entry(4, unsolvable()), entry(5, beyond(4)), newer)
	got, err := s.memo.Stats(s.Context())
	s.must(err)
	if got.Entries != 6 || got.Solved != 3 || got.Unsolvable != 2 || got.BeyondLimit != 1 || got.Bytes <= 0 ||
		!maps.Equal(got.Engines, map[int]int64{1: 5, 2: 1}) {
		s.Errorf("Stats = %+v", got)
	}
}

func purge(s subject) {
	entries := many(8)
	start := entries[0].Saved
	for i := range entries {
		entries[i].Engine, entries[i].Saved = 1+i%2, start.Add(time.Duration(i)*time.Hour)
	}
	s.save(8, entries...)
	for _, step := range []struct {
		match store.Filter
		left  []int
	}{
		{store.Filter{Engine: 3}, []int{0, 1, 2, 3, 4, 5, 6, 7}},
		{store.Filter{SavedBefore: start.Add(2 * time.Hour)}, []int{2, 3, 4, 5, 6, 7}},
		{store.Filter{SavedBefore: start.Add(6 * time.Hour), Engine: 2}, []int{2, 4, 6, 7}},
		{store.Filter{Engine: 1}, []int{7}},
		{store.Filter{}, nil},
	} {
		s.wantDeleted(len(s.all()) - len(step.left))(s.memo.Purge(s.Context(), step.match))
		var want []store.Entry
		for _, i := range step.left {
			want = append(want, entries[i])
		}
		s.wantAll(want...)
	}
}

func deleteKeys(s subject) {
	s.save(2, entry(1, unsolvable()), entry(2, solved(2)))
	s.wantDeleted(0)(s.memo.Delete(s.Context(), nil))
	s.wantDeleted(1)(s.memo.Delete(s.Context(), keys([]store.Entry{entry(1, solved(0)), entry(3, solved(0)), entry(1, solved(0))})))
	s.save(1, entry(1, beyond(2)))
	s.wantAll(entry(1, beyond(2)), entry(2, solved(2)))
}

// concurrentWriters saves the same keys in different orders, which deadlocks a
// store that locks rows as they come.
func concurrentWriters(s subject) {
	const writers, rounds, boards = 4, 3, 300
	at := func(depth int) []store.Entry {
		entries := many(boards)
		for i := range entries {
			entries[i].Result = beyond(depth)
		}
		return entries
	}
	var group sync.WaitGroup
	for w := range writers {
		group.Go(func() {
			for round := range rounds {
				entries := at(1 + round*writers + w)
				rand.New(rand.NewPCG(1, uint64(w))).Shuffle(boards, func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
				if _, err := s.memo.Save(s.Context(), entries); err != nil {
					s.Error(err)
				}
			}
		})
	}
	group.Wait()
	s.wantAll(at(writers * rounds)...)
}

func endedContext(s subject) {
	entries := many(3)
	s.save(1, entries[0])
	ctx, cancel := context.WithCancel(s.Context())
	cancel()
	errs := map[string]error{}
	_, errs["Lookup"] = s.memo.Lookup(ctx, keys(entries))
	_, errs["Save"] = s.memo.Save(ctx, entries)
	_, errs["Stats"] = s.memo.Stats(ctx)
	_, errs["Purge"] = s.memo.Purge(ctx, store.Filter{})
	_, errs["Delete"] = s.memo.Delete(ctx, keys(entries))
	errs["All"] = nil
	for _, err := range s.memo.All(ctx) {
		errs["All"] = err
	}
	for method, err := range errs {
		if !errors.Is(err, context.Canceled) {
			s.Errorf("%s returned %v, want the context's error", method, err)
		}
	}
	s.wantAll(entries[0])
}
