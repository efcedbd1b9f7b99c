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
func Recall(ctx context.Context, lookup Lookup, answers []corpus.Answer, limits Limits) ([]Miss, error) {
	open := make([]Miss, 0, len(answers))
	keys := make([]engine.Key, 0, len(answers))
	for i := range answers {
		var form engine.Canonical
		answers[i], form = corpus.Inspect(answers[i].Case)
		if answers[i].Status == corpus.Pending {
			open = append(open, Miss{Index: i, Canonical: form})
			keys = append(keys, form.Key)
		}
	}
	if len(open) == 0 {
		return nil, nil
	}
	known, err := lookup(ctx, keys)
	if err != nil || known == nil {
		return open, err
	}
	misses := open[:0]
	for i, c := range open {
		if !answers[c.Index].Settle(known[i], c.Orientation, limits.MaxMoves, corpus.FromMemo) {
			misses = append(misses, c)
		}
	}
	return misses, nil
}
