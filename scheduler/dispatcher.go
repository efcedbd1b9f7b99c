package scheduler

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/outage"
	"github.com/fangems/fangems/internal/rate"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/scheduler/internal/ledger"
)

const (
	// Claims send no notification, so the dispatcher also looks by itself.
	refillInterval = 100 * time.Millisecond
	// Every commit wakes it, so it rests for so many times what its last survey took.
	restFactor, longestRest = 20, 200 * time.Millisecond
	// It rests less while few tasks move, as at the start of a batch, when slots may be waiting for it.
	quietRestFactor = 4

	// The queue holds as many tasks as the workers took in the last queueTime,
	// within these limits. Each grows by tasksPerSlot for each slot.
	queueTime                 = 750 * time.Millisecond
	fewestOffers, mostOffers  = 32, 2048
	tasksPerSlot              = 2
	mostOfferedJobs           = 1 << 18
	mostOffersWithShortOnTop  = 2 * mostOffers
	mostBatchesFedInOneRefill = 64 // so that a turn stays short
)

// DispatchCounts are the running totals of a process's dispatchers.
type DispatchCounts struct {
	Lost   atomic.Int64 // tasks that were replaced
	GaveUp atomic.Int64 // jobs that ran out of attempts
}

// Dispatch is for package worker, whose workers elect one of themselves to call it.
// It keeps the queue filled, shares it between the batches, and replaces what is
// lost, until ctx ends. It fails only on what another try cannot mend.
//
// Postgres refuses any step that rests on stale facts. So two dispatchers at
// once, or one that wakes from a freeze, can at worst repeat a search.
func Dispatch(ctx context.Context, conn *cluster.Conn, counts *DispatchCounts) error {
	l := ledger.New(conn)
	defer l.StopListening()
	defer conn.Queue.Outages.Drop(offering)
	d := &dispatcher{
		ledger:  l,
		counts:  counts,
		reaper:  reaper{ledger: l},
		janitor: janitor{ledger: l},
		taken:   rate.Meter{Window: queueTime},
		damaged: map[batch.ID]int{},
	}

	var sweeping sync.WaitGroup
	defer sweeping.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	sweeping.Go(func() { d.janitor.run(ctx) })
	if err := d.run(ctx); ctx.Err() == nil {
		return err
	}
	return nil
}

// A dispatcher keeps nothing that the next one cannot do without.
type dispatcher struct {
	ledger  *ledger.Ledger
	counts  *DispatchCounts
	reaper  reaper
	janitor janitor

	accounts accounts
	offered  int              // tasks that are on offer, unless a worker has taken them since the last survey
	taken    rate.Meter       // tasks that workers have taken
	damaged  map[batch.ID]int // the batches whose pages cannot be read, each with the round after that
	rest     time.Duration    // before the next turn
}

func (d *dispatcher) run(ctx context.Context) error {
	changed, stop := d.ledger.Watch(0)
	defer stop()
	for {
		var again bool
		err := d.ledger.Retry(ctx, "dispatch", func() (err error) {
			again, err = d.turn(ctx)
			return err
		})
		if err != nil {
			return err
		}
		if again {
			continue
		}
		outage.Sleep(ctx, d.rest)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-changed:
		case <-time.After(refillInterval - d.rest):
		}
	}
}

// turn does everything that is due once, and reports whether more may be due at once.
func (d *dispatcher) turn(ctx context.Context) (again bool, err error) {
	survey, err := d.survey(ctx)
	if err != nil {
		return false, err
	}
	if survey.Stale {
		if err := d.ledger.Withdraw(ctx); err != nil {
			return false, err
		}
	}
	if lost, err := d.replaceLost(ctx, survey); lost || err != nil {
		return true, err // the survey is out of date
	}
	for _, a := range d.accounts {
		if err := d.revive(ctx, a); err != nil {
			return false, err
		}
	}
	if recalled, err := d.recall(ctx, survey.Slots); recalled || err != nil {
		return true, err
	}
	return d.refill(ctx, survey.Slots)
}

