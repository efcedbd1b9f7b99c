package local

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
)

// searches shares one pool, and so one memory budget, between requests and batches.
//
// A request or a batch asks for jobs slots at a time. The pool has two more
// than that, and batches may take only one of them. So however hard the boards
// of a big batch are, a second batch finds a slot free, and no number of
// batches keeps /solve waiting.
type searches struct {
	pool             *solve.Pool
	slots            int
	asking, finished atomic.Int64
}

func newSearches(config solve.PoolConfig, jobs int) (*searches, error) {
	config.Jobs = jobs + 2
	p, err := solve.NewPool(config)
	if err != nil {
		return nil, err
	}
	return &searches{pool: p, slots: config.Jobs}, nil
}

func (s *searches) Search(ctx context.Context, b engine.Board, limits solve.Limits) (engine.Result, solve.Effort, error) {
	s.asking.Add(1)
	defer s.asking.Add(-1)
	result, effort, err := s.pool.Search(ctx, b, limits)
	if ctx.Err() == nil {
		s.finished.Add(1)
	}
	return result, effort, err
}

func (s *searches) running() int { return min(int(s.asking.Load()), s.slots) }

func (s *searches) forBatches() solve.Searcher {
	share := semaphore.NewWeighted(int64(s.slots - 1))
	return solve.SearchFunc(func(ctx context.Context, b engine.Board, limits solve.Limits) (engine.Result, solve.Effort, error) {
		if err := share.Acquire(ctx, 1); err != nil {
			return engine.Result{}, solve.Effort{}, err
		}
		defer share.Release(1)
		return s.Search(ctx, b, limits)
	})
}
