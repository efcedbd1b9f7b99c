package worker

import (
	"context"
	"sync"

	"github.com/fangems/fangems/internal/wire"
)

// claims are the tasks that a worker holds, from before it claims each until its
// report is committed. Heartbeats name them, and the reaper frees any others.
type claims struct {
	mu     sync.Mutex
	held   map[wire.TaskID]context.CancelFunc // which is nil unless the task is running
	closed bool
	takers sync.WaitGroup
}

// enter admits a task that is to be claimed, unless the worker has it already or
// is stopping. Call [claims.exit] once it has been dropped or reported.
func (c *claims) enter(id wire.TaskID) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, held := c.held[id]; held || c.closed {
		return false
	}
	if c.held == nil {
		c.held = map[wire.TaskID]context.CancelFunc{}
	}
	c.held[id] = nil
	c.takers.Add(1)
	return true
}

func (c *claims) exit() { c.takers.Done() }

// close admits no more tasks, and waits for the others.
func (c *claims) close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.takers.Wait()
}

// hold notes a task, with what stops it if it is running.
func (c *claims) hold(id wire.TaskID, stop context.CancelFunc) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.held[id] = stop
}

func (c *claims) forget(id wire.TaskID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.held, id)
}

func (c *claims) list() (held, running []int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	held = make([]int64, 0, len(c.held))
	for id, stop := range c.held {
		held = append(held, int64(id))
		if stop != nil {
			running = append(running, int64(id))
		}
	}
	return held, running
}

// stop cuts short those of some tasks that are running.
func (c *claims) stop(ids []wire.TaskID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, id := range ids {
		if stop := c.held[id]; stop != nil {
			stop()
		}
	}
}
