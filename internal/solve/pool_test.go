package solve

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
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
	for range p.config.Jobs {
		m := <-p.idle
		bytes += m.solver.Held()
		p.idle <- m
	}
	return bytes
}

func TestDefaults(t *testing.T) {
	if c := newPool(t, PoolConfig{}).Config(); c.Jobs < 1 || c.Memory < 16<<20 || c.Kernel != engine.Kernels()[0] {
		t.Errorf("got %+v", c)
	}
}

func TestResultsDoNotDependOnNeighbours(t *testing.T) {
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

	crowded, got := newPool(t, PoolConfig{Jobs: 4, Memory: memory}), make([]outcome, len(boards))
	var searches sync.WaitGroup
	for i, b := range boards {
		searches.Go(func() { got[i] = search(crowded, b) })
	}
	searches.Wait()

	gaveUp := 0
	for i, b := range boards {
		want := search(newPool(t, PoolConfig{Jobs: 1, Memory: memory}), b)
		if got[i] != want {
			t.Errorf("got %+v in a crowd and %+v alone for\n%v", got[i], want, b)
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

func TestIdleSolversGiveTheirMemoryBack(t *testing.T) {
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
	for _, test := range []struct {
		jobs, cores int
		alone       bool
		want        int
	}{{1, 1, false, 0}, {4, 4, false, 3}, {4, 2, false, 1}, {2, 8, false, 1}, {4, 4, true, 3}} {
		s := newSlots(test.jobs, test.cores)
		if err := s.take(t.Context(), test.alone); err != nil {
			t.Fatal(err)
		}
		lent := 0
		for s.Borrow() {
			lent++
		}
		for range lent {
			s.Return()
		}
		s.give(test.alone)
		if allFree := s.free.TryAcquire(s.jobs); lent != test.want || !allFree || s.running.Load() != 0 {
			t.Errorf("%+v: %d were lent, and %d still run", test, lent, s.running.Load())
		}
	}
}

func TestRunTellsOfALongSearch(t *testing.T) {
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
