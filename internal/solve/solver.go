// Package solve answers cases in one process: a [Pool] runs searches within a
// memory budget, a [Recaller] settles what needs none, and a [Solver] streams cases
// through both.
//
//	reader ─▶ routers ─▶ searchers ─▶ writer
//	             ▲           │
//	             └── memo ◀─ recorder
//
// Cases travel in chunks, so that no stage pays for a channel or a query for
// each board. The writer frees room for the reader.
package solve

import (
	"cmp"
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/store"
)

const (
	// windowBytes is the least bound on the cases that are read and not yet
	// written, which is about ten thousand of them.
	windowBytes = 8 << 20
	// chunksAhead may wait between two stages.
	chunksAhead = 64
	// readerGrace is how long a run that ends early waits for a call of Next.
	readerGrace = 200 * time.Millisecond
)

// A grouping is the most keys that a run looks up at once, and how many results
// it saves at once. The more there are, the fewer pages a memo reads and writes
// for each, and the more memory they take.
type grouping struct{ lookup, save int }

var (
	smallGroups = grouping{lookup: usualChunk, save: 4096}
	largeGroups = grouping{lookup: largestChunk, save: 8192}
)

// A Solver answers cases from a memo and a pool. Any number of its runs may go on at once.
type Solver struct {
	pool   *Pool
	jobs   int   // searches that one run asks for at once
	window int64 // how far one run may read ahead, in bytes
	groups grouping
	memo   store.Memo
	warn   func(error)
	shared bool // see Shared
}

// NewSolver takes a nil memo for none. warn, if not nil, hears of the memo's
// first failure in each run. The run goes on without the memo, and tries it
// again now and then.
func NewSolver(p *Pool, memo store.Memo, warn func(error)) *Solver {
	s := &Solver{pool: p, jobs: p.config.Jobs, window: windowBytes, groups: smallGroups, memo: memo, warn: warn}
	// The more jobs there are, the more cases they finish while one is on a hard
	// board. But a budget that the user has set leaves no room outside it.
	if !p.budgeted {
		s.window = max(windowBytes, min(int64(s.jobs)*windowBytes/4, p.config.Memory/64))
		s.groups = largeGroups
	}
	return s
}

// Shared returns a solver for a server, whose runs are many and long. Each reads
// ahead as little as may be, and warns of every failure of the memo.
func (s *Solver) Shared() *Solver {
	shared := *s
	shared.window = windowBytes
	shared.groups = smallGroups
	shared.shared = true
	return &shared
}

// Lookup asks the memo, if there is one. A failure is only warned of.
func (s *Solver) Lookup(ctx context.Context, keys []engine.Key) ([]engine.Result, error) {
	return s.guardMemo().lookup(ctx, keys)
}

func (s *Solver) guardMemo() *guardedMemo {
	return &guardedMemo{memo: s.memo, warn: s.warn, warnAlways: s.shared}
}

// Run writes one answer for each case. If the stream fails, it answers the cases
// before the failure and returns the stream's error. If ctx ends or out fails,
// it stops searching and returns that error. Either way every finished search
// is in the memo by then.
//
// Run waits for all of its goroutines but one: if it ends early while a call of
// cases.Next is blocked, that call is left to return by itself.
func (s *Solver) Run(ctx context.Context, cases corpus.Cases, limits Limits, out Output) error {
	return s.stream(ctx, &run{Solver: s, limits: limits, keyless: out.NoKeys}, cases, out)
}

// A Work answers one case. It is called on several goroutines at once, and its error is ctx's.
type Work func(ctx context.Context, c corpus.Case) (corpus.Answer, error)

// Each is [Solver.Run] with other work for each case than solving it. It leaves the memo alone.
func (s *Solver) Each(ctx context.Context, cases corpus.Cases, work Work, out Output) error {
	return s.stream(ctx, &run{Solver: s, work: work}, cases, out)
}

func (s *Solver) stream(ctx context.Context, r *run, cases corpus.Cases, out Output) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	r.room = semaphore.NewWeighted(s.window)
	r.toSearch = make(chan *chunk, chunksAhead*s.jobs)
	r.toWrite = make(chan *chunk, chunksAhead)
	if s.memo != nil && r.work == nil {
		group := s.groups.save
		if r.limits.Remember == RememberAuto {
			group = alwaysRemembered / 2 // so the start of a run is saved beside its searches, and not after them
		}
		r.recorder = startRecorder(ctx, s.guardMemo(), group)
	}
	largest := usualChunk
	if r.recorder != nil && r.limits.Remember != RememberCostly {
		largest = s.groups.lookup
	}
	in := startReader(ctx, cases, r.room, largest)

	var stages sync.WaitGroup
	stages.Go(func() { r.route(ctx, in.chunks) })
	for range s.jobs {
		stages.Go(func() { r.search(ctx) })
	}
	defer func() { // also if out panics
		cancel()
		stages.Wait()
		if r.recorder != nil {
			r.recorder.close()
		}
		err = cmp.Or(err, in.wait())
	}()
	w := writer{run: r, out: out}
	return w.writeAll(ctx)
}

// One answers a single case on the calling goroutine. The error is ctx's.
func (s *Solver) One(ctx context.Context, c corpus.Case, limits Limits) (corpus.Answer, error) {
	memo := s.guardMemo()
	answers := []corpus.Answer{{Case: c}}
	recaller := Recaller{lookup: memo.lookup, pool: s.pool, limits: limits}
	misses, err := recaller.Recall(ctx, 0, answers)
	if err != nil {
		return corpus.Answer{}, err
	}
	if len(misses) == 0 {
		return answers[0], nil
	}
	j := &job{key: misses[0].Key, board: misses[0].Board}
	j.finding, err = find(ctx, s.pool, j.board, limits)
	if err != nil {
		return corpus.Answer{}, err
	}
	if j.gaveUp == "" {
		memo.save(ctx, []*job{j})
	}
	j.settle(&answers[0], misses[0].Orientation, limits, corpus.FromSearch)
	return answers[0], nil
}

// A finding is how a search ended.
type finding struct {
	result engine.Result
	gaveUp string // the reason, if there is no result
}

// find searches a board. The error is ctx's.
func find(ctx context.Context, searcher Searcher, board engine.Board, limits Limits) (finding, error) {
	result, _, err := searcher.Search(ctx, board, limits)
	if err == nil {
		return finding{result: result}, nil
	}
	if ctx.Err() != nil {
		return finding{}, ctx.Err()
	}
	return finding{gaveUp: err.Error()}, nil
}

func (f *finding) settle(a *corpus.Answer, o engine.Orientation, limits Limits, source corpus.Source) {
	if !a.Settle(f.result, o, limits.MaxMoves, source) {
		a.Status = corpus.GaveUp
		a.Source = source
		a.Error = f.gaveUp
	}
}
