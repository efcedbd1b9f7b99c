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

// A guardedMemo keeps a memo's failures from becoming a run's. A memo that cannot be
// written is still read, but one that cannot be read is not written.
type guardedMemo struct {
	memo       store.Memo // nil means none
	warn       func(error)
	warnAlways bool // and not only of the first failure

	mu                    sync.Mutex
	warned                bool
	readAgain, writeAgain time.Time
}

// lookup is a [Lookup] that never fails.
func (g *guardedMemo) lookup(ctx context.Context, keys []engine.Key) ([]engine.Result, error) {
	if g.memo == nil || g.resting(&g.readAgain) {
		return nil, nil
	}
	results, err := g.memo.Lookup(ctx, keys)
	if err == nil {
		return results, nil
	}
	if ctx.Err() == nil {
		g.fail(err, &g.readAgain, &g.writeAgain)
	}
	return nil, nil
}

// save reports whether the memo has the jobs' results. It goes on after ctx
// ends, so that an interrupted run keeps them.
func (g *guardedMemo) save(ctx context.Context, jobs []*job) bool {
	if g.memo == nil || g.resting(&g.writeAgain) {
		return false
	}
	entries := make([]store.Entry, len(jobs))
	for i, j := range jobs {
		entries[i] = store.Entry{Key: j.key, Board: j.board, Result: j.result, Engine: engine.Version}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	_, err := g.memo.Save(ctx, entries)
	if err != nil {
		g.fail(err, &g.writeAgain)
	}
	return err == nil
}

func (g *guardedMemo) resting(until *time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return !until.IsZero() && time.Now().Before(*until)
}

func (g *guardedMemo) fail(err error, untils ...*time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, until := range untils {
		*until = time.Now().Add(rest)
	}
	if g.warn != nil && (g.warnAlways || !g.warned) {
		g.warn(err)
	}
	g.warned = true
}
