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
	"github.com/fangems/fangems/internal/db/pgdb"
)

// How often a worker checks that it can use Redis, and that it is the dispatcher's.
const (
	probeInterval, longestProbeInterval     = 500 * time.Millisecond, 4 * time.Second
	compareInterval, longestCompareInterval = 2 * time.Second, 20 * time.Second
)

// A verdict is the result of a check's latest run.
type verdict struct {
	mu  sync.Mutex
	err error
}

func (v *verdict) set(err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.err = err
}

func (v *verdict) get() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.err
}

// watchRedis reports outages of Redis, and makes room in one that is full.
func (w *worker) watchRedis() {
	for {
		err := w.probeRedis(w.taking)
		if w.taking.Err() != nil {
			return
		}
		w.queue.Outages.Note("probe", err)
		w.redisUsable.set(err)
		if errors.Is(err, queue.ErrFull) {
			if err := w.queue.DropNewest(w.taking); err != nil {
				w.log.Debug("could not make room in Redis", "error", err)
			}
		}
		interval := probeInterval // the whole cluster waits on a dispatcher's trouble
		if err == nil && w.metrics.dispatching.Load() == 0 {
			interval = w.crowd.spread(probeInterval, longestProbeInterval)
		}
		outage.Sleep(w.taking, interval)
	}
}

// probeRedis has a deadline of its own, so that a long read_timeout in the URL
// does not keep the lease with a worker that is cut off.
func (w *worker) probeRedis(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, ledger.Lease)
	defer cancel()
	if err := w.queue.Probe(ctx); err != nil {
		return err
	}
	return w.queue.Announce(ctx, w.self.ID.String())
}

// compareRedis says when the worker starts and ceases to wait at another Redis than the dispatcher's.
func (w *worker) compareRedis() {
	for outage.Sleep(w.taking, w.crowd.spread(compareInterval, longestCompareInterval)) {
		err := dispatch.CheckSameRedis(w.taking, w.ledger, w.queue)
		if err != nil && w.redisShared.get() == nil {
			w.log.Warn("no tasks reach this worker", "error", err)
		}
		w.redisShared.set(err)
	}
}

// mayDispatch is false for a worker that would stall the cluster if it had the
// lease. A full Redis is no reason, since it is full for every worker.
func (w *worker) mayDispatch() bool {
	err := w.redisUsable.get()
	return w.taking.Err() == nil && (err == nil || errors.Is(err, queue.ErrFull))
}

// redisTrouble says why the worker gets no tasks, or "" if it does.
func (w *worker) redisTrouble() string {
	for _, err := range []error{w.redisUsable.get(), w.redisShared.get()} {
		if err != nil {
			return storableText(err.Error())
		}
	}
	return ""
}

// unready says why the worker can do no work, or "" if it can. The details are in the log.
func (w *worker) unready(ctx context.Context) string {
	if w.taking.Err() != nil {
		return "stopping"
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	err := w.ledger.CheckWritable(ctx)
	// Only the worker's own writes show a full disk.
	writesFail := w.contact.silence() > longestGap || w.ledger.Outages.IsOut()
	switch {
	case errors.Is(err, pgdb.ErrReadOnly):
		return pgdb.ErrReadOnly.Error()
	case err != nil || writesFail:
		return "Postgres is unavailable"
	case w.queue.Probe(ctx) != nil:
		return "Redis is unavailable"
	case w.redisShared.get() != nil:
		return "the dispatcher uses a different Redis"
	}
	return ""
}
