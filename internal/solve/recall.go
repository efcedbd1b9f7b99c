package solve

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

// A Lookup is a memo's Lookup, except that it may return nil when it knows nothing.
type Lookup func(ctx context.Context, keys []engine.Key) ([]engine.Result, error)

// A Miss is a case that needs a search.
type Miss struct {
	Index int // among the answers
	engine.Canonical
}

// A Recaller does all that happens to the cases of one run before their
// searches. It is safe for concurrent use.
type Recaller struct {
	lookup    Lookup
	limits    Limits
	pool      *Pool // for brief searches
	keyless   bool  // only the boards that are looked up get a key
	cheapness atomic.Int32
}

// sparePool makes the brief searches of callers that have no pool.
var sparePool = sync.OnceValue(func() *Pool {
	p, _ := NewPool(PoolConfig{}) // the defaults are always in range
	return p
})

// NewRecaller is for a caller that leaves the searches to others.
func NewRecaller(lookup Lookup, limits Limits) *Recaller {
	return &Recaller{lookup: lookup, limits: limits, pool: sparePool()}
}

// Recall inspects some cases, of which the first has this position in the run.
// It answers those that are not worth remembering by a brief search, looks up
// the rest, and settles what the memo knows. The answers come with only their
// cases filled in, and the misses are left pending.
func (r *Recaller) Recall(ctx context.Context, first int64, answers []corpus.Answer) ([]Miss, error) {
	pending, err := r.settleCheap(ctx, first, answers)
	if err != nil {
		return nil, err
	}
	open := make([]Miss, 0, pending)
	for i := range answers {
		if a := &answers[i]; a.Status == corpus.Pending {
			form := a.Board.Canonical()
			a.Key = form.Key
			open = append(open, Miss{Index: i, Canonical: form})
		} else if !r.keyless {
			AddKey(a)
		}
	}
	if len(open) == 0 {
		return nil, nil
	}
	return r.settleKnown(ctx, answers, open)
}

// settleCheap answers what needs no memo, and counts the rest.
func (r *Recaller) settleCheap(ctx context.Context, first int64, answers []corpus.Answer) (pending int, err error) {
	searcher := lease{pool: r.pool}
	defer searcher.end()
	cheapness := cheapness(r.cheapness.Load())
	for i := range answers {
		a := &answers[i]
		Inspect(a)
		if a.Status == corpus.Pending && cheapness.triesBriefly(r.limits.Remember, first+int64(i)) {
			result, _, err := searcher.Search(ctx, a.Board, Limits{MaxMoves: r.limits.MaxMoves, Brief: true})
			if ctx.Err() != nil {
				return 0, ctx.Err()
			}
			cheapness = cheapness.after(err == nil && a.Settle(result, 0, r.limits.MaxMoves, corpus.FromSearch))
			r.cheapness.Store(int32(cheapness))
		}
		if a.Status == corpus.Pending {
			pending++
		}
	}
	return pending, nil
}

// settleKnown returns those of the open cases that the memo cannot answer.
func (r *Recaller) settleKnown(ctx context.Context, answers []corpus.Answer, open []Miss) ([]Miss, error) {
	keys := make([]engine.Key, len(open))
	for i := range open {
		keys[i] = open[i].Key
	}
	known, err := r.lookup(ctx, keys)
	if err != nil || known == nil {
		return open, err
	}
	misses := open[:0]
	for i, c := range open {
		if !answers[c.Index].Settle(known[i], c.Orientation, r.limits.MaxMoves, corpus.FromMemo) {
			misses = append(misses, c)
		}
	}
	return misses, nil
}
