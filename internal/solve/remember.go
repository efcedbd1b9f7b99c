package solve

import (
	"context"
	"errors"
	"sync"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
)

// cheapPositions bounds a brief search. So many take about 25 µs on a board the
// size of the game's, and a cluster spends about 30 µs to remember a board. It
// is a count and not a time, so that a board's source is the same in every run.
const cheapPositions = 512

// Remember says which boards go through the memo.
type Remember uint8

// The choices.
const (
	RememberAll    Remember = iota
	RememberCostly          // not those that a search settles for less than the memo would cost
)

// ParseRemember reads what [Remember.String] writes.
func ParseRemember(s string) (Remember, error) {
	for _, r := range [...]Remember{RememberAll, RememberCostly} {
		if s == r.String() {
			return r, nil
		}
	}
	return 0, errors.New("want all or costly")
}

func (r Remember) String() string {
	if r == RememberCostly {
		return "costly"
	}
	return "all"
}

// settleIfCheap answers a pending case if a brief search can. The error is ctx's.
func settleIfCheap(ctx context.Context, searcher Searcher, a *corpus.Answer, maxMoves int) error {
	result, _, err := searcher.Search(ctx, a.Board, Limits{MaxMoves: maxMoves, Brief: true})
	if err != nil {
		return ctx.Err()
	}
	a.Settle(result, 0, maxMoves, corpus.FromSearch)
	return nil
}

// sparePool makes the brief searches of callers that have no pool.
var sparePool = sync.OnceValues(func() (*Pool, error) { return NewPool(PoolConfig{}) })

func searchSpare(ctx context.Context, b engine.Board, limits Limits) (engine.Result, Effort, error) {
	pool, err := sparePool()
	if err != nil {
		return engine.Result{}, Effort{}, err
	}
	return pool.Search(ctx, b, limits)
}
