//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/fangems/fangems/engine"
	"github.com/fangems/fangems/internal/cluster/outage"
	"github.com/fangems/fangems/test/kit/boardtest"
	"github.com/fangems/fangems/test/kit/rig"
	"github.com/fangems/fangems/test/kit/testserver"
)

const (
	// A batch has work for this long for each fault, and for spareFaults more.
	timePerFault = 10 * time.Second
	spareFaults  = 10
	// patience ends a fault from which the cluster does not recover.
	patience = 2 * time.Minute
	// bytesPerBoard is more than Postgres needs.
	bytesPerBoard = 400
)

// A shape is how a cluster is set up. A slot takes two replies of Redis for each
// task, so that automatic packs need few slots to make a batch last.
type shape struct {
	pack          string
	largestPack   int
	workers, jobs int
}

var shapes = []shape{{"auto", 256, 2, 1}, {"1", 1, 3, 2}, {"4", 4, 3, 2}}

// boardsFor is the most boards that the cluster can answer in some time.
func (s shape) boardsFor(d time.Duration) int {
	return int(d/(2*rig.Pace)) * s.workers * s.jobs * s.largestPack
}

// A cluster is one Redis, one Postgres, its workers and one batch.
type cluster struct {
	number  int
	options options
	plan    []plannedFault
	results *report
}

// run keeps the input and the logs if it fails.
func (c cluster) run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "fangems-soak-")
	if err != nil {
		return err
	}
	if err := c.runIn(ctx, dir); err != nil && ctx.Err() == nil {
		return fmt.Errorf("cluster %d, whose logs are in %s: %w", c.number, dir, err)
	}
	return errors.Join(ctx.Err(), os.RemoveAll(dir))
}

func (c cluster) runIn(ctx context.Context, dir string) (err error) {
	shape := shapes[c.number%len(shapes)]
	count := shape.boardsFor(time.Duration(len(c.plan)+spareFaults) * timePerFault)
	redis, err := testserver.StartRedis()
	if err != nil {
		return err
	}
	defer redis.Close()
	postgres, err := testserver.StartPostgres(testserver.PostgresOptions{
		Durable: true, Settings: []string{"max_wal_size=128MB"}, DiskSize: 384<<20 + int64(len(c.plan))<<22 + int64(count)*bytesPerBoard,
	})
	if err != nil {
		return err
	}
	defer postgres.Close()

	program := rig.Program{Path: c.options.program}
	trial := &rig.Trial{
		Program: program, Subject: program, Dir: dir, Redis: redis, Postgres: postgres,
		Boards: boardtest.Boards(mixed, count, c.options.seed+uint64(c.number)<<32),
		Pack:   shape.pack, Workers: shape.workers, Jobs: shape.jobs,
	}
	defer trial.Close()
	if err := c.throw(ctx, trial); err != nil {
		return errors.Join(err, saveLogs(trial))
	}
	c.results.finished(count)
	return nil
}

// mixed draws mostly tiny boards, so that the time goes to the cluster's machinery.
func mixed(rng *rand.Rand) engine.Board {
	if rng.IntN(64) == 0 {
		return boardtest.Judge(rng)
	}
	return boardtest.Level(rng)
}

func (c cluster) throw(ctx context.Context, trial *rig.Trial) error {
	if err := trial.Start(ctx); err != nil {
		return err
	}
	for _, b := range c.plan {
		outage.Sleep(ctx, b.calm)
		bounded, cancel := context.WithTimeout(ctx, patience)
		took, err := trial.Inject(bounded, b.fault, b.hold)
		cancel()
		if err != nil {
			return err
		}
		c.results.add(c.number, b.fault, took)
	}
	ctx, cancel := context.WithTimeout(ctx, patience+time.Duration(len(c.plan))*timePerFault)
	defer cancel()
	return trial.Finish(ctx)
}

func saveLogs(trial *rig.Trial) error {
	logs := fmt.Appendf(nil, "== Postgres\n%s\n== Redis\n%s\n", trial.Postgres.Log(), trial.Redis.Log())
	for _, p := range trial.Processes {
		logs = fmt.Appendf(logs, "== %v\n%s", p, &p.Stderr)
	}
	return os.WriteFile(filepath.Join(trial.Dir, "logs"), logs, 0o600)
}
