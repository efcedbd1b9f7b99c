package worker

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/outage"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/store"
)

const (
	// A pack runs for packSlice, or longer in a large cluster, before it hands back the jobs that it has not begun.
	packSlice = 150 * time.Millisecond
	// It checks that between jobs, so during a long one a timer does, this much later.
	handBackDelay = 100 * time.Millisecond
	// The jobs go back as so many tasks, so that idle slots share them.
	pieces = 4
)

// A task that has run for splitAfter is shown to its [splitter], again and again. Only tests change these.
var (
	splitAfter    = time.Second
	splitInterval = 100 * time.Millisecond
)

const longestSplitInterval = 5 * time.Second

// A run is a claimed task under way. Its goroutine and its timers all reach it.
type run struct {
	*worker
	stop context.CancelFunc

	mu     sync.Mutex
	task   wire.Task // the one claimed, or what it kept of that; Jobs are those left
	report report
	fork   *fork // if not nil, its only job was stopped for this
}

// run works through a task's jobs, and says what became of them all.
func (w *worker) run(task wire.Task) report {
	ctx, stop := context.WithCancel(w.searching)
	defer stop()
	r := &run{worker: w, stop: stop, task: task}
	r.report.Answers = make([]wire.Answer, 0, len(task.Jobs))
	r.report.entries = make([]store.Entry, 0, len(task.Jobs))
	w.claims.hold(task.ID, stop)
	slice := max(packSlice, 2*cluster.PackTime(int(w.allSlots.Load())))
	if len(task.Jobs) > 1 {
		defer time.AfterFunc(slice+handBackDelay, r.handBackRest).Stop()
	}
	if split := splitters[task.Kind]; split != nil {
		defer time.AfterFunc(splitAfter, func() { r.offerToSplit(ctx, split) }).Stop()
	}
	for start := time.Now(); time.Since(start) < slice && w.taking.Err() == nil; {
		job, ok := r.next()
		if !ok {
			break
		}
		begun := time.Now()
		done, err := w.handle(ctx, task, job)
		if err != nil && ctx.Err() != nil {
			if done.fork = r.forkIfSplit(); done.fork == nil {
				break
			}
			err = nil
		}
		r.finish(done, err, time.Since(begun))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.handBack()
}

func (w *worker) handle(ctx context.Context, task wire.Task, job wire.Job) (done result, err error) {
	// asynq would swallow a panic, and the task would be replaced for ever.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the job failed: %v", cause)
		}
	}()
	w.metrics.searching.Add(1)
	defer w.metrics.searching.Add(-1)
	return handlers[task.Kind](w, ctx, task, job)
}

func (r *run) next() (wire.Job, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.task.Jobs) == 0 {
		return wire.Job{}, false
	}
	return r.task.Jobs[0], true
}

// offerToSplit waits until the task is down to one job, as a pack soon is.
func (r *run) offerToSplit(ctx context.Context, split splitter) {
	for ctx.Err() == nil {
		r.mu.Lock()
		task := r.task
		r.mu.Unlock()
		if len(task.Jobs) == 1 {
			if f := split(r.worker, ctx, task, task.Jobs[0]); f != nil {
				r.mu.Lock()
				r.fork = f
				r.mu.Unlock()
				r.stop()
			}
		}
		outage.Sleep(ctx, r.spread(splitInterval, longestSplitInterval))
	}
}

func (r *run) forkIfSplit() *fork {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.fork
}

// finish notes how the first of the jobs that are left has ended.
func (r *run) finish(done result, err error, took time.Duration) {
	r.metrics.searched.Add(1)
	r.metrics.states.Add(done.states)
	r.metrics.searchTime.Observe(took.Seconds())
	outgrown := solve.RanOutOfMemory(err) && r.largerWorkerLives()

	r.mu.Lock()
	defer r.mu.Unlock()
	job := r.task.Jobs[0]
	r.task.Jobs = r.task.Jobs[1:]
	r.report.Effort.Searches++
	r.report.Effort.Time += took
	r.report.Answers = append(r.report.Answers, done.answers...)
	switch {
	case outgrown:
		// In the queue it would go to whoever is idle, and that is this worker.
		r.Log.Info("handing a job to a worker with more memory", "key", job.Key.String())
		r.report.succeed(r.task.With([]wire.Job{job}), cluster.Outgrown)
	case r.task.Parts:
		part := cluster.Part{Number: job.Position, Data: done.data}
		if err != nil {
			part.Failure = storableText(err.Error())
		}
		r.report.Parts = append(r.report.Parts, part)
	case err != nil:
		r.metrics.failures.WithLabelValues(failedToSearch).Inc()
		r.Log.Warn("gave up on a job", "key", job.Key.String(), "reason", err)
		r.report.Failures = append(r.report.Failures, cluster.Failure{Position: job.Position, Key: job.Key, Reason: storableText(err.Error())})
	case done.fork != nil:
		r.report.addFork(r.task, done.fork)
	default:
		r.report.entries = append(r.report.entries, done.entries...)
	}
}

// handBackRest commits the results so far and hands back every job but the current
// one, which goes on as a task of its own.
func (r *run) handBackRest() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.task.Jobs) == 0 {
		return
	}
	kept := r.task.With(r.task.Jobs[:1])
	r.task.Jobs = r.task.Jobs[1:]
	r.report.succeed(kept, cluster.Claimed)
	r.claims.hold(kept.ID, nil)
	r.commits.addAndWait(r.handBack())
	r.claims.hold(kept.ID, r.stop)
	r.task = kept
}

// handBack ends the task, and returns its report with the jobs that are left.
func (r *run) handBack() report {
	r.claims.hold(r.task.ID, nil)
	for jobs := range slices.Chunk(r.task.Jobs, max((len(r.task.Jobs)+pieces-1)/pieces, 1)) {
		r.report.succeed(r.task.With(jobs), cluster.Returned)
	}
	whole := r.report
	whole.Task = r.task.ID
	r.report = report{}
	r.task.Jobs = nil
	return whole
}

// largerWorkerLives reports whether another worker has more memory. Should that
// one go, the reaper returns the job to the queue.
func (w *worker) largerWorkerLives() (lives bool) {
	err := w.Retry(w.searching, "hand over", func() error {
		return w.DB.Scan(w.searching, `SELECT EXISTS (SELECT FROM workers WHERE memory > $1)`, []any{w.settings.Memory}, &lives)
	})
	return lives || err != nil
}

// storableText removes what a text column of Postgres refuses.
func storableText(s string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", ""), "?")
}
