package worker

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/db/pgdb"
	"github.com/fangems/fangems/internal/db/redisdb"
	"github.com/fangems/fangems/internal/outage"
)

const (
	// How often a worker checks that it can use Redis, and that it is the dispatcher's.
	probeInterval, longestProbeInterval = 500 * time.Millisecond, 4 * time.Second
	// markPatience is time enough for a dispatcher to mark a Redis that was emptied, or to lose its lease.
	markPatience = cluster.Lease + 2*beatInterval
)

var errOtherRedis = errors.New("the dispatcher uses a different Redis server or database: give every worker the same one")

// health is what a worker has last seen of the servers.
type health struct {
	mu         sync.Mutex
	beaten     time.Time
	dispatcher cluster.WorkerID
	redis      error     // why tasks cannot go in and come out
	unmarked   time.Time // since when its Redis has lacked the dispatcher's mark; zero while it has it
}

func (h *health) noteBeat(dispatcher cluster.WorkerID) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.beaten = time.Now()
	if dispatcher != h.dispatcher {
		h.unmarked = time.Time{}
	}
	h.dispatcher = dispatcher
}

// silence is the time since the last beat.
func (h *health) silence() time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Since(h.beaten)
}

func (h *health) knownDispatcher() cluster.WorkerID {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.dispatcher
}

// noteProbe reports whether the worker has just found that its Redis is not the dispatcher's.
func (h *health) noteProbe(markMissing bool, err error) (strayed bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case !markMissing:
		h.unmarked = time.Time{}
	case h.unmarked.IsZero():
		h.unmarked = time.Now()
	case time.Since(h.unmarked) > markPatience:
		err = errOtherRedis
		strayed = !errors.Is(h.redis, errOtherRedis)
	}
	h.redis = err
	return strayed
}

func (h *health) redisFault() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.redis
}

// mayDispatch is false for a worker that would stall the cluster if it had the
// lease. A full Redis is no reason, since it is full for every worker.
func (h *health) mayDispatch() bool {
	err := h.redisFault()
	return err == nil || errors.Is(err, redisdb.ErrFull) || errors.Is(err, errOtherRedis)
}

// trouble says why the worker gets no tasks, or "" if it does.
func (h *health) trouble() string {
	if err := h.redisFault(); err != nil {
		return storableText(err.Error())
	}
	return ""
}

// watchRedis reports outages of Redis, and makes room in one that is full.
func (w *worker) watchRedis() {
	for {
		markMissing, err := w.probeRedis()
		if w.taking.Err() != nil {
			return
		}
		w.Queue.Outages.Note("probe", err)
		if w.health.noteProbe(markMissing, err) {
			w.Log.Warn("no tasks reach this worker", "error", errOtherRedis)
		}
		if errors.Is(err, redisdb.ErrFull) {
			w.Log.Debug("making room in Redis", "error", w.Queue.Drop())
		}
		interval := probeInterval // the whole cluster waits on a dispatcher's trouble
		if err == nil && w.metrics.dispatching.Load() == 0 {
			interval = w.spread(probeInterval, longestProbeInterval)
		}
		outage.Sleep(w.taking, interval)
	}
}

// probeRedis leaves the worker's mark, and looks for the dispatcher's. It has a
// deadline of its own, so that a long read_timeout in the URL does not keep the
// lease with a worker that is cut off.
func (w *worker) probeRedis() (markMissing bool, err error) {
	ctx, cancel := context.WithTimeout(w.taking, cluster.Lease)
	defer cancel()
	err = w.Queue.Mark(ctx, w.id.String())
	dispatcher := w.health.knownDispatcher()
	if err != nil || dispatcher == 0 || dispatcher == w.id || w.health.silence() > cluster.Lease {
		return false, err
	}
	marked, err := w.Queue.IsMarked(dispatcher.String())
	return !marked && err == nil, err
}

// unready says why the worker can do no work, or "" if it can. The details are in the log.
func (w *worker) unready(ctx context.Context) string {
	if w.taking.Err() != nil {
		return "stopping"
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	err := w.DB.CheckWritable(ctx)
	// Only the worker's own writes show a full disk.
	writesFail := w.health.silence() > 3*beatInterval || w.Outages.IsOut()
	switch {
	case errors.Is(err, pgdb.ErrReadOnly):
		return pgdb.ErrReadOnly.Error()
	case err != nil || writesFail:
		return "Postgres is unavailable"
	case w.Queue.Mark(ctx, w.id.String()) != nil:
		return "Redis is unavailable"
	case errors.Is(w.health.redisFault(), errOtherRedis):
		return "the dispatcher uses a different Redis"
	}
	return ""
}
