package worker

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/outage"
	"github.com/fangems/fangems/internal/solve"
)

// A search that has run for splitSearchAfter looks for idle slots, and then again and again. Only tests change these.
var (
	splitSearchAfter = time.Second
	lookInterval     = 250 * time.Millisecond
)

const longestLookInterval = 5 * time.Second

// A watch stops a search once it would gain by being split.
type watch struct {
	timer  *time.Timer
	cancel context.CancelFunc
	plan   atomic.Pointer[splitPlan]
}

// watchSearch returns the context that the search must use.
func (w *worker) watchSearch(ctx context.Context, board engine.Board, limits solve.Limits) (context.Context, *watch) {
	ctx, cancel := context.WithCancel(ctx)
	watching := &watch{cancel: cancel}
	watching.timer = time.AfterFunc(splitSearchAfter, func() {
		for ctx.Err() == nil {
			if plan := w.planSplit(ctx, board, limits); plan != nil {
				watching.plan.Store(plan)
				cancel()
			}
			outage.Sleep(ctx, w.spread(lookInterval, longestLookInterval))
		}
	})
	return ctx, watching
}

// stop returns nil unless the search was stopped to be split.
func (w *watch) stop() *splitPlan {
	w.timer.Stop()
	w.cancel()
	return w.plan.Load()
}

// planSplit returns nil unless the search is diving, and other workers have slots with nothing to do.
func (w *worker) planSplit(ctx context.Context, board engine.Board, limits solve.Limits) *splitPlan {
	progress, _ := w.pool.Progress(board)
	if progress.DivingTo <= progress.RuledOut {
		return nil
	}
	var (
		now  time.Time
		idle bool
	)
	plan := &splitPlan{RuledOut: progress.RuledOut, Reach: progress.DivingTo, Expected: progress.Time}
	err := w.DB.Scan(ctx, `
		SELECT now(), coalesce(sum(slots), 0),
			coalesce(sum(slots) FILTER (WHERE id <> $1), 0) > (SELECT count(*) FROM tasks WHERE runner <> $1 OR state IN ('offered', 'returned'))
		FROM workers WHERE seen_at > now() - $2::interval AND coalesce(trouble, '') = ''`,
		[]any{int64(w.id), cluster.Lease}, &now, &plan.Slots, &idle)
	if err != nil || !idle { // the heartbeat reports an outage
		return nil
	}
	if limits.Timeout > 0 {
		plan.Deadline = now.Add(limits.Timeout - progress.Time)
	}
	return plan
}
