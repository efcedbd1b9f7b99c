// Package commit gathers items into groups, so that one write to a database serves many.
package commit

import (
	"context"
	"sync"
	"time"
)

// A Config says when a group is due. Size and Backlog are weights.
type Config[T any] struct {
	Size    int           // a group is due once it weighs so much,
	Wait    time.Duration // or once its first item has waited so long
	Backlog int           // Add waits while so much has gathered; it is at least Size
	Weigh   func(T) int   // nil means 1 for each item
}

// A Committer hands its items to a function, in order and a group at a time,
// on a goroutine of its own. While the function runs, the next group gathers.
// It is safe for concurrent use.
type Committer[T any] struct {
	config Config[T]
	commit func([]T) error
	due    chan struct{}
	timer  *time.Timer
	done   chan struct{}
	err    error // read it only once done is closed

	mu     sync.Mutex
	group  []T
	weight int
	taken  chan struct{} // closed when group is handed over
	closed bool
}

// Start returns a committer, which the caller must close. The function may keep
// its group, which is never empty. Trying again is its business: an error stops
// the committer, and what has gathered by then is dropped.
func Start[T any](config Config[T], commit func(group []T) error) *Committer[T] {
	config.Backlog = max(config.Backlog, config.Size, 1)
	if config.Weigh == nil {
		config.Weigh = func(T) int { return 1 }
	}
	c := &Committer[T]{
		config: config,
		commit: commit,
		due:    make(chan struct{}, 1),
		timer:  time.NewTimer(config.Wait),
		done:   make(chan struct{}),
		taken:  make(chan struct{}),
	}
	c.timer.Stop()
	go c.run()
	return c
}

// Add takes an item, and must not follow Close. It fails with the error that
// stopped the committer, or with ctx's if ctx ends while the backlog is full.
func (c *Committer[T]) Add(ctx context.Context, item T) error {
	for {
		select {
		case <-c.done:
			return c.err
		default:
		}
		room := c.tryAdd(item)
		if room == nil {
			return nil
		}
		select {
		case <-room:
		case <-c.done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// tryAdd returns nil if it took the item, and otherwise a channel that tells of room.
func (c *Committer[T]) tryAdd(item T) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.weight >= c.config.Backlog {
		return c.taken
	}
	if len(c.group) == 0 {
		c.timer.Reset(c.config.Wait)
	}
	c.group = append(c.group, item)
	c.weight += c.config.Weigh(item)
	if c.weight >= c.config.Size {
		c.Flush()
	}
	return nil
}

// Full reports whether Add would have to wait.
func (c *Committer[T]) Full() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.weight >= c.config.Backlog
}

// Flush makes what has gathered due at once. It does not wait for the commit.
func (c *Committer[T]) Flush() {
	select {
	case c.due <- struct{}{}:
	default:
	}
}

// Done is closed once the committer has stopped, by an error or by Close.
func (c *Committer[T]) Done() <-chan struct{} { return c.done }

// Close commits what is left, and returns the error that stopped the committer, if any.
func (c *Committer[T]) Close() error {
	c.mu.Lock()
	c.closed = true
	c.Flush()
	c.mu.Unlock()
	<-c.done
	return c.err
}

func (c *Committer[T]) run() {
	defer close(c.done)
	for c.err == nil {
		select {
		case <-c.due:
		case <-c.timer.C:
		}
		group, last := c.take()
		if len(group) > 0 {
			c.err = c.commit(group)
		}
		if last {
			return
		}
	}
}

func (c *Committer[T]) take() (group []T, last bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timer.Stop()
	select {
	case <-c.due: // it was meant for this group
	default:
	}
	group = c.group
	c.group = nil
	c.weight = 0
	close(c.taken)
	c.taken = make(chan struct{})
	return group, c.closed
}
