package web

import (
	"context"
	"sync"
	"time"

	"github.com/fangems/fangems/engine"
)

const (
	recentLife = 2 * time.Second // how long a purged entry can still answer
	recentSize = 1 << 14
)

// recentResults stands in front of the memo, where a round trip costs more
// than all the rest of a request. Knowledge only grows, so an old result is
// never wrong. It is emptied whole when it is old or full.
type recentResults struct {
	memo *sharedLookups

	mu      sync.Mutex
	results map[engine.Key]engine.Result
	emptied time.Time
}

// lookup is the memo's Lookup. It asks the memo unless every key has a recent
// result that answers for the move limit.
func (c *recentResults) lookup(ctx context.Context, keys []engine.Key, limit int) ([]engine.Result, error) {
	if results, ok := c.recall(keys, limit); ok {
		return results, nil
	}
	results, err := c.memo.lookup(ctx, keys)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, result := range results {
		if result.Outcome != engine.Unknown && len(c.results) < recentSize {
			c.results[keys[i]] = result
		}
	}
	return results, nil
}

func (c *recentResults) recall(keys []engine.Key, limit int) ([]engine.Result, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.emptied) > recentLife || len(c.results) >= recentSize {
		c.results, c.emptied = map[engine.Key]engine.Result{}, time.Now()
	}
	results := make([]engine.Result, len(keys))
	for i, key := range keys {
		results[i] = c.results[key]
		if results[i].Within(limit) == engine.Unknown {
			return nil, false
		}
	}
	return results, true
}
