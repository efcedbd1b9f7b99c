package solve

import (
	"context"
	"sync"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
)

const (
	// rest is how long a memo that failed is left alone.
	rest = 30 * time.Second
	// saveTimeout bounds a save, which outlives the context of its run.
	saveTimeout = 30 * time.Second
)

// A guard keeps a memo's failures from becoming a run's. A memo that cannot be
// written is still read, but one that cannot be read is not written.
type guard struct {
	memo store.Memo
	warn func(error)

	mu                    sync.Mutex
	warned                bool
	readAgain, writeAgain time.Time
}

// lookup returns nil if the memo has nothing to say.
func (g *guard) lookup(ctx context.Context, keys []engine.Key) []engine.Result {
	if len(keys) == 0 || g.resting(&g.readAgain) {
		return nil
	}
	results, err := g.memo.Lookup(ctx, keys)
	if err != nil {
		if ctx.Err() == nil {
			g.fail(err, &g.readAgain, &g.writeAgain)
		}
		return nil
	}
	return results
}

// save goes on after ctx ends, so that an interrupted run keeps its results.
func (g *guard) save(ctx context.Context, entries []store.Entry) bool {
	if g.resting(&g.writeAgain) {
		return false
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	_, err := g.memo.Save(ctx, entries)
	if err != nil {
		g.fail(err, &g.writeAgain)
	}
	return err == nil
}

func (g *guard) resting(until *time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return !until.IsZero() && time.Now().Before(*until)
}

func (g *guard) fail(err error, untils ...*time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, until := range untils {
		*until = time.Now().Add(rest)
	}
	if !g.warned && g.warn != nil {
		g.warn(err)
	}
	g.warned = true
}
