package solve

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fangems/fangems/engine"
)

// PoolConfig sizes a [Pool]. The zero PoolConfig uses the whole machine.
type PoolConfig struct {
	Jobs   int    // searches at once; 0 means one for each core
	Memory int64  // bytes for all searches together; 0 means half of what the machine or container allows
	Kernel string // "" means "auto"
	// Cores is for a pool with more jobs than it should keep busy: a hard board is
	// helped only while fewer searches and helpers run. 0 means Jobs, or the
	// machine's cores if those are fewer.
	Cores int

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
	// Unturned asks only for Moves[0] of a solution, as [engine.Solver.SearchUnturned]
	// does. It is for one call, and is never stored.
	Unturned bool
	// Brief is Unturned, but gives up on a board that is worth remembering.
	Brief bool
	// Remember is for where cases go in, and is never stored either.
	Remember Remember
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

// RanOutOfMemory reports whether a search was given up for lack of memory.
func RanOutOfMemory(err error) bool {
	gaveUp, ok := errors.AsType[*GaveUpError](err)
	return ok && strings.HasPrefix(gaveUp.Reason, OutOfMemory)
}

// A Pool lends solvers to the goroutines that call it. The slots that those
// leave free, it lends to the searches of hard boards.
type Pool struct {
	config   PoolConfig
	slots    *slots
	members  []*member
	idle     chan *member // at least as many as there are free slots
	kept     int64        // the most memory that an idle member may hold
	tidy     *time.Timer
	searcher Searcher
	budgeted bool // the caller set the memory
}

// A member is one of a pool's solvers, and what it is searching.
type member struct {
	solver *engine.Solver

	mu    sync.Mutex
	board engine.Board // the zero Board between searches
	since time.Time
}

// A solver keeps its memory for the next board, which spares it page faults. It
// does not if that is more than leastKept and more than its part of a thirty-second
// of the budget, so idle solvers do not crowd a search. Once no search has ended
// holding more than tidyBytes for tidyAfter, the idle ones give theirs back.
const (
	leastKept = 1 << 20
	tidyBytes = 16 << 20
	tidyAfter = 3 * time.Second
)

// NewPool fails if this machine cannot run the kernel.
func NewPool(config PoolConfig) (*Pool, error) {
	if config.Jobs <= 0 {
		config.Jobs = runtime.GOMAXPROCS(0)
	}
	if config.Cores <= 0 {
		config.Cores = min(config.Jobs, runtime.GOMAXPROCS(0))
	}
	budgeted := config.Memory > 0
	if !budgeted {
		config.Memory = defaultMemory()
	}
	if config.Kernel == "" || config.Kernel == "auto" {
		config.Kernel = engine.Kernels()[0]
	}
	p := &Pool{
		config:   config,
		slots:    newSlots(config.Jobs, config.Cores),
		idle:     make(chan *member, config.Jobs),
		kept:     max(config.Memory/32/int64(config.Jobs), leastKept),
		budgeted: budgeted,
	}
	options := engine.Options{Kernel: config.Kernel, Budget: engine.NewBudget(config.Memory), Cores: p.slots}
	for range config.Jobs {
		solver, err := engine.NewSolver(options)
		if err != nil {
			return nil, err
		}
		m := &member{solver: solver}
		p.members = append(p.members, m)
		p.idle <- m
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
// runs out of memory which its neighbours held is tried again alone, with the
// whole budget and a fresh timeout.
func (p *Pool) Search(ctx context.Context, b engine.Board, limits Limits) (engine.Result, Effort, error) {
	return p.searcher.Search(ctx, b, limits)
}

func (p *Pool) search(ctx context.Context, b engine.Board, limits Limits) (result engine.Result, effort Effort, err error) {
	err = p.borrow(ctx, limits.Timeout, func(ctx context.Context, m *member) (err error) {
		start := time.Now()
		m.show(b, start)
		switch {
		case limits.Brief:
			result, err = m.solver.SearchBriefly(ctx, b, limits.MaxMoves, cheapPositions)
		case limits.Unturned:
			result, err = m.solver.SearchUnturned(ctx, b, limits.MaxMoves)
		default:
			result, err = m.solver.Search(ctx, b, limits.MaxMoves)
		}
		m.show(engine.Board{}, start)
		effort.States += m.solver.States()
		effort.Time += time.Since(start)
		return err
	})
	return result, effort, err
}

// A Task is some work with a solver, which it must not keep.
type Task func(ctx context.Context, solver *engine.Solver) error

// Borrow is [Pool.Search] for any task, where a timeout of 0 means none. A task
// that fails with [engine.ErrCrowded] is run a second time, alone.
func (p *Pool) Borrow(ctx context.Context, timeout time.Duration, task Task) error {
	return p.borrow(ctx, timeout, func(ctx context.Context, m *member) error { return task(ctx, m.solver) })
}

func (p *Pool) borrow(ctx context.Context, timeout time.Duration, use func(context.Context, *member) error) error {
	err := p.attempt(ctx, timeout, false, use)
	if errors.Is(err, engine.ErrCrowded) {
		err = p.attempt(ctx, timeout, true, use)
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

// attempt uses a member in one slot, or alone in all of them.
func (p *Pool) attempt(ctx context.Context, timeout time.Duration, alone bool, use func(context.Context, *member) error) error {
	if err := p.slots.take(ctx, alone); err != nil {
		return err
	}
	defer p.slots.give(alone)
	if alone {
		p.release(p.config.Jobs)
	}
	m := <-p.idle
	defer func() { p.idle <- m }()

	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	err := use(ctx, m)
	switch held := m.solver.Held(); {
	case held > p.kept, errors.Is(err, engine.ErrMemory):
		m.solver.Release()
	case held > tidyBytes:
		p.tidy.Reset(tidyAfter)
	}
	return err
}

func (p *Pool) releaseIdle() {
	idle := 0
	for p.slots.free.TryAcquire(1) {
		idle++
	}
	p.release(idle)
	p.slots.free.Release(int64(idle))
}

// release frees the memory of n idle solvers. The caller holds n slots.
func (p *Pool) release(n int) {
	for range n {
		m := <-p.idle
		m.solver.Release()
		p.idle <- m
	}
}

func (m *member) show(b engine.Board, since time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.board = b
	m.since = since
}

// Progress is how far a search has come.
type Progress struct {
	Effort
	Depth int // the length of the solutions that it is looking for
}

// progress reports on the search of a board, if one is under way.
func (p *Pool) progress(b engine.Board) (Progress, bool) {
	for _, m := range p.members {
		m.mu.Lock()
		board, since := m.board, m.since
		m.mu.Unlock()
		if board == b {
			return Progress{Effort: Effort{States: m.solver.States(), Time: time.Since(since)}, Depth: m.solver.Depth()}, true
		}
	}
	return Progress{}, false
}
