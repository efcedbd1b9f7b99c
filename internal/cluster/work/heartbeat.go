package work

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/fangems/fangems/internal/cluster/dispatch"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/outage"
	"github.com/fangems/fangems/internal/cluster/queue"
)

const (
	// longestGap between two beats still counts as unbroken contact.
	longestGap = 3 * ledger.BeatInterval
	// probeInterval is how often a worker checks that it can use Redis.
	probeInterval = 500 * time.Millisecond
)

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
		c.first = now
		resumed = !c.last.IsZero()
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
		refundDue       bool   // the worker was silent, and may have been taken for dead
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
			reply, err = w.beat(ctx)
			if err != nil {
				return err
			}
			resumed := w.contact.renew()
			if resumed || refundDue {
				err = w.ledger.RefundAttempts(ctx, w.self.ID)
				refundDue = err != nil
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
	self.Searching = int(w.metrics.searching.Load())
	self.Searched = w.metrics.searched.Load()
	mayDispatch := w.taking.Err() == nil && !w.redisLost.Load()
	return w.ledger.Beat(ctx, self, running, mayDispatch)
}

// watchRedis reports outages of Redis, and makes room in one that is full. A
// worker that cannot use Redis gives up the lease, or it would stall the cluster.
func (w *worker) watchRedis() {
	for outage.Sleep(w.taking, probeInterval) {
		err := w.queue.Probe(w.taking)
		if w.taking.Err() != nil {
			return
		}
		w.queue.Outages.Note("probe", err)
		full := errors.Is(err, queue.ErrFull)
		w.redisLost.Store(err != nil && !full)
		if !full {
			continue
		}
		if err := w.queue.DropNewest(w.taking); err != nil {
			w.log.Debug("could not make room in Redis", "error", err)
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
		err := d.Run(ctx, w.contact.steady)
		w.fail(preferSchemaError(ctx, w.ledger, err))
	})
	return func() {
		cancel()
		running.Wait()
	}
}

// preferSchemaError replaces an error that a migration caused with one that says so.
func preferSchemaError(ctx context.Context, l *ledger.Ledger, err error) error {
	if err != nil {
		if schema := l.Ping(ctx); schema != nil && !ledger.MayPass(schema) {
			return schema
		}
	}
	return err
}
