package solve

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fangems/fangems/corpus"
	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/test/kit/boardtest"
)

func newPool(t *testing.T, config PoolConfig) *Pool {
	t.Helper()
	p, err := NewPool(config)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func held(p *Pool) (bytes int64) {
	for _, m := range p.idle {
		bytes += m.solver.Held()
	}
	return bytes
}

func TestDefaults(t *testing.T) {
	t.Parallel()
	if c := newPool(t, PoolConfig{}).Config(); c.Jobs < 1 || c.Memory < 16<<20 || c.Kernel != engine.Kernels()[0] {
		t.Errorf("got %+v", c)
	}
}

func TestResultsDoNotDependOnNeighbours(t *testing.T) {
	t.Parallel()
	boards, limits := boardtest.Boards(boardtest.Judge, 150, 1), Limits{MaxMoves: 18}
	const memory = 512 << 10
	type outcome struct {
		result engine.Result
		gaveUp bool
	}
	search := func(p *Pool, b engine.Board) outcome {
		result, _, err := p.Search(t.Context(), b, limits)
		if err != nil && !strings.Contains(err.Error(), "more than 512 KiB") {
			t.Errorf("got %v, want the budget named", err)
		}
		return outcome{result, errors.As(err, new(*GaveUpError))}
	}

	shared, got := newPool(t, PoolConfig{Jobs: 4, Memory: memory}), make([]outcome, len(boards))
	var searches sync.WaitGroup
	for i, b := range boards {
		searches.Go(func() { got[i] = search(shared, b) })
	}
	searches.Wait()

	gaveUp := 0
	for i, b := range boards {
		want := search(newPool(t, PoolConfig{Jobs: 1, Memory: memory}), b)
		if got[i] != want {
			t.Errorf("got %+v beside others and %+v alone for\n%v", got[i], want, b)
		}
		if want.gaveUp {
			gaveUp++
		}
	}
	if gaveUp == 0 || gaveUp > len(boards)/2 {
		t.Errorf("%d of %d boards outgrew the budget", gaveUp, len(boards))
	}
}

func TestTimeoutGivesUpAndCancellingDoesNot(t *testing.T) {
	t.Parallel()
	p, hard := newPool(t, PoolConfig{Jobs: 1}), boardtest.Boards(boardtest.Dense, 1, 1)[0]
	result, _, err := p.Search(t.Context(), hard, Limits{Timeout: time.Microsecond})
	if !errors.As(err, new(*GaveUpError)) || !strings.Contains(err.Error(), "more than 1µs") || result != (engine.Result{}) {
		t.Errorf("got %+v and %v, want it to give up", result, err)
	}

	ctx, cancel := context.WithTimeout(t.Context(), time.Microsecond)
	defer cancel()
	if _, _, err = p.Search(ctx, hard, Limits{Timeout: time.Hour}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the caller's own error", err)
	}
}

func TestRunningOutOfTimeSaysWhatWasRuledOut(t *testing.T) {
	t.Parallel()
	p, hard := newPool(t, PoolConfig{Jobs: 1}), boardtest.Boards(boardtest.Huge, 1, 1)[0]
	// On a busy machine a short time may end before the first layer does.
	for timeout := time.Millisecond; ; timeout *= 2 {
		_, _, err := p.Search(t.Context(), hard, Limits{Timeout: timeout})
		if err == nil {
			t.Fatal("no timeout said what was ruled out")
		}
		if strings.Contains(err.Error(), ", and ruled out solutions of up to ") {
			return
		}
	}
}

func TestIdleSolversGiveTheirMemoryBack(t *testing.T) {
	t.Parallel()
	p := newPool(t, PoolConfig{Jobs: 3})
	for _, b := range boardtest.Boards(boardtest.Judge, 10, 1) {
		if _, _, err := p.Search(t.Context(), b, Limits{MaxMoves: 8}); err != nil {
			t.Fatal(err)
		}
	}
	before := held(p)
	if p.releaseIdle(); before == 0 || held(p) != 0 {
		t.Errorf("they held %d bytes, and now hold %d", before, held(p))
	}
}

func TestABoardWithTheWholeBudgetIsSearchedOnce(t *testing.T) {
	t.Parallel()
	const memory = 4 << 20
	hard := boardtest.Boards(boardtest.Huge, 1, 1)[0]
	once, err := engine.NewSolver(engine.Options{Budget: engine.NewBudget(memory)})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := once.Search(t.Context(), hard, 0); !errors.Is(err, engine.ErrMemory) {
		t.Fatalf("got %v, want the board to outgrow the budget", err)
	}
	_, effort, err := newPool(t, PoolConfig{Jobs: 3, Memory: memory}).Search(t.Context(), hard, Limits{})
	if !errors.As(err, new(*GaveUpError)) || effort.States != once.States() {
		t.Errorf("got %v after %d states, and one search takes %d", err, effort.States, once.States())
	}
}

func TestHelpersKeepWithinTheSlots(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		jobs, cores int
		share       int64
		want        int
	}{{1, 1, 1, 0}, {4, 4, 1, 3}, {4, 2, 1, 1}, {2, 8, 1, 1}, {4, 4, wholeBudget, 3}} {
		s := newSlots(test.jobs, test.cores)
		if err := s.enter(t.Context(), test.share); err != nil {
			t.Fatal(err)
		}
		lent := 0
		for s.Borrow() {
			lent++
		}
		for range lent {
			s.Return()
		}
		s.leave(test.share)
		if allFree := s.free.TryAcquire(int64(test.jobs)); lent != test.want || !allFree || s.running.Load() != 0 {
			t.Errorf("%+v: %d were lent, and %d still run", test, lent, s.running.Load())
		}
	}
}

