package dispatch

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/internal/cluster/queue"
)

// A batch whose whole remainder should take one slot less than shortWork goes first.
const shortWork = time.Second

// A line is what one batch has in Redis and with the workers.
type line struct {
	batch ledger.Batch
	meter *meter

	pending []*entry      // that it needs, in the order of its cases
	overdue int           // how many of those go first, since a worker had them before
	away    []*entry      // its own that workers have taken and not reported
	running time.Duration // how long those have been seen to run, together
}

// jobTime is what a job should take. Until the jobs prove cheap, searches that
// have yet to end count too, as they may be the only sign that a batch is hard.
func (l *line) jobTime() time.Duration {
	if l.meter.cheap() {
		return l.meter.jobTime()
	}
	recent := l.meter.recent
	return (recent.Time + l.running) / time.Duration(max(recent.Searches+int64(len(l.away)), 1))
}

// cost is how long a task should hold its slot.
func (l *line) cost(e *entry) time.Duration {
	job := l.jobTime()
	return ledger.TaskCost + min(job*time.Duration(len(e.keys)), job+ledger.PackSlice)
}

// remainder is the seconds of one slot that the rest of the batch should take.
func (l *line) remainder() float64 {
	job := l.jobTime() + ledger.TaskCost/time.Duration(l.batch.Pack)
	return job.Seconds() * float64(l.batch.Total-l.batch.Finished)
}

// A place is where a task belongs in the queue.
type place struct {
	task wire.TaskID
	due  time.Duration
}

// places makes each task due at the workers' time that its batch will have had
// when it ends, which is weighted fair queueing. The tasks of a short batch are
// due before any of those.
func (l *line) places() []place {
	due := l.meter.used + l.running
	for _, e := range l.away {
		if e.taken.IsZero() {
			due += l.cost(e)
		}
	}
	short := l.remainder() < shortWork.Seconds()
	if short {
		due = time.Duration(l.remainder()*float64(time.Second)) - shortWork
	}
	places := make([]place, len(l.pending))
	for i, e := range l.pending {
		if !short {
			due += l.cost(e)
		}
		places[i] = place{task: e.id, due: due}
	}
	return places
}

// order arranges the queue so that batches share the workers' time, and each
// one's tasks come in the order of its cases, which collectors wait in. A
// failure costs only fairness, until a later turn succeeds.
func (d *Dispatcher) order(ctx context.Context, batches []ledger.Batch) {
	if len(d.loads) < 2 && !d.disordered {
		for _, m := range d.meters {
			m.used = 0 // at nobody's expense
		}
		return
	}
	contents, err := d.queue.Contents(ctx)
	if err == nil {
		err = d.promote(ctx, fairOrder(d.lines(batches, contents)), contents.Pending)
	}
	d.disordered = err != nil
	if err != nil {
		d.log.Debug("the queue keeps its order for now", "error", err)
	}
}

// promote leaves alone a queue that already starts with these tasks.
func (d *Dispatcher) promote(ctx context.Context, front, pending []wire.TaskID) error {
	slices.Reverse(pending)
	if slices.Equal(front, pending[:len(front)]) {
		return nil
	}
	return d.queue.Promote(ctx, front)
}

// lines sorts the window's tasks by batch. A batch needs its own pending tasks,
// and those whose searches its cases wait for.
func (d *Dispatcher) lines(batches []ledger.Batch, contents queue.Contents) []*line {
	pending := make(map[wire.TaskID]bool, len(contents.Pending))
	for _, id := range contents.Pending {
		pending[id] = true
	}
	now := time.Now()
	for _, id := range contents.Active {
		if e := d.tasks[id]; e != nil && e.taken.IsZero() {
			e.taken = now
		}
	}
	lines := make([]*line, len(batches))
	byRound := make(map[round]*line, len(batches))
	for i, b := range batches {
		lines[i] = &line{batch: b, meter: d.meters[roundOf(b)]}
		byRound[roundOf(b)] = lines[i]
	}
	for _, e := range d.pick(func(e *entry) bool { return byRound[e.round] != nil }) {
		l := byRound[e.round]
		switch {
		case e.state == ledger.Waiting:
			l.pending = append(l.pending, d.awaitedBy(e, pending)...)
		case pending[e.id] && e.suspect:
			l.pending = slices.Insert(l.pending, l.overdue, e)
			l.overdue++
		case pending[e.id]:
			l.pending = append(l.pending, e)
		case e.state == ledger.Queued:
			l.away = append(l.away, e)
			l.running += now.Sub(cmp.Or(e.taken, now))
		}
	}
	return lines
}

// awaitedBy lists the pending tasks that search for a waiting task's jobs.
func (d *Dispatcher) awaitedBy(waiting *entry, pending map[wire.TaskID]bool) []*entry {
	awaited := map[*entry]bool{}
	for _, key := range waiting.keys {
		if id := d.searches[waiting.limits][key]; pending[id] && d.tasks[id].round != waiting.round {
			awaited[d.tasks[id]] = true
		}
	}
	return slices.SortedFunc(maps.Keys(awaited), byFirstCase)
}

// fairOrder lists the lines' pending tasks, each once, from the front of the queue.
func fairOrder(lines []*line) []wire.TaskID {
	levelMeters(lines)
	var places []place
	for _, l := range lines {
		places = append(places, l.places()...)
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(a.due, b.due) })
	ids := make([]wire.TaskID, 0, len(places))
	listed := make(map[wire.TaskID]bool, len(places))
	for _, p := range places {
		if !listed[p.task] {
			ids = append(ids, p.task)
			listed[p.task] = true
		}
	}
	return ids
}

// levelMeters counts from the waiting batch that has had least. So a batch that
// is new, or has wanted nothing for a while, starts level with that one.
func levelMeters(lines []*line) {
	var used []time.Duration
	for _, l := range lines {
		if len(l.pending) > 0 {
			used = append(used, l.meter.used)
		}
	}
	if len(used) == 0 {
		return
	}
	least := slices.Min(used)
	for _, l := range lines {
		l.meter.used = max(l.meter.used-least, 0)
	}
}
