package solve

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/fangems/fangems/engine"
)

// turn is how long a slot is kept while others wait for one. A request waits
// about one turn for each request or batch that is searching.
const turn = 5 * time.Millisecond

// A clock times one solver's turns and tasks. The solver keeps it, so it must not
// lead back to the solver, or the memory of a pool that is dropped would never be freed.
type clock struct {
	slots     *slots
	pauses    bool // see [PoolConfig.TakeTurns]
	turnBegan time.Time

	timeout time.Duration // of the task; the next two are set unless it is 0
	timer   *time.Timer
	expire  func()

	mu    sync.Mutex   // lets other goroutines read these
	board engine.Board // of the last task, or the zero Board if that was no search
	began time.Time    // moved on by each pause, so that those do not count; zero until it is needed
}

// time runs a task, which fails with [context.DeadlineExceeded] if it outlasts the timeout.
func (c *clock) time(ctx context.Context, task Task, a assignment, solver *engine.Solver) error {
	// Reading the time twice would add a twentieth to an easy search, which never pauses.
	var began time.Time
	if a.timed || a.timeout > 0 {
		began = time.Now()
	}
	c.set(a.board, began)
	c.timeout = a.timeout
	if a.timeout == 0 {
		return task(ctx, solver)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c.expire = func() { cancel(context.DeadlineExceeded) }
	c.timer = time.AfterFunc(a.timeout, c.expire)
	defer c.timer.Stop()
	c.checkTimeout()
	err := task(ctx, solver)
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// checkTimeout does the timer's work, since that can be late while every core is searching.
func (c *clock) checkTimeout() {
	if c.timeout > 0 && c.used() >= c.timeout {
		c.expire()
	}
}

func (c *clock) turnIsOver() bool {
	return c.slots.waiting.Load() > 0 && time.Since(c.turnBegan) >= turn
}

// pause is called by the solver, many times a second.
func (c *clock) pause() {
	if c.began.IsZero() {
		c.set(c.board, time.Now())
	}
	c.checkTimeout()
	if !c.pauses || !c.turnIsOver() {
		return
	}
	used := c.used()
	ticking := c.timeout > 0 && c.timer.Stop()
	c.slots.yield()
	c.turnBegan = time.Now()
	c.set(c.board, c.turnBegan.Add(-used))
	if ticking {
		c.timer.Reset(c.timeout - used)
	}
}

func (c *clock) set(board engine.Board, began time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.board = board
	c.began = began
}

// read returns the board that is being searched, and for how long it has been.
func (c *clock) read() (engine.Board, time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.board, c.used()
}

func (c *clock) used() time.Duration {
	if c.began.IsZero() {
		return 0
	}
	return time.Since(c.began)
}