func TestJobsHaveALimit(t *testing.T) {
	t.Parallel()
	newPool(t, PoolConfig{Jobs: MaxJobs})
	if _, err := NewPool(PoolConfig{Jobs: MaxJobs + 1}); err == nil || !strings.Contains(err.Error(), "to 1024") {
		t.Errorf("got %v, want the limit named", err)
	}
	if _, err := countSlots(100, 512<<20); err == nil || !strings.Contains(err.Error(), "512 MiB that ulimit leaves have room for 64") {
		t.Errorf("got %v, want the ulimit named", err)
	}
}

// occupy has a task that never ends hold the only slot. It pauses as a search does.
func occupy(t *testing.T, p *Pool, timeout time.Duration) <-chan error {
	begun, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		l := lease{pool: p}
		defer l.end()
		ended <- l.run(t.Context(), func(ctx context.Context, _ *engine.Solver) error {
			close(begun)
			for ctx.Err() == nil {
				time.Sleep(time.Millisecond)
				l.member.clock.pause()
			}
			return ctx.Err()
		}, assignment{timeout: timeout})
	}()
	<-begun
	return ended
}

func TestAPauseDoesNotCountAgainstTheTimeout(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		p, start := newPool(t, PoolConfig{Jobs: 1, TakeTurns: true}), time.Now()
		ended := occupy(t, p, time.Second)
		err := p.Borrow(t.Context(), 0, func(context.Context, *engine.Solver) error {
			if waited := time.Since(start); waited != turn {
				t.Errorf("the second task waited %v", waited)
			}
			time.Sleep(time.Minute)
			return nil
		})
		if gaveUp := <-ended; err != nil || !errors.As(gaveUp, new(*GaveUpError)) || time.Since(start) != time.Minute+time.Second {
			t.Errorf("got %v and %v after %v", err, gaveUp, time.Since(start))
		}
	})
}

func TestAnEasyBoardGetsItsTurnAmongEndlessSearches(t *testing.T) {
	t.Parallel()
	p, hard := newPool(t, PoolConfig{Jobs: 1, TakeTurns: true}), boardtest.Boards(boardtest.Huge, 1, 1)[0]
	ctx, cancel := context.WithCancel(t.Context())
	var begun, searches sync.WaitGroup
	begun.Add(3)
	for range 3 {
		searches.Go(func() {
			err := p.Borrow(ctx, 0, func(ctx context.Context, solver *engine.Solver) (err error) {
				begun.Done()
				for err == nil {
					_, err = solver.Search(ctx, hard, 18)
				}
				return err
			})
			if !errors.Is(err, context.Canceled) {
				t.Error(err)
			}
		})
	}
	begun.Wait()
	result, _, err := p.Search(ctx, boardtest.Must("#####", "#1 1#", "#####"), Limits{})
	cancel()
	searches.Wait()
	if err != nil || result.Moves[0] != "L" {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestRunTellsOfALongSearch(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	text := "#####\n#1 1#\n#####\n\n" + boardtest.Boards(boardtest.Huge, 1, 1)[0].String()
	var waited corpus.Case
	var progress Progress
	out := Output{
		Write: func(corpus.Answer) error { return nil },
		Waiting: func(c corpus.Case, p Progress) {
			if p.States > 1000 {
				waited, progress = c, p
				cancel()
			}
		},
	}
	cases := corpus.NewReader(strings.NewReader(text), corpus.ReadOptions{})
	err := NewSolver(newPool(t, PoolConfig{Jobs: 1}), nil, nil).Run(ctx, cases, Limits{MaxMoves: 18}, out)
	if !errors.Is(err, context.Canceled) || waited.Number != 2 || progress.Depth < 5 || progress.Time <= 0 {
		t.Errorf("got %v, case %d and %+v", err, waited.Number, progress)
	}
}
