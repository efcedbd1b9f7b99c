package solve

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/semaphore"

	"github.com/fangems/fangems/engine"
)

// PoolConfig sizes a [Pool]. The zero PoolConfig uses the whole machine.
type PoolConfig struct {
	Jobs   int    // searches at once; 0 means one for each core
	Memory int64  // bytes for all searches together; 0 means half of what the machine or container allows
	Kernel string // "" means "auto"

	// Wrap, if not nil, is given the pool's own search and returns the one to
	// use. Tests and benchmarks hold or delay searches with it.
	Wrap func(Searcher) Searcher
}

// A Searcher behaves as [Pool.Search] does.
type Searcher interface {
	Search(ctx context.Context, b engine.Board, limits Limits) (engine.Result, Effort, error)
}

// SearchFunc makes a [Searcher] of a function.
type SearchFunc func(ctx context.Context, b engine.Board, limits Limits) (engine.Result, Effort, error)

// Search calls f.
func (f SearchFunc) Search(ctx context.Context, b engine.Board, limits Limits) (engine.Result, Effort, error) {
	return f(ctx, b, limits)
}

// Limits bound the search of one board. Zero means no limit.
type Limits struct {
	MaxMoves int
	Timeout  time.Duration
}

// Effort is what a search cost.
type Effort struct {
	States int64
	Time   time.Duration // without the wait for a free slot
}

// The reasons for reaching a limit begin with these.
const (
	OutOfMemory = "out of memory"
	OutOfTime   = "out of time"
)

// A GaveUpError ends a search that proved nothing about its board.
type GaveUpError struct{ Reason string }

func (e *GaveUpError) Error() string { return e.Reason }

// A Pool lends solvers to the goroutines that call it, and starts none itself.
type Pool struct {
	config   PoolConfig
	slots    *semaphore.Weighted
	solvers  chan *engine.Solver // the idle ones: at least as many as there are free slots
	tidy     *time.Timer
	searcher Searcher
	budgeted bool // the caller set the memory
}

// A solver keeps its memory for the next board, which spares it page faults.
// Once no search has ended holding more than keptBytes for tidyAfter, the idle
// ones give theirs back.
const (
	keptBytes = 16 << 20
	tidyAfter = 3 * time.Second
)

// NewPool fails if this machine cannot run the kernel.
func NewPool(config PoolConfig) (*Pool, error) {
	if config.Jobs <= 0 {
		config.Jobs = runtime.GOMAXPROCS(0)
	}
	budgeted := config.Memory > 0
	if !budgeted {
		config.Memory = defaultMemory()
	}
	if config.Kernel == "" || config.Kernel == "auto" {
		config.Kernel = engine.Kernels()[0]
	}
	p := &Pool{config: config, budgeted: budgeted, slots: semaphore.NewWeighted(int64(config.Jobs)), solvers: make(chan *engine.Solver, config.Jobs)}
	budget := engine.NewBudget(config.Memory)
	for range config.Jobs {
		solver, err := engine.NewSolver(engine.Options{Kernel: config.Kernel, Budget: budget})
		if err != nil {
			return nil, err
		}
		p.solvers <- solver
	}
	p.tidy = time.AfterFunc(time.Hour, p.releaseIdle)
	p.tidy.Stop()
	p.searcher = SearchFunc(p.search)
	if config.Wrap != nil {
		p.searcher = config.Wrap(p.searcher)
	}
	return p, nil
}

// Config returns the settings in force, with the defaults filled in.
func (p *Pool) Config() PoolConfig { return p.config }

// Search waits for a free slot and searches b on the calling goroutine. Every
// solution in the result has been replayed under the plain rules.
//
// The error is ctx's if ctx ended, and otherwise a [*GaveUpError]. A board that
// runs out of memory is tried again alone, with the whole budget and a fresh
// timeout, so that its result does not depend on its neighbours.
func (p *Pool) Search(ctx context.Context, b engine.Board, limits Limits) (engine.Result, Effort, error) {
	return p.searcher.Search(ctx, b, limits)
}

func (p *Pool) search(ctx context.Context, b engine.Board, limits Limits) (engine.Result, Effort, error) {
	var effort Effort
	result, err := p.attempt(ctx, b, limits, false, &effort)
	if errors.Is(err, engine.ErrMemory) {
		result, err = p.attempt(ctx, b, limits, true, &effort)
	}
	switch {
	case err == nil:
	case ctx.Err() != nil:
		err = ctx.Err()
	case errors.Is(err, engine.ErrMemory):
		err = &GaveUpError{Reason: fmt.Sprintf("%s: the search needs more than %s", OutOfMemory, humanize.IBytes(uint64(p.config.Memory)))}
	case errors.Is(err, context.DeadlineExceeded):
		err = &GaveUpError{Reason: fmt.Sprintf("%s: the search needs more than %v", OutOfTime, limits.Timeout)}
	default:
		err = &GaveUpError{Reason: err.Error()}
	}
	return result, effort, err
}

// attempt searches in one slot, or alone in all of them. The semaphore is fair,
// so a search that wants them all is not starved.
func (p *Pool) attempt(ctx context.Context, b engine.Board, limits Limits, alone bool, effort *Effort) (engine.Result, error) {
	slots := int64(1)
	if alone {
		slots = int64(p.config.Jobs)
	}
	if err := p.slots.Acquire(ctx, slots); err != nil {
		return engine.Result{}, err
	}
	defer p.slots.Release(slots)
	if alone {
		p.release(p.config.Jobs)
	}
	solver := <-p.solvers
	defer func() { p.solvers <- solver }()

	if limits.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limits.Timeout)
		defer cancel()
	}
	start := time.Now()
	result, err := solver.Search(ctx, b, limits.MaxMoves)
	effort.States += solver.States()
	effort.Time += time.Since(start)
	switch {
	case alone, errors.Is(err, engine.ErrMemory):
		solver.Release() // the budget is tight, and the others need it
	case solver.Held() > keptBytes:
		p.tidy.Reset(tidyAfter)
	}
	return result, err
}

func (p *Pool) releaseIdle() {
	idle := 0
	for p.slots.TryAcquire(1) {
		idle++
	}
	p.release(idle)
	p.slots.Release(int64(idle))
}

// release frees the memory of n idle solvers. The caller holds n slots.
func (p *Pool) release(n int) {
	for range n {
		solver := <-p.solvers
		solver.Release()
		p.solvers <- solver
	}
}
