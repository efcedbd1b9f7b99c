package work

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/fangems/fangems/internal/batch/wire"
	"github.com/fangems/fangems/internal/cluster/ledger"
	"github.com/fangems/fangems/store"
)

// A report weighs as much as its results, and at least leastWeight.
const (
	leastWeight  = 8
	commitWeight = 4096 // a commit is due at this weight, and takes up to twice it
	backlogLimit = 16384

	// A busy worker leaves time between its commits to gather more reports.
	commitDistance, longestCommitDistance = 100 * time.Millisecond, 3 * time.Second
	// After a rest it hardly lingers, since the dispatcher needs its reports to pack a new batch.
	shortestLinger = 15 * time.Millisecond
)

// A report is what became of a task, and what its searches proved.
type report struct {
	ledger.Outcome
	entries   []store.Entry
	committed func() // if not nil, the report does not linger, and this is called after its commit
}

func (r report) weight() int { return max(len(r.Answers)+len(r.Failures), leastWeight) }

// A committer writes reports to Postgres in groups, in order, so that no search waits for a commit.
type committer struct {
	ledger *ledger.Ledger
	wake   chan struct{}
	crowd  *crowd
	last   time.Time // of the last commit

	mu       sync.Mutex
	backlog  []report // those being committed included
	weight   int
	urgent   int  // reports in the backlog that must not linger
	flushing bool // until the backlog is empty
	closed   bool
	drained  chan struct{} // closed and replaced after each commit
}

func newCommitter(l *ledger.Ledger, crowd *crowd) *committer {
	return &committer{ledger: l, crowd: crowd, wake: make(chan struct{}, 1), drained: make(chan struct{})}
}

// add never blocks. Call throttle before taking on more work.
func (c *committer) add(r report) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.backlog = append(c.backlog, r)
	c.weight += r.weight()
	if r.committed != nil {
		c.urgent++
	}
	if len(c.backlog) == 1 || c.due() {
		c.signal()
	}
}

// throttle waits while the backlog is full, as it is when Postgres is out.
func (c *committer) throttle(ctx context.Context) {
	for {
		c.mu.Lock()
		full := c.weight >= backlogLimit
		drained := c.drained
		c.mu.Unlock()
		if !full {
			return
		}
		select {
		case <-drained:
		case <-ctx.Done():
			return
		}
	}
}

// flush commits the backlog without waiting for more reports.
func (c *committer) flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.flushing = len(c.backlog) > 0
	c.signal()
}

// close makes run return once the backlog is empty.
func (c *committer) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	c.signal()
}

func (c *committer) due() bool {
	return c.flushing || c.closed || c.urgent > 0 || c.weight >= commitWeight
}

func (c *committer) signal() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (c *committer) appendTasks(ids []wire.TaskID) []wire.TaskID {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, r := range c.backlog {
		ids = append(ids, r.Task)
	}
	return ids
}

// run commits until it is closed, or abandons the backlog when ctx ends.
func (c *committer) run(ctx context.Context) error {
	for {
		group := c.await(ctx)
		if len(group) == 0 {
			return nil
		}
		if err := c.commit(ctx, group); err != nil {
			return unlessStopped(ctx, preferSchemaError(ctx, c.ledger, err))
		}
		c.last = time.Now()
		c.release(group)
	}
}

// await returns the next group when it is due, or nothing if there will be none.
func (c *committer) await(ctx context.Context) []report {
	var deadline <-chan time.Time
	late := false
	for {
		c.mu.Lock()
		backlog := c.backlog
		due := c.due()
		closed := c.closed
		c.mu.Unlock()
		switch {
		case closed || len(backlog) > 0 && (due || late):
			return firstGroup(backlog)
		case len(backlog) > 0 && deadline == nil:
			distance := c.crowd.spread(commitDistance, longestCommitDistance)
			deadline = time.After(max(distance-time.Since(c.last), shortestLinger))
		}
		select {
		case <-ctx.Done():
			return nil
		case <-deadline:
			late = true
		case <-c.wake:
		}
	}
}

// firstGroup stops short of a report on a task that the group itself creates.
func firstGroup(backlog []report) []report {
	var (
		created []wire.TaskID
		weight  int
	)
	for i, r := range backlog {
		if weight >= 2*commitWeight || slices.Contains(created, r.Task) {
			return backlog[:i]
		}
		weight += r.weight()
		for _, s := range r.Successors {
			created = append(created, s.ID)
		}
	}
	return backlog
}

// commit saves to the memo first, so that whoever finds a task gone finds its results there.
func (c *committer) commit(ctx context.Context, group []report) error {
	outcomes := make([]ledger.Outcome, len(group))
	n := 0
	for i, r := range group {
		outcomes[i] = r.Outcome
		n += len(r.entries)
	}
	entries := make([]store.Entry, 0, n)
	for _, r := range group {
		entries = append(entries, r.entries...)
	}
	return c.ledger.Retry(ctx, "commit", func() error {
		if _, err := c.ledger.Memo.Save(ctx, entries); err != nil {
			return err
		}
		entries = nil // so that another try does not save them again
		_, err := c.ledger.Replace(ctx, outcomes, nil)
		return err
	})
}

func (c *committer) release(group []report) {
	urgent, weight := 0, 0
	for _, r := range group {
		weight += r.weight()
		if r.committed != nil {
			r.committed()
			urgent++
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.backlog = slices.Delete(c.backlog, 0, len(group))
	c.weight -= weight
	c.urgent -= urgent
	c.flushing = c.flushing && len(c.backlog) > 0
	close(c.drained)
	c.drained = make(chan struct{})
}
