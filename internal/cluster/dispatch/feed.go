package dispatch

import (
	"context"
	"slices"

	"github.com/fangems/fangems/internal/batch"
	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
)

// The window bounds what Redis, the table of tasks and the dispatcher hold.
const (
	// A batch's first window, which its enqueuer pushes.
	firstTasks, firstJobs = 2048, 1 << 18
	// What running batches then share, and what each worker slot adds to it.
	sharedTasks, sharedJobs = 2048, 1 << 16
	tasksPerSlot            = 32
	packsPerSlot            = 4
	// Past either of these in all, a batch gets only fewestTasks.
	mostTasks, mostJobs = 1 << 15, 1 << 19
	fewestTasks         = 4
	// A batch stops while so many of its cases wait for searches under way.
	mostWaiting = 1 << 16

	// A batch with nothing queued has so many jobs put at the front.
	expressJobs = 1024

	pagesPerStep = 8
)

// share is how many tasks a batch may have, when so many batches want more.
func (d *Dispatcher) share(b ledger.Batch, batches int) int {
	tasks := min(sharedTasks+tasksPerSlot*d.slots, sharedJobs/b.Pack+packsPerSlot*d.slots)
	return max(tasks/batches, fewestTasks)
}

// room is how many tasks a batch may add, if it may have so many.
func (d *Dispatcher) room(b ledger.Batch, allowed int) int {
	own := d.loads[roundOf(b)]
	if own.waiting >= mostWaiting || own.waiting > 0 && d.total.waiting >= mostJobs {
		return 0
	}
	spare := min(mostTasks-d.total.tasks, (mostJobs-d.total.jobs)/b.Pack)
	return max(min(allowed-own.tasks, spare), fewestTasks-own.tasks, 0)
}

// refill takes one step for each batch that has room, and reports whether any moved on.
func (d *Dispatcher) refill(ctx context.Context, live []ledger.Batch) (moved bool, err error) {
	feedable := slices.DeleteFunc(slices.Clone(live), func(b ledger.Batch) bool {
		return b.Priming || b.Dispatched == b.Total || d.damaged[roundOf(b)]
	})
	for _, b := range feedable {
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
	most := room * b.Pack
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
	behindOthers := d.loads[roundOf(b)] == load{} && d.total.tasks > 0
	tasks := d.launch(roundOf(b), outcome)
	d.push(ctx, tasks)
	if behindOthers {
		d.promote(ctx, d.searching(b, jobs[:min(len(jobs), expressJobs)]))
	}
	return step{moved: true, tasks: len(tasks)}, nil
}

// searching lists the tasks that search for some jobs of a batch, whichever batch they belong to.
func (d *Dispatcher) searching(b ledger.Batch, jobs []wire.Job) (ids []wire.TaskID) {
	listed := map[wire.TaskID]bool{0: true}
	for _, job := range jobs {
		if id := d.searches[b.Limits][digestOf(job)]; !listed[id] {
			ids = append(ids, id)
			listed[id] = true
		}
	}
	return ids
}

// A Primer pushes a batch's first window while it loads, so that its tasks
// wait in Redis even when no worker is up.
type Primer struct {
	dispatcher *Dispatcher
	batch      batch.ID
	left       int // tasks
}

// Prime returns a primer that takes over d.
func (d *Dispatcher) Prime(b ledger.Batch) *Primer {
	return &Primer{dispatcher: d, batch: b.ID, left: min(firstTasks, firstJobs/b.Pack)}
}

// Push dispatches the pages so far, which may be the whole input. It reports
// whether the first window is complete.
func (p *Primer) Push(ctx context.Context, whole bool) (complete bool, err error) {
	d := p.dispatcher
	for p.left > 0 {
		b, err := d.ledger.Batch(ctx, p.batch)
		if err != nil || b.Dispatched == b.Total || b.Finished == b.Total {
			return false, err
		}
		if err := d.sync(ctx); err != nil {
			return false, err
		}
		room := min(d.room(b, firstTasks), p.left)
		if room == 0 {
			break
		}
		step, err := d.feed(ctx, b, room, whole)
		if err != nil || !step.moved {
			return false, err
		}
		p.left -= step.tasks
	}
	return true, nil
}
