package solve

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/engine"
)

// A lease is one goroutine's hold on a slot and a solver. It takes them at its
// first search, and keeps them from one board to the next until its turn is
// over. So cheap boards get as much time as hard ones, and pay for no lock.
// Call end before waiting for anything else. The lease can then be used again.
type lease struct {
	pool     *Pool
	timed    bool    // its caller reads the Time of an [Effort]
	member   *member // nil unless it has a slot
	share    int64   // of the memory
	searched int64
}

// An assignment is the terms of a task. The task itself is passed apart, since
// it would follow the board to the heap, which costs a tenth of an easy search.
type assignment struct {
	timeout time.Duration
	timed   bool
	board   engine.Board // if the task is its search
}

// Search is [Pool.Search].
func (l *lease) Search(ctx context.Context, b engine.Board, limits Limits) (engine.Result, Effort, error) {
	if l.pool.config.Wrap != nil { // a wrapper may wait, and must hold no slot then
		return l.pool.Search(ctx, b, limits)
	}
	return l.search(ctx, b, limits)
}

func (l *lease) search(ctx context.Context, b engine.Board, limits Limits) (result engine.Result, effort Effort, err error) {
	ruledOut := 0
	task := func(ctx context.Context, solver *engine.Solver) (err error) {
		switch {
		case limits.Brief:
			result, err = solver.SearchBriefly(ctx, b, limits.MaxMoves, cheapPositions)
		case limits.Unturned:
			result, err = solver.SearchUnturned(ctx, b, limits.MaxMoves)
		default:
			result, err = solver.Search(ctx, b, limits.MaxMoves)
		}
		l.searched++
		ruledOut = solver.RuledOut()
		effort.States += solver.States()
		effort.Time += l.member.clock.used()
		return err
	}
	err = l.run(ctx, task, assignment{timeout: limits.Timeout, timed: l.timed, board: b})
	if RanOutOfTime(err) {
		err = TimedOut(limits.Timeout, ruledOut)
	}
	return result, effort, err
}

// run is [Pool.Borrow].
func (l *lease) run(ctx context.Context, task Task, a assignment) error {
	if l.member != nil && l.member.clock.turnIsOver() {
		l.end()
	}
	err := l.attempt(ctx, 1, task, a)
	if errors.Is(err, engine.ErrCrowded) {
		l.end()
		err = l.attempt(ctx, wholeBudget, task, a)
		l.end()
	}
	if err == nil {
		return nil
	}
	budget := humanize.IBytes(uint64(l.pool.config.Memory))
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, engine.ErrSystemMemory):
		return &GaveUpError{Reason: fmt.Sprintf("%s: it refused the search more, short of the %s allowed", systemOutOfMemory, budget)}
	case errors.Is(err, engine.ErrMemory):
		return &GaveUpError{Reason: fmt.Sprintf("%s: the search needs more than %s", OutOfMemory, budget)}
	case errors.Is(err, context.DeadlineExceeded):
		return TimedOut(a.timeout, 0)
	}
	return &GaveUpError{Reason: err.Error()}
}

func (l *lease) attempt(ctx context.Context, share int64, task Task, a assignment) error {
	if l.member == nil {
		if err := l.begin(ctx, share); err != nil {
			return err
		}
	}
	err := l.member.clock.time(ctx, task, a, l.member.solver)
	switch held := l.member.solver.Held(); {
	case held > l.pool.kept, errors.Is(err, engine.ErrMemory):
		l.member.solver.Release()
	case held > tidyBytes:
		l.pool.tidy.Reset(tidyAfter)
	}
	return err
}

func (l *lease) begin(ctx context.Context, share int64) error {
	if err := l.pool.slots.enter(ctx, share); err != nil {
		return err
	}
	if share == wholeBudget {
		l.pool.releaseIdle()
	}
	m, err := l.pool.lend()
	if err != nil {
		l.pool.slots.leave(share)
		return err
	}
	m.clock.turnBegan = time.Now()
	l.member = m
	l.share = share
	return nil
}

func (l *lease) end() {
	if l.member != nil {
		l.pool.takeBack(l.member)
		l.pool.slots.leave(l.share)
		l.pool.searched.Add(l.searched)
		l.member = nil
		l.searched = 0
	}
}
