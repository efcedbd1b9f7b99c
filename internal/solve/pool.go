package solve

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fangems/fangems/engine"
)

// MaxJobs is the most slots that a pool may have.
const MaxJobs = 1024

// A solver keeps its memory for the next board, which spares it page faults. It
// does not if that is more than leastKept and more than its part of a thirty-second
// of the budget, so idle solvers take no room from a search. Once no search has ended
// holding more than tidyBytes for tidyAfter, the idle ones give theirs back.
const (
	leastKept = 1 << 20
	tidyBytes = 16 << 20
	tidyAfter = 3 * time.Second
)

// PoolConfig sizes a [Pool]. The zero PoolConfig uses the whole machine.
type PoolConfig struct {
	Jobs   int    // searches at once, up to [MaxJobs]; 0 means one for each core
	Memory int64  // bytes for all searches together; 0 means half of what the machine or container allows
	Kernel string // "" means "auto"
	// TakeTurns has a long search pause now and then while others wait for a
	// slot. It keeps its memory meanwhile, and its time limit stands still.
	TakeTurns bool

	// Wrap, if not nil, is given the pool's own search and returns the one to
	// use. Tests and benchmarks hold or delay searches with it.
	Wrap func(Searcher) Searcher
}

// A Pool lends solvers to the goroutines that call it. The slots that those
// leave free, it lends to the searches of hard boards.
type Pool struct {
	config   PoolConfig
	slots    *slots
	budget   *engine.Budget
	budgeted bool  // the caller set the memory
	kept     int64 // the most memory that an idle member may hold
	tidy     *time.Timer
	searcher Searcher
	searched atomic.Int64

	mu   sync.Mutex
	idle []*member // at most one for each slot
	lent map[*member]bool
}

// A member is one of a pool's solvers.
type member struct {
	solver *engine.Solver
	clock  *clock
}

// NewPool fails if a size is out of range, or if this machine cannot run the kernel.
func NewPool(config PoolConfig) (*Pool, error) {
	jobs, err := countSlots(config.Jobs, processLimit())
	if err != nil {
		return nil, err
	}
	config.Jobs = jobs
	budgeted := config.Memory > 0
	if !budgeted {
		config.Memory = defaultMemory()
	}
	if config.Kernel == "" || config.Kernel == "auto" {
		config.Kernel = engine.Kernels()[0]
	}
	p := &Pool{
		config:   config,
		slots:    newSlots(config.Jobs, runtime.GOMAXPROCS(0)),
		budget:   engine.NewBudget(config.Memory),
		budgeted: budgeted,
		kept:     max(config.Memory/32/int64(config.Jobs), leastKept),
		lent:     map[*member]bool{},
	}
	first, err := p.newMember()
	if err != nil {
		return nil, err
	}
	p.idle = append(p.idle, first)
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

// Activity returns how many slots are in use, and how many searches have ended.
func (p *Pool) Activity() (searching int, searched int64) {
	return int(min(p.slots.running.Load(), int64(p.config.Jobs))), p.searched.Load()
}

// Search waits for a free slot and searches b on the calling goroutine. Every
// solution in the result has been replayed under the plain rules.
//
// The error is ctx's if ctx ended, and otherwise a [*GaveUpError]. A board that
// runs out of memory which its neighbours held is tried again alone, with the
// whole budget and a fresh timeout.
func (p *Pool) Search(ctx context.Context, b engine.Board, limits Limits) (engine.Result, Effort, error) {
	return p.searcher.Search(ctx, b, limits)
}

func (p *Pool) search(ctx context.Context, b engine.Board, limits Limits) (engine.Result, Effort, error) {
	l := lease{pool: p, timed: true}
	defer l.end()
	return l.search(ctx, b, limits)
}

// A Task is some work with a solver, which it must not keep.
type Task func(ctx context.Context, solver *engine.Solver) error

// Borrow is [Pool.Search] for any task, where a timeout of 0 means none. A task
// that fails with [engine.ErrCrowded] is run a second time, alone.
func (p *Pool) Borrow(ctx context.Context, timeout time.Duration, task Task) error {
	l := lease{pool: p}
	defer l.end()
	return l.run(ctx, task, assignment{timeout: timeout})
}

func (p *Pool) newMember() (*member, error) {
	c := &clock{slots: p.slots, pauses: p.config.TakeTurns}
	solver, err := engine.NewSolver(engine.Options{Kernel: p.config.Kernel, Budget: p.budget, Cores: p.slots, Pause: c.pause})
	return &member{solver: solver, clock: c}, err
}

// lend makes a member if none is idle, since a paused search keeps its own.
func (p *Pool) lend() (m *member, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		m = p.idle[last]
		p.idle = p.idle[:last]
	} else if m, err = p.newMember(); err != nil {
		return nil, err
	}
	p.lent[m] = true
	return m, nil
}

func (p *Pool) takeBack(m *member) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.lent, m)
	if len(p.idle) < p.config.Jobs {
		p.idle = append(p.idle, m)
	} else {
		m.solver.Release()
	}
}

func (p *Pool) releaseIdle() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, m := range p.idle {
		m.solver.Release()
	}
}

// Progress reports on the search of a board, if one is under way.
func (p *Pool) Progress(b engine.Board) (Progress, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for m := range p.lent {
		if board, used := m.clock.read(); board == b {
			s := m.solver
			return Progress{Effort: Effort{States: s.States(), Time: used}, Depth: s.Depth(), RuledOut: s.RuledOut(), DiveLeft: s.DiveLeft()}, true
		}
	}
	return Progress{}, false
}