func (d *dispatcher) survey(ctx context.Context) (ledger.Survey, error) {
	start := time.Now()
	survey, err := d.ledger.Survey(ctx)
	if err != nil {
		return survey, err
	}
	d.rest = min(restFactor*time.Since(start), longestRest)
	if survey.Offered <= fewestOffers && d.taken.Read(start).Count <= 2*fewestOffers {
		d.rest /= restFactor / quietRestFactor
	}
	d.taken.Add(start, int64(max(d.offered-survey.Offered, 0)))
	d.offered = survey.Offered
	d.accounts = d.accounts.update(survey.Batches)
	for _, a := range d.accounts {
		a.stuck = d.damaged[a.ID] > a.Round
		a.slots = survey.Slots
	}
	return survey, nil
}

func (d *dispatcher) replaceLost(ctx context.Context, survey ledger.Survey) (bool, error) {
	orphans, undelivered, err := d.reaper.reap(ctx, survey)
	d.offered -= int(undelivered)
	lost := orphans + undelivered
	d.counts.Lost.Add(lost)
	if lost > 0 && !d.ledger.Queue.Outages.IsOut() {
		d.ledger.Log.Warn("replacing lost tasks", "tasks", lost)
	}
	return lost > 0, err
}

// revive looks again at a batch's tasks that have had their turn, whatever its share.
func (d *dispatcher) revive(ctx context.Context, a *account) error {
	if a.Orphaned == 0 && a.WaitingJobs == 0 {
		return nil
	}
	f := feeder{ledger: d.ledger, urgent: true}
	defer d.note(&f)
	tasks, err := d.ledger.DueTasks(ctx, a.Batch, tasksPerStep)
	if err != nil {
		return err
	}
	return f.replace(ctx, a.Batch, tasks)
}

// recall takes back the offers of batches that would keep the others waiting for too long.
func (d *dispatcher) recall(ctx context.Context, slots int) (recalled bool, err error) {
	for _, a := range slices.Concat(d.accounts.wronglyFirst(), d.accounts.tooFarAhead(slots)) {
		tasks, err := d.ledger.Recall(ctx, a.Batch)
		if err != nil {
			return false, err
		}
		a.first = false
		d.offered -= int(tasks)
		recalled = recalled || tasks > 0
	}
	return recalled, nil
}

// refill tops the queue up, and reports whether there may be room for more.
//
// Its depth follows the time that tasks take: quick ones need a deep queue to
// keep the slots busy, and slow ones a shallow one to let a newcomer in.
func (d *dispatcher) refill(ctx context.Context, slots int) (again bool, err error) {
	extra := tasksPerSlot * slots
	taken := int(d.taken.Read(time.Now()).Count)
	depth := min(max(taken, fewestOffers, extra), mostOffers+extra)
	room := depth - d.offered
	if room < depth/4 {
		room = 0 // wait until a step is worth its round trips
	}
	grants := d.accounts.share(room, mostOffersWithShortOnTop+extra-d.offered)
	for _, g := range grants[:min(len(grants), mostBatchesFedInOneRefill)] {
		moved, err := d.feed(ctx, g)
		if err != nil {
			return false, err
		}
		again = again || moved
	}
	return again, nil
}

// feed takes one step towards a grant. It reports whether that moved the batch on and left some of the grant.
func (d *dispatcher) feed(ctx context.Context, g grant) (more bool, err error) {
	f := feeder{ledger: d.ledger, urgent: g.short && d.offered > g.Offered}
	defer d.note(&f)
	g.first = g.first || f.urgent
	if pack := g.suitablePack(); pack != g.Pack {
		g.Pack = pack
		if err := d.ledger.SetPack(ctx, g.ID, pack); err != nil {
			return false, err
		}
	}
	if g.Returned > 0 {
		tasks, err := d.ledger.ReturnedTasks(ctx, g.Batch, min(g.tasks, tasksPerStep))
		if err != nil {
			return false, err
		}
		err = f.replace(ctx, g.Batch, tasks)
		return len(tasks) > 0 && f.offered < g.tasks, err
	}
	moved, err := f.feedFromPages(ctx, &g.Batch, g.tasks)
	if errors.Is(err, wire.ErrDamaged) {
		d.damaged[g.ID] = g.Round + 1
		d.ledger.Log.Error("a batch cannot go on: delete it and enqueue it again", "batch", g.ID.String(), "error", err)
		return false, nil
	}
	return moved && f.offered < g.tasks, err
}

// note counts what a feeder has done.
func (d *dispatcher) note(f *feeder) {
	d.offered += f.offered
	d.counts.GaveUp.Add(int64(f.exhausted))
	d.janitor.deadRows.Add(int64(f.offered + f.offeredJobs/jobsPerRow))
}
