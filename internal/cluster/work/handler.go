package work

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/outage"
	"github.com/fangems/fangems/internal/cluster/queue"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/store"
)

// A pack checks its time between searches, so during a long one a timer splits it at stuckAfter.
const stuckAfter = ledger.PackSlice + 100*time.Millisecond

// handler is the worker as a [queue.Handler].
type handler struct{ *worker }

func (h handler) TooOld(err error) { h.fail(err) }

// longestPoll is how long an idle worker in a large cluster may take to notice new tasks.
const longestPoll = 500 * time.Millisecond

func (h handler) Empty() {
	h.runs.noteEmptyQueue()
	outage.Sleep(h.taking, h.crowd.spread(queue.PollInterval, longestPoll)-queue.PollInterval)
}

func (h handler) Handle(d queue.Delivery) {
	ctx, cancel := context.WithCancel(h.searching)
	defer cancel()
	r := newRun(d, h.self.ID, h.commits, cancel)
	h.runs.add(r)
	defer h.runs.remove(r)

	switch {
	case d.Err != nil:
		h.reject(ctx, d)
	case d.Task.Caution != wire.Trusted:
		h.runSuspect(ctx, r, d.Task)
	default:
		h.runTrusted(ctx, r, d.Task)
	}
	h.commits.throttle(h.taking)
}

// reject has a task sent again from the copy in Postgres.
func (h handler) reject(ctx context.Context, d queue.Delivery) {
	h.metrics.failures.WithLabelValues(failedToDecode).Inc()
	var ours bool
	err := h.ledger.Retry(ctx, "reject", func() (err error) {
		ours, err = h.ledger.Reject(ctx, d.ID, d.Err.Error())
		return err
	})
	if err != nil && ctx.Err() == nil {
		h.log.Warn("could not return a task; it will be replaced as lost", "task", d.ID.String(), "error", err)
	}
	h.log.Warn("a task cannot be decoded", "task", d.ID.String(), "known_to_postgres", ours, "error", d.Err)
}

func (h handler) runTrusted(ctx context.Context, r *run, task wire.Task) {
	if err := h.gate.Acquire(ctx, 1); err != nil {
		r.end(ledger.Returned, nil)
		return
	}
	defer h.gate.Release(1)
	rest := h.searchAll(ctx, r, task)
	r.end(rest, nil)
}

// runSuspect runs a task that may have killed a worker. From its signing until
// its results are committed, this worker's death counts against its jobs.
func (h handler) runSuspect(ctx context.Context, r *run, task wire.Task) {
	slots := int64(1)
	if task.Caution == wire.Alone {
		slots = int64(h.self.Slots)
	}
	if err := h.gate.Acquire(ctx, slots); err != nil {
		r.end(ledger.Returned, nil)
		return
	}
	defer h.gate.Release(slots)

	var signed bool
	err := h.ledger.Retry(ctx, "sign", func() (err error) {
		signed, err = h.ledger.Sign(ctx, task.ID, h.self.ID)
		return err
	})
	if err != nil || !signed {
		r.end(ledger.Returned, nil)
		return
	}
	committed := make(chan struct{})
	rest := h.searchAll(ctx, r, task)
	r.end(rest, func() { close(committed) })
	select {
	case <-committed:
	case <-h.taking.Done():
	}
}

// searchAll works through a run's jobs, and says how any that are left go back.
func (h handler) searchAll(ctx context.Context, r *run, task wire.Task) ledger.State {
	if len(task.Jobs) > 1 {
		stuck := time.AfterFunc(stuckAfter, r.split)
		defer stuck.Stop()
	}
	start := time.Now()
	for {
		job, ok := r.current()
		if !ok {
			break
		}
		if h.taking.Err() != nil {
			return ledger.Returned
		}
		begun := time.Now()
		entry, answer, err := h.search(ctx, job, task.Limits)
		r.spend(time.Since(begun))
		switch {
		case err == nil:
			r.answer(entry, answer)
		case solve.RanOutOfMemory(err) && h.largerWorkerLives(ctx):
			h.log.Info("handing a job to a worker with more memory", "key", job.Key.String())
			r.handOver(h.self.Memory)
		case ctx.Err() != nil:
			return ledger.Returned
		default:
			h.metrics.failures.WithLabelValues(failedToSearch).Inc()
			h.log.Warn("gave up on a job", "key", job.Key.String(), "reason", err)
			r.giveUp(ledger.Failure{Position: job.Position, Key: job.Key, Reason: storableText(err.Error())})
		}
		if time.Since(start) > ledger.PackSlice {
			break
		}
	}
	return ledger.Spilled
}

// storableText removes what a text column of Postgres refuses.
func storableText(s string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", ""), "?")
}

func (h handler) search(ctx context.Context, job wire.Job, limits solve.Limits) (entry store.Entry, answer wire.Answer, err error) {
	// asynq would swallow a panic, and the task would be replaced for ever.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the search failed: %v", cause)
		}
	}()
	h.metrics.searching.Add(1)
	defer h.metrics.searching.Add(-1)

	entry = store.Entry{Key: job.Key, Engine: engine.Version}
	if err := entry.Board.UnmarshalBinary(job.Board); err != nil {
		return entry, answer, err
	}
	var effort solve.Effort
	entry.Result, effort, err = h.searcher.Search(ctx, entry.Board, limits)
	h.metrics.states.Add(effort.States)
	if err != nil && ctx.Err() != nil {
		return entry, answer, err
	}
	h.metrics.searched.Add(1)
	h.metrics.searchTime.Observe(effort.Time.Seconds())
	answer, ok := job.Answer(entry.Result, limits.MaxMoves, corpus.FromSearch)
	if err == nil && !ok {
		err = errors.New("the search proved nothing")
	}
	return entry, answer, err
}
