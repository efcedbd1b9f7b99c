// Package memorow holds what the memo's stores have in common.
package memorow

import (
	"bytes"
	"slices"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
)

// BestByKey picks the entry that knows most about each key. In the order of the
// keys, an insert visits each page of an index once, and two cannot deadlock.
func BestByKey(entries []store.Entry) []*store.Entry {
	sorted := make([]*store.Entry, 0, len(entries))
	for i := range entries {
		if entries[i].Result.Outcome != engine.Unknown {
			sorted = append(sorted, &entries[i])
		}
	}
	slices.SortFunc(sorted, func(a, b *store.Entry) int { return bytes.Compare(a.Key[:], b.Key[:]) })
	best := sorted[:0]
	for _, entry := range sorted {
		if last := len(best) - 1; last < 0 || best[last].Key != entry.Key {
			best = append(best, entry)
		} else if entry.Result.Improves(best[last].Result) {
			best[last] = entry
		}
	}
	return best
}
