//go:build linux

package e2e

import (
	"context"
	"io"
	"log"
	"os"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/solve"
	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/worker"
)

const stalledCommand = "stalled-worker"

// stalledWorker starts this test binary as a worker whose searches wait until
// its input is closed. It holds a job for any length of time, which a real
// search could only do by filling the machine's memory.
func (c *cluster) stalledWorker(redis, postgres string) node {
	c.t.Helper()
	self, err := os.Executable()
	must(c.t, err)
	return c.join(start(c.t, rig.Program{Path: self}, stalledCommand, redis, postgres))
}

func runStalledWorker(redis, postgres string) {
	released := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		close(released)
	}()
	stall := func(searcher solve.Searcher) solve.Searcher {
		return solve.SearchFunc(func(ctx context.Context, b engine.Board, limits solve.Limits) (engine.Result, solve.Effort, error) {
			select {
			case <-released:
				return searcher.Search(ctx, b, limits)
			case <-ctx.Done():
				return engine.Result{}, solve.Effort{}, ctx.Err()
			}
		})
	}
	log.Fatal(worker.Run(context.Background(), worker.Config{Redis: redis, Postgres: postgres, Jobs: 2, Wrap: stall, Listen: "127.0.0.1:0"}))
}
