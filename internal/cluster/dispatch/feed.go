package dispatch

import (
	"context"
	"slices"
	"time"

	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

// The window bounds what Redis, the table of tasks and the dispatcher hold.
const (
	// A batch's first window, which its enqueuer pushes.
	firstTasks, firstJobs = 2048, 1 << 18
	// An automatic batch gets only so many tasks, and some for each slot, unless
	// its jobs have proved slow. So a pack that no longer suits it is soon replaced.
	trialTasks = 256
	// What running batches then share, and what each worker slot adds to it.
	sharedTasks, sharedJobs = 2048, 1 << 16
	tasksPerSlot            = 32
	packsPerSlot            = 4
	// A slot adds fewer slow tasks: enough to outlast a change of dispatcher.
	slotReserve = ledger.Lease + 3*time.Second
	// Past either of these in all, a batch gets only fewestTasks.
	mostTasks, mostJobs = 1 << 15, 1 << 19
	fewestTasks         = 4
	// A batch stops while so many of its cases wait for searches under way.
	mostWaiting = 1 << 16

	// No task of a step is pushed until Postgres has them all, so a step is kept short.
	pagesPerStep, tasksPerStep = 8, 2048
)

// share is how many tasks a batch may have, when so many batches want more.
func (d *Dispatcher) share(b ledger.Batch, batches int) int {
	m := d.meters[roundOf(b)]
	perSlot := int(min(max(slotReserve/max(m.jobTime(), 1), packsPerSlot), tasksPerSlot))
	tasks := min(sharedTasks+perSlot*d.slots, sharedJobs/b.Pack+packsPerSlot*d.slots) / batches
	if b.AutoPack && !m.slow() {
		tasks = min(tasks, trialTasks+packsPerSlot*d.slots)
	}
	return max(tasks, fewestTasks)
}

// room is how many tasks a batch may add, if it may have so many.
func (d *Dispatcher) room(b ledger.Batch, allowed int) int {
	own := d.loads[roundOf(b)]
	if own.waiting >= mostWaiting || own.waiting > 0 && d.total.waiting >= mostJobs {
		return 0
	}
	spare := min(mostTasks-d.total.tasks, (mostJobs-d.total.jobs)/b.Pack)
	// Tasks from when its pack was larger count as several.
	has := max(own.tasks, own.jobs/b.Pack)
	return max(min(allowed-has, spare), fewestTasks-own.tasks, 0)
}

// refill takes one step for each batch that has room, and reports whether any moved on.
func (d *Dispatcher) refill(ctx context.Context, live []ledger.Batch) (moved bool, err error) {
	feedable := slices.DeleteFunc(slices.Clone(live), func(b ledger.Batch) bool {
		return b.Priming || b.Dispatched == b.Total || d.damaged[roundOf(b)]
	})
	for _, b := range feedable {
		if err := d.repack(ctx, &b); err != nil {
			return moved, err
		}
		share := d.share(b, len(feedable))
		room := d.room(b, share)
		if room == 0 || room < share/4 && d.loads[roundOf(b)].tasks > share/2 {
			continue // wait until a step is worth its round trips
		}
		step, err := d.feed(ctx, b, room, b.Sealed)
		if err := d.skipIfDamaged(b, err); err != nil {
			return moved, err
		}
		moved = moved || step.moved
	}
	return moved, nil
}

type step struct {
	moved bool
	tasks int
}

// feed dispatches a batch's next jobs, in at most room tasks. Unless the input
// is whole, it may hold back jobs that do not fill a pack.
func (d *Dispatcher) feed(ctx context.Context, b ledger.Batch, room int, whole bool) (step, error) {
	most := min(room, tasksPerStep) * b.Pack
	jobs, end, err := d.ledger.NextJobs(ctx, b, min(most/wire.BlockSize+2, pagesPerStep))
	if err != nil {
		return step{}, err
	}
	if len(jobs) > most {
		end = jobs[most].Position
		jobs = jobs[:most]
	}
	t, err := d.newTriage(ctx, b, jobs)
	if err != nil {
		return step{}, err
	}
	sorted := t.sort(jobs)
	// Jobs that do not fill a pack wait for the next step, if it can bring more.
	full := len(sorted.fresh) / b.Pack * b.Pack
	moreToCome := end < b.Total && full > 0 || end == b.Total && !whole
	if full < len(sorted.fresh) && moreToCome {
		end = sorted.fresh[full].Position
		sorted.cut(end)
	}
	if end == b.Dispatched {
		return step{}, nil
	}

	outcome := sorted.outcome(wire.Task{Limits: b.Limits}, b.Pack)
	moved, err := d.ledger.Advance(ctx, b, end, outcome)
	if err != nil || !moved {
		return step{}, err
	}
	tasks := d.launch(roundOf(b), outcome)
	d.push(ctx, tasks)
	return step{moved: true, tasks: len(tasks)}, nil
}
