package worker

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/fangems/fangems/internal/cluster"
	"github.com/fangems/fangems/internal/commit"
	"github.com/fangems/fangems/internal/outage"
	"github.com/fangems/fangems/internal/wire"
	"github.com/fangems/fangems/store"
)

const (
	// A report weighs as much as its results, and at least leastWeight.
	leastWeight   = 8
	commitWeight  = 4096
	backlogWeight = 2 * commitWeight // which fills while Postgres is out, and then stops the searches

	// A busy worker leaves time between its commits to gather more reports.
	commitInterval, longestCommitInterval = 100 * time.Millisecond, 3 * time.Second
	// One whose slots have all been free for so long has nothing to gather.
	idleTime, longestIdleTime = 4 * time.Millisecond, 100 * time.Millisecond
)

// A report is what became of a task, and what its searches proved. The zero report is of no task.
type report struct {
	cluster.Outcome
	entries   []store.Entry
	committed chan struct{} // if not nil, it is closed after the commit
}

func (r *report) succeed(task wire.Task, state cluster.State) {
	r.Successors = append(r.Successors, cluster.Successor{Task: task, State: state})
}

// addFork adds the tasks that take a job's place. The job has got somewhere, so they bear none of its blame.
func (r *report) addFork(task wire.Task, f *fork) {
	task.Alone = false
	task.Kind = f.joinKind
	r.Successors = append(r.Successors, cluster.Successor{Task: task.With([]wire.Job{f.join}), State: cluster.Joining, After: f.after, Blameless: true})
	task.Kind = f.partKind
	task.Parts = true
	for parts := range slices.Chunk(f.parts, f.pack) {
		r.Successors = append(r.Successors, cluster.Successor{Task: task.With(parts), State: cluster.Returned, Blameless: true})
	}
}

// A committer writes a worker's reports to Postgres in groups, so that no search waits for a commit.
type committer struct {
	w       *worker
	reports *commit.Committer[report]
	idle    *time.Timer
	pacing  sync.WaitGroup
	stop    context.CancelFunc
}

func startCommitter(w *worker) *committer {
	c := &committer{w: w}
	c.reports = commit.Start(commit.Config[report]{
		Size: commitWeight, Wait: longestCommitInterval, Backlog: backlogWeight,
		Weigh: func(r report) int { return max(len(r.Answers)+len(r.Failures)+len(r.Parts), leastWeight) },
	}, c.commit)
	c.idle = time.AfterFunc(idleTime, c.flushIfIdle)

	ctx, stop := context.WithCancel(w.reporting)
	c.stop = stop
	c.pacing.Go(func() {
		for outage.Sleep(ctx, w.spread(commitInterval, longestCommitInterval)) {
			c.reports.Flush()
		}
	})
	return c
}

// add waits only while the backlog is full. A report does not linger if it is
// urgent, or hands back jobs that idle slots could take.
func (c *committer) add(r report, urgent bool) {
	_ = c.reports.Add(c.w.reporting, r) // fails only as the worker ends, which frees its claims
	if urgent || len(r.Successors) > 0 {
		c.reports.Flush()
	}
	c.idle.Reset(c.w.spread(idleTime, longestIdleTime))
}

// addAndWait returns once a report and all before it are committed, or never will be.
func (c *committer) addAndWait(r report) {
	r.committed = make(chan struct{})
	c.add(r, true)
	select {
	case <-r.committed:
	case <-c.reports.Done():
	case <-c.w.reporting.Done():
	}
}

func (c *committer) flushIfIdle() {
	if c.w.metrics.searching.Load() == 0 {
		c.reports.Flush()
	}
}

// close commits what is left.
func (c *committer) close() {
	c.stop()
	c.pacing.Wait()
	c.idle.Stop()
	_ = c.reports.Close() // commit has passed on its error
}

// commit saves to the memo first, so that whoever finds a task gone finds its results there.
func (c *committer) commit(group []report) error {
	w := c.w
	change := cluster.Change{Worker: w.id, Memory: w.settings.Memory}
	var proved [][]store.Entry
	for _, r := range group {
		change.Outcomes = append(change.Outcomes, r.Outcome)
		proved = append(proved, r.entries)
	}
	entries := slices.Concat(proved...)
	err := w.Retry(w.reporting, "commit", func() error {
		if _, err := w.Memo.Save(w.reporting, entries); err != nil {
			return err
		}
		entries = nil // so that another try does not save them again
		_, _, err := w.Apply(w.reporting, change)
		return err
	})
	if err != nil {
		w.fail(unlessStopped(w.reporting, err))
		return err
	}
	for _, r := range group {
		w.claims.forget(r.Task)
		if r.committed != nil {
			close(r.committed)
		}
	}
	return nil
}
