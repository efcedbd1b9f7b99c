// Package solve solves a stream of cases in one process.
//
//	reader ─▶ router ─▶ searchers ─▶ writer
//	            ▲           │
//	            └── memo ◀─ recorder
//
// Cases travel in chunks, so that no stage pays for a channel or a query for
// each board. The router links the chunks into one list, which every searcher
// walks, claiming a board at a time: a hard board holds up only the searcher
// that has it. The writer walks the same list, and frees room for the reader.
package solve

import (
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
	// readerGrace is how long a run that ends early waits for a call of Next.
	readerGrace = 200 * time.Millisecond
)

// A Solver answers cases from a memo and a pool. Any number of its runs may go on at once.
type Solver struct {
	searcher Searcher
	jobs     int   // searches that one run asks for at once
	window   int64 // how far one run may read ahead, in bytes
	memo     store.Memo
	warn     func(error)
}

// NewSolver takes a nil memo for none. warn, if not nil, hears of the memo's
// first failure in each run. The run goes on without the memo, and tries it
// again now and then.
func NewSolver(p *Pool, memo store.Memo, warn func(error)) *Solver {
	s := &Solver{searcher: p, jobs: p.config.Jobs, window: windowBytes, memo: memo, warn: warn}
	// The more jobs there are, the more cases they finish while one is on a hard
	// board. But a budget that the user has set leaves no room outside it.
	if !p.budgeted {
		s.window = max(windowBytes, min(int64(s.jobs)*windowBytes/4, p.config.Memory/64))
	}
	return s
}

// Sharing returns a solver for runs that are many at once. Each reads ahead as
// little as may be, and asks searcher for so many searches at a time.
func (s *Solver) Sharing(searcher Searcher, jobs int) *Solver {
	return &Solver{searcher: searcher, jobs: jobs, window: windowBytes, memo: s.memo, warn: s.warn}
}

// An Output takes answers in order, on the goroutine that called [Solver.Run].
type Output struct {
	Write func(corpus.Answer) error
	Flush func() error // if not nil, called when no further answer is ready
}

// Run writes one answer for each case. If the stream fails, it answers the cases
// before the failure and returns the stream's error. If ctx ends or out fails,
// it stops searching and returns that error. Either way every finished search
// is in the memo by then.
//
// Run waits for all of its goroutines but one: if it ends early while a call of
// cases.Next is blocked, that call is left to return by itself.
func (s *Solver) Run(ctx context.Context, cases corpus.Cases, limits Limits, out Output) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	r := &run{Solver: s, limits: limits, window: semaphore.NewWeighted(s.window)}
	if s.memo != nil {
		r.recorder = startRecorder(ctx, s.memo, s.warn)
	}
	in := startReader(ctx, cases, r.window)

	var stages sync.WaitGroup
	last := newChunk(0)
	walk := func(stage func(context.Context, *chunk)) {
		from := last
		stages.Go(func() {
			// The list behind a stage is garbage only if nothing holds its head.
			stage(ctx, take(&from))
		})
	}
	walk(func(ctx context.Context, last *chunk) { r.route(ctx, in.chunks, last) })
	for range s.jobs {
		walk(r.search)
	}
	defer func() { // also if out panics
		cancel()
		stages.Wait()
		if r.recorder != nil {
			r.recorder.close()
		}
		if readErr := in.wait(); err == nil {
			err = readErr
		}
	}()
	return r.write(ctx, take(&last), out)
}

func take(c **chunk) *chunk {
	taken := *c
	*c = nil
	return taken
}

// One answers a single case on the calling goroutine. The error is ctx's.
func (s *Solver) One(ctx context.Context, c corpus.Case, limits Limits) (corpus.Answer, error) {
	answer, form := corpus.Inspect(c)
	if answer.Status != corpus.Pending {
		return answer, nil
	}
	memo := guard{memo: s.memo, warn: s.warn}
	if s.memo != nil {
		known := memo.lookup(ctx, []engine.Key{form.Key})
		if known != nil && answer.Settle(known[0], form.Orientation, limits.MaxMoves, corpus.FromMemo) {
			return answer, nil
		}
	}
	found, err := s.find(ctx, form.Board, limits)
	if err != nil {
		return corpus.Answer{}, err
	}
	if s.memo != nil && found.gaveUp == "" {
		memo.save(ctx, []store.Entry{{Key: form.Key, Board: form.Board, Result: found.result, Engine: engine.Version}})
	}
	found.settle(&answer, form.Orientation, limits, corpus.FromSearch)
	return answer, nil
}

// A finding is how a search ended.
type finding struct {
	result engine.Result
	gaveUp string // the reason, if there is no result
}

// find searches a board. The error is ctx's.
func (s *Solver) find(ctx context.Context, board engine.Board, limits Limits) (finding, error) {
	result, _, err := s.searcher.Search(ctx, board, limits)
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
		a.Status, a.Source, a.Error = corpus.GaveUp, source, f.gaveUp
	}
}
