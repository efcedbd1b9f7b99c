package solve

import (
	"context"
	"runtime"
	"sync"
)

// route decides which cases need a search, and passes their chunks on in order.
func (r *run) route(ctx context.Context, chunks <-chan *chunk) {
	defer close(r.toSearch)
	defer close(r.toWrite)
	if r.recorder != nil {
		memo := &Recaller{lookup: r.recorder.memo.lookup, pool: r.pool, limits: r.limits, keyless: r.keyless}
		var routers sync.WaitGroup
		// The one more keeps the cores busy while a chunk waits for its turn.
		for range min(r.jobs, runtime.GOMAXPROCS(0)) + 1 {
			routers.Go(func() { r.routeByMemo(ctx, memo, chunks) })
		}
		routers.Wait()
		return
	}
	for c := receive(ctx, chunks); c != nil; c = receive(ctx, chunks) {
		// The searchers inspect these themselves, which spreads that over the cores too.
		for i := range c.answers {
			c.queue(i)
		}
		r.pass(ctx, c)
	}
}

// routeByMemo recalls one chunk after another, as the other routers do, and
// gives their misses jobs in input order. So sources do not depend on timing: a
// repeat finds its puzzle in the memo, or else still with the recorder.
func (r *run) routeByMemo(ctx context.Context, memo *Recaller, chunks <-chan *chunk) {
	for c := receive(ctx, chunks); c != nil; c = receive(ctx, chunks) {
		r.recorder.expect(c)
		misses, err := memo.Recall(ctx, c.first, c.answers) // a guarded memo never fails, so the error is ctx's
		if err != nil {
			return
		}
		select {
		case <-c.turn:
		case <-ctx.Done():
			return
		}
		r.recorder.assign(c, misses)
		r.pass(ctx, c)
		close(c.passed)
	}
}

func (r *run) pass(ctx context.Context, c *chunk) {
	send(ctx, r.toWrite, c)
	// Each searcher that could find work in the chunk is offered it.
	for range min(r.jobs, len(c.work)) {
		send(ctx, r.toSearch, c)
	}
}

// receive returns nil after the last chunk, or if ctx ends.
func receive(ctx context.Context, from <-chan *chunk) *chunk {
	select {
	case c := <-from:
		return c
	case <-ctx.Done():
		return nil
	}
}

// send gives up if ctx ends.
func send(ctx context.Context, to chan<- *chunk, c *chunk) {
	select {
	case to <- c:
	case <-ctx.Done():
	}
}
