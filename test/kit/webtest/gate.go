package webtest

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
)

// hardWidth is the least width of a hard board, and more than any test corpus has.
const hardWidth = 22

// Hard returns the nth of a dozen boards whose search lasts until the [Gate] opens. The answer to each is L.
func Hard(n int) string {
	wall := strings.Repeat("#", hardWidth+n)
	return fmt.Sprintf("3 %d\n%s\n#1%s1#\n%[2]s\n\n", len(wall), wall, strings.Repeat(" ", len(wall)-4))
}

// A Gate holds the searches of hard boards.
type Gate struct {
	// Open lets every search go on.
	Open func()

	opened <-chan struct{}
	held   atomic.Int64
}

func newGate() *Gate {
	opened := make(chan struct{})
	return &Gate{Open: sync.OnceFunc(func() { close(opened) }), opened: opened}
}

// Await waits until exactly so many searches are held.
func (g *Gate) Await(tb testing.TB, searches int64) {
	tb.Helper()
	Eventually(tb, fmt.Sprintf("%d searches of hard boards", searches), func() bool { return g.held.Load() == searches })
}

func (g *Gate) wrap(searcher solve.Searcher) solve.Searcher {
	return solve.SearchFunc(func(ctx context.Context, b engine.Board, limits solve.Limits) (engine.Result, solve.Effort, error) {
		if b.Width() >= hardWidth {
			if err := g.hold(ctx, limits.Timeout); err != nil {
				return engine.Result{}, solve.Effort{}, err
			}
		}
		return searcher.Search(ctx, b, limits)
	})
}

func (g *Gate) hold(ctx context.Context, timeout time.Duration) error {
	g.held.Add(1)
	defer g.held.Add(-1)
	var expired <-chan time.Time
	if timeout > 0 {
		expired = time.After(timeout)
	}
	select {
	case <-g.opened:
		return nil
	case <-expired:
		return &solve.GaveUpError{Reason: "out of time"}
	case <-ctx.Done():
		return ctx.Err()
	}
}
