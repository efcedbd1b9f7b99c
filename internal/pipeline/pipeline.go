// Package pipeline solves a stream of cases in one process.
//
//	reader ─▶ router ─▶ searchers ─▶ writer
//	            ▲           │
//	            └── memo ◀─ recorder
//
// Cases travel in chunks, so that no stage pays for a channel or a query for
// each board. The router links the chunks into one list, which every searcher
// walks, claiming a board at a time: a hard board holds up only the searcher
// that has it. The writer walks the same list, and frees room for the reader.
package pipeline

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/pool"
	"github.com/fangems/fangems/store"
)

const (
	// windowBytes is the least bound on the cases that are read and not yet
	// written, which is about ten thousand of them.
	windowBytes = 8 << 20
	// readerGrace is how long a run that ends early waits for a call of Next.
	readerGrace = 200 * time.Millisecond
)

// A Searcher is a [*pool.Pool], or something wrapped round one.
type Searcher interface {
	Search(ctx context.Context, b engine.Board, limits pool.Limits) (engine.Result, pool.Effort, error)
}

// A Pipeline is what runs share. Any number of them may go on at once.
type Pipeline struct {
	Pool Searcher
	Jobs int        // searches that one run asks for at once; 0 means one for each core
	Memo store.Memo // nil means none
	// Warn, if not nil, hears of the memo's first failure in each run. The run
	// goes on without the memo, and tries it again now and then.
	Warn func(error)
	// Window, if more than 8 MiB, is how far a run may read ahead. See [WindowFor].
	Window int64
}

// WindowFor sizes the window of a process with one run, given the settings that
// its pool was asked for. The more jobs there are, the more cases they finish
// while one is on a hard board. But a budget that the user has set leaves no
// room outside it, so only the default one, half of the machine, allows more.
func WindowFor(asked pool.Config, p *pool.Pool) int64 {
	if asked.Memory > 0 {
		return windowBytes
	}
	return min(int64(p.Config().Jobs)*windowBytes/4, p.Config().Memory/64)
}

// An Output takes answers in order, on the goroutine that called [Pipeline.Run].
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
func (p Pipeline) Run(ctx context.Context, cases corpus.Cases, limits pool.Limits, out Output) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	r := &run{Pipeline: p, limits: limits, window: semaphore.NewWeighted(max(p.Window, windowBytes))}
	if p.Memo != nil {
		r.recorder = startRecorder(ctx, p.Memo, p.Warn)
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
	for range cmp.Or(p.Jobs, runtime.GOMAXPROCS(0)) {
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
func (p Pipeline) One(ctx context.Context, c corpus.Case, limits pool.Limits) (corpus.Answer, error) {
	answer, form := corpus.Inspect(c)
	if answer.Status != corpus.Pending {
		return answer, nil
	}
	memo := guard{memo: p.Memo, warn: p.Warn}
	if p.Memo != nil {
		known := memo.lookup(ctx, []engine.Key{form.Key})
		if known != nil && answer.Settle(known[0], form.Orientation, limits.MaxMoves, corpus.FromMemo) {
			return answer, nil
		}
	}
	found, err := p.find(ctx, form.Board, limits)
	if err != nil {
		return corpus.Answer{}, err
	}
	if p.Memo != nil && found.gaveUp == "" {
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
func (p *Pipeline) find(ctx context.Context, board engine.Board, limits pool.Limits) (finding, error) {
	result, _, err := p.Pool.Search(ctx, board, limits)
	if err == nil {
		return finding{result: result}, nil
	}
	if ctx.Err() != nil {
		return finding{}, ctx.Err()
	}
	return finding{gaveUp: err.Error()}, nil
}

func (f *finding) settle(a *corpus.Answer, o engine.Orientation, limits pool.Limits, source corpus.Source) {
	if !a.Settle(f.result, o, limits.MaxMoves, source) {
		a.Status, a.Source, a.Error = corpus.GaveUp, source, f.gaveUp
	}
}
