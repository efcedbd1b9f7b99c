package solve

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// route decides which cases need a search, and passes their chunks on in order.
func (r *run) route(ctx context.Context, chunks <-chan *chunk) {
	defer close(r.toSearch)
	defer close(r.toWrite)
	if r.recorder != nil {
		r.routeByMemo(ctx, chunks)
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

// routeByMemo recalls several chunks at once, and gives their misses jobs in
// input order. So sources do not depend on timing: a repeat finds its puzzle in
// the memo, or else still with the recorder.
func (r *run) routeByMemo(ctx context.Context, chunks <-chan *chunk) {
	memo := recaller{lookup: r.recorder.memo.lookup, searcher: r.searcher, limits: r.limits, keyless: r.keyless}
	var routers errgroup.Group
	// The one more keeps the cores busy while a chunk waits for its turn.
	routers.SetLimit(r.jobs + 1)
	last := make(chan struct{}) // closed once the last chunk so far is passed on
	close(last)
	for c := receive(ctx, chunks); c != nil; c = receive(ctx, chunks) {
		before := last
		passed := make(chan struct{})
		last = passed
		r.recorder.expect()
		routers.Go(func() error {
			defer close(passed)
			misses, err := memo.recall(ctx, c.answers)
			<-before
			if err == nil {
				r.recorder.assign(c, misses)
				r.pass(ctx, c)
			}
			return err
		})
	}
	_ = routers.Wait() // a guard never fails, so the error is ctx's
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
