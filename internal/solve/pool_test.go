package solve

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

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
		solver := <-p.solvers
		bytes += solver.Held()
		p.solvers <- solver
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
