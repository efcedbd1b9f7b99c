package worker

import (
	"slices"
	"sync"
	"time"

	"github.com/fangems/fangems/internal/wire"
)

// A claim costs more than an easy board. So while tasks are that quick, a free slot
// waits a moment for several, claims them in one statement, and runs them in turn.
const (
	groupTime    = 4 * time.Millisecond // the most that it waits, and about what its tasks should take
	largestGroup = 32
)

// A gatherer makes groups of a worker's offers.
type gatherer struct {
	mu       sync.Mutex
	work     work          // of the last task that ran
	taskTime time.Duration // the recent mean for that work

	open []wire.Task // the group that is gathering, which holds a slot; nil if there is none
	due  *time.Timer // of that group
}

// A work is tasks that may be expected to take about as long as each other.
type work struct {
	batch int64
	kind  wire.Kind
}

func workOf(task wire.Task) work { return work{task.Batch, task.Kind} }

func (g *gatherer) note(task wire.Task, took time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if workOf(task) != g.work || took > groupTime {
		g.work = workOf(task)
		g.taskTime = took
	}
	g.taskTime += (took - g.taskTime) / 8
}

// size is that of a group of tasks like this one. The caller holds mu.
func (g *gatherer) size(task wire.Task) int {
	if workOf(task) != g.work {
		return 1
	}
	return int(min(groupTime/max(g.taskTime, 1), largestGroup))
}

// gather has a task claimed and run, with others if they are quick. It waits while no slot is free.
func (w *worker) gather(task wire.Task, urgent bool) {
	g := &w.gatherer
	if !urgent {
		if full, joined := g.join(task); joined {
			w.runGroup(full, false)
			return
		}
	}
	// asynq frees its own slot when a lease runs out, as after a freeze, so the worker keeps count.
	if err := w.slots.Acquire(w.searching, 1); err != nil {
		w.drop(task.ID, err)
		w.claims.exit()
		return
	}
	if urgent || !g.start(task, func() { w.runGroup(g.close(), false) }) {
		w.runGroup([]wire.Task{task}, urgent)
	}
}

// start opens a group, unless one is open or the task is not quick. It calls onDue if that is not full in time.
func (g *gatherer) start(task wire.Task, onDue func()) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open != nil || g.size(task) < 2 {
		return false
	}
	g.open = []wire.Task{task}
	g.due = time.AfterFunc(groupTime, onDue)
	return true
}

// join adds a task to the open group, if there is one of its work. It returns the group if that is now the caller's to run.
func (g *gatherer) join(task wire.Task) (full []wire.Task, joined bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open == nil || workOf(g.open[0]) != workOf(task) {
		return nil, false
	}
	g.open = append(g.open, task)
	if len(g.open) >= g.size(task) && g.due.Stop() {
		full, g.open = g.open, nil
	}
	return full, true
}

func (g *gatherer) close() (group []wire.Task) {
	g.mu.Lock()
	defer g.mu.Unlock()
	group, g.open = g.open, nil
	return group
}

// runGroup claims and runs some tasks in the slot that they hold, and frees that.
// Like a pack, it hands back those that it has not begun in time.
func (w *worker) runGroup(tasks []wire.Task, urgent bool) {
	if len(tasks) == 0 {
		return
	}
	defer w.slots.Release(1)
	ids := make([]int64, len(tasks))
	for i, task := range tasks {
		ids[i] = int64(task.ID)
		defer w.claims.exit()
	}
	claimed, err := w.claim(ids, false)
	waiting := make(chan wire.Task, len(tasks))
	for _, task := range tasks {
		if slices.ContainsFunc(claimed, func(o offer) bool { return o.id == task.ID }) {
			waiting <- task
		} else {
			w.drop(task.ID, err)
		}
	}
	close(waiting)
	if len(waiting) > 1 {
		defer time.AfterFunc(packSlice, func() { w.handBackAll(waiting) }).Stop()
	}
	for task := range waiting {
		start := time.Now()
		report := w.run(task)
		w.gatherer.note(task, time.Since(start))
		w.commits.add(report, urgent)
	}
}

func (w *worker) handBackAll(tasks <-chan wire.Task) {
	for task := range tasks {
		w.gatherer.note(task, packSlice)
		unbegun := run{worker: w, task: task}
		w.commits.add(unbegun.handBack(), true)
	}
}
