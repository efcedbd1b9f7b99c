package solve

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/engine"
)

// A Task is some work with a solver, which it must not keep.
type Task func(ctx context.Context, solver *engine.Solver) error

// Borrow is [Pool.Search] for any task, where a timeout of 0 means none. A task
// that fails with [engine.ErrMemory] is run a second time, alone.
func (p *Pool) Borrow(ctx context.Context, timeout time.Duration, task Task) error {
	err := p.lend(ctx, timeout, false, task)
	if errors.Is(err, engine.ErrMemory) {
		err = p.lend(ctx, timeout, true, task)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, engine.ErrMemory):
		return &GaveUpError{Reason: fmt.Sprintf("%s: the search needs more than %s", OutOfMemory, humanize.IBytes(uint64(p.config.Memory)))}
	case errors.Is(err, context.DeadlineExceeded):
		return &GaveUpError{Reason: fmt.Sprintf("%s: the search needs more than %v", OutOfTime, timeout)}
	}
	return &GaveUpError{Reason: err.Error()}
}

// lend runs a task in one slot, or alone in all of them.
func (p *Pool) lend(ctx context.Context, timeout time.Duration, alone bool, task Task) error {
	slots := int64(1)
	if alone {
		slots = int64(p.config.Jobs)
	}
	if err := p.slots.Acquire(ctx, slots); err != nil {
		return err
	}
	defer p.slots.Release(slots)
	if alone {
		p.release(p.config.Jobs)
	}
	solver := <-p.solvers
	defer func() { p.solvers <- solver }()

	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	err := task(ctx, solver)
	switch {
	case alone, errors.Is(err, engine.ErrMemory):
		solver.Release() // the budget is tight, and the others need it
	case solver.Held() > keptBytes:
		p.tidy.Reset(tidyAfter)
	}
	return err
}
