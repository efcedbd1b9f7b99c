package local

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
)

// spareMemory is enough for any board at the default move limit.
const spareMemory = 32 << 20

// searches shares one pool, and so one memory budget, between requests and batches.
//
// A request or a batch asks for jobs slots at a time. The pool has two more than
// that, and batches may take only one of them, so a second batch finds a slot
// free. A batch's board can still take the whole budget, and every slot with
// it. So while batches search, a request first tries a small pool of its own.
type searches struct {
	pool, spare *solve.Pool
	batchSlots  *semaphore.Weighted

	asking, inBatches, finished atomic.Int64
}

func newSearches(config solve.PoolConfig, jobs int) (*searches, error) {
	config.Jobs, config.Cores = jobs+2, jobs
	pool, err := solve.NewPool(config)
	if err != nil {
		return nil, err
	}
	config.Memory, config.Cores = min(pool.Config().Memory, spareMemory), 1
	spare, err := solve.NewPool(config)
	if err != nil {
		return nil, err
	}
	return &searches{pool: pool, spare: spare, batchSlots: semaphore.NewWeighted(int64(jobs + 1))}, nil
}

func (s *searches) forRequest(ctx context.Context, b engine.Board, limits solve.Limits) (engine.Result, solve.Effort, error) {
	defer s.count(ctx)()
	if s.inBatches.Load() > 0 {
		result, effort, err := s.spare.Search(ctx, b, limits)
		if !solve.RanOutOfMemory(err) {
			return result, effort, err
		}
	}
	return s.pool.Search(ctx, b, limits)
}

func (s *searches) forBatch(ctx context.Context, b engine.Board, limits solve.Limits) (engine.Result, solve.Effort, error) {
	if err := s.batchSlots.Acquire(ctx, 1); err != nil {
		return engine.Result{}, solve.Effort{}, err
	}
	defer s.batchSlots.Release(1)
	s.inBatches.Add(1)
	defer s.inBatches.Add(-1)
	defer s.count(ctx)()
	return s.pool.Search(ctx, b, limits)
}

// count notes the start of a search, and returns the function that notes its end.
func (s *searches) count(ctx context.Context) (end func()) {
	s.asking.Add(1)
	return func() {
		s.asking.Add(-1)
		if ctx.Err() == nil {
			s.finished.Add(1)
		}
	}
}

func (s *searches) running() int { return min(int(s.asking.Load()), s.pool.Config().Jobs) }
