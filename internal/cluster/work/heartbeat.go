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

// silence is the time since the last beat.
func (c *contact) silence() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Since(c.last)
}

// heartbeat tells Postgres which tasks the worker holds, stops the searches
// that nobody wants, and dispatches while the worker has the lease.
func (w *worker) heartbeat(ctx context.Context) {
	role := dispatcherRole{worker: w}
	defer role.close()
	refundDue := false // the worker was silent, and may have been taken for dead
	for {
		var reply ledger.Reply
		err := w.ledger.Retry(ctx, "heartbeat", func() (err error) {
			reply, err = w.beat(ctx)
			if err != nil {
				if w.contact.silence() > ledger.Lease {
					role.set(false) // the lease has run out
				}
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
		w.crowd.workers.Store(reply.Workers)
		role.set(reply.Dispatching)
		if reply.Claimable {
			w.offerClaims()
		}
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
	self.Trouble = w.redisTrouble()
	return w.ledger.Beat(ctx, self, running, w.mayDispatch())
}

// A dispatcherRole runs a dispatcher while the worker has the lease.
type dispatcherRole struct {
	*worker
	stop    context.CancelFunc // nil unless it is dispatching
	running sync.WaitGroup
}

// set does not wait for a dispatcher to stop: one that is stuck on Redis would
// hold up the heartbeat, and two at once do no harm.
func (r *dispatcherRole) set(on bool) {
	switch {
	case on && r.stop == nil:
		ctx, cancel := context.WithCancel(r.taking)
		r.stop = cancel
		r.running.Go(func() { r.dispatch(ctx) })
		r.metrics.dispatching.Store(1)
		r.log.Info("dispatching")
	case !on && r.stop != nil:
		r.stop()
		r.stop = nil
		r.metrics.dispatching.Store(0)
		r.log.Info("gave up the lease")
	}
}

func (r *dispatcherRole) close() {
	r.set(false)
	r.running.Wait()
}

func (w *worker) dispatch(ctx context.Context) {
	d := dispatch.New(w.ledger, w.queue, w.log)
	d.Counts = &w.metrics.dispatched
	err := d.Run(ctx, w.contact.steady)
	w.fail(preferSchemaError(ctx, w.ledger, err))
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
