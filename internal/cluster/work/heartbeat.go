package work

import (
	"context"
	"sync"
	"time"

	"github.com/fangems/fangems/internal/cluster/dispatch"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/outage"
)

// longestGap between two beats still counts as unbroken contact.
const longestGap = 3 * ledger.BeatInterval

// contact tracks the worker's unbroken run of beats.
type contact struct {
	mu          sync.Mutex
	first, last time.Time
}

// renew notes a beat, and reports whether it ends a break.
func (c *contact) renew() (resumed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if now.Sub(c.last) > longestGap {
		c.first, resumed = now, !c.last.IsZero()
	}
	c.last = now
	return resumed
}

func (c *contact) steady() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.last) > longestGap {
		return 0
	}
	return time.Since(c.first)
}

// heartbeat tells Postgres which tasks the worker holds, stops the searches
// that nobody wants, and dispatches while the worker has the lease.
func (w *worker) heartbeat(ctx context.Context) {
	var (
		stopDispatching func() // nil unless it is dispatching
		owed            bool   // a pardon
	)
	setDispatching := func(on bool) {
		if on && stopDispatching == nil {
			stopDispatching = w.dispatch()
		} else if !on && stopDispatching != nil {
			stopDispatching()
			stopDispatching = nil
		}
	}
	defer setDispatching(false)

	for {
		var reply ledger.Reply
		err := w.ledger.Retry(ctx, "heartbeat", func() (err error) {
			if reply, err = w.beat(ctx); err != nil {
				return err
			}
			if owed = w.contact.renew() || owed; owed {
				err = w.ledger.Pardon(ctx, w.self.ID)
				owed = err != nil
			}
			return err
		})
		if err != nil {
			w.fail(unlessStopped(ctx, err))
			return
		}
		w.runs.abort(reply.Gone)
		w.commits.workers.Store(reply.Workers)
		setDispatching(reply.Dispatching)
		if !outage.Sleep(ctx, ledger.BeatInterval) {
			return
		}
	}
}

func (w *worker) beat(ctx context.Context) (ledger.Reply, error) {
	// A task passes from a run to the committer, so read them in that order.
	self := w.self
	held, running := w.runs.tasks()
	self.Held = w.commits.appendTasks(held)
	self.Searching, self.Searched = int(w.metrics.searching.Load()), w.metrics.searched.Load()
	return w.ledger.Beat(ctx, self, running, w.taking.Err() == nil && !w.redisLost.Load())
}

// watchRedis keeps a worker that has lost its own link to Redis from holding the lease, and so the whole cluster.
func (w *worker) watchRedis() {
	for outage.Sleep(w.taking, ledger.BeatInterval) {
		if err := w.queue.Ping(w.taking); w.taking.Err() == nil {
			w.queue.Outages.Note("ping", err)
			w.redisLost.Store(err != nil)
		}
	}
}

// dispatch starts a dispatcher, which ends at the latest when the worker takes no more tasks.
func (w *worker) dispatch() (stop func()) {
	ctx, cancel := context.WithCancel(w.taking)
	var running sync.WaitGroup
	running.Go(func() {
		w.log.Info("dispatching")
		w.metrics.dispatching.Store(1)
		defer w.metrics.dispatching.Store(0)
		d := dispatch.New(w.ledger, w.queue, w.log)
		d.Counts = &w.metrics.dispatched
		w.fail(explain(ctx, w.ledger, d.Run(ctx, w.contact.steady)))
	})
	return func() {
		cancel()
		running.Wait()
	}
}

// explain prefers news of a migration to the error that it caused.
func explain(ctx context.Context, l *ledger.Ledger, err error) error {
	if err != nil {
		if schema := l.Ping(ctx); schema != nil && !ledger.MayPass(schema) {
			return schema
		}
	}
	return err
}
