package solve_test

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func TestAHardBoardHoldsUpNoOtherSearchAndTheWindowIsBounded(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		boards, easy := puzzles(1), boardtest.Must("####", "#11#", "####")
		p, spy := newSolver(t, nil)
		release := make(chan struct{})
		spy.before = func(_ context.Context, b engine.Board) error {
			if b == boards[0] {
				<-release
			}
			return nil
		}
		const total = 30_000
		cases := &source{board: func(n int) (engine.Board, error) {
			switch n {
			case 5:
				return boards[0], nil
			case total:
				return easy, io.EOF
			}
			return easy, nil
		}}
		var written atomic.Int64
		done := make(chan error)
		go func() {
			done <- p.Run(t.Context(), cases, judge, solve.Output{Write: func(corpus.Answer) error {
				written.Add(1)
				return nil
			}})
		}()
		synctest.Wait()
		time.Sleep(time.Second) // on the bubble's clock
		if read, searched := cases.read.Load(), spy.searches.Load(); written.Load() != 5 || read == total || searched < 10_000 {
			t.Errorf("behind the hard board: %d read, %d searched, %d written", read, searched, written.Load())
		}
		close(release)
		if err := <-done; err != nil || written.Load() != total {
			t.Errorf("%d written, %v", written.Load(), err)
		}
	})
}

func TestAFewBoardsSpreadOverEveryJob(t *testing.T) {
	t.Parallel()
	p, spy := newSolver(t, newMemo(t))
	var arrived atomic.Int64
	all := make(chan struct{})
	spy.before = func(context.Context, engine.Board) error {
		if arrived.Add(1) == int64(jobs) {
			close(all)
		}
		<-all
		return nil
	}
	boards := puzzles(jobs)
	wantRight(t, solveAll(t, p, boards, judge), boards, judge.MaxMoves)
}

func TestEachAnswerIsFlushedBeforeTheNextCaseComes(t *testing.T) {
	t.Parallel()
	boards := puzzles(20)
	flushed := make(chan int, len(boards))
	cases := &source{board: func(n int) (engine.Board, error) {
		if n > 0 && <-flushed != n {
			return engine.Board{}, errors.New("flushed at the wrong time")
		}
		return from(boards).board(n)
	}}
	var answers []corpus.Answer
	out := collect(&answers)
	out.Flush = func() error {
		flushed <- len(answers)
		return nil
	}
	p, _ := newSolver(t, newMemo(t))
	if err := p.Run(t.Context(), cases, judge, out); err != nil || len(answers) != len(boards) {
		t.Fatalf("%d answers, %v", len(answers), err)
	}
}

func TestCasesBeforeAFailureOfTheStreamAreAnswered(t *testing.T) {
	t.Parallel()
	boards, broken := puzzles(300), errors.New("broken stream")
	cases := &source{board: func(n int) (engine.Board, error) {
		if n == len(boards) {
			return engine.Board{}, broken
		}
		return boards[n], nil
	}}
	var answers []corpus.Answer
	p, _ := newSolver(t, nil)
	if err := p.Run(t.Context(), cases, judge, collect(&answers)); !errors.Is(err, broken) || len(answers) != len(boards) {
		t.Fatalf("%d answers, %v", len(answers), err)
	}
}

func TestAFailedOutputEndsAnEndlessStream(t *testing.T) {
	t.Parallel()
	board, full := puzzles(1)[0], errors.New("disk full")
	for _, out := range []solve.Output{
		{Write: func(corpus.Answer) error { return full }},
		{Write: func(corpus.Answer) error { return nil }, Flush: func() error { return full }},
	} {
		p, _ := newSolver(t, nil)
		cases := &source{board: func(int) (engine.Board, error) { return board, nil }}
		if err := p.Run(t.Context(), cases, judge, out); !errors.Is(err, full) {
			t.Error(err)
		}
	}
}

func TestAnInterruptedRunKeepsResultsThatItNeverWrote(t *testing.T) {
	t.Parallel()
	boards, memo := puzzles(200), newMemo(t)
	spy := new(spy)
	p := solve.NewSolver(newPool(t, solve.PoolConfig{Jobs: 2, Wrap: spy.wrap}), memo, nil)
	ctx, cancel := context.WithCancel(t.Context())
	spy.before = func(ctx context.Context, b engine.Board) error {
		switch b {
		case boards[0]:
			<-ctx.Done()
		case boards[len(boards)-1]:
			cancel()
		}
		return ctx.Err()
	}
	// The stream stays blocked, as a terminal would.
	cases := &source{board: func(n int) (engine.Board, error) {
		if n == len(boards) {
			<-t.Context().Done()
		}
		return from(boards).board(n)
	}}
	var answers []corpus.Answer
	if err := p.Run(ctx, cases, judge, collect(&answers)); !errors.Is(err, context.Canceled) || len(answers) != 0 {
		t.Fatalf("%d answers, %v", len(answers), err)
	}
	if stats, err := memo.Stats(t.Context()); err != nil || stats.Entries != int64(len(boards)-2) {
		t.Errorf("the memo has %+v, %v", stats, err)
	}
}

func BenchmarkLevelBoards(b *testing.B) {
	boards := boardtest.Boards(boardtest.Level, 20_000, 1)
	discard := solve.Output{Write: func(corpus.Answer) error { return nil }}
	for _, name := range []string{"no-memo", "cold", "warm"} {
		b.Run(name, func(b *testing.B) {
			p, _ := newSolver(b, nil)
			if name == "warm" {
				p, _ = newSolver(b, newMemo(b))
				solveAll(b, p, boards, judge)
			}
			b.ReportAllocs()
			for b.Loop() {
				if name == "cold" {
					p, _ = newSolver(b, newMemo(b))
				}
				if err := p.Run(b.Context(), from(boards), judge, discard); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(boards)), "ns/board")
		})
	}
}

func TestOnlyTheDefaultBudgetWidensTheWindow(t *testing.T) {
	t.Parallel()
	window := func(memory int64) int64 {
		return solve.NewSolver(newPool(t, solve.PoolConfig{Jobs: 8, Memory: memory}), nil, nil).Window()
	}
	if set, unset := window(8<<30), window(0); set != 8<<20 || unset != 16<<20 {
		t.Errorf("got %d with a budget and %d without", set, unset)
	}
}
