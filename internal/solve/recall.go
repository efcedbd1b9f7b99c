package solve

import (
	"context"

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

// Recall is all that happens to cases before a search: it inspects them, looks
// up those that are still open, and settles what the memo knows. The answers
// come with only their cases filled in, and the misses are left pending.
//
// With [RememberCostly] it first answers the cheap boards by a brief search on
// the calling goroutine, and looks up only the others.
func Recall(ctx context.Context, lookup Lookup, answers []corpus.Answer, limits Limits) ([]Miss, error) {
	return recaller{lookup: lookup, searcher: SearchFunc(searchSpare), limits: limits}.recall(ctx, answers)
}

// A recaller is [Recall] for a caller that has a searcher of its own, or needs no keys.
type recaller struct {
	lookup   Lookup
	searcher Searcher
	limits   Limits
	keyless  bool // only the boards that are looked up get a key
}

func (r recaller) recall(ctx context.Context, answers []corpus.Answer) ([]Miss, error) {
	var open []Miss
	if r.limits.Remember == RememberAll {
		open = make([]Miss, 0, len(answers))
	}
	for i := range answers {
		a := &answers[i]
		inspect(a)
		if a.Status == corpus.Pending && r.limits.Remember == RememberCostly {
			if err := settleIfCheap(ctx, r.searcher, a, r.limits.MaxMoves); err != nil {
				return nil, err
			}
		}
		if a.Status == corpus.Pending {
			form := a.Board.Canonical()
			a.Key = form.Key
			open = append(open, Miss{Index: i, Canonical: form})
		} else if !r.keyless {
			addKey(a)
		}
	}
	if len(open) == 0 {
		return nil, nil
	}
	return r.settleKnown(ctx, answers, open)
}

// settleKnown returns those of the open cases that the memo cannot answer.
func (r recaller) settleKnown(ctx context.Context, answers []corpus.Answer, open []Miss) ([]Miss, error) {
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

// addKey is for an answer that is not looked up.
func addKey(a *corpus.Answer) {
	if a.Status != corpus.Invalid {
		a.Key = a.Board.Canonical().Key
	}
}

// inspect is [corpus.Inspect] without the key.
func inspect(a *corpus.Answer) {
	if a.Invalid != "" || a.Board == (engine.Board{}) {
		*a, _ = corpus.Inspect(a.Case)
		return
	}
	a.Status = corpus.Pending
	a.Source = corpus.FromSearch
	if result, ok := a.Board.Inspect(); ok {
		a.Settle(result, 0, 0, corpus.FromInspection)
	}
}
