// Package dispatch keeps a bounded window of tasks in Redis, shares the workers
// between batches, and replaces what is lost.
//
// A job gets a task only if the memo cannot answer it and no task in the window
// is searching the same key under the same limits. Otherwise it waits, and is
// looked up again when that task ends. That is how cases and batches share
// jobs without a row for each.
//
// Postgres refuses any step that rests on stale facts. Two dispatchers at once,
// or one that wakes from a freeze, can at worst repeat a search.
package dispatch

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/outage"
	"github.com/fangems/fangems/internal/cluster/queue"
)

const (
	pollInterval = 250 * time.Millisecond // in case a notification is lost
	// A rest lasts up to longestRest, or longer while the window is large: its
	// census then costs more, and Redis cannot hand out its tasks within restPerTask each.
	longestRest = 100 * time.Millisecond
	restPerTask = 20 * time.Microsecond

	// A batch is abandoned once its enqueuer has been silent for this long.
	abandonAfter = 12 * time.Second
	// The table of tasks is vacuumed after about so many small rows have gone.
	vacuumAfter = 8192
)

// Counts are a process's running totals.
type Counts struct{ Lost, GaveUp atomic.Int64 }

// A Dispatcher is for one goroutine at a time.
type Dispatcher struct {
	Counts *Counts

	ledger *ledger.Ledger
	queue  *queue.Queue
	log    *slog.Logger

	window
	slots    int // of all the live workers
	meters   map[round]*meter
	missed   map[wire.TaskID]time.Time // when audits first missed each task
	damaged  map[round]bool
	audited  time.Time
	deadRows atomic.Int64 // since the last vacuum; a large row counts as several

	disordered bool // some tasks may be behind later ones of their batch
	pushFailed bool // so the losses that follow have been reported as an outage
}

// New returns a dispatcher that knows nothing yet.
func New(l *ledger.Ledger, q *queue.Queue, log *slog.Logger) *Dispatcher {
	return &Dispatcher{
		Counts:  new(Counts),
		ledger:  l,
		queue:   q,
		log:     log,
		window:  newWindow(),
		missed:  map[wire.TaskID]time.Time{},
		damaged: map[round]bool{},

		disordered: true,
	}
}

// Run dispatches until ctx ends, through any outage. It fails only on what
// another try cannot mend, such as data in a newer format. steady tells how
// long this process has been in unbroken touch with Postgres.
func (d *Dispatcher) Run(ctx context.Context, steady func() time.Duration) error {
	var sweeping sync.WaitGroup
	defer sweeping.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	sweeping.Go(func() { d.sweep(ctx, steady) })
	defer d.queue.Outages.Note("audit", nil)
	defer d.queue.Outages.Note("push", nil)

	changed, stop := d.ledger.Watch(0)
	defer stop()
	for {
		var busy bool
		start := time.Now()
		err := d.ledger.Retry(ctx, "dispatch", func() (err error) {
			busy, err = d.turn(ctx, steady)
			return err
		})
		switch {
		case ctx.Err() != nil:
			return nil
		case err != nil:
			return err
		case busy:
			continue
		}
		// Every commit wakes the dispatcher, so it rests in proportion to what a turn costs.
		longest := max(longestRest, restPerTask*time.Duration(d.total.tasks))
		outage.Sleep(ctx, min(20*time.Since(start), longest))
		select {
		case <-ctx.Done():
		case <-changed:
		case <-time.After(pollInterval):
		}
	}
}

// turn does everything that is due once, and reports whether more may be due at once.
func (d *Dispatcher) turn(ctx context.Context, steady func() time.Duration) (busy bool, err error) {
	batches, live, err := d.survey(ctx)
	if err != nil {
		return false, err
	}
	var lost losses
	if time.Since(d.audited) >= auditInterval {
		d.audited = time.Now()
		lost, err = d.audit(ctx, steady())
		if err != nil {
			return false, err
		}
		d.countLosses(lost)
	}
	if err := d.reviseAll(ctx, live, lost); err != nil {
		return false, err
	}
	if err := d.clearLost(ctx, live, lost); err != nil {
		return false, err
	}
	moved, err := d.refill(ctx, batches)
	if err != nil {
		return false, err
	}
	d.order(ctx, batches)
	dropped, err := d.withdraw(ctx, live)
	return moved || dropped, err
}

func (d *Dispatcher) countLosses(lost losses) {
	n := 0
	for id := range lost.taken {
		if d.tasks[id] != nil {
			n++
		}
	}
	d.Counts.Lost.Add(int64(n))
	if n > 0 && !d.pushFailed {
		d.log.Warn("replacing lost tasks", "tasks", n)
	}
}

// survey reads the tasks and then the live batches, in that order so that no
// task of a new batch looks stale.
func (d *Dispatcher) survey(ctx context.Context) ([]ledger.Batch, map[round]ledger.Batch, error) {
	if err := d.sync(ctx); err != nil {
		return nil, nil, err
	}
	batches, err := d.ledger.LiveBatches(ctx)
	if err != nil {
		return nil, nil, err
	}
	d.measure(batches)
	live := make(map[round]ledger.Batch, len(batches))
	for _, b := range batches {
		live[roundOf(b)] = b
	}
	return batches, live, nil
}

// skipIfDamaged keeps a batch whose pages are damaged from stopping the others.
func (d *Dispatcher) skipIfDamaged(b ledger.Batch, err error) error {
	if !errors.Is(err, wire.ErrDamaged) {
		return err
	}
	d.damaged[roundOf(b)] = true
	d.log.Error("a batch cannot go on: delete it and enqueue it again", "batch", b.ID.String(), "error", err)
	return nil
}

// Withdraw drops the tasks that no running batch needs, without waiting for a worker to.
func (d *Dispatcher) Withdraw(ctx context.Context) error {
	_, live, err := d.survey(ctx)
	if err == nil {
		_, err = d.withdraw(ctx, live)
	}
	return err
}

// sweep does the housekeeping, which may be slow, apart from the turns. A step
// that fails is tried again each second, and logged when it starts to fail.
func (d *Dispatcher) sweep(ctx context.Context, steady func() time.Duration) {
	failing := false
	for outage.Sleep(ctx, time.Second) {
		err := d.vacuum(ctx)
		// Any sooner, others' silence may be an outage that has just ended.
		if steady() >= 2*ledger.Lease {
			err = errors.Join(err, d.deleteAbandoned(ctx), d.ledger.ForgetWorkers(ctx, time.Minute))
		}
		if err != nil && !failing && ctx.Err() == nil {
			d.log.Warn("housekeeping in Postgres failed; trying again each second", "error", err)
		}
		failing = err != nil
	}
}

func (d *Dispatcher) vacuum(ctx context.Context) error {
	if d.deadRows.Load() <= vacuumAfter {
		return nil
	}
	if err := d.ledger.Vacuum(ctx); err != nil {
		return err
	}
	d.deadRows.Store(0)
	return nil
}

func (d *Dispatcher) deleteAbandoned(ctx context.Context) error {
	n, err := d.ledger.DeleteAbandoned(ctx, abandonAfter)
	if n > 0 {
		d.log.Info("deleted batches that had expired or lost their enqueuer", "batches", n)
	}
	return err
}
